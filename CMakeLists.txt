cmake_minimum_required(VERSION 3.22)
project(pmm VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(PMM_TESTS "Build the tests" ON)
option(PMM_WERROR "Treat compiler warnings as errors" OFF)
set(PMM_SANITIZE "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined")

include(GNUInstallDirs)
include(cmake/libraries.cmake)
include(cmake/npm.cmake)
include(cmake/profile.cmake)
include(cmake/grammars.cmake)
include(cmake/layers.cmake)

# Each layer may include only itself and the layers before it: see docs/architecture.md.
pmm_layer(support LIBRARIES pmm::fmt pmm::json pmm::xxhash pmm::re2 pmm::toml pmm::utf8proc Threads::Threads)
pmm_layer(engine HOT LIBRARIES tree_sitter pmm::cmark pmm::yaml pmm::stemmer)
pmm_layer(grammars HOT LIBRARIES tree_sitter_grammars)
pmm_layer(index HOT LIBRARIES pmm::lmdb pmm::lz4)
pmm_layer(query HOT)
pmm_layer(memory)
pmm_layer(workflow)
pmm_layer(cli LIBRARIES pmm::cli11)

pmm_npm_package(cytoscape 3.30.4 ba7baf9d2232aaac0bf6621c8565bdc33ba40a1b55a7b2a3f3eb17e35bbc9e12)
pmm_embed(pmm_support GLOBS templates/* grammars/preludes/* VENDOR "${folder}/dist/cytoscape.min.js")
pmm_build_id(pmm_support support engine grammars index query memory)

add_executable(pmm cli/main.cpp)
pmm_configure(pmm)
target_link_libraries(pmm PRIVATE pmm_cli)

include(cmake/packaging.cmake)
add_subdirectory(bench EXCLUDE_FROM_ALL)

if(PMM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
