//===- ReportCSV.cpp - Reports as CSV -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Flattens each comparison into a row.
///
//===----------------------------------------------------------------------===//

#include "ReportFormats.h"
#include "gpubench/Report/RowWriter.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace gpubench;

static std::string paramColumn(StringRef Key) {
  return ("params." + Key).str();
}

static void addText(ScalarMap &Row, StringRef Key, StringRef Text) {
  if (!Text.empty())
    Row.append(Key, Text);
}

static void addFigure(ScalarMap &Row, StringRef Key,
                      std::optional<double> Value) {
  if (Value && std::isfinite(*Value))
    Row.append(Key, *Value);
}

static void addSide(ScalarMap &Row, const std::string &Key,
                    const SideFigures &Side) {
  if (!Side.Value)
    return;
  addFigure(Row, Key, Side.Value);
  Row.append(Key + "_runs", Side.NumRuns);
  if (Side.NumSamples)
    Row.append(Key + "_n", *Side.NumSamples);
}

static void addStanding(ScalarMap &Row, const Comparison &C,
                        const GroupSummary &Candidate) {
  if (std::optional<Interval> Bounds = speedupBounds(C.Bounds, C.Direction)) {
    addFigure(Row, "speedup_low", Bounds->Low);
    addFigure(Row, "speedup_high", Bounds->High);
  }
  if (Candidate.Rank)
    Row.append("rank", *Candidate.Rank);
  addText(Row, "error.kind", C.Rejection ? C.Rejection->kindName() : "");
  addText(Row, "kernels", C.Kernels);
}

static ScalarMap flatten(const Comparison &C, const Report &Results) {
  ScalarMap Row{{"group", Results.Groups[C.Group].Name},
                {"name", C.Name},
                {"verdict", toString(C.Result)}};
  for (const auto &[Key, Value] : C.Params)
    Row.append(paramColumn(Key), Value);
  addText(Row, "metric", C.MetricName);
  addText(Row, "unit", C.Unit);
  addText(Row, "better", C.MetricName.empty() ? "" : toString(C.Direction));
  addSide(Row, "base", C.Base);
  addSide(Row, "new", C.New);
  addFigure(Row, "change", C.Change);
  addFigure(Row, "speedup", speedupOf(C.Change, C.Direction));
  if (C.Bounds) {
    addFigure(Row, "low", C.Bounds->Low);
    addFigure(Row, "high", C.Bounds->High);
  }
  addText(Row, "method", C.Basis == Method::None ? "" : toString(C.Basis));
  addText(Row, "reason", C.Reason);
  SmallVector<std::string> Codes, Steps;
  for (const Warning &W : C.Warnings)
    Codes.push_back(W.Code);
  for (const HistoryStep &Step : C.Steps)
    Steps.push_back(C.Series[Step.Index].At.str());
  addText(Row, "warnings", llvm::join(Codes, " "));
  addText(Row, "steps", llvm::join(Steps, " "));
  addFigure(Row, "creep", C.Creep);
  if (Results.isRanking())
    addStanding(Row, C, Results.Groups[C.Group]);
  return Row;
}

Error gpubench::writeCSVReport(const Report &Results, const std::string &Path) {
  llvm::SetVector<StringRef> ParamKeys;
  for (const Comparison &C : Results.Comparisons)
    for (const auto &[Key, Value] : C.Params)
      ParamKeys.insert(Key);
  auto ParamColumns = llvm::to_vector(llvm::map_range(ParamKeys, paramColumn));

  SmallVector<StringRef> Keys = {"group", "name"};
  llvm::append_range(Keys, ParamColumns);
  Keys.append({"metric", "unit", "better", "base", "new", "change", "low",
               "high", "verdict", "method", "base_runs", "base_n", "new_runs",
               "new_n", "reason", "warnings"});
  if (!Results.Opts.Pairing.HistoryKey.empty())
    Keys.append({"steps", "creep"});
  Keys.push_back("speedup");
  if (Results.isRanking())
    Keys.append(
        {"speedup_low", "speedup_high", "rank", "error.kind", "kernels"});
  return writeRows({Path, OutputFormat::CSV}, Keys, [&](RowVisitor Visit) {
    for (const Comparison &C : Results.Comparisons)
      Visit(flatten(C, Results));
    return Error::success();
  });
}
