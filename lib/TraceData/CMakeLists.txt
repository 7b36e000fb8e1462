# The part of tracing that also runs inside the traced program.
gpubench_add_library(TraceData
  KernelTable.cpp
  ProcessTrace.cpp
  DEPENDS Analysis Support
  )
