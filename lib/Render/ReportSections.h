//===- ReportSections.h - The parts of a text report ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prints the sections of which the table and the Markdown are made.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_RENDER_REPORTSECTIONS_H
#define GPUBENCH_LIB_RENDER_REPORTSECTIONS_H

#include "ReportWording.h"

namespace gpubench {

class ReportSections {
public:
  using CaseList = ArrayRef<const Comparison *>;

  /// \p Results must outlive this.
  explicit ReportSections(const Report &Results);

  /// The cases that need attention, the most urgent first, and the others. Of a
  /// ranking, the first are those of the ranked candidates, in their order.
  CaseList changed() const { return Changed; }
  CaseList unchanged() const { return Unchanged; }

  /// The outcome of the gate, if there is one, and the counts.
  Cell headline() const { return describeOutcome(Results); }

  // Each list is cut after \p Limit items, with a note that says so. For cases,
  // that is for each verdict.

  /// What was compared, what stands in the gate's way, and the groups.
  void printOverview(TextPrinter &Out, size_t Limit) const;
  void printCases(TextPrinter &Out, CaseList Cases, size_t Limit) const;
  /// The reasons, causes and warnings of all cases, identical ones once.
  void printRemarks(TextPrinter &Out, size_t Limit) const;
  void printNotes(TextPrinter &Out, size_t Limit) const;

private:
  bool isHistory() const { return !Results.Opts.Pairing.HistoryKey.empty(); }
  std::string describeScope() const;
  std::string nameCase(const Comparison &C) const;
  std::string nameCases(CaseList Cases) const;
  Cell valueCell(std::optional<double> Value, StringRef Unit) const;
  std::vector<Cell> caseRow(const Comparison &C) const;
  std::vector<Cell> groupRow(const GroupSummary &Group, bool ShowsDoubt) const;
  void printGroups(TextPrinter &Out, size_t Limit) const;

  const Report &Results;
  std::vector<const Comparison *> Changed, Unchanged;
  /// What all cases have in common is said once.
  ScalarMap SharedParams;
  std::string SharedMetric, SharedUnit;
};

/// Says that \p What was left out, and which format has it.
void printOmission(TextPrinter &Out, const std::string &What, StringRef Format);

} // namespace gpubench

#endif // GPUBENCH_LIB_RENDER_REPORTSECTIONS_H
