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
