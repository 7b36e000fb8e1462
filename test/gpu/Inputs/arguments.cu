// Kernels that take structures and tensor maps, for test_arguments.py.

#include <cuda.h>
#include <cuda_fp16.h>

struct Mixed {
  char Small;
  float4 Vector;
  __half Half;
  alignas(32) int Aligned;
  struct {
    const float *In;
    short Index;
  } Picks[2];
  float *Out;
};

__global__ void unpack(char First, Mixed M, float2 Last) {
  float Values[] = {float(First),
                    float(M.Small),
                    M.Vector.w,
                    float(M.Half),
                    float(M.Aligned),
                    M.Picks[0].In[M.Picks[0].Index],
                    M.Picks[1].In[M.Picks[1].Index],
                    Last.y};
  M.Out[threadIdx.x] = Values[threadIdx.x];
}

#ifndef __CUDACC_RTC__
int unpackEntry(char First, Mixed M, float2 Last, cudaStream_t Stream) {
  unpack<<<1, 8, 0, Stream>>>(First, M, Last);
  return 0;
}
#endif

/// Copies the box at (0, Y). For a block of one thread.
__device__ void loadBox(const CUtensorMap &Map, int Y, void *To,
                        uint32_t Bytes) {
  __shared__ uint64_t Storage;
  uint32_t Barrier = __cvta_generic_to_shared(&Storage);
  uint32_t Target = __cvta_generic_to_shared(To);
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;\n"
               "fence.proxy.async;\n"
               "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;\n"
               "cp.async.bulk.tensor.2d.shared::cluster.global"
               ".mbarrier::complete_tx::bytes [%2], [%3, {%4, %5}], [%0];"
               :
               : "r"(Barrier), "r"(Bytes), "r"(Target), "l"(&Map), "r"(0),
                 "r"(Y)
               : "memory");
  for (uint32_t IsDone = 0; !IsDone;)
    asm volatile("{ .reg .pred Done;\n"
                 "mbarrier.try_wait.parity.shared::cta.b64 Done, [%1], 0;\n"
                 "selp.u32 %0, 1, 0, Done; }"
                 : "=r"(IsDone)
                 : "r"(Barrier)
                 : "memory");
}

struct Mapped {
  int Y;
  CUtensorMap Map;
  float *Out;
};

/// Writes a box of 8 rows of 32 as it lies in shared memory.
template <typename T>
__global__ void dumpBox(const __grid_constant__ Mapped M) {
  __shared__ __align__(1024) T Box[8 * 32];
  loadBox(M.Map, M.Y, Box, sizeof(Box));
  for (int I = 0; I < 8 * 32; ++I)
    M.Out[I] = Box[I];
}

/// Traps unless the map describes the very copy that Out points to.
__global__ void sameCopy(const __grid_constant__ Mapped M) {
  __shared__ __align__(128) float Box[4];
  M.Out[0] = 1;
  __threadfence();
  loadBox(M.Map, M.Y, Box, sizeof(Box));
  if (Box[0] != 1)
    __trap();
  M.Out[0] = 0;
}
