# A stand-in for the HIP runtime, so that its worker is tested without a GPU. It
# is built with the real headers, and so does not share a mistake of ours.
add_library(gpubench-fake-hip SHARED
  FakeDevices.cpp
  FakeKernels.cpp
  FakeRuntime.cpp
  )
target_include_directories(gpubench-fake-hip PRIVATE
  "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/lib/Backend/GPU")
target_include_directories(gpubench-fake-hip SYSTEM PRIVATE
  "${GPUBENCH_HIP_INCLUDE_DIR}")
target_compile_definitions(gpubench-fake-hip PRIVATE
  __HIP_PLATFORM_AMD__ __HIP_DISABLE_CPP_FUNCTIONS__)
target_link_options(gpubench-fake-hip PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
file(STRINGS "${GPUBENCH_HIP_INCLUDE_DIR}/hip/hip_version.h" major
  REGEX "^#define HIP_VERSION_MAJOR ")
string(REGEX MATCH "[0-9]+" major "${major}")
set_target_properties(gpubench-fake-hip PROPERTIES
  OUTPUT_NAME amdhip64 SOVERSION ${major} CXX_VISIBILITY_PRESET default)
add_dependencies(check-gpubench gpubench-fake-hip)
