//===- HostTimer.cpp - Timing on the host ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostTimer.h"
#include "HostInfo.h"
#include <chrono>

using namespace gpubench;

TimerTraits HostTimer::traits() const {
  // Reading the clock twice takes some tens of nanoseconds.
  return {.Kind = TimerKind::Host, .TickNs = 1, .MinIntervalNs = 10'000};
}

void HostTimer::flush(CacheMode Cache) {
  constexpr size_t LineBytes = 64;
  // Pages that were never written would all be one page of zeros.
  if (Ballast.empty())
    Ballast.assign(BallastBytes, 1);
  volatile char *Data = Ballast.data();
  for (size_t I = 0, E = Ballast.size(); I < E; I += LineBytes) {
    char Value = Data[I];
    if (Cache == CacheMode::Dirty)
      Data[I] = Value;
  }
}

Expected<Batch> HostTimer::take(ArrayRef<const Operation *> Order,
                                const BatchPlan &Plan) {
  using Clock = std::chrono::steady_clock;
  Batch Result;
  Result.Samples.reserve(Order.size());
  std::optional<double> WaitedBefore = runQueueSeconds();
  double BatchStart = nowSeconds();
  for (const Operation *Op : Order) {
    if (Op->Reset)
      if (Error E = Op->Reset())
        return E;
    if (Plan.Cache != CacheMode::Warm)
      flush(Plan.Cache);
    Clock::time_point Start = Clock::now();
    Error E = Op->Launch(Op->CallsPerSample);
    std::chrono::duration<double, std::nano> Time = Clock::now() - Start;
    if (!E && Op->Collect)
      E = Op->Collect();
    if (E)
      return E;
    Result.Samples.emplace_back()
        .setTimes(Time.count(), Time.count())
        .set(quantity::CallTime, Time.count())
        .set(quantity::Latency, Time.count());
  }

  // A time slice or two spoil as many samples, which a median ignores.
  constexpr double HarmlessSeconds = 0.01;
  double Seconds = nowSeconds() - BatchStart;
  if (std::optional<double> Waited = runQueueSeconds(); Waited && WaitedBefore)
    Result.State.Contended =
        *Waited - *WaitedBefore > HarmlessSeconds + 0.2 * Seconds;
  return Result;
}
