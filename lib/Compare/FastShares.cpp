//===- FastShares.cpp - KernelBench's fast_p ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A task counts by the best of its candidates. It is too close to call if the
/// interval of none lies above p, but that of some reaches there.
///
//===----------------------------------------------------------------------===//

#include "Candidates.h"
#include "llvm/ADT/StringMap.h"
#include <limits>

using namespace gpubench;

namespace {

/// All zero for a task that no candidate got right.
struct TaskSpeedup {
  double Value = 0, Low = 0, High = 0;
};

/// Some of the candidates, and the best that they achieve in each task.
struct Selection {
  ScalarMap Keys;
  bool IsOfFirstSample = false;
  std::map<size_t, TaskSpeedup> Tasks;

  void add(size_t Task, const TaskSpeedup &Candidate) {
    TaskSpeedup &Best = Tasks[Task];
    Best = {std::max(Best.Value, Candidate.Value),
            std::max(Best.Low, Candidate.Low),
            std::max(Best.High, Candidate.High)};
  }
};

} // namespace

static TaskSpeedup speedupOfCandidate(const GroupSummary &Group) {
  if (llvm::is_contained({Verdict::Failed, Verdict::Missing, Verdict::Skipped},
                         Group.Result))
    return {};
  // One that is right is above 0, whatever else is unknown.
  constexpr double Least = std::numeric_limits<double>::min();
  std::optional<double> Value = speedupOf(Group.Change, Group.Direction);
  if (!Value)
    return {Least, Least, INFINITY};
  Interval Bounds = speedupBounds(Group.Bounds, Group.Direction)
                        .value_or(Interval{*Value, *Value});
  return {*Value, std::max(Bounds.Low, Least), Bounds.High};
}

static void addShares(const Selection &Chosen, size_t NumTasks,
                      std::vector<FastShare> &Shares) {
  for (double P : {0.0, 0.5, 0.8, 1.0, 1.5, 2.0}) {
    FastShare Share{Chosen.Keys, Chosen.IsOfFirstSample, P, NumTasks};
    for (const TaskSpeedup &Best : llvm::make_second_range(Chosen.Tasks)) {
      Share.NumFast += Best.Value > P;
      Share.NumSure += Best.Low > P;
      Share.NumTooClose += Best.Low <= P && Best.High > P;
    }
    Shares.push_back(std::move(Share));
  }
}

std::vector<FastShare> gpubench::findFastShares(ArrayRef<Entrant> Entrants,
                                                const Report &Results) {
  llvm::MapVector<std::string, Selection, llvm::StringMap<unsigned>> ByKeys;
  Selection FirstSamples{.IsOfFirstSample = true};
  bool HasLaterSamples = false;
  for (auto [Who, Group] : llvm::zip_equal(Entrants, Results.Groups)) {
    TaskSpeedup Speedup = speedupOfCandidate(Group);
    Selection &Chosen = ByKeys[caseKey("", Group.Keys)];
    Chosen.Keys = Group.Keys;
    Chosen.add(Who.Task, Speedup);
    if (Who.Sample == 0)
      FirstSamples.add(Who.Task, Speedup);
    else
      HasLaterSamples = true;
  }

  std::vector<FastShare> Shares;
  bool IsGrouped = !Results.Opts.Pairing.GroupKeys.empty();
  for (const Selection &Chosen : llvm::make_second_range(ByKeys))
    addShares(Chosen, IsGrouped ? Chosen.Tasks.size() : Results.NumTasks,
              Shares);
  if (!IsGrouped && HasLaterSamples && !FirstSamples.Tasks.empty())
    addShares(FirstSamples, Results.NumTasks, Shares);
  return Shares;
}
