gpubench_add_tool(gpubench-worker-hip
  gpubench-worker-hip.cpp
  DEPENDS HIPCompiler HIPDevice HostDevice Python
  )
