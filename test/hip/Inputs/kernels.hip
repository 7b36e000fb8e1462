// The kernels that the stand-in runtime knows by name.

#include <hip/hip_runtime.h>

__global__ void scale(float *y, const float *x, float a, int n) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    y[i] = a * x[i];
}

// On the stand-in, 1 strays at the third address of y, and 2 keeps the first.
__global__ void bump(int *y, int how, double *room) { ++y[0]; }

__global__ void spin(int us) {
  for (long long start = clock64(); clock64() - start < 1700LL * us;) {
  }
}

// 0 behaves, 1 faults, 2 makes the runtime abort, and 3 hangs.
__global__ void misbehave(int how) {
  if (how == 1 || how == 2)
    *(volatile int *)8 = 0;
  while (how == 3)
    __builtin_amdgcn_s_sleep(1);
}
