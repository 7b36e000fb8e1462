# The user's interpreter runs this folder, which the tools find from their own.
set(folder "${PROJECT_BINARY_DIR}/libexec/gpubench/gpubench-worker-python")

add_library(gpubench-guest MODULE gpubench-guest.cpp)
target_link_libraries(gpubench-guest PRIVATE
  gpubenchGuest gpubenchHostDevice gpubenchInProcess)
# As for libgpubench.so, its process has other copies of these libraries.
set(exports "${PROJECT_SOURCE_DIR}/lib/CAPI/Exports.map")
target_link_options(gpubench-guest PRIVATE
  "LINKER:--version-script=${exports}" LINKER:-z,nodelete -static-libstdc++)
set_target_properties(gpubench-guest PROPERTIES
  LINK_DEPENDS "${exports}"
  LIBRARY_OUTPUT_DIRECTORY "${folder}/gpubench_worker")

gpubench_copy_sources(gpubench-worker-python "${folder}"
  __main__.py gpubench_worker/*.py)
add_dependencies(gpubench-worker-python gpubench-guest)
add_dependencies(gpubench-worker-host gpubench-worker-python)
