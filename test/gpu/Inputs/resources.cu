// Kernels whose resources and counters are known.

#include <cuda_fp16.h>
#include <mma.h>

__global__ void __launch_bounds__(1024, 2)
    crowded(const float *In, float *Out) {
  __shared__ float Staged[1024];
  float State[96], Total = 0;
  Staged[threadIdx.x] = In[threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int I = 0; I != 96; ++I)
    State[I] = Staged[(threadIdx.x + I) % 1024];
#pragma unroll 1
  for (int Round = 0; Round != 16; ++Round)
#pragma unroll
    for (int I = 0; I != 96; ++I)
      State[I] = 0.5F * State[I] + 0.25F * State[(I + 1) % 96];
#pragma unroll
  for (float Value : State)
    Total += Value;
  if (blockIdx.x == 0)
    Out[threadIdx.x] = Total;
}

__global__ void brief(float *Out) { Out[threadIdx.x] = 0; }

/// Faults unless its buffer has been restored since its last launch.
__global__ void once(int *Flags) {
  if (Flags[blockIdx.x * blockDim.x + threadIdx.x]++)
    __trap();
}

/// Its arguments do not show that it multiplies halves.
__global__ void multiplies(const float *In, float *Out) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> A;
  fragment<matrix_b, 16, 16, 16, half, col_major> B;
  fragment<accumulator, 16, 16, 16, float> Sums[4];
  fill_fragment(A, In[0]);
  fill_fragment(B, In[1]);
  for (int I = 0; I != 4; ++I)
    load_matrix_sync(Sums[I], In + 256 * I, 16, mem_row_major);
  for (int Step = 0; Step != 256; ++Step)
    for (auto &Sum : Sums)
      mma_sync(Sum, A, B, Sum);
  for (int I = 0; I != 4; ++I)
    store_matrix_sync(Out + 256 * I, Sums[I], 16, mem_row_major);
}
