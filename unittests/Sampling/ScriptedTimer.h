//===- ScriptedTimer.h - A timer that follows a script ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lets tests decide every sample, on a wall clock that only samples advance.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_UNITTESTS_SAMPLING_SCRIPTEDTIMER_H
#define GPUBENCH_UNITTESTS_SAMPLING_SCRIPTEDTIMER_H

#include "gpubench/Record/Record.h"
#include "gpubench/Sampling/Timer.h"

namespace gpubench {

class ScriptedTimer final : public Timer {
public:
  TimerTraits Traits = {.Kind = TimerKind::CUPTI, .TickNs = 1};
  /// The time of one call, asked for after each sample's launch.
  std::function<double()> CallNs = [] { return 10'000; };
  std::function<double()> ClockHz = [] { return 0; };
  /// The wall time of each sample.
  std::function<double()> CostSeconds = [] { return 1e-4; };
  /// Asked for after each batch.
  std::function<Conditions()> State = [] { return Conditions(); };
  double Seconds = 0;
  size_t NumTaken = 0;

  TimerTraits traits() const override { return Traits; }
  double nowSeconds() const override { return Seconds; }

  Expected<Batch> take(ArrayRef<const Operation *> Order,
                       const BatchPlan &) override {
    Batch Result;
    for (const Operation *Op : Order) {
      if (Op->Reset)
        if (Error E = Op->Reset())
          return E;
      if (Error E = Op->Launch(Op->CallsPerSample))
        return E;
      double Ns = CallNs() * Op->CallsPerSample;
      Result.Samples.emplace_back()
          .setTimes(Ns, Ns)
          .set(quantity::Clock, ClockHz())
          .set(quantity::CallTime, Ns)
          .set(quantity::Latency, Ns);
      Seconds += CostSeconds();
      ++NumTaken;
    }
    Result.State = State();
    return Result;
  }

  Expected<Batch> rest(double ForSeconds) override {
    Seconds += ForSeconds;
    return Batch{{Sample().set(quantity::Clock, ClockHz())}, State()};
  }
};

/// A line of the form "code: message" for each warning.
inline std::string warningsOf(const Record &R) {
  std::string Text;
  for (const Warning &W : R.Warnings)
    Text += W.Code + ": " + W.Message + "\n";
  return Text;
}

} // namespace gpubench

#endif // GPUBENCH_UNITTESTS_SAMPLING_SCRIPTEDTIMER_H
