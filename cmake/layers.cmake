# One static library per source folder, and the two generated sources.

function(pmm_configure target)
  # Designated initialisers leave fields at their defaults on purpose.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                                           $<$<BOOL:${PMM_WERROR}>:-Werror>)
  # gcc's optimiser raises these falsely inside std::string and std::optional. The sanitizers find the real cases.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE -Wno-array-bounds -Wno-restrict -Wno-stringop-overflow
                                             -Wno-stringop-overread -Wno-maybe-uninitialized)
  endif()
  if(PMM_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${PMM_SANITIZE} -fno-sanitize-recover=all -g1)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PRIVATE -fsanitize=${PMM_SANITIZE})
  endif()
endfunction()

# A layer sees the headers of the earlier layers only, through a folder of links, so an include that points up fails.
# HOT layers run once per syntax node or per file and are optimised for speed; the others for build time.
function(pmm_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg HOT "" LIBRARIES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp" "${name}/*.c")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(pmm_${name} STATIC ${sources})
  pmm_configure(pmm_${name})
  target_compile_options(pmm_${name} PRIVATE $<$<CONFIG:Release>:$<IF:$<BOOL:${arg_HOT}>,-O2,-O1>>)

  set(headers "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${name}" "${headers}/${name}" SYMBOLIC)
  target_include_directories(pmm_${name} PUBLIC "${headers}")
  target_link_libraries(pmm_${name} PUBLIC ${previous_layer} ${arg_LIBRARIES})
  set(previous_layer pmm_${name} PARENT_SCOPE)

  foreach(header algorithm filesystem format functional map memory optional ranges set span string unordered_map
                 unordered_set vector nlohmann/json.hpp)
    target_precompile_headers(pmm_${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()
endfunction()

function(pmm_generate target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "GLOBS;FILES")
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${arg_GLOBS})
  list(APPEND inputs ${arg_FILES})
  set(output "${PROJECT_BINARY_DIR}/${name}.cpp")
  file(CONFIGURE OUTPUT "${output}.inputs" CONTENT "${inputs}")
  add_custom_command(OUTPUT "${output}"
                     COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DVERSION=${PROJECT_VERSION}" -P cmake/${name}.cmake
                     DEPENDS ${inputs} "${output}.inputs" cmake/${name}.cmake
                     WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
  target_sources(${target} PRIVATE "${output}")
  set_source_files_properties("${output}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# Puts the files that match GLOBS into the binary, and the VENDOR files as `vendor/NAME`: see support/embedded.hpp.
function(pmm_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "GLOBS;VENDOR")
  file(COPY ${arg_VENDOR} DESTINATION "${PROJECT_BINARY_DIR}/vendor")
  list(TRANSFORM arg_VENDOR REPLACE "^.*/" "${PROJECT_BINARY_DIR}/vendor/")
  pmm_generate(${target} embed GLOBS ${arg_GLOBS} FILES ${arg_VENDOR})
endfunction()

# Hashes the folders whose code decides what the caches hold, so that no build reads another's cache.
function(pmm_build_id target)
  list(TRANSFORM ARGN APPEND "/*")
  pmm_generate(${target} build_id GLOBS ${ARGN} FILES cmake/grammars.cmake)
endfunction()
