//===- Summary.cpp - The verdict on a group -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Combines the changes of a group's cases into their geometric mean.
///
//===----------------------------------------------------------------------===//

#include "Judge.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace gpubench;

static void addMeans(ArrayRef<const Finding *> Pairs, GroupSummary &Group) {
  const std::string &Unit = Pairs.front()->Outcome.Unit;
  double Base = 0, New = 0;
  for (const Finding *F : Pairs) {
    if (F->Outcome.Unit != Unit)
      return;
    Base += F->Outcome.Base.Value.value_or(0);
    New += F->Outcome.New.Value.value_or(0);
  }
  Group.Unit = Unit;
  Group.BaseMean = Base / Pairs.size();
  Group.NewMean = New / Pairs.size();
}

/// The mean of the changes, and its error unless they were not tested.
static Estimate combine(ArrayRef<const Finding *> Pairs, Better Direction) {
  Estimate Mean{.Dof = INFINITY};
  // Cases that ran in one process may all share its offset, so their errors do
  // not average out. Those of interleaved cases do.
  double Shared = 0, Allowance = 1;
  VarianceSum Independent;
  for (const Finding *F : Pairs) {
    double LogRatio = std::log1p(F->Outcome.Change.value_or(0)) / Pairs.size();
    Mean.LogRatio += F->Outcome.Direction == Direction ? LogRatio : -LogRatio;
    if (!F->Evidence)
      continue;
    const Estimate &Evidence = *F->Evidence;
    double Error = Evidence.Error / Pairs.size();
    Mean.Basis = Evidence.Basis;
    if (Evidence.Basis == Method::Runs)
      Allowance = SkewAllowance;
    bool IsInverted = F->Outcome.Direction != Direction;
    Mean.ClockRise +=
        (IsInverted ? Evidence.ClockFall : Evidence.ClockRise) / Pairs.size();
    Mean.ClockFall +=
        (IsInverted ? Evidence.ClockRise : Evidence.ClockFall) / Pairs.size();
    if (Evidence.Basis == Method::Paired) {
      Independent.add(Error * Error, Evidence.Dof);
    } else {
      Shared += Error;
      Mean.Dof = std::min(Mean.Dof, Evidence.Dof);
    }
  }
  Mean.Error = std::hypot(Shared, Independent.error());
  Mean.Dof = std::min(Mean.Dof, Independent.dof());
  Mean.HalfWidth = Mean.Error * studentQuantile(0.05, Mean.Dof);
  Mean.PValue =
      Mean.Error > 0
          ? Allowance * studentTail(Mean.unexplained() / Mean.Error, Mean.Dof)
          : 0;
  return Mean;
}

void gpubench::summarize(ArrayRef<Finding> Findings, double Threshold,
                         double Alpha, GroupSummary &Group) {
  std::vector<const Finding *> Pairs;
  size_t NumHigher = 0;
  for (const Finding &F : Findings) {
    if (F.Outcome.IsDetail)
      continue;
    Group.CouldMiss = std::max(Group.CouldMiss, F.CouldMiss);
    ++Group.Counts[static_cast<size_t>(F.Outcome.Result)];
    Group.BaseCoverage += F.BaseCoverage;
    Group.NewCoverage += F.NewCoverage;
    Group.NumPairs += F.isJudged();
    if (F.isJudged() && F.Outcome.Change &&
        (F.IsCandidate || !F.isImplausible())) {
      Pairs.push_back(F.ByTime ? F.ByTime.get() : &F);
      NumHigher += F.Outcome.Direction == Better::Higher;
    }
  }
  if (Pairs.empty())
    return;

  addMeans(Pairs, Group);
  Group.Direction =
      2 * NumHigher > Pairs.size() ? Better::Higher : Better::Lower;
  Estimate Mean = combine(Pairs, Group.Direction);
  Group.Change = Mean.change();
  if (Mean.Basis != Method::None)
    Group.Bounds = Mean.bounds();
  bool IsTested = Mean.Basis != Method::None;
  if (IsTested && Pairs.size() == 1)
    Group.Result = Pairs.front()->Outcome.Result;
  else if (Mean.PValue <= Alpha && std::abs(Mean.change()) > Threshold)
    Group.Result = verdictFor(Mean.LogRatio, Group.Direction);
  else if (Mean.bounds().Low >= -Threshold && Mean.bounds().High <= Threshold)
    Group.Result = Verdict::Same;
  Group.FailsGate =
      IsTested && Pairs.size() > 1 && Group.Result == Verdict::Worse;
}
