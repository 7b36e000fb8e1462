//===- Timer.h - Taking samples ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The interface between the sampling loop and whatever times an operation.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SAMPLING_TIMER_H
#define GPUBENCH_SAMPLING_TIMER_H

#include "gpubench/Record/NoiseFloor.h"
#include "gpubench/Sampling/Counts.h"
#include "gpubench/Sampling/KernelLog.h"
#include "gpubench/Sampling/Options.h"
#include "gpubench/Sampling/Sample.h"
#include <functional>
#include <memory>
#include <string>

namespace gpubench {

/// A Target as a timer sees it.
struct Operation {
  /// Starts it \p Calls times. It may return before the work is done.
  std::function<Error(uint64_t Calls)> Launch;
  /// If set, what must be done before each launch. It is not timed, and comes
  /// before the cache is flushed.
  std::function<Error()> Reset;
  /// If set, what must be done as soon as an opaque operation's work has ended.
  /// It is not timed, but a tracer counts any work that is started meanwhile.
  std::function<Error()> Collect;
  /// Whether it can mark cache lines so that they survive a flush.
  bool MayPersistInCache = false;
  /// Whether it may synchronise or use any stream, so that each of its samples
  /// is queued and awaited on its own.
  bool IsOpaque = false;
  SmallVector<Probe *, 1> Probes;
  /// If set, a timer that sees kernels adds them to it.
  KernelLog *Kernels = nullptr;
  /// How many launches one sample covers. The sampler chooses.
  uint64_t CallsPerSample = 1;
  /// For how long the device holds an opaque operation's work back, unless the
  /// call returns sooner. The sampler chooses.
  double DelayNs = 0;
};

/// How to take some samples.
struct BatchPlan {
  CacheMode Cache = CacheMode::Warm;
  /// For how long the device does nothing before each.
  double RestNs = 0;
  /// Whether to launch on an idle device instead of queueing the work ahead.
  bool AsLaunched = false;
};

/// The state of the device while some samples were taken.
struct Conditions {
  /// Why it was slowed down, or empty if it was not.
  std::string ThrottleReason;
  /// Whether it was at its power limit, which is normal under load.
  bool PowerCapped = false;
  /// Whether it also worked for another process.
  bool Contended = false;

  /// Makes these the conditions of both stretches of time.
  void merge(const Conditions &Later);
};

struct Batch {
  std::vector<Sample> Samples;
  Conditions State;
};

struct TimerTraits {
  TimerKind Kind = TimerKind::Host;
  double TickNs = 0;
  /// Reading the timer distorts intervals that are shorter than this.
  double MinIntervalNs = 0;
  /// The clock of the device at full speed, or 0 if unknown.
  double PeakClockHz = 0;
  /// Whether it can queue the work of an opaque operation ahead.
  bool CanQueueOpaque = false;
  /// That of work which was queued ahead. Absent if it is not known.
  std::optional<NoiseFloor> Floor;
};

/// Follows the power that a device draws, for as long as it lives.
class PowerMeter : public Probe {
public:
  Error begin() final;
  Error end(Sample &Taken) final;
  /// The mean since the last call. Nothing if that was too recent to tell.
  virtual std::optional<double> takeWatts() = 0;
};

class Timer {
public:
  virtual ~Timer();

  virtual TimerTraits traits() const = 0;

  /// Forgets what it has learnt about earlier operations.
  virtual Error beginCase() { return Error::success(); }

  /// Takes one sample of each operation, in order, and waits for them all. Each
  /// must have been launched before.
  virtual Expected<Batch> take(ArrayRef<const Operation *> Order,
                               const BatchPlan &Plan) = 0;

  /// Likewise, with the readings of their probes.
  Expected<Batch> takeProbed(ArrayRef<const Operation *> Order,
                             const BatchPlan &Plan);

  /// Launches \p Op as often as it takes to read the counters \p Names. It
  /// fails only if \p Op does.
  virtual Expected<Counts> count(const Operation &Op, CacheMode Cache,
                                 ArrayRef<std::string> Names);
  /// Leaves the counters to other processes, until the next count().
  virtual void releaseCounters() {}

  /// Lets the device do nothing for \p Seconds, and then reads its clock into
  /// samples that have no time. There are none if it cannot be read.
  virtual Expected<Batch> rest(double /*Seconds*/) { return Batch(); }
  /// The device's recent power over its limit, or 0 if that is unknown.
  virtual double readPowerShare() { return 0; }
  /// Null if the device does not tell its energy.
  virtual std::unique_ptr<PowerMeter> startPowerMeter() { return nullptr; }

  /// The wall clock by which time limits are kept.
  virtual double nowSeconds() const;
};

} // namespace gpubench

#endif // GPUBENCH_SAMPLING_TIMER_H
