gpubench_add_library(Sampling
  Counts.cpp
  DeviceInfo.cpp
  Explanation.cpp
  KernelLog.cpp
  Measurement.cpp
  Options.cpp
  Pacer.cpp
  Sample.cpp
  Sampler.cpp
  StoppingRule.cpp
  Summary.cpp
  Sustainer.cpp
  Timer.cpp
  DEPENDS Analysis Kernel Record Stats
  )
