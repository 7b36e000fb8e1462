//===- Report.h - The outcome of a comparison -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Everything that a comparison found, for any output format to show. A change
/// is new / base - 1, whichever direction is better.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_COMPARE_REPORT_H
#define GPUBENCH_COMPARE_REPORT_H

#include "gpubench/Analysis/Profile.h"
#include "gpubench/Compare/Criteria.h"
#include "gpubench/Stats/Distribution.h"
#include <array>

namespace gpubench {

enum class Verdict : uint8_t {
  Worse,
  Better,
  Same,
  Inconclusive,
  Failed,
  Fixed,
  Missing,
  Added,
  Skipped
};
constexpr size_t NumVerdicts = static_cast<size_t>(Verdict::Skipped) + 1;
StringRef toString(Verdict Value);

/// What the uncertainty of a change was derived from.
enum class Method : uint8_t {
  /// Nothing was judged.
  None,
  /// The ratios of interleaved samples.
  Paired,
  /// The scatter of three or more runs a side, or of a history.
  Runs,
  /// The samples, and the floor that was measured for a GPU timer.
  TimerFloor,
  /// An assumed deviation between runs.
  AssumedNoise,
  Tolerance,
};
StringRef toString(Method Value);

/// The usable runs of one case on one side.
struct SideFigures {
  /// The mean of the runs' values. Absent if there is no run.
  std::optional<double> Value;
  size_t NumRuns = 0;
  /// In all runs, if that is known.
  std::optional<int64_t> NumSamples;
  /// Those of all runs, one run after another.
  std::vector<double> Samples;
};

struct HistoryPoint {
  /// The value of the history's key, such as a commit.
  Scalar At;
  double Value = 0;
  size_t NumRuns = 0;
};

/// A sudden change within a history.
struct HistoryStep {
  /// The first point after it.
  size_t Index = 0;
  double Change = 0;
  std::optional<Interval> Bounds;
  /// Worse or Better, or Inconclusive for a metric of unknown direction.
  Verdict Result = Verdict::Worse;
};

struct Comparison {
  /// An index into Report::Groups.
  size_t Group = 0;
  std::string Name;
  /// Without the keys that were split by or ignored.
  ScalarMap Params;
  /// Empty if neither side has a result.
  std::string MetricName, Unit;
  Better Direction = Better::Unknown;
  /// In a history, the first point and the last.
  SideFigures Base, New;
  std::optional<double> Change;
  /// The 90% interval of the change.
  std::optional<Interval> Bounds;
  Method Basis = Method::None;
  Verdict Result = Verdict::Skipped;
  /// Why, and what to do next, where the verdict is not plain.
  std::string Reason;
  /// Whether it fails the gate, or would if there were one.
  bool FailsGate = false;
  /// Whether it is a kernel of a trace, which only explains the trace's total.
  bool IsDetail = false;
  /// Those of the records, each code once.
  std::vector<Warning> Warnings;
  /// If it is better or worse, the figures that have moved with it.
  std::vector<FigureChange> AlsoChanged;
  /// If it is better or worse, or a candidate, the known limit of the new side.
  std::optional<Diagnosis> Why;

  /// In a ranking, the kernels that the candidate ran, and why it failed.
  std::string Kernels;
  std::optional<Failure> Rejection;

  /// In time order. Empty unless this is a history.
  std::vector<HistoryPoint> Series;
  std::vector<HistoryStep> Steps;
  /// The part of Change that no step explains, if that is significant.
  std::optional<double> Creep;
};

struct GroupSummary {
  std::string Name;
  /// The values of the keys that were grouped by.
  ScalarMap Keys;
  /// What to call the sides: their inputs, or their values of the split key.
  std::string BaseLabel, NewLabel;
  std::array<size_t, NumVerdicts> Counts = {};
  /// The pairs that were judged.
  size_t NumPairs = 0;
  /// The geometric mean. Changes of the other direction enter it inverted.
  std::optional<double> Change;
  Better Direction = Better::Unknown;
  std::optional<Interval> Bounds;
  Verdict Result = Verdict::Inconclusive;
  /// Arithmetic means over the pairs, if these share a unit.
  std::optional<double> BaseMean, NewMean;
  std::string Unit;
  /// The usable records on each side.
  size_t BaseCoverage = 0, NewCoverage = 0;
  /// Whether the mean of several pairs is worse, which fails a gate.
  bool FailsGate = false;
  /// The largest slowdown that an inconclusive case could hide.
  std::optional<double> CouldMiss;

  /// In a ranking, the group is a candidate for this task.
  std::string Task;
  /// From 1. Absent if the candidate was rejected or has no speed-up.
  std::optional<size_t> Rank;
  /// For a candidate without a rank, which of its comparisons tells why.
  size_t DecidingCase = 0;

  size_t count(Verdict V) const { return Counts[static_cast<size_t>(V)]; }
};

/// How many tasks have a candidate that is right, and more than P times as fast
/// as their reference.
struct FastShare {
  /// Only the candidates with these values of the keys that were grouped by.
  ScalarMap Keys;
  /// Only sample 0 of each task, in place of the best.
  bool IsOfFirstSample = false;
  double P = 0;
  size_t NumTasks = 0;
  /// By the estimate of the speed-up.
  size_t NumFast = 0;
  /// By its interval: the tasks that lie above P, and those that may.
  size_t NumSure = 0, NumTooClose = 0;

  double share() const { return shareOf(NumFast); }
  Interval bounds() const {
    return {shareOf(NumSure), shareOf(NumSure + NumTooClose)};
  }

private:
  double shareOf(size_t Count) const {
    return static_cast<double>(Count) / NumTasks;
  }
};

enum class GateOutcome : uint8_t {
  /// No gate was asked for.
  None,
  Passed,
  Failed,
  /// Nothing fails it, but there are doubts.
  Undecided,
  /// There are obstacles, which outrank the verdicts.
  Blocked,
};

struct Report {
  CompareOptions Opts;
  /// By group, and within it in the order of the input.
  std::vector<Comparison> Comparisons;
  std::vector<GroupSummary> Groups;
  /// The tasks whose candidates are ranked, or 0 if this is no ranking. The
  /// groups of a ranking are in its order.
  size_t NumTasks = 0;
  /// Empty unless there are several tasks.
  std::vector<FastShare> FastShares;
  /// What a reader must know, such as an assumption or a change of device.
  std::vector<std::string> Notes;
  /// How the input is incomplete, which stops a gate whatever the verdicts.
  std::vector<std::string> Obstacles;
  /// What a gate cannot pass over, though it is no failure.
  std::vector<std::string> Doubts;

  bool isRanking() const { return NumTasks != 0; }
  /// The comparisons of Groups[\p Group].
  ArrayRef<Comparison> casesOf(size_t Group) const;
  /// Why \p Candidate, one of Groups, has no rank.
  const Comparison &decidingCase(const GroupSummary &Candidate) const;
  /// How many comparisons fail the gate.
  size_t numFailing() const;
  GateOutcome gateOutcome() const;
  /// The obstacles, and the doubts if they leave the gate undecided.
  std::vector<std::string> whyGateCannotPass() const;
  /// The largest of the groups' CouldMiss.
  std::optional<double> couldMiss() const;
};

/// How many times better a figure has become. Nothing if that is not known.
std::optional<double> speedupOf(std::optional<double> Change, Better Direction);
/// The same for the ends of an interval of the change.
std::optional<Interval> speedupBounds(std::optional<Interval> Bounds,
                                      Better Direction);

} // namespace gpubench

#endif // GPUBENCH_COMPARE_REPORT_H
