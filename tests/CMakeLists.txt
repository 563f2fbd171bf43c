# Debian 12 ships Catch2 2, and later systems 3.
find_package(Catch2 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/fuzz/")
add_executable(pmm_tests ${sources})
pmm_configure(pmm_tests)
target_compile_options(pmm_tests PRIVATE -O0)
target_include_directories(pmm_tests PRIVATE .)
target_link_libraries(pmm_tests PRIVATE pmm_cli Catch2::Catch2)
set_target_properties(pmm_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(pmm_tests pmm)

if(Catch2_VERSION VERSION_LESS 3)
  set(catch catch2/catch.hpp)
else()
  set(catch catch2/catch_all.hpp)
endif()
target_precompile_headers(pmm_tests PRIVATE <${catch}> <filesystem> <fmt/format.h> <nlohmann/json.hpp>)
set_source_files_properties(harness/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(harness/locations.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
                            "PMM_BINARY=\"$<TARGET_FILE:pmm>\";PMM_SOURCE=\"${PROJECT_SOURCE_DIR}\"")

add_test(NAME pmm_tests COMMAND pmm_tests "~[slow]")
