gpubench_add_library(InProcess
  InProcess.cpp
  DEPENDS Measure
  )
if(GPUBENCH_HAVE_CUDA)
  target_link_libraries(gpubenchInProcess PRIVATE gpubenchCUDADevice)
endif()
if(GPUBENCH_HAVE_HIP)
  target_link_libraries(gpubenchInProcess PRIVATE gpubenchHIPDevice)
endif()
target_compile_definitions(gpubenchInProcess PRIVATE
  GPUBENCH_HAVE_CUDA=$<BOOL:${GPUBENCH_HAVE_CUDA}>
  GPUBENCH_HAVE_HIP=$<BOOL:${GPUBENCH_HAVE_HIP}>)
