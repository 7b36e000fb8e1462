//===- Options.h - How to measure -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The user's choices of timer, cache state, load and amount of sampling.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SAMPLING_OPTIONS_H
#define GPUBENCH_SAMPLING_OPTIONS_H

#include "gpubench/Kernel/KernelCase.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <vector>

namespace gpubench {

enum class TimerKind : uint8_t { Auto, CUPTI, Events, Host, Last = Host };

/// What the last-level cache holds when a sample starts.
enum class CacheMode : uint8_t {
  /// Clean lines of other data.
  Cold,
  /// Dirty lines of other data, whose eviction the kernel pays for.
  Dirty,
  /// Whatever the previous launch left.
  Warm,
};

/// How hard the device works while it is measured.
enum class LoadKind : uint8_t {
  /// It rests enough between samples to stay at its peak clock.
  Rested,
  /// Launches follow one another, as in a long job.
  Sustained,
};

/// The spellings in options and records, such as "cupti" and "cold".
StringRef toString(TimerKind Kind);
StringRef toString(CacheMode Mode);
StringRef toString(LoadKind Kind);

/// Each member has a row in OptionTable.h.
struct MeasureOptions {
  static constexpr double DefaultMaxTimeSeconds = 2;
  /// A record with this many samples still fits its limit of 16 MiB.
  static constexpr unsigned SampleLimit = 250'000;

  TimerKind Timer = TimerKind::Auto;
  /// By default, the device's own choice.
  std::optional<CacheMode> Cache;
  /// By default, rested.
  std::optional<LoadKind> Load;
  /// Take exactly this many samples.
  std::optional<unsigned> Samples;
  /// Sample for this long.
  std::optional<double> RepMs;
  /// Failing both, sample until the median is known to within this fraction.
  double Precision = 0.0025;
  /// If given, it outranks the time limit.
  std::optional<unsigned> MinSamples;
  /// If given, it also cuts Samples and RepMs short.
  std::optional<double> MaxTimeSeconds;
  /// Warm each case up for this long, instead of waiting once for the device to
  /// settle.
  std::optional<double> WarmupMs;
  std::vector<double> Quantiles = {0.2, 0.8};

  /// If present, the standard counters are read after timing, and these too.
  std::optional<std::vector<std::string>> Counters;

  bool isSustained() const { return Load == LoadKind::Sustained; }
  /// Chooses the load that gives the metric \p Name. Fails if another load has
  /// been chosen.
  Error provideMetric(StringRef Name);
  /// Fails if an option has no meaning for a command.
  Error checkForCommands() const;
};

/// Marks cases as candidates in a search, which share their buffers and their
/// right outputs with earlier ones.
struct Screening {
  /// A case that keeps taking longer than this is cut short.
  std::optional<double> LimitNs;
  /// Whether to sample as precisely as outside a search.
  bool IsFinal = false;
};

/// \p Opts as a journal's key has them. On a GPU the key names the load, since
/// a trial that was stored without one had no rests and is not to be reused.
MeasureOptions forIdentity(MeasureOptions Opts, BackendKind Backend);

/// \p Opts with less sampling, unless the user has said how much there is to
/// be.
MeasureOptions forScreening(MeasureOptions Opts);

/// \p Opts for a task's candidate on a GPU, unless the user has said how much
/// sampling there is to be. Its ratio to a reference in another process is
/// known no better than the floors of two runs allow, however many samples it
/// gets.
MeasureOptions forCandidate(MeasureOptions Opts);

} // namespace gpubench

#endif // GPUBENCH_SAMPLING_OPTIONS_H
