gpubench_add_library(Measure
  Agreement.cpp
  Bench.cpp
  BoundKernel.cpp
  Control.cpp
  Device.cpp
  ExpectedOutput.cpp
  HostCode.cpp
  KeptProblem.cpp
  KernelHarness.cpp
  Placements.cpp
  Reference.cpp
  Rotation.cpp
  Tolerance.cpp
  Verifier.cpp
  Workspace.cpp
  DEPENDS Kernel Sampling
  )
