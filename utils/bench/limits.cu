// Ten kernels whose limit is known from how they are written. Each benchmark is
// named after its limit.

/* gpubench {
  "args": [{"name": "x", "type": "f32", "count": "n"},
           {"name": "y", "type": "f32", "count": "n", "role": "out",
            "partial": true},
           {"name": "n", "type": "i32", "value": "n"}],
  "axes": {"n": [67108864]}, "block": 256,
  "benchmarks": [
    {"name": "memory/scale", "kernel": "scale", "grid": "n / 1024",
     "bytes": "8 * n"},
    {"name": "memory/sum", "kernel": "sum", "grid": "n / 8192",
     "bytes": "4 * n"},
    {"name": "compute/floats", "kernel": "iterate<float>", "grid": 8448,
     "flops": "8448 * 256 * 2 * 8 * 1024"},
    {"name": "compute/doubles", "kernel": "iterate<double>", "grid": 8448,
     "flops": "8448 * 256 * 2 * 8 * 1024", "flops_type": "f64"},
    {"name": "latency/gather", "kernel": "gather", "grid": 1056, "block": 128,
     "shared_bytes": 160000},
    {"name": "latency/leader", "kernel": "leader", "grid": 4224},
    {"name": "small-grid/stride", "kernel": "stride", "grid": 8,
     "axes": {"n": [4194304]}, "bytes": "8 * n"},
    {"name": "small-grid/series", "kernel": "series", "grid": 24},
    {"name": "spills/outer", "kernel": "outer", "grid": 1056},
    {"name": "spills/window", "kernel": "window", "grid": 264, "block": 1024},
  ],
} */

__device__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Each byte passes once, and next to nothing is computed.

__global__ void scale(const float *x, float *y, int n) {
  float4 v = reinterpret_cast<const float4 *>(x)[thread()];
  reinterpret_cast<float4 *>(y)[thread()] = {2 * v.x, 2 * v.y, 2 * v.z,
                                             2 * v.w};
}

__global__ void sum(const float *x, float *y, int n) {
  __shared__ float parts[8];
  float total = 0;
  for (int i = thread(); i < n / 4; i += gridDim.x * blockDim.x) {
    float4 v = reinterpret_cast<const float4 *>(x)[i];
    total += v.x + v.y + v.z + v.w;
  }
  for (int step = 16; step; step /= 2)
    total += __shfl_down_sync(~0u, total, step);
  if (threadIdx.x % 32 == 0)
    parts[threadIdx.x / 32] = total;
  __syncthreads();
  if (threadIdx.x < 8)
    y[blockIdx.x * 8 + threadIdx.x] = parts[threadIdx.x];
}

// Eight independent chains of multiply-adds for each value that is read.

template <typename T> __device__ float chains(float start, int steps) {
  T v[8], factor = start, total = 0;
  for (int i = 0; i != 8; ++i)
    v[i] = i;
#pragma unroll 16
  for (int step = 0; step != steps; ++step)
    for (T &value : v)
      value = value * factor + T(0.5);
  for (T value : v)
    total += value;
  return total;
}

template <typename T> __global__ void iterate(const float *x, float *y, int n) {
  y[thread()] = chains<T>(x[thread()], 1024);
}

// Each load waits for the one before, and few are under way at a time.

__device__ float chase(const float *x, int n, unsigned at, int steps) {
  float total = 0;
  while (steps--) {
    float value = x[at % (n / 32) * 32 + threadIdx.x % 32];
    total += value;
    at = at * 1664525 + 1013904223 + (value > 2);
  }
  return total;
}

/// Its shared memory leaves room for only four warps on a multiprocessor.
__global__ void gather(const float *x, float *y, int n) {
  y[thread()] = chase(x, n, thread() / 32, 64);
}

/// One thread of each block works while the others wait.
__global__ void leader(const float *x, float *y, int n) {
  __shared__ float result;
  if (threadIdx.x == 0)
    result = chase(x, n, blockIdx.x, 128);
  __syncthreads();
  y[thread()] = result;
}

// Most multiprocessors get no block.

__global__ void stride(const float *x, float *y, int n) {
  for (int i = thread(); i < n; i += gridDim.x * blockDim.x)
    y[i] = 2 * x[i];
}

__global__ void series(const float *x, float *y, int n) {
  y[thread()] = chains<float>(x[thread()], 8192);
}

// Each thread keeps several times as many values as it may have registers.

__global__ void __launch_bounds__(256, 4)
    outer(const float *x, float *y, int n) {
  float tile[14][14] = {}, total = 0;
#pragma unroll 1
  for (int k = 0; k != 32; ++k) {
    const float *row = x + 32 * k + blockIdx.x;
#pragma unroll
    for (int i = 0; i != 14; ++i)
#pragma unroll
      for (int j = 0; j != 14; ++j)
        tile[i][j] += row[i + threadIdx.x] * row[16 + j];
  }
#pragma unroll
  for (int i = 0; i != 14 * 14; ++i)
    total += tile[i / 14][i % 14] * tile[i / 14][i % 14];
  y[thread()] = total;
}

__global__ void __launch_bounds__(1024, 2)
    window(const float *x, float *y, int n) {
  float state[96], total = 0;
#pragma unroll
  for (int i = 0; i != 96; ++i)
    state[i] = x[thread() + 32 * i];
#pragma unroll 1
  for (int round = 0; round != 32; ++round)
#pragma unroll
    for (int i = 0; i != 96; ++i)
      state[i] = 0.5f * state[i] + 0.25f * state[(i + 1) % 96];
#pragma unroll
  for (float value : state)
    total += value;
  y[thread()] = total;
}
