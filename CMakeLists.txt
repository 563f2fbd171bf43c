cmake_minimum_required(VERSION 4.4)
project(pmm VERSION 0.1.0 LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16
   OR CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22)
  message(FATAL_ERROR "pmm needs GCC 16 or Clang 22, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name another with CC and CXX, in an empty build folder.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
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
pmm_layer(support LIBRARIES pmm::json pmm::xxhash pmm::re2 pmm::toml pmm::utf8proc Threads::Threads)
pmm_layer(engine HOT LIBRARIES tree_sitter pmm::cmark pmm::yaml pmm::stemmer)
pmm_layer(grammars HOT LIBRARIES tree_sitter_grammars)
pmm_layer(index HOT LIBRARIES pmm::lmdb pmm::lz4)
pmm_layer(query HOT)
pmm_layer(memory)
pmm_layer(workflow)
pmm_layer(cli LIBRARIES pmm::cli11)

pmm_npm_package(cytoscape 3.35.1 50e442572bcfb79abd1e373f204b9dc2a9ff8955ec0ed97ce829f2ec61c78248)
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
