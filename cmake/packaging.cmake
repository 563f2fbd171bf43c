# What `cmake --install` and `cpack` deliver. The licences of npm packages are added where those are unpacked.

install(TARGETS pmm)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.png PATTERN example EXCLUDE)

# Installs what `pmm ARGUMENTS...` prints.
function(pmm_install_output destination)
  cmake_path(GET destination FILENAME name)
  cmake_path(GET destination PARENT_PATH folder)
  set(output "${PROJECT_BINARY_DIR}/generated/${name}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")
  add_custom_command(TARGET pmm POST_BUILD COMMAND pmm ${ARGN} > "${output}" BYPRODUCTS "${output}" VERBATIM)
  install(FILES "${output}" DESTINATION "${folder}")
endfunction()

if(NOT CMAKE_CROSSCOMPILING AND CMAKE_BUILD_TYPE MATCHES Rel)
  pmm_install_output("${CMAKE_INSTALL_MANDIR}/man1/pmm.1" man)
  pmm_install_output("${CMAKE_INSTALL_DATADIR}/bash-completion/completions/pmm" completions bash)
  pmm_install_output("${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_pmm" completions zsh)
  pmm_install_output("${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/pmm.fish" completions fish)
endif()

# The binary holds these libraries' code, so their licences go with it. Debian and Ubuntu keep each in a known place.
foreach(package libabsl-dev libcli11-dev libcmark-dev liblmdb-dev liblz4-dev libre2-dev libstemmer-dev
                libtomlplusplus-dev libutf8proc-dev libxxhash-dev libyaml-cpp-dev nlohmann-json3-dev)
  string(REGEX REPLACE "^lib|-dev$" "" name ${package})
  if(EXISTS "/usr/share/doc/${package}/copyright")
    file(REAL_PATH "/usr/share/doc/${package}/copyright" licence)
    install(FILES "${licence}" DESTINATION "${CMAKE_INSTALL_DOCDIR}/licenses" RENAME ${name})
  endif()
endforeach()

set(CPACK_GENERATOR TGZ)
# The other tools that make a .deb may be installed only after this has run.
find_program(PMM_DPKG dpkg)
if(PMM_DPKG)
  list(APPEND CPACK_GENERATOR DEB)
endif()
string(TOLOWER "pmm-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_CONTACT "The pmm authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Call graph that is always fresh, and the notes anchored to it")
set(CPACK_PACKAGE_DESCRIPTION "pmm parses a repository into a call graph, and links it to the project's notes,
so that a query returns the notes that matter and a change flags those it breaks.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS git)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
