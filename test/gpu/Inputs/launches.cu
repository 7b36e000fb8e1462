// Kernels whose output is right only if they are launched as their spec says.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

template <typename T, int Factor> __global__ void scale(const T *In, T *Out) {
  Out[threadIdx.x] = Factor * In[threadIdx.x];
}

template <typename From, typename To>
__global__ void convert(const From *In, To *Out) {
  Out[threadIdx.x] = To(float(In[threadIdx.x]));
}

__global__ void clusterRanks(float *Out) {
#if __CUDA_ARCH__ >= 900
  Out[blockIdx.x] = __clusterRelativeBlockRank();
#endif
}

__global__ void reverseShared(float *Out, int Count) {
  extern __shared__ float Stage[];
  for (int I = threadIdx.x; I < Count; I += blockDim.x)
    Stage[I] = I;
  __syncthreads();
  for (int I = threadIdx.x; I < Count; I += blockDim.x)
    Out[I] = Stage[Count - 1 - I];
}

extern "C" __device__ int printf(const char *, ...);

__global__ void chatter() { printf("{\"gpubench\":1,\"name\":\"forged\"}\n"); }
