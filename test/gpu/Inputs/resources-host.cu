// An entry and a program that launch a kernel which spills.

#include "resources.cu"

int withOthers(const float *In, float *Out, int NumOthers,
               cudaStream_t Stream) {
  for (int I = 0; I != NumOthers; ++I)
    brief<<<1, 1024, 0, Stream>>>(Out);
  crowded<<<528, 1024, 512, Stream>>>(In, Out);
  return 0;
}

int main() {
  float *Data;
  cudaMalloc(&Data, 2048 * sizeof(float));
  return withOthers(Data, Data + 1024, 1, 0) || cudaDeviceSynchronize();
}
