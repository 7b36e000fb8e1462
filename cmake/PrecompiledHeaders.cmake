# Parses the standard library, LLVM and GoogleTest once instead of once for each
# translation unit. CMAKE_DISABLE_PRECOMPILE_HEADERS turns that off.
#
# A precompiled header hides a forgotten #include, but clang-tidy runs without
# it. The project's own headers stay out, since an edit to any of them would
# rebuild everything.

if(CMAKE_DISABLE_PRECOMPILE_HEADERS)
  return()
endif()

set(common_headers
  <algorithm> <chrono> <cmath> <deque> <functional> <map> <memory> <mutex>
  <optional> <random> <set> <string> <variant> <vector>
  <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h>
  <llvm/ADT/StringSet.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
  <llvm/Support/MemoryBuffer.h> <llvm/Support/Path.h>)

# gpubench_share_headers(<options> <header>...)
#
# Precompiles the headers with the flags of the interface library <options>, for
# every target that gpubench_track_target() has put under that name.
function(gpubench_share_headers options)
  set(owner ${options}Headers)
  set(empty "${PROJECT_BINARY_DIR}/${owner}.cpp")
  file(CONFIGURE OUTPUT "${empty}" CONTENT "")
  add_library(${owner} OBJECT "${empty}")
  target_link_libraries(${owner} PRIVATE ${options})
  target_precompile_headers(${owner} PRIVATE ${ARGN})

  get_property(targets GLOBAL PROPERTY GPUBENCH_USERS_OF_${options})
  foreach(target IN LISTS targets)
    target_precompile_headers(${target} REUSE_FROM ${owner})
    # GCC refuses a header that was compiled with -fPIC under -fPIE.
    target_compile_options(${target} PRIVATE -fPIC)
    gpubench_exempt_special_sources(${target})
  endforeach()

  # Otherwise ccache keeps nothing that uses a precompiled header.
  if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache")
    set_property(TARGET ${owner} ${targets} PROPERTY CXX_COMPILER_LAUNCHER
      env CCACHE_SLOPPINESS=pch_defines,time_macros
      ${CMAKE_CXX_COMPILER_LAUNCHER})
  endif()
endfunction()

# A source with options of its own needs the headers compiled with those.
function(gpubench_exempt_special_sources target)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
    get_source_file_property(options "${source}" TARGET_DIRECTORY ${target}
      COMPILE_OPTIONS)
    if(options)
      set_source_files_properties("${source}" TARGET_DIRECTORY ${target}
        PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

gpubench_share_headers(gpubenchOptions ${common_headers})
if(GPUBENCH_INCLUDE_TESTS)
  gpubench_share_headers(gpubenchTestOptions ${common_headers}
    <gmock/gmock.h> <gtest/gtest.h>)
endif()
