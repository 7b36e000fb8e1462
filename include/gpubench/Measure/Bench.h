//===- Bench.h - The one way to measure -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Samples targets, checks their outputs, and makes records of them.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_MEASURE_BENCH_H
#define GPUBENCH_MEASURE_BENCH_H

#include "gpubench/Measure/Device.h"
#include "gpubench/Measure/Target.h"
#include "gpubench/Sampling/Sampler.h"

namespace gpubench {

/// Serves one device, and remembers how that behaves from group to group.
class Bench {
public:
  /// Told, before each piece of work that could hang, what that is.
  using StepCallback = std::function<void(StringRef Step)>;

  using TimerFactory =
      std::function<Expected<std::unique_ptr<Timer>>(TimerKind)>;

  /// \p Dev must be open before the timer starts. \p CreateTimer, if given,
  /// takes the place of the device's own function.
  explicit Bench(
      Device &Dev, StepCallback OnStep = [](StringRef) {},
      TimerFactory CreateTimer = {})
      : Dev(&Dev), OnStep(std::move(OnStep)),
        CreateTimer(std::move(CreateTimer)) {}
  /// For targets that run on no device of ours, so that nothing is flushed.
  Bench(std::unique_ptr<Timer> Clock, MeasureOptions Opts)
      : Opts(std::move(Opts)), Clock(std::move(Clock)) {}
  Bench(const Bench &) = delete;

  /// The timer must not have started. A sustained load has no flush, so its
  /// cache is cold only if the targets \p CanRotate their buffers.
  Error configure(const MeasureOptions &NewOpts, bool CanRotate);
  const MeasureOptions &options() const { return Opts; }
  CacheMode cacheMode() const { return Cache; }

  /// Starts the timer that the options name, or else the truest that works.
  /// Failing this call, measure() does so once its targets are prepared.
  Error startTimer();
  /// Frees the timer's means for others, such as a profiler.
  void stopTimer();
  /// Leaves the device's counters to other processes.
  void releaseCounters();

  /// Measures the targets, interleaved if there are several, and returns a
  /// record for each, without a name or parameters. An error that no target
  /// owns up to with a Verdict is an error for them all.
  Expected<std::vector<Record>> measure(ArrayRef<Target *> Group,
                                        const Screening &Search = {
                                            .IsFinal = true});

private:
  struct Side;

  Expected<std::vector<Record>> run(ArrayRef<Target *> Group,
                                    const Screening &Search);
  Expected<Measurement> sample(MutableArrayRef<Side> Sides, bool Renews);
  Expected<bool> findShortcuts(MutableArrayRef<Side> Sides,
                               const Measurement &Taken);
  Error verify(MutableArrayRef<Side> Sides, Measurement &Taken);
  Error count(Side &S, ArrayRef<std::string> Further);

  Device *Dev = nullptr;
  StepCallback OnStep = [](StringRef) {};
  TimerFactory CreateTimer;
  MeasureOptions Opts;
  CacheMode Cache = CacheMode::Warm;
  std::unique_ptr<Timer> Clock;
  /// Why a truer timer is not in use, or empty.
  std::string Fallback;
  Pacer Rests;
  std::optional<Sampler> Loop;
  /// When it last finished sampling.
  std::optional<double> BusyUntilSeconds;
};

} // namespace gpubench

#endif // GPUBENCH_MEASURE_BENCH_H
