//===- Report.cpp - The outcome of a comparison ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Compare/Report.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

StringRef gpubench::toString(Verdict Value) {
  static constexpr StringLiteral Names[NumVerdicts] = {
      "worse", "better",  "same",  "inconclusive", "failed",
      "fixed", "missing", "added", "skipped"};
  return Names[static_cast<size_t>(Value)];
}

StringRef gpubench::toString(Method Value) {
  static constexpr StringLiteral Names[] = {
      "none", "paired", "runs", "timer-floor", "assumed-noise", "tolerance"};
  return Names[static_cast<size_t>(Value)];
}

ArrayRef<Comparison> Report::casesOf(size_t Group) const {
  auto Cases =
      std::ranges::equal_range(Comparisons, Group, {}, &Comparison::Group);
  return {Cases.data(), Cases.size()};
}

const Comparison &Report::decidingCase(const GroupSummary &Candidate) const {
  return casesOf(&Candidate - Groups.data())[Candidate.DecidingCase];
}

size_t Report::numFailing() const {
  return llvm::count_if(Comparisons,
                        [](const Comparison &C) { return C.FailsGate; });
}

GateOutcome Report::gateOutcome() const {
  if (!Opts.Gate.IsEnabled)
    return GateOutcome::None;
  if (!Obstacles.empty())
    return GateOutcome::Blocked;
  if (numFailing() ||
      llvm::any_of(Groups, std::mem_fn(&GroupSummary::FailsGate)))
    return GateOutcome::Failed;
  return Doubts.empty() ? GateOutcome::Passed : GateOutcome::Undecided;
}

std::vector<std::string> Report::whyGateCannotPass() const {
  return gateOutcome() == GateOutcome::Undecided ? Doubts : Obstacles;
}

std::optional<double> Report::couldMiss() const {
  std::optional<double> Largest;
  for (const GroupSummary &Group : Groups)
    Largest = std::max(Largest, Group.CouldMiss);
  return Largest;
}

std::optional<double> gpubench::speedupOf(std::optional<double> Change,
                                          Better Direction) {
  if (!Change || Direction == Better::Unknown)
    return std::nullopt;
  return Direction == Better::Higher ? 1 + *Change : 1 / (1 + *Change);
}

std::optional<Interval> gpubench::speedupBounds(std::optional<Interval> Bounds,
                                                Better Direction) {
  if (!Bounds || Direction == Better::Unknown)
    return std::nullopt;
  if (Direction == Better::Higher)
    return Interval{1 + Bounds->Low, 1 + Bounds->High};
  return Interval{1 / (1 + Bounds->High), 1 / (1 + Bounds->Low)};
}
