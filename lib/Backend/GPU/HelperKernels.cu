//===- HelperKernels.cu - Kernels around a sample -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The kernels with which gpubench prepares, separates and checks launches.
/// Timers know them by the prefix of their names.
///
//===----------------------------------------------------------------------===//

#include "HelperKernels.h"

using namespace gpubench;
using namespace gpubench::gpu;

#ifdef __HIPCC__
/// Where the rate is unknown it is taken for the highest, so that waits are too
/// long rather than too short.
static __device__ uint64_t nowNs() {
  constexpr uint64_t KHz =
      GPUBENCH_WALL_CLOCK_KHZ ? GPUBENCH_WALL_CLOCK_KHZ : 100'000;
  uint64_t Ticks = wall_clock64();
  return Ticks / KHz * 1'000'000 + Ticks % KHz * 1'000'000 / KHz;
}
#else
static __device__ uint64_t nowNs() {
  uint64_t Ns;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(Ns));
  return Ns;
}
#endif

/// On AMD's later GPUs, clock64() may wrap or run at a fixed rate.
#if defined(__HIPCC__) && !(defined(__GFX9__) && GPUBENCH_WALL_CLOCK_KHZ)
static constexpr bool CanMeasureClock = false;
#else
static constexpr bool CanMeasureClock = true;
#endif

/// Waits for the timer to step past \p Ns, which fixes the time far more finely
/// than one tick.
static __device__ uint64_t waitPast(uint64_t Ns) {
  uint64_t Now;
  do
    Now = nowNs();
  while (Now <= Ns);
  return Now;
}

static __device__ uint64_t firstIndex() {
  return uint64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

static __device__ uint64_t stride() { return uint64_t(gridDim.x) * blockDim.x; }

/// Fills the cache with the lines of \p Ballast, which holds zeros.
extern "C" __global__ void gpubench_helper_flush(uint4 *Ballast, uint64_t Count,
                                                 bool Dirty) {
  uint32_t Seen = 0;
  for (uint64_t I = firstIndex(); I < Count; I += stride()) {
    if (Dirty) {
      Ballast[I] = make_uint4(0, 0, 0, 0);
    } else {
      uint4 Value = Ballast[I];
      Seen |= Value.x | Value.y | Value.z | Value.w;
    }
  }
  // This never happens, but it keeps the loads.
  if (Seen)
    Ballast->x = 0;
}

static __device__ float measureMHz() {
  uint64_t Start = waitPast(nowNs());
  long long StartCycle = clock64();
  uint64_t End = waitPast(Start + MarkerNs);
  float MHz = 1000.0f * float(clock64() - StartCycle) / float(End - Start);
  return CanMeasureClock ? MHz : 0;
}

/// Comes just before each sample and just after it. Measures the clock before,
/// and again after a long sample.
extern "C" __global__ void gpubench_helper_marker(ClockReading *Clock,
                                                  bool IsEnd) {
  // A sudden load makes the clock sag by up to 9% for some tens of
  // microseconds. That belongs to the kernel, and no rest prevents it.
  constexpr uint64_t SagNs = 200'000;
  if (!IsEnd) {
    Clock->MHz = measureMHz();
    Clock->StartNs = nowNs();
  } else if (nowNs() - Clock->StartNs > LongSampleNs) {
    waitPast(nowNs() + SagNs);
    Clock->MHz = fminf(Clock->MHz, measureMHz());
  }
}

/// Holds back later work until the host opens the gate in \p Box, but for no
/// more than \p LimitNs. Without a box it is a rest: one thread draws next to
/// no power, yet keeps the GPU from lowering its clock as an idle one would.
extern "C" __global__ void gpubench_helper_gate(Mailbox *Box,
                                                uint64_t LimitNs) {
  uint64_t Start = nowNs();
  while (!(Box && Box->GateIsOpen) && nowNs() - Start < LimitNs) {
  }
}

/// Runs for longer than a time slice, and so sees if another process gets one.
extern "C" __global__ void gpubench_helper_watch(Mailbox *Box) {
  constexpr uint64_t DurationNs = 3'000'000;
  uint64_t Start = nowNs(), Longest = 0;
  for (uint64_t Last = Start; Last - Start < DurationNs;) {
    uint64_t Now = nowNs();
    Longest = Now - Last > Longest ? Now - Last : Longest;
    Last = Now;
  }
  Box->WatchedNs = nowNs() - Start;
  Box->LongestGapNs = Longest;
}

extern "C" __global__ void gpubench_helper_copy(char *To, const char *From,
                                                uint64_t Bytes) {
  uint64_t NumWords = Bytes / sizeof(uint4);
  for (uint64_t I = firstIndex(); I < NumWords; I += stride())
    reinterpret_cast<uint4 *>(To)[I] = reinterpret_cast<const uint4 *>(From)[I];
  if (uint64_t I = NumWords * sizeof(uint4) + firstIndex(); I < Bytes)
    To[I] = From[I];
}

extern "C" __global__ void gpubench_helper_repack(Repacking Work) {
  for (uint64_t I = firstIndex(); I < Work.Array.Elements.Count; I += stride())
    Work.apply(I);
}

extern "C" __global__ void gpubench_helper_fill(ElementSpan Span,
                                                FillPattern Pattern) {
  for (uint64_t I = firstIndex(); I < Span.Count; I += stride())
    storeElement(Span.Data, Span.Type, I, Pattern.at(I, Span.Type));
}

/// Writes one result for each block.
extern "C" __global__ void
gpubench_helper_scan(ElementSpan Span, ElementTest Test, ScanResult *Results) {
  alignas(ScanResult)
      __shared__ char Storage[HelperBlockSize * sizeof(ScanResult)];
  auto *Partial = reinterpret_cast<ScanResult *>(Storage);
  ScanResult Own;
  for (uint64_t I = firstIndex(); I < Span.Count; I += stride())
    Test.apply(Span, I, Own);
  Partial[threadIdx.x] = Own;
  for (unsigned Half = HelperBlockSize / 2; Half; Half /= 2) {
    __syncthreads();
    if (threadIdx.x < Half)
      Partial[threadIdx.x].merge(Partial[threadIdx.x + Half]);
  }
  if (threadIdx.x == 0)
    Results[blockIdx.x] = Partial[0];
}
