//===- ReportWording.h - The phrases of a report ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Words figures and verdicts for people. The results are not yet escaped.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_RENDER_REPORTWORDING_H
#define GPUBENCH_LIB_RENDER_REPORTWORDING_H

#include "FigureText.h"
#include "gpubench/Output/TextPrinter.h"

namespace gpubench {

/// The order in which verdicts are shown: what needs attention comes first.
constexpr std::array<Verdict, NumVerdicts> VerdictsByUrgency = {
    Verdict::Worse,        Verdict::Failed, Verdict::Missing,
    Verdict::Better,       Verdict::Fixed,  Verdict::Added,
    Verdict::Inconclusive, Verdict::Same,   Verdict::Skipped};

/// In bytes. Tables abridge what is longer.
constexpr size_t LongestName = 240, LongestMessage = 2000;

Cell verdictCell(Verdict Result);
bool hasOtherOutputs(const Comparison &C);

/// The outcome of the gate, if there is one, and the counts over all groups.
Cell describeOutcome(const Report &Results);

/// The name of \p C, which is shortened if it is a kernel of a trace.
std::string displayName(const Comparison &C);
/// The order in which cases are shown. The kernels of a trace come after its
/// total, by how far they have moved it.
bool isMoreUrgent(const Comparison *A, const Comparison *B);

/// What else has changed and what limits the new side, or else nothing.
std::string describeCauses(const Comparison &C);

/// In one line, why \p C keeps its candidate out of the ranking.
std::string describeExclusion(const Comparison &C);
/// Which candidates \p Share is of: "best", "sample 0" or the group's keys.
std::string describeSelection(const FastShare &Share);

/// A point of a history. A commit's hash is shortened.
std::string describePoint(StringRef Label);

/// "+5.00% at 1a2b3c4d5e".
std::string describeStep(const Comparison &C, const HistoryStep &Step);

/// A line of blocks whose heights follow \p Series. Its full height is at least
/// the fraction \p LeastRange, so that a steady series looks flat.
std::string drawSparkline(ArrayRef<HistoryPoint> Series, double LeastRange);

/// At most about \p MostBytes of \p Text, with an ellipsis for its middle.
std::string abridge(StringRef Text, size_t MostBytes);

} // namespace gpubench

#endif // GPUBENCH_LIB_RENDER_REPORTWORDING_H
