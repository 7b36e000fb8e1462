// A transpose that loads and stores its tiles through tensor maps, on sm_90 or
// later. The reference takes pointers in their place, and gets their buffers.

/* gpubench {
  "kernel": "transposeTMA",
  "cases": [{"rows": 1000, "cols": 3000}, {"rows": 4096, "cols": 4096}],
  "tune": {"EDGE": [16, 32, 64]},
  "defaults": {"EDGE": 32},
  "grid": ["ceil_div(cols, EDGE)", "ceil_div(rows, EDGE)"],
  "block": 128,
  "args": [
    {"name": "InMap", "tensor_map": {
      "of": {"name": "In", "type": "f32", "count": "rows * cols"},
      "shape": ["cols", "rows"], "box": ["EDGE", "EDGE"],
    }},
    {"name": "OutMap", "tensor_map": {
      "of": {"name": "Out", "type": "f32", "count": "rows * cols", "role": "out"},
      "shape": ["rows", "cols"], "box": ["EDGE", "EDGE"],
    }},
    {"name": "Rows", "type": "i32", "value": "rows"},
    {"name": "Cols", "type": "i32", "value": "cols"},
  ],
  "reference": {"source": "../host/transpose.cpp", "kernel": "transposeReference"},
  "tolerance": {"rtol": 0, "atol": 0},
  "bytes": "8 * rows * cols",
} */

#include <cuda.h>

__device__ uint32_t sharedAddress(const void *Pointer) {
  return __cvta_generic_to_shared(Pointer);
}

/// Starts to copy the box at (X, Y), which completes \p Barrier.
__device__ void startLoad(const CUtensorMap &Map, int X, int Y, void *Tile,
                          uint32_t Bytes, uint32_t Barrier) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;\n"
               "fence.proxy.async.shared::cta;\n"
               "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;\n"
               "cp.async.bulk.tensor.2d.shared::cluster.global"
               ".mbarrier::complete_tx::bytes [%2], [%3, {%4, %5}], [%0];"
               :
               : "r"(Barrier), "r"(Bytes), "r"(sharedAddress(Tile)), "l"(&Map),
                 "r"(X), "r"(Y)
               : "memory");
}

__device__ void waitFor(uint32_t Barrier) {
  for (uint32_t IsDone = 0; !IsDone;)
    asm volatile("{ .reg .pred Done;\n"
                 "mbarrier.try_wait.parity.shared::cta.b64 Done, [%1], 0;\n"
                 "selp.u32 %0, 1, 0, Done; }"
                 : "=r"(IsDone)
                 : "r"(Barrier)
                 : "memory");
}

__device__ void store(const CUtensorMap &Map, int X, int Y, const void *Tile) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group"
               " [%0, {%1, %2}], [%3];\n"
               "cp.async.bulk.commit_group;\n"
               "cp.async.bulk.wait_group 0;"
               :
               : "l"(&Map), "r"(X), "r"(Y), "r"(sharedAddress(Tile))
               : "memory");
}

/// The maps clip the tiles at the edges, so only the reference needs the sizes.
__global__ void transposeTMA(const __grid_constant__ CUtensorMap InMap,
                             const __grid_constant__ CUtensorMap OutMap, int,
                             int) {
  __shared__ __align__(128) float Loaded[EDGE][EDGE];
  __shared__ __align__(128) float Turned[EDGE][EDGE];
  __shared__ uint64_t Barrier;
  int Left = blockIdx.x * EDGE, Top = blockIdx.y * EDGE;

  if (threadIdx.x == 0)
    startLoad(InMap, Left, Top, Loaded, sizeof(Loaded),
              sharedAddress(&Barrier));
  __syncthreads();
  waitFor(sharedAddress(&Barrier));

  // Along a diagonal, both the reads and the writes are in different banks.
  for (int I = threadIdx.x; I < EDGE * EDGE; I += blockDim.x) {
    int X = I % EDGE, Y = (I / EDGE + X) % EDGE;
    Turned[X][Y] = Loaded[Y][X];
  }
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0)
    store(OutMap, Top, Left, Turned);
}
