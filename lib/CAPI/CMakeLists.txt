add_library(gpubench-shared SHARED
  Autotune.cpp
  CallableSubject.cpp
  CapturedSubject.cpp
  Compare.cpp
  Handles.cpp
  Lease.cpp
  Measure.cpp
  Meter.cpp
  Options.cpp
  PosixRegex.cpp
  Records.cpp
  Tune.cpp
  )
target_link_libraries(gpubench-shared PRIVATE
  gpubenchGit gpubenchHostDevice gpubenchImport gpubenchInProcess
  gpubenchLease gpubenchRender gpubenchSpec gpubenchWorker)
target_compile_definitions(gpubench-shared PRIVATE
  GPUBENCH_VERSION="${PROJECT_VERSION}")
target_include_directories(gpubench-shared INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")

# The library runs beside other copies of LLVM and of the CUDA runtime, and
# beside a libstdc++ that may be older than ours. CUPTI keeps pointers into it,
# so it is never unloaded.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
target_link_options(gpubench-shared PRIVATE
  "LINKER:--version-script=${exports}" LINKER:-z,nodelete -static-libstdc++)
set_target_properties(gpubench-shared PROPERTIES
  OUTPUT_NAME gpubench
  SOVERSION 1
  LINK_DEPENDS "${exports}"
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
