# The helper kernels are compiled on the machine that measures, for its GPU.
set(helper_sources
  "${PROJECT_SOURCE_DIR}/include/gpubench/Kernel/ElementType.h"
  "${PROJECT_SOURCE_DIR}/include/gpubench/Kernel/Elements.h"
  "${CMAKE_CURRENT_SOURCE_DIR}/../GPU/HelperKernels.h"
  "${CMAKE_CURRENT_SOURCE_DIR}/../GPU/HelperKernels.cu")
set(script "${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake")
add_custom_command(OUTPUT HelperSource.inc
  COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${helper_sources}"
    -DOUTPUT=HelperSource.inc -P "${script}"
  DEPENDS ${helper_sources} "${script}"
  VERBATIM)

# It links none of ROCm, so that it can say what is missing. It also runs inside
# other programs.
gpubench_add_library(HIPDevice
  HelperImage.cpp
  HIPLibrary.cpp
  HIPRTC.cpp
  HIPRuntime.cpp
  Installation.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/HelperSource.inc"
  DEPENDS Compile GPU Support
  )
target_include_directories(gpubenchHIPDevice PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}")
if(GPUBENCH_REMEMBER_TOOLKITS)
  set(own_dir "${GPUBENCH_HIP_LIBRARY_DIR}")
endif()
target_compile_definitions(gpubenchHIPDevice PRIVATE
  GPUBENCH_HIP_LIBRARY_DIR="${own_dir}")

gpubench_add_library(HIPCompiler
  CodeObject.cpp
  HIPCompiler.cpp
  DEPENDS Compile HIPDevice
  )
