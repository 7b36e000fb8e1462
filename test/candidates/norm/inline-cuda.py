"""A CUDA kernel from load_inline, on the default stream."""

import torch
from torch import nn
from torch.utils.cpp_extension import load_inline

SOURCE = """
__global__ void normalizeRows(const float *X, const float *Weight, float *Y, int N) {
  X += blockIdx.x * N;
  Y += blockIdx.x * N;
  float Sum = 0;
  for (int I = threadIdx.x; I < N; I += 32)
    Sum += X[I] * X[I];
  for (int Step = 16; Step; Step /= 2)
    Sum += __shfl_xor_sync(~0u, Sum, Step);
  for (int I = threadIdx.x; I < N; I += 32)
    Y[I] = X[I] * rsqrtf(Sum / N + 1e-6f) * Weight[I];
}

torch::Tensor normalize(torch::Tensor X, torch::Tensor Weight) {
  TORCH_CHECK(X.is_cuda() && X.is_contiguous());
  torch::Tensor Y = torch::empty_like(X);
  normalizeRows<<<X.size(0), 32>>>(X.data_ptr<float>(), Weight.data_ptr<float>(),
                                   Y.data_ptr<float>(), X.size(1));
  return Y;
}
"""

extension = load_inline(
    "norm",
    "torch::Tensor normalize(torch::Tensor X, torch::Tensor Weight);",
    SOURCE,
    functions=["normalize"],
)


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    def forward(self, x):
        return extension.normalize(x, self.weight)
