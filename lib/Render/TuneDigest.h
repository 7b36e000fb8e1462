//===- TuneDigest.h - A tune, as people are shown it ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The figures and sentences that the text and the HTML report share. None of
/// the text is escaped yet.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_RENDER_TUNEDIGEST_H
#define GPUBENCH_LIB_RENDER_TUNEDIGEST_H

#include "FigureText.h"
#include "gpubench/Output/TextPrinter.h"
#include "gpubench/Tune/Tuner.h"

namespace gpubench {

struct TrialDigest {
  explicit TrialDigest(const Attempt &Trial);

  ScalarMap Config;
  /// "ok", or a kind of error such as "pruned".
  std::string Outcome = "ok";
  std::string Message;
  /// The geometric mean of the primary metrics. Absent for a failure.
  std::optional<double> Value;
  std::string MetricName, Unit;
  /// Those of the first problem, where they are known.
  std::optional<double> Occupancy;
  std::string Limit;
  bool IsHigherBetter = false;
  bool IsReused;
  double Cost;

  bool isOk() const { return Outcome == "ok"; }
  /// Such as "1.23 ms", or empty.
  std::string figure() const { return describeValue(Value, Unit); }
};

struct TuneDigest {
  std::string Title;
  /// In the order in which they were tried.
  std::vector<TrialDigest> Trials;
  /// Absent if the tune has not ended. It lacks its own trials.
  std::optional<TuneResult> Result;

  /// "40 trials: 30 ok, 8 pruned, 2 failed (2 compile)".
  std::string counts() const;
  /// The winner, its gain, how sure that is and what explains it, or why there
  /// is none.
  std::vector<Cell> conclusions() const;
};

/// "winner", "tied", "defaults", two of them, or empty.
std::string describeRole(const TuneResult &Result, const Finalist &Entrant);

void printTuneText(TextPrinter &Printer, const TuneDigest &Tune);
void printTunePage(raw_ostream &OS, ArrayRef<TuneDigest> Tunes);

} // namespace gpubench

#endif // GPUBENCH_LIB_RENDER_TUNEDIGEST_H
