# The kinds of target that the project is made of.

add_library(gpubenchOptions INTERFACE)
target_include_directories(gpubenchOptions INTERFACE
  "${PROJECT_SOURCE_DIR}/include")
target_include_directories(gpubenchOptions SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS})
target_compile_options(gpubenchOptions INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions
  -ffunction-sections -fdata-sections)
# Vendor compilers load an LLVM of their own, which must never bind to ours.
# With libFuzzer the sanitizers' runtime is an archive, and must export malloc.
target_link_options(gpubenchOptions INTERFACE
  LINKER:--gc-sections LINKER:--as-needed
  $<$<NOT:$<BOOL:${GPUBENCH_FUZZ}>>:LINKER:--exclude-libs,ALL>)
target_link_libraries(gpubenchOptions INTERFACE LLVMSupport Threads::Threads)

if(GPUBENCH_INCLUDE_TESTS)
  add_library(gpubenchTestOptions INTERFACE)
  target_include_directories(gpubenchTestOptions INTERFACE
    "${PROJECT_SOURCE_DIR}/unittests")
  # Optimising the tests themselves would only slow the build. In a unity build
  # GCC takes a test file for a header, and warns about its fixtures.
  target_compile_options(gpubenchTestOptions INTERFACE -O0
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_link_libraries(gpubenchTestOptions INTERFACE
    gpubenchOptions GTest::gmock GTest::gtest_main)
endif()

# Notes which <options> <target> is compiled with, for PrecompiledHeaders.cmake.
function(gpubench_track_target target options)
  set_property(GLOBAL APPEND PROPERTY GPUBENCH_USERS_OF_${options} ${target})
endfunction()

# gpubench_add_library(<Area> <source>... [DEPENDS <Area>...])
function(gpubench_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" DEPENDS)
  list(TRANSFORM ARG_DEPENDS PREPEND gpubench)
  add_library(gpubench${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(gpubench${name} PUBLIC ${ARG_DEPENDS} gpubenchOptions)
  gpubench_track_target(gpubench${name} gpubenchOptions)
endfunction()

# gpubench_add_tool(<name> <source>... DEPENDS <Area>...)
function(gpubench_add_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" DEPENDS)
  list(TRANSFORM ARG_DEPENDS PREPEND gpubench)
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${ARG_DEPENDS})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set_property(GLOBAL APPEND PROPERTY GPUBENCH_PROGRAMS ${name})
  gpubench_track_target(${name} gpubenchOptions)
endfunction()

# gpubench_copy_sources(<target> <folder> <glob>...)
# They are copied, not linked, so that the build folder can be moved.
function(gpubench_copy_sources target folder)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
    ${ARGN})
  set(copies)
  foreach(source IN LISTS sources)
    add_custom_command(OUTPUT "${folder}/${source}"
      COMMAND "${CMAKE_COMMAND}" -E copy
        "${CMAKE_CURRENT_SOURCE_DIR}/${source}" "${folder}/${source}"
      DEPENDS "${source}"
      COMMENT "Copying ${source}" VERBATIM)
    list(APPEND copies "${folder}/${source}")
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${copies})
endfunction()

# gpubench_add_unittest(<Area>Tests <source>... DEPENDS <Area>...)
function(gpubench_add_unittest name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" DEPENDS)
  list(TRANSFORM ARG_DEPENDS PREPEND gpubench)
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${ARG_DEPENDS} gpubenchTestOptions)
  gpubench_track_target(${name} gpubenchTestOptions)
  add_dependencies(gpubench-unittests ${name})
endfunction()
