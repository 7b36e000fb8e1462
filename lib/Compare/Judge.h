//===- Judge.h - From runs to verdicts --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Gives each case its figures, and then all cases their verdicts together.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_COMPARE_JUDGE_H
#define GPUBENCH_LIB_COMPARE_JUDGE_H

#include "Estimate.h"
#include "Pairing.h"

namespace gpubench {

/// A comparison whose verdict may still depend on the others.
struct Finding {
  Comparison Outcome;
  /// Present if it is to be tested.
  std::optional<Estimate> Evidence;
  bool BaseFailed = false;
  /// Whether it is a candidate for a task, whose gain counts however large.
  bool IsCandidate = false;
  /// Why a gate cannot pass over it, though it is no failure, or empty.
  std::string Doubt;
  /// Whether no run of one side comes near a run of the other.
  bool AreRunsApart = true;
  /// If it is inconclusive, the largest slowdown that it could hide.
  std::optional<double> CouldMiss;
  /// The usable records on each side.
  size_t BaseCoverage = 0, NewCoverage = 0;
  /// Whether both sides have a latency, so that it could have a second test.
  bool HasLatency = false;
  /// The same case by its latency, if that shows a change which its time hides.
  std::unique_ptr<Finding> ByLatency;
  /// The same case by its time, if its verdict by latency is open. That latency
  /// was picked for its size, so it would bias a summary.
  std::unique_ptr<Finding> ByTime;

  /// Whether it counts among the pairs that were judged.
  bool isJudged() const {
    return Outcome.Basis != Method::None &&
           Outcome.Direction != Better::Unknown;
  }
  /// Whether the new side is so fast that it can hardly be doing the work.
  bool isImplausible() const;
};

/// \p Known is as for estimateUnpaired().
Finding examine(const PairedCase &Case, const Criteria &Judging,
                std::optional<KnownNoise> Known = std::nullopt);

/// Decides the verdicts that were left open, corrected for their number.
void decide(MutableArrayRef<Finding> Findings, const Criteria &Judging);

/// Whether \p Case is a kernel of a trace that is judged by its total.
bool isDetail(const PairedCase &Case);
/// Says whether such a kernel has moved that total by more than the threshold.
Finding examineDetail(const PairedCase &Case, const Criteria &Judging);

/// Says in \p C what else has changed, and what limits the new side.
void findCauses(const RunList &Base, const RunList &New, Comparison &C);

/// Worse or Better, or Inconclusive if \p Direction is unknown.
Verdict verdictFor(double Change, Better Direction);

/// Completes \p Group, to which \p Findings belong. \p Alpha is its share.
void summarize(ArrayRef<Finding> Findings, double Threshold, double Alpha,
               GroupSummary &Group);

} // namespace gpubench

#endif // GPUBENCH_LIB_COMPARE_JUDGE_H
