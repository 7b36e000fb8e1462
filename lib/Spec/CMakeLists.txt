gpubench_add_library(Spec
  ArgumentTemplate.cpp
  Benchmark.cpp
  CaseEvaluator.cpp
  CombinationWalk.cpp
  CommandTemplate.cpp
  KernelTemplate.cpp
  LaunchTemplate.cpp
  ParameterSpace.cpp
  PythonTemplate.cpp
  ShellText.cpp
  SpaceDescription.cpp
  SpecFile.cpp
  SpecLoader.cpp
  SpecReader.cpp
  ValueList.cpp
  DEPENDS Expr Kernel Record Support
  )
