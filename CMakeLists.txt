cmake_minimum_required(VERSION 3.20)
project(gpubench VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(GPUBENCH_INCLUDE_TESTS "Build the tests" ON)
# Most of a source's time goes on LLVM's headers, so this is much faster.
option(CMAKE_UNITY_BUILD "Compile several sources of a library at once" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24 CACHE STRING "How many; 0 means all")
set(GPUBENCH_ENABLE_CUDA AUTO CACHE STRING
  "Build the CUDA backend: ON, OFF, or AUTO to build it if a toolkit is found")
set_property(CACHE GPUBENCH_ENABLE_CUDA PROPERTY STRINGS AUTO ON OFF)
set(GPUBENCH_ENABLE_HIP AUTO CACHE STRING
  "Build the HIP backend: ON, OFF, or AUTO, which is the same as ON")
set_property(CACHE GPUBENCH_ENABLE_HIP PROPERTY STRINGS AUTO ON OFF)
option(GPUBENCH_REMEMBER_TOOLKITS
  "Look in the build's CUDA and HIP at run time too" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Dependencies)
include(CUDABackend)
include(HIPBackend)
include(Sanitizers)
include(AddGpubench)

add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(utils/fuzz)
add_subdirectory(utils/python)
if(GPUBENCH_INCLUDE_TESTS)
  add_subdirectory(utils/simulate)
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()

include(PrecompiledHeaders)
include(Install)
include(Summary)
