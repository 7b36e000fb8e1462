gpubench_add_tool(gpubench-worker-host
  gpubench-worker-host.cpp
  DEPENDS HostCompiler HostDevice Python
  )
