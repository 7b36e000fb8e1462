gpubench_copy_sources(gpubench-python "${PROJECT_BINARY_DIR}/python"
  gpubench/*.py gpubench/py.typed)
add_dependencies(gpubench-python gpubench-shared)
