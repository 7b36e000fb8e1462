//===- Ranking.cpp - The order of candidates ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A candidate is ranked by the geometric mean of its cases, and only if it has
/// passed them all: a mean over the easy ones would flatter it.
///
//===----------------------------------------------------------------------===//

#include "Candidates.h"
#include <numeric>

using namespace gpubench;

static void describeCandidate(const PairedCase &Case, const Entrant &Who,
                              Comparison &C) {
  for (const Observation *O : Case.New) {
    if (C.Kernels.empty())
      C.Kernels = O->Task->Kernels;
    if (C.Result == Verdict::Failed && O->State == Status::Failed &&
        !C.Rejection)
      C.Rejection =
          O->Task->Reason.value_or(Failure{ErrorKind::Other, O->Problem});
  }
  if (Who.Weakness && llvm::none_of(C.Warnings, [&](const Warning &W) {
        return W.Code == Who.Weakness->Code;
      }))
    C.Warnings.push_back(*Who.Weakness);
}

/// The case that keeps a candidate out of the ranking, or null.
static const Comparison *findObstacle(ArrayRef<Comparison> Cases,
                                      ArrayRef<PairedCase> Runs,
                                      const GroupSummary &Group,
                                      const GateOptions &Gate) {
  for (Verdict Result : {Verdict::Failed, Verdict::Missing}) {
    if (Result == Verdict::Missing && Gate.AllowsMissing && Group.Change)
      continue;
    // A case that the reference cannot do is not held against a candidate that
    // has others to be judged by.
    for (auto [C, Case] : llvm::zip_equal(Cases, Runs))
      if (C.Result == Result &&
          (C.Base.Value || Case.Base.empty() || !Group.Change))
        return &C;
  }
  return Group.Change ? nullptr : &Cases.front();
}

static void sortBySpeedup(Report &Out) {
  std::vector<size_t> Order(Out.Groups.size());
  std::iota(Order.begin(), Order.end(), 0);
  std::ranges::stable_sort(Order, {}, [&](size_t Index) {
    const GroupSummary &Group = Out.Groups[Index];
    return std::pair(Group.Result == Verdict::Failed,
                     -speedupOf(Group.Change, Group.Direction).value_or(0));
  });
  std::vector<size_t> Places(Order.size());
  std::vector<GroupSummary> Groups;
  for (size_t Index : Order) {
    Places[Index] = Groups.size();
    GroupSummary &Group = Groups.emplace_back(std::move(Out.Groups[Index]));
    if (Group.Change)
      Group.Rank = Groups.size();
  }
  Out.Groups = std::move(Groups);
  for (Comparison &C : Out.Comparisons)
    C.Group = Places[C.Group];
  std::ranges::stable_sort(Out.Comparisons, {}, &Comparison::Group);
}

void gpubench::rankCandidates(ArrayRef<PairedCase> Cases,
                              ArrayRef<Entrant> Entrants, Report &Out) {
  for (auto [Case, C] : llvm::zip_equal(Cases, Out.Comparisons))
    describeCandidate(Case, Entrants[C.Group], C);
  for (auto [Index, Group] : llvm::enumerate(Out.Groups)) {
    ArrayRef<Comparison> Own = Out.casesOf(Index);
    const Comparison *Obstacle = findObstacle(
        Own, Cases.slice(Own.data() - Out.Comparisons.data(), Own.size()),
        Group, Out.Opts.Gate);
    if (!Obstacle)
      continue;
    Group.DecidingCase = Obstacle - Own.begin();
    Group.Result = Obstacle->Result;
    Group.Change.reset();
    Group.Bounds.reset();
  }
  if (Out.NumTasks > 1)
    Out.FastShares = findFastShares(Entrants, Out);
  sortBySpeedup(Out);
}
