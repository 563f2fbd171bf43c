# The system's libraries, each as a target named pmm::NAME.

# Loading shared libraries costs more than answering a query, so Linux builds link statically.
string(COMPARE EQUAL "${CMAKE_SYSTEM_NAME}" Linux linux)
option(PMM_STATIC "Link everything but libc into the binary" ${linux})

find_package(Threads REQUIRED)

function(pmm_library name header)
  add_library(pmm::${name} INTERFACE IMPORTED)
  find_path(${name}_include ${header} REQUIRED)
  target_include_directories(pmm::${name} INTERFACE ${${name}_include})
  if(PMM_STATIC)
    list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
  endif()
  foreach(library IN LISTS ARGN)
    find_library(${library}_library ${library} REQUIRED)
    target_link_libraries(pmm::${name} INTERFACE ${${library}_library})
  endforeach()
endfunction()

pmm_library(cli11 CLI/CLI.hpp)
pmm_library(cmark cmark.h cmark)
pmm_library(json nlohmann/json.hpp)
pmm_library(lmdb lmdb.h lmdb)
pmm_library(lz4 lz4.h lz4)
pmm_library(stemmer libstemmer.h stemmer)
pmm_library(toml toml++/toml.h)
pmm_library(utf8proc utf8proc.h utf8proc)
pmm_library(xxhash xxhash.h xxhash)
pmm_library(yaml yaml-cpp/yaml.h yaml-cpp)

# From 2023 on, RE2 needs dozens of Abseil's libraries. Those that belong to libc are linked anyway.
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED re2)
list(REMOVE_ITEM re2_STATIC_LIBRARIES pthread rt dl m atomic)
pmm_library(re2 re2/re2.h ${re2_STATIC_LIBRARIES})

if(PMM_STATIC)
  add_link_options(-static-libstdc++ -static-libgcc)
endif()
