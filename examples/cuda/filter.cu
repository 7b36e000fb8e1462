// A filter whose parameters come in one structure, passed by value. Each field
// goes where the compiler put the member of its name.

/* gpubench {
  "kernel": "filter",
  "axes": {"n": [1000000, 16777216]},
  "grid": "ceil_div(n, 256)",
  "block": 256,
  "args": [
    {"name": "P", "fields": [
      {"name": "In", "type": "f32", "count": "n + 4"},
      {"name": "Out", "type": "f32", "count": "n", "role": "out"},
      {"name": "N", "type": "i32", "value": "n"},
      {"name": "Taps", "type": "f32", "value": [0.1, 0.2, 0.4, 0.2, 0.1]},
      {"name": "Clamp", "fields": [
        {"name": "Low", "type": "f32", "value": -0.5},
        {"name": "High", "type": "f32", "value": 0.5},
      ]},
    ]},
  ],
  "reference": {"source": "../host/filter.cpp", "kernel": "filterReference"},
  "bytes": "8 * n",
} */

struct alignas(8) Range {
  float Low, High;
};

struct FilterParams {
  const float *In;
  float *Out;
  int N;
  float Taps[5];
  Range Clamp;
};

__global__ void filter(FilterParams P) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I >= P.N)
    return;
  float Sum = 0;
#pragma unroll
  for (int Tap = 0; Tap < 5; ++Tap)
    Sum += P.Taps[Tap] * P.In[I + Tap];
  P.Out[I] = fminf(fmaxf(Sum, P.Clamp.Low), P.Clamp.High);
}
