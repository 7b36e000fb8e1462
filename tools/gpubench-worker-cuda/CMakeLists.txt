gpubench_add_tool(gpubench-worker-cuda
  gpubench-worker-cuda.cpp
  DEPENDS CUDACompiler CUDADevice HostDevice Python
  )
