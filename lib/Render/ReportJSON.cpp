//===- ReportJSON.cpp - Comparisons as records ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Writes the records of the kinds "comparison", "summary" and "fast_p".
///
//===----------------------------------------------------------------------===//

#include "ReportFormats.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace gpubench;

static void putText(json::Writer &W, StringRef Key, StringRef Text) {
  if (!Text.empty())
    W.member(Key, Text);
}

static void putFigure(json::Writer &W, StringRef Key,
                      std::optional<double> Value) {
  if (Value && std::isfinite(*Value))
    W.member(Key, *Value);
}

static void putMap(json::Writer &W, StringRef Key, const ScalarMap &Map) {
  W.key(Key);
  W.object(Map);
}

static void putChange(json::Writer &W, std::optional<double> Change,
                      std::optional<Interval> Bounds, Verdict Result) {
  putFigure(W, "change", Change);
  if (Bounds && std::isfinite(Bounds->High)) {
    W.key("interval");
    W.numbers({Bounds->Low, Bounds->High});
  }
  W.member("verdict", toString(Result));
}

/// Writes an array with an object for each of \p Items.
template <typename T, typename Fn>
static void putList(json::Writer &W, StringRef Key, const std::vector<T> &Items,
                    Fn PutMembers) {
  W.key(Key);
  W.beginArray();
  for (const T &Item : Items) {
    W.beginObject();
    PutMembers(Item);
    W.endObject();
  }
  W.endArray();
}

static void putSide(json::Writer &W, StringRef Key, const SideFigures &Side) {
  if (!Side.Value)
    return;
  ScalarMap Figures{{"value", *Side.Value}, {"runs", Side.NumRuns}};
  if (Side.NumSamples)
    Figures.append("n", *Side.NumSamples);
  putMap(W, Key, Figures);
}

static void putHistory(json::Writer &W, const Comparison &C) {
  putList(W, "steps", C.Steps, [&](const HistoryStep &Step) {
    W.member("at", C.Series[Step.Index].At);
    W.member("after", C.Series[Step.Index - 1].At);
    putChange(W, Step.Change, Step.Bounds, Step.Result);
  });
  putFigure(W, "creep", C.Creep);
  putList(W, "series", C.Series, [&](const HistoryPoint &Point) {
    W.member("at", Point.At);
    W.member("value", Point.Value);
    W.member("runs", Point.NumRuns);
  });
}

/// What a ranking adds to a Comparison or a GroupSummary of \p Candidate.
static void putStanding(json::Writer &W, const GroupSummary &Candidate,
                        const auto &Figures) {
  std::optional<Interval> Bounds =
      speedupBounds(Figures.Bounds, Figures.Direction);
  if (Bounds && std::isfinite(Bounds->High)) {
    W.key("speedup_interval");
    W.numbers({Bounds->Low, Bounds->High});
  }
  if (Candidate.Rank)
    W.member("rank", *Candidate.Rank);
}

static void putRejection(json::Writer &W, const Comparison &C) {
  if (C.Rejection)
    putMap(
        W, "error",
        {{"kind", C.Rejection->kindName()}, {"message", C.Rejection->Message}});
}

static void putCauses(json::Writer &W, const Comparison &C) {
  if (!C.AlsoChanged.empty())
    putList(W, "also_changed", C.AlsoChanged, [&](const FigureChange &Change) {
      W.member("metric", Change.Subject->Name);
      W.member("unit", Change.Subject->Unit);
      W.member("base", Change.Base);
      W.member("new", Change.New);
    });
  if (C.Why)
    putMap(W, "diagnosis",
           {{"limit", C.Why->Limit}, {"message", C.Why->Message}});
}

static void beginRecord(json::Writer &W, StringRef Kind) {
  W.beginObject();
  W.member("gpubench", RecordVersion);
  W.member("kind", Kind);
}

void gpubench::writeComparison(json::Writer &W, const Comparison &C,
                               const Report &Results) {
  beginRecord(W, "comparison");
  W.member("name", C.Name);
  putMap(W, "params", C.Params);
  W.member("group", Results.Groups[C.Group].Name);
  if (!C.MetricName.empty()) {
    W.member("metric", C.MetricName);
    W.member("unit", C.Unit);
    W.member("better", toString(C.Direction));
  }
  putSide(W, "base", C.Base);
  putSide(W, "new", C.New);
  putChange(W, C.Change, C.Bounds, C.Result);
  putFigure(W, "speedup", speedupOf(C.Change, C.Direction));
  if (Results.isRanking())
    putStanding(W, Results.Groups[C.Group], C);
  putText(W, "kernels", C.Kernels);
  putRejection(W, C);
  if (C.IsDetail)
    W.member("detail", true);
  if (C.Basis != Method::None)
    W.member("method", toString(C.Basis));
  putText(W, "reason", C.Reason);
  putCauses(W, C);
  if (!C.Series.empty())
    putHistory(W, C);
  if (!C.Warnings.empty())
    putList(W, "warnings", C.Warnings, [&](const Warning &Item) {
      W.member("code", Item.Code);
      W.member("message", Item.Message);
    });
  W.endObject();
}

void gpubench::writeSummary(json::Writer &W, const GroupSummary &Group,
                            const Report &Results) {
  beginRecord(W, "summary");
  W.member("group", Group.Name);
  putText(W, "task", Group.Task);
  if (!Group.Keys.empty())
    putMap(W, "group_by", Group.Keys);
  putMap(W, "labels", {{"base", Group.BaseLabel}, {"new", Group.NewLabel}});
  ScalarMap Counts;
  for (auto [Index, Count] : llvm::enumerate(Group.Counts))
    Counts.append(toString(static_cast<Verdict>(Index)), Count);
  putMap(W, "counts", Counts);
  W.member("pairs", Group.NumPairs);
  if (Group.Change)
    W.member("better", toString(Group.Direction));
  putChange(W, Group.Change, Group.Bounds, Group.Result);
  putFigure(W, "speedup", speedupOf(Group.Change, Group.Direction));
  if (Results.isRanking())
    putStanding(W, Group, Group);
  if (Results.isRanking() && !Group.Rank)
    putRejection(W, Results.decidingCase(Group));
  putFigure(W, "could_miss", Group.CouldMiss);
  putText(W, "unit", Group.Unit);
  putFigure(W, "base_mean", Group.BaseMean);
  putFigure(W, "new_mean", Group.NewMean);
  putMap(W, "coverage",
         {{"base", Group.BaseCoverage}, {"new", Group.NewCoverage}});
  if (!Results.Notes.empty()) {
    W.key("notes");
    W.beginArray();
    for (const std::string &Note : Results.Notes)
      W.string(Note);
    W.endArray();
  }
  W.endObject();
}

void gpubench::writeFastShare(json::Writer &W, const FastShare &Share) {
  beginRecord(W, "fast_p");
  W.member("candidates", Share.IsOfFirstSample ? "sample 0" : "best");
  if (!Share.Keys.empty())
    putMap(W, "group_by", Share.Keys);
  W.member("p", Share.P);
  W.member("fast_p", Share.share());
  W.key("interval");
  W.numbers({Share.bounds().Low, Share.bounds().High});
  W.member("tasks", Share.NumTasks);
  W.member("fast", Share.NumFast);
  W.member("too_close", Share.NumTooClose);
  W.endObject();
}
