gpubench_add_unittest(BackendTests
  EnergyPollerTest.cpp
  GPUTest.cpp
  DEPENDS GPU
  )
if(GPUBENCH_HAVE_CUDA)
  target_sources(BackendTests PRIVATE
    CUPTIRecordsTest.cpp OccupancyTest.cpp RangeProfilerTest.cpp)
  target_compile_definitions(BackendTests PRIVATE
    GPUBENCH_OLD_CUPTI="$<TARGET_FILE:gpubench-fake-cupti>"
    GPUBENCH_NEW_CUPTI="$<TARGET_FILE:gpubench-fake-profiler>")
  target_link_libraries(BackendTests PRIVATE gpubenchCUDADevice)
endif()
# The fake runtime plays the part of the helper kernels.
target_include_directories(BackendTests PRIVATE "${PROJECT_SOURCE_DIR}/lib")

# As in a build without a GPU's backend, whichever this one has.
gpubench_add_unittest(NoBackendTests
  NoBackendTest.cpp
  "${PROJECT_SOURCE_DIR}/lib/Backend/InProcess/InProcess.cpp"
  DEPENDS Measure
  )
add_library(gpubench-fake-driver MODULE FakeDriver.cpp)
set_target_properties(gpubench-fake-driver PROPERTIES
  OUTPUT_NAME cuda CXX_VISIBILITY_PRESET default)
add_dependencies(NoBackendTests gpubench-fake-driver)
target_compile_definitions(NoBackendTests PRIVATE
  GPUBENCH_HAVE_CUDA=0 GPUBENCH_HAVE_HIP=0
  GPUBENCH_FAKE_DRIVER="$<TARGET_FILE:gpubench-fake-driver>")
