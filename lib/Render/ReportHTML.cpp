//===- ReportHTML.cpp - A comparison as a web page ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Words the heading of the page, and passes the comparisons to its script
/// with those that matter most first.
///
//===----------------------------------------------------------------------===//

#include "ReportFormats.h"
#include "ReportWording.h"
#include "gpubench/Output/HTMLPage.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace gpubench;

static constexpr StringLiteral ComparisonScript =
#include "ComparisonScript.inc"
    ;
static constexpr StringLiteral RankingScript =
#include "RankingScript.inc"
    ;

static PageHeading makeHeading(const Report &Results) {
  PageHeading Heading{.Kind = "comparison",
                      .Script = ComparisonScript,
                      .Title = describeOutcome(Results).Text,
                      .Notes = Results.Notes,
                      .Columns = {"case", "group", "verdict", "base", "new",
                                  "change", "notes"}};
  if (Results.isRanking()) {
    Heading.Kind = "ranking";
    Heading.Script = RankingScript;
    Heading.Columns = {"rank",    "candidate",    "task", "verdict",
                       "speedup", "90% interval", "notes"};
  }
  for (const std::string &Obstacle : Results.whyGateCannotPass())
    Heading.Alerts.push_back("The gate cannot pass: " + Obstacle);
  if (GateOutcome Gate = Results.gateOutcome(); Gate != GateOutcome::None)
    Heading.Tone = Gate == GateOutcome::Passed ? "good" : "bad";
  const Criteria &Judging = Results.Opts.Judging;
  Heading.Lead.push_back(
      Judging.Tolerance
          ? "A difference of up to " + Scalar(*Judging.Tolerance).str() +
                " is a tie."
          : "A change matters beyond " + formatPercent(Judging.Threshold) +
                ". Intervals are at 90%.");
  return Heading;
}

static void writeOverview(json::Writer &W, const Report &Results) {
  W.beginObject();
  if (!Results.Opts.Judging.Tolerance)
    W.member("threshold", Results.Opts.Judging.Threshold);
  W.member("history", Results.Opts.Pairing.HistoryKey);
  W.key("groups");
  W.beginArray();
  for (const GroupSummary &Group : Results.Groups)
    writeSummary(W, Group, Results);
  W.endArray();
  W.key("fastShares");
  W.beginArray();
  for (const FastShare &Share : Results.FastShares)
    writeFastShare(W, Share);
  W.endArray();
  W.endObject();
}

static void writeRow(json::Writer &W, const Comparison &C,
                     const Report &Results) {
  W.beginObject();
  if (C.IsDetail)
    W.member("label", displayName(C));
  if (Results.isRanking()) {
    const GroupSummary &Candidate = Results.Groups[C.Group];
    W.member("candidate", C.Group);
    if (!Candidate.Rank && &C == &Results.decidingCase(Candidate))
      W.member("exclusion", describeExclusion(C));
  }
  if (!C.AlsoChanged.empty())
    W.member("alsoChanged", describeChanges(C.AlsoChanged));
  W.key("params");
  writePagePairs(W, C.Params);
  W.key("histogram");
  writeHistogram(W, {C.Base.Samples, C.New.Samples});
  W.member("failsGate", C.FailsGate && Results.Opts.Gate.IsEnabled);
  W.key("record");
  writeComparison(W, C, Results);
  W.endObject();
}

static std::vector<std::string> plainCells(const Comparison &C,
                                           const Report &Results) {
  const GroupSummary &Group = Results.Groups[C.Group];
  std::string Notes = describeCauses(C);
  Notes.insert(0, C.Reason + (C.Reason.empty() || Notes.empty() ? "" : "; "));
  if (Results.isRanking())
    return {Group.Rank ? std::to_string(*Group.Rank) : "",
            Group.Name,
            describeCase(C.Name, C.Params),
            toString(C.Result).str(),
            describeSpeedup(speedupOf(C.Change, C.Direction)),
            describeSpeedupBounds(speedupBounds(C.Bounds, C.Direction)),
            Notes};
  return {describeCase(displayName(C), C.Params),
          Group.Name,
          toString(C.Result).str(),
          describeValue(C.Base.Value, C.Unit),
          describeValue(C.New.Value, C.Unit),
          describeChangeOf(C),
          Notes};
}

void gpubench::printHTMLReport(raw_ostream &OS, const Report &Results) {
  auto Rows = llvm::to_vector(llvm::make_pointer_range(Results.Comparisons));
  if (!Results.isRanking()) {
    llvm::sort(Rows, isMoreUrgent);
    std::stable_partition(Rows.begin(), Rows.end(),
                          std::mem_fn(&Comparison::FailsGate));
  }

  beginPage(OS, makeHeading(Results),
            [&](json::Writer &W) { writeOverview(W, Results); });
  for (const Comparison *C : Rows)
    printPageRow(OS, plainCells(*C, Results),
                 [&](json::Writer &W) { writeRow(W, *C, Results); });
  endPage(OS);
}
