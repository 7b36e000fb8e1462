//===- Timer.cpp - Taking samples -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Sampling/Timer.h"
#include "llvm/ADT/STLExtras.h"
#include <chrono>

using namespace gpubench;

void Conditions::merge(const Conditions &Later) {
  PowerCapped |= Later.PowerCapped;
  Contended |= Later.Contended;
  if (!Later.ThrottleReason.empty())
    ThrottleReason = Later.ThrottleReason;
}

Error PowerMeter::begin() {
  takeWatts();
  return Error::success();
}

Error PowerMeter::end(Sample &Taken) {
  if (std::optional<double> Watts = takeWatts())
    Taken.set(quantity::Energy, *Watts * Taken[quantity::Time] / 1e9)
        .set(quantity::Power, *Watts);
  return Error::success();
}

Timer::~Timer() = default;

Expected<Batch> Timer::takeProbed(ArrayRef<const Operation *> Order,
                                  const BatchPlan &Plan) {
  if (llvm::all_of(Order,
                   [](const Operation *Op) { return Op->Probes.empty(); }))
    return take(Order, Plan);
  // A probe cannot tell apart samples that are queued together.
  Batch Whole;
  for (const Operation *Op : Order) {
    for (Probe *Extra : Op->Probes)
      if (Error E = Extra->begin())
        return E;
    Expected<Batch> Single = take(Op, Plan);
    if (!Single)
      return Single;
    for (Probe *Extra : Op->Probes)
      if (Error E = Extra->end(Single->Samples.front()))
        return E;
    Whole.Samples.push_back(Single->Samples.front());
    Whole.State.merge(Single->State);
  }
  return Whole;
}

Expected<Counts> Timer::count(const Operation &, CacheMode,
                              ArrayRef<std::string>) {
  return Counts{.Problem = "only the CUDA backend has counters"};
}

double Timer::nowSeconds() const {
  auto Now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double>(Now).count();
}
