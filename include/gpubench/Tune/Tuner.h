//===- Tuner.h - The search for a winner ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Searches a space, journals each trial, and measures the finalists again.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TUNE_TUNER_H
#define GPUBENCH_TUNE_TUNER_H

#include "gpubench/Compare/Report.h"
#include "gpubench/Tune/Strategy.h"
#include "gpubench/Tune/Subject.h"

namespace gpubench {

struct TuneOptions {
  /// The default budget where each trial takes a second or two.
  static constexpr size_t SustainedBudget = 40;

  /// What to optimise. Empty for the primary metric of the trials.
  std::string MetricName;
  StrategyKind Search = StrategyKind::Auto;
  /// The most distinct configurations, with failed and reused ones.
  std::optional<size_t> Budget;
  /// The budget if there is neither one nor a time limit, unless the search is
  /// asked to be exhaustive.
  size_t DefaultBudget = 1000;
  /// No trial starts after this long. The finalists are still measured.
  std::optional<double> TimeLimitSeconds;
  uint64_t Seed = 0;
  /// Empty for a file in the cache.
  std::string JournalPath;
  /// Reuse nothing from the journal.
  bool Fresh = false;
  /// Hold the finals in so many fresh processes, and not as the subject would.
  std::optional<unsigned> NumFinalRuns;
  /// Configurations that are likely to be good, the best first. Those in the
  /// space are tried right after the defaults, and a model starts near them.
  std::vector<ScalarMap> Hints;
  /// Configurations that have faulted elsewhere. Unless they are the defaults,
  /// they are tried only after all others, even if they are also hints.
  std::vector<ScalarMap> Doubts;
};

/// What the options come to for one space.
struct TunePlan {
  StrategyKind Search = StrategyKind::Exhaustive;
  /// The most trials there will be.
  size_t NumTrials = 0;

  /// Fails if the space is too large for what is asked.
  static Expected<TunePlan> create(const Space &Choices,
                                   const TuneOptions &Opts);
};

struct TuneProgress {
  size_t NumDone = 0, NumPlanned = 0;
  /// Null until a configuration has worked.
  const Attempt *Best = nullptr;
  std::optional<double> SecondsLeft;
};

class TuneObserver {
public:
  virtual ~TuneObserver();
  /// Called once for each trial, reused ones too. An error ends the tune.
  virtual Error tried(const Attempt &Trial) = 0;
  /// A configuration whose trial worked has failed in the finals.
  virtual Error overturned(const Attempt &Failure) { return tried(Failure); }
  virtual void progressed(const TuneProgress &) {}
  virtual void note(const Twine &Text) = 0;
};

/// A configuration in the final round.
struct Finalist {
  /// Its fresh records.
  Attempt Result;
  bool IsDefault = false;
  /// Whether it cannot be told from the winner. False for the winner.
  bool IsTied = false;
};

/// The code of the warning on a winner whose results nothing has checked.
inline constexpr StringLiteral UnverifiedCode = "unverified";

struct TuneResult {
  /// In the order in which they were tried, without their samples. One that the
  /// finals contradicted has its result from there.
  std::vector<Attempt> Trials;
  /// Those that worked, the winner first. Empty if no configuration did.
  std::vector<Finalist> Finalists;
  /// A record of the kind "winner" for each problem. The keys that a
  /// measurement lacks are in Record::Extra.
  std::vector<Record> Winners;
  /// The winner against the defaults, if these worked: a comparison for each
  /// problem, and one summary.
  std::optional<Report> Gain;
};

/// \p Defaults, which need not be in the space, is tried first. If a
/// configuration that has worked starts to fail, the tune ends with an error
/// and the failures that led to that are struck from the journal.
Expected<TuneResult> tune(Subject &Target, const Space &Choices,
                          const std::optional<ScalarMap> &Defaults,
                          const TuneOptions &Opts, TuneObserver &Observer);

} // namespace gpubench

#endif // GPUBENCH_TUNE_TUNER_H
