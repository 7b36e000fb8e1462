// From CUDA 13 on this header needs libcu++, which PyTorch does not bring.

#include <cooperative_groups.h>

__global__ void reverseBlocks(float *Stage, float *Out) {
  Stage[blockIdx.x] = blockIdx.x;
  cooperative_groups::this_grid().sync();
  Out[blockIdx.x] = Stage[gridDim.x - 1 - blockIdx.x];
}
