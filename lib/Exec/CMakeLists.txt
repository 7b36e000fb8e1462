gpubench_add_library(Exec
  Assignment.cpp
  CommandExecutor.cpp
  CompilePool.cpp
  DeviceListing.cpp
  Evaluator.cpp
  Executors.cpp
  JobContext.cpp
  KernelExecutor.cpp
  PythonExecutor.cpp
  RunOptions.cpp
  Runner.cpp
  SessionPool.cpp
  TaskJournal.cpp
  Yardstick.cpp
  DEPENDS Command Plan Python Tune
  )
