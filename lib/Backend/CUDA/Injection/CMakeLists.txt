add_library(gpubench-trace-cuda MODULE
  ActivityLog.cpp
  Injection.cpp
  )
target_link_libraries(gpubench-trace-cuda PRIVATE
  gpubenchCUDAToolkit gpubenchTraceData)
# The program may bring an LLVM, and an older C++ library, of its own.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(gpubench-trace-cuda PRIVATE
  -static-libstdc++ -static-libgcc "LINKER:--version-script=${exports}"
  LINKER:-z,defs LINKER:-z,nodelete)
set_target_properties(gpubench-trace-cuda PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/gpubench"
  LINK_DEPENDS "${exports}")
