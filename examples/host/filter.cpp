// A filter whose parameters come in one structure, passed by value.

/* gpubench {
  "kernel": "filter",
  "axes": {"n": [65536]},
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
  "reference": {"kernel": "filterReference"},
  "bytes": "8 * n",
} */

#include <algorithm>
#include <numeric>

struct Range {
  float Low, High;
};

struct FilterParams {
  const float *In;
  float *Out;
  int N;
  float Taps[5];
  Range Clamp;
};

void filter(FilterParams P) {
  for (int I = 0; I < P.N; ++I) {
    float Sum = 0;
    for (int Tap = 0; Tap < 5; ++Tap)
      Sum += P.Taps[Tap] * P.In[I + Tap];
    P.Out[I] = std::min(std::max(Sum, P.Clamp.Low), P.Clamp.High);
  }
}

void filterReference(FilterParams P) {
  for (int I = 0; I < P.N; ++I) {
    double Sum = std::inner_product(P.Taps, P.Taps + 5, P.In + I, 0.0);
    P.Out[I] = std::min(std::max<float>(Sum, P.Clamp.Low), P.Clamp.High);
  }
}
