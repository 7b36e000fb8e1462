gpubench_add_library(Draft
  KernelSketch.cpp
  PythonStarter.cpp
  StarterSpec.cpp
  DEPENDS Kernel Support
  )
