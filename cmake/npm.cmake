# Sources from npm packages, pinned by version and checksum. None of their scripts run.

set(PMM_TARBALLS "${PROJECT_SOURCE_DIR}/.deps" CACHE PATH "Folder of npm tarballs; missing ones are fetched into it")

# Unpacks an npm package and sets `folder` to its root.
function(pmm_npm_package package version sha256)
  string(REGEX REPLACE "^@([^/]+)/" "\\1-" name "${package}-${version}")
  set(tarball "${PMM_TARBALLS}/${name}.tgz")
  set(unpacked "${PROJECT_BINARY_DIR}/npm/${name}")
  set(folder "${unpacked}/package" PARENT_SCOPE)
  install(FILES "${unpacked}/package/LICENSE" DESTINATION "${CMAKE_INSTALL_DOCDIR}/licenses" RENAME "${name}")
  if(EXISTS "${unpacked}/complete")
    return()
  endif()
  if(NOT EXISTS "${tarball}")
    message(STATUS "Fetching ${package}@${version}")
    file(MAKE_DIRECTORY "${PMM_TARBALLS}")
    find_program(PMM_NPM npm REQUIRED)
    execute_process(COMMAND "${PMM_NPM}" pack --loglevel=error --ignore-scripts "${package}@${version}"
                    WORKING_DIRECTORY "${PMM_TARBALLS}" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  endif()
  file(SHA256 "${tarball}" actual)
  if(NOT actual STREQUAL sha256)
    message(FATAL_ERROR "${tarball} has the checksum ${actual}, not ${sha256}. Delete it and configure again.")
  endif()
  file(ARCHIVE_EXTRACT INPUT "${tarball}" DESTINATION "${unpacked}")
  file(TOUCH "${unpacked}/complete")
endfunction()
