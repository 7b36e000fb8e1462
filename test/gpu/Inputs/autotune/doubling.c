// The kernel of doubling.py, for the host. HOW and WORK are defined for it.

#include <stdint.h>
#include <string.h>

#define IS(NAME) (strcmp(HOW, NAME) == 0)

int twin(void *const *Args, uint64_t Repeats) {
  const volatile float *X = *(float **)Args[0];
  float *Y = *(float **)Args[1];
  int N = *(int *)Args[2];
  int End = IS("half") ? N / 2 : IS("overrun") ? (N + 255) / 256 * 256 : N;
  if (IS("fault"))
    Y += (int64_t)1 << 44;
  while (IS("hang") && X[0] != 12345) {
  }
  while (Repeats--) {
    for (volatile int Idle = 0; Idle < 500 * WORK; ++Idle) {
    }
    for (int I = 0; I != End && !IS("nothing"); ++I) {
      float Value = 2 * (I < N ? X[I] : 1) + (IS("off") ? WORK + 1 : 0);
      if (IS("blank") || (IS("padded") && I >= N / 2))
        Value = 0;
      if ((IS("blank") || IS("masked")) && I < 8)
        Value = -1e9f;
      if (IS("quantised"))
        ((int8_t *)Y)[I] = (int)(20 * Value) + (I < WORK);
      else if (IS("drifting"))
        Y[I] += 1.0005f * Value;
      else
        Y[I] = Value + (IS("add") || IS("atomic") ? Y[I] : 0);
    }
  }
  return 0;
}
