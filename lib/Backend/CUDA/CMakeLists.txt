# Finds and loads the toolkit's parts. It also runs inside traced programs.
gpubench_add_library(CUDAToolkit
  CUPTI.cpp
  Toolkit.cpp
  DEPENDS Analysis Support
  )
target_include_directories(gpubenchCUDAToolkit SYSTEM PUBLIC
  ${GPUBENCH_CUDA_INCLUDE_DIRS})
if(GPUBENCH_REMEMBER_TOOLKITS)
  set(own_root "${GPUBENCH_CUDA_ROOT}")
  set(own_nvcc "${GPUBENCH_NVCC}")
endif()
target_compile_definitions(gpubenchCUDAToolkit PRIVATE
  GPUBENCH_CUDA_ROOT="${own_root}" GPUBENCH_NVCC="${own_nvcc}")

# It needs no GPU, so it does not link the CUDA runtime.
gpubench_add_library(CUDACompiler
  CUDACompiler.cpp
  NVCC.cpp
  NVRTC.cpp
  PTX.cpp
  DEPENDS Compile CUDAToolkit
  )

# The helper kernels are compiled now, so that a worker starts without NVRTC.
set(helper_source "${CMAKE_CURRENT_SOURCE_DIR}/../GPU/HelperKernels.cu")
set(helper_image "${CMAKE_CURRENT_BINARY_DIR}/HelperKernels.fatbin")
add_custom_command(OUTPUT "${helper_image}"
  COMMAND "${GPUBENCH_NVCC}" -fatbin -arch=all-major -std=c++20
    --expt-relaxed-constexpr -Wno-deprecated-gpu-targets
    -ccbin "${CMAKE_CXX_COMPILER}" -I "${PROJECT_SOURCE_DIR}/include"
    -MD -MF "${helper_image}.d" -o "${helper_image}" "${helper_source}"
  DEPENDS "${helper_source}"
  DEPFILE "${helper_image}.d"
  VERBATIM)
set_source_files_properties(HelperImage.cpp PROPERTIES
  COMPILE_DEFINITIONS "GPUBENCH_HELPER_IMAGE=\"${helper_image}\""
  OBJECT_DEPENDS "${helper_image}")

gpubench_add_library(CUDADevice
  CUDARuntime.cpp
  CUPTIRecords.cpp
  CUPTITracer.cpp
  DriverProbe.cpp
  HelperImage.cpp
  NVML.cpp
  RangeProfiler.cpp
  DEPENDS CUDAToolkit GPU
  )
target_link_libraries(gpubenchCUDADevice PRIVATE CUDA::cudart_static)

add_subdirectory(Injection)
