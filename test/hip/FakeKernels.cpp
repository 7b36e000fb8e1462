//===- FakeKernels.cpp - The stand-in's kernels ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Does on the host what the helper kernels and those of Inputs/kernels.hip do.
///
//===----------------------------------------------------------------------===//

#include "FakeHIP.h"
#include "HelperKernels.h"
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <map>
#include <thread>
#include <unistd.h>
#include <utility>

using namespace fakehip;
using namespace gpubench;
using gpu::Mailbox;

/// Long enough to show in any sample that it leaks into.
static constexpr uint64_t HelperNs = 1'000'000;

static bool IsCacheCold = false;

static uint64_t runFlush(const Launch &L) {
  logLaunch("flush " + std::to_string(16 * L.arg<uint64_t>(1)));
  IsCacheCold = true;
  return HelperNs;
}

static uint64_t runMarker(const Launch &L) {
  L.arg<gpubench::gpu::ClockReading *>(0)->MHz = 1700;
  return HelperNs;
}

static uint64_t runWatch(const Launch &L) {
  auto *Box = L.arg<Mailbox *>(0);
  Box->LongestGapNs = std::getenv("FAKE_HIP_BUSY") ? HelperNs : 0;
  return Box->WatchedNs = 3 * HelperNs;
}

static uint64_t runCopy(const Launch &L) {
  memcpy(L.arg<void *>(0), L.arg<void *>(1), L.arg<uint64_t>(2));
  return HelperNs;
}

static uint64_t runRepack(const Launch &L) {
  auto Work = L.arg<gpubench::Repacking>(0);
  for (uint64_t I = 0; I != Work.Array.Elements.Count; ++I)
    Work.apply(I);
  return HelperNs;
}

static uint64_t runFill(const Launch &L) {
  auto Span = L.arg<ElementSpan>(0);
  auto Pattern = L.arg<FillPattern>(1);
  for (uint64_t I = 0; I != Span.Count; ++I)
    storeElement(Span.Data, Span.Type, I, Pattern.at(I, Span.Type));
  return HelperNs;
}

static uint64_t runScan(const Launch &L) {
  auto Span = L.arg<ElementSpan>(0);
  auto Test = L.arg<ElementTest>(1);
  auto *Results = L.arg<ScanResult *>(2);
  std::fill_n(Results, L.NumBlocks, ScanResult());
  for (uint64_t I = 0; I != Span.Count; ++I)
    Test.apply(Span, I, Results[I / gpu::HelperBlockSize % L.NumBlocks]);
  return HelperNs;
}

/// Takes 10 µs, or 20 µs after a flush.
static uint64_t runScale(const Launch &L) {
  for (int I = 0; I != L.arg<int>(3); ++I)
    L.arg<float *>(0)[I] = L.arg<float>(2) * L.arg<float *>(1)[I];
  return std::exchange(IsCacheCold, false) ? 20'000 : 10'000;
}

/// Takes 1 µs at the first address that it sees, 2 µs at the second, and so on.
static uint64_t runBump(const Launch &L) {
  static std::map<int *, uint64_t> Ranks;
  auto *Data = L.arg<int *>(0);
  uint64_t Rank = Ranks.try_emplace(Data, Ranks.size() + 1).first->second;
  static int *First = Data;
  enum Mode : uint8_t { Behave, StrayOnce, KeepPointer };
  int How = L.arg<int>(1);
  ++(How == KeepPointer ? First : Data)[How == StrayOnce && Rank == 3 ? 8 : 0];
  return 1000 * Rank;
}

/// Takes real time as well, for tests of work that overlaps.
static uint64_t runSpin(const Launch &L) {
  std::chrono::nanoseconds Time = std::chrono::microseconds(L.arg<int>(0));
  std::this_thread::sleep_for(Time);
  return Time.count();
}

static uint64_t runMisbehave(const Launch &L) {
  enum Mode : uint8_t { Behave, Fault, Abort, Hang, RareFault };
  int How = L.arg<int>(0);
  if (How == Fault)
    raiseFault(hipErrorIllegalAddress);
  if (How == RareFault)
    raiseFault(hipErrorInvalidContext);
  if (How == Abort) {
    // This is how most versions of ROCm answer a bad address.
    fputs("Memory access fault by GPU node-1\n", stderr);
    std::abort();
  }
  if (How == Hang)
    pause();
  return 10'000;
}

const Kernel *fakehip::findKernel(std::string_view Symbol) {
  static constexpr Kernel Kernels[] = {
      {"gpubench_helper_flush", runFlush},
      {"gpubench_helper_marker", runMarker},
      {"gpubench_helper_gate", [](const Launch &) { return HelperNs; }},
      {"gpubench_helper_watch", runWatch},
      {"gpubench_helper_copy", runCopy},
      {"gpubench_helper_repack", runRepack},
      {"gpubench_helper_fill", runFill},
      {"gpubench_helper_scan", runScan},
      {"scale", runScale},
      {"bump", runBump},
      {"spin", runSpin},
      {"misbehave", runMisbehave}};
  for (const Kernel &K : Kernels)
    if (Symbol == K.Name ||
        Symbol.starts_with("_Z" + std::to_string(K.Name.size()) +
                           std::string(K.Name)))
      return &K;
  return nullptr;
}
