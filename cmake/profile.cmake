# Profile-guided optimisation of the parser. A release build first compiles the runtime and the most used grammars
# with counters, runs them over source text that is at hand, and then compiles them again with the counts.

option(PMM_PROFILE "Optimise the parser with a profile taken during a release build" ON)

set(trained_parts runtime c cpp go java javascript python typescript)
set(profile_folder "${PROJECT_BINARY_DIR}/profile")

# Sets `profile_flags` to what makes the compiler use the profile, or to nothing if it cannot take one here.
function(pmm_find_profile_flags)
  if(NOT PMM_PROFILE OR NOT CMAKE_BUILD_TYPE STREQUAL Release OR CMAKE_CROSSCOMPILING
     OR NOT CMAKE_C_COMPILER_ID STREQUAL CMAKE_CXX_COMPILER_ID)
    return()
  endif()
  include(CheckCSourceCompiles)
  set(CMAKE_REQUIRED_FLAGS -fprofile-generate)
  check_c_source_compiles("int main(void) { return 0; }" PMM_CAN_PROFILE)
  if(CMAKE_C_COMPILER_ID MATCHES Clang)
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-prog-name=llvm-profdata
                    OUTPUT_VARIABLE tool OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(IS_ABSOLUTE "${tool}" AND EXISTS "${tool}")
      set(merge_profile COMMAND "${tool}" merge -o merged.profdata raw.profraw PARENT_SCOPE)
      set(flags "-fprofile-use=${profile_folder}/merged.profdata")
    endif()
  elseif(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # Code that the training never reached is still optimised for speed.
    set(flags -fprofile-use -fprofile-partial-training)
  endif()
  if(PMM_CAN_PROFILE AND flags)
    set(profile_flags ${flags} PARENT_SCOPE)
  else()
    message(STATUS "This compiler cannot take a profile here, so parsing will be slower")
  endif()
endfunction()

pmm_find_profile_flags()
if(profile_flags)
  add_executable(pmm_train EXCLUDE_FROM_ALL cmake/profile/train.cpp)
  target_compile_options(pmm_train PRIVATE $<$<COMPILE_LANGUAGE:C>:-O2 -w -fprofile-generate>)
  target_link_options(pmm_train PRIVATE -fprofile-generate)
endif()

# Adds a C source of the runtime or of a grammar to `target`, and to the training if its `part` is trained.
function(pmm_parser_source target part source)
  cmake_path(GET source PARENT_PATH includes)
  set_property(GLOBAL APPEND PROPERTY pmm_stock_${part} "${source}")  # For the baseline in bench/.
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    # Large lexers switch the optimiser off to save seconds of compiling, and then take most of the parse.
    file(RELATIVE_PATH name "${PROJECT_BINARY_DIR}/npm" "${source}")
    string(MAKE_C_IDENTIFIER "${name}" name)
    set(copy "${profile_folder}/${name}")
    if(NOT EXISTS "${copy}.c")
      file(READ "${source}" text)
      string(REGEX REPLACE "#pragma (GCC|clang) optimize[^\n]*" "" text "${text}")
      file(WRITE "${copy}.c" "${text}")
    endif()
    set(source "${copy}.c")
  endif()
  if(profile_flags AND part IN_LIST trained_parts)
    target_sources(pmm_train PRIVATE "${source}")
    set(options "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,${target}>:${profile_flags}>")
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
      list(APPEND options -dumpbase "${copy}")  # Gives both compilations the same file of counts.
    endif()
    if(part STREQUAL "runtime")
      list(APPEND options -O3)
    endif()
    set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS "${options}")
  endif()
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES INCLUDE_DIRECTORIES "${includes}")
endfunction()

# Makes the targets wait for the training. Editing the text that it reads does not repeat it.
function(pmm_train_parsers)
  if(NOT profile_flags)
    return()
  endif()
  target_include_directories(pmm_train SYSTEM PRIVATE "${runtime}/include")
  add_custom_command(OUTPUT "${profile_folder}/trained"
                     COMMAND sh -c "rm -f *.gcda"
                     COMMAND "${CMAKE_COMMAND}" -E env LLVM_PROFILE_FILE=raw.profraw $<TARGET_FILE:pmm_train>
                             "${runtime}/src" "${PROJECT_BINARY_DIR}/npm" "${PROJECT_SOURCE_DIR}/bench"
                             "${PROJECT_SOURCE_DIR}/index"
                     ${merge_profile}
                     COMMAND "${CMAKE_COMMAND}" -E touch trained
                     DEPENDS pmm_train WORKING_DIRECTORY "${profile_folder}" COMMENT "Training the parser" VERBATIM)
  add_custom_target(pmm_training DEPENDS "${profile_folder}/trained")
  foreach(target IN LISTS ARGN)
    add_dependencies(${target} pmm_training)
  endforeach()
endfunction()
