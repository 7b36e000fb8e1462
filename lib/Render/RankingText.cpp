//===- RankingText.cpp - A ranking as text --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RankingText.h"
#include "gpubench/Support/Number.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;

static Column figureColumn(StringRef Header, unsigned DropRank = 0) {
  return {Header.str(), Column::Kind::Figure, DropRank};
}

/// KernelBench's names are long, and its candidates' names tell their tasks.
static Column taskColumn(const Report &Results) {
  constexpr unsigned FirstToGo = 9;
  bool IsImplied = llvm::all_of(Results.Groups, [](const GroupSummary &Group) {
    return StringRef(Group.Name).contains("problem_");
  });
  return {"task", Column::Kind::Text, IsImplied ? FirstToGo : 0, IsImplied};
}

static std::vector<Cell> rankRow(const Report &Results, size_t Index) {
  const GroupSummary &Group = Results.Groups[Index];
  ArrayRef<Comparison> Cases = Results.casesOf(Index);
  llvm::SmallSetVector<StringRef, 4> Notes;
  for (const Comparison &C : Cases) {
    if (C.MetricName == "latency")
      Notes.insert("by latency");
    for (const Warning &W : C.Warnings)
      Notes.insert(W.Code);
  }
  // The means of several cases would not explain their geometric mean.
  auto Value = [&](std::optional<double> Mean) -> Cell {
    return {Cases.size() == 1 ? describeValue(Mean, Group.Unit) : ""};
  };
  Cell Result = verdictCell(Group.Result);
  return {
      {std::to_string(Index + 1)},
      {abridge(Group.Name, LongestName)},
      {Results.NumTasks > 1 ? abridge(Group.Task, LongestName) : ""},
      {describeSpeedup(speedupOf(Group.Change, Group.Direction)), Result.Shade},
      {describeSpeedupBounds(speedupBounds(Group.Bounds, Group.Direction))},
      Result,
      Value(Group.NewMean),
      Value(Group.BaseMean),
      {llvm::join(Notes, ", "), Tone::Caution}};
}

static void printRanked(TextPrinter &Out, const Report &Results,
                        size_t NumRanked, size_t Limit) {
  std::vector<std::vector<Cell>> Rows;
  for (size_t Index = 0; Index != std::min(NumRanked, Limit); ++Index)
    Rows.push_back(rankRow(Results, Index));
  Out.table(
      {figureColumn("rank"),
       {"candidate"},
       taskColumn(Results),
       figureColumn("speedup"),
       figureColumn("90% interval"),
       {"verdict"},
       figureColumn(Results.Groups.front().Unit == "ns" ? "time" : "value", 1),
       {"reference", Column::Kind::Figure, 3, /*IsMinor=*/true},
       {"notes", Column::Kind::Text, 2, /*IsMinor=*/true}},
      Rows);
  if (NumRanked > Limit)
    printOmission(Out, countOf(NumRanked - Limit, "slower candidate"), "csv");
}

/// Prints the candidates without a rank that were rejected, or else the others.
static void printUnranked(TextPrinter &Out, const Report &Results,
                          bool AreRejected, size_t Limit) {
  constexpr size_t LongestReason = 400;
  std::vector<std::vector<Cell>> Rows;
  size_t Count = 0, NumShortened = 0;
  for (const GroupSummary &Group : Results.Groups) {
    if (Group.Rank || (Group.Result == Verdict::Failed) != AreRejected ||
        ++Count > Limit)
      continue;
    const Comparison &C = Results.decidingCase(Group);
    Cell Kind = verdictCell(C.Result);
    if (C.Rejection)
      Kind.Text = abridge(C.Rejection->kindName(), LongestName);
    NumShortened += StringRef(C.Reason).trim().contains('\n');
    std::string Where = C.Params.empty() ? "" : C.Params.str() + ": ";
    Rows.push_back(
        {{abridge(Group.Name, LongestName)},
         {Results.NumTasks > 1 ? abridge(Group.Task, LongestName) : ""},
         Kind,
         {abridge(Where + describeExclusion(C), LongestReason)}});
  }
  Out.table({{AreRejected ? "rejected" : "not ranked"},
             taskColumn(Results),
             {AreRejected ? "kind" : "verdict"},
             {"reason"}},
            Rows);
  if (Count > Limit)
    printOmission(Out, countOf(Count - Limit, "more such candidate"), "csv");
  if (NumShortened)
    printOmission(Out, "the other lines of " + countOf(NumShortened, "reason"),
                  "jsonl");
}

static void printFastShares(TextPrinter &Out, ArrayRef<FastShare> Shares,
                            size_t Limit) {
  std::vector<std::vector<Cell>> Rows;
  for (const FastShare &Share : Shares.take_front(Limit)) {
    bool IsOpen = Share.NumTooClose != 0;
    Rows.push_back(
        {{abridge(describeSelection(Share), LongestName)},
         {formatNumber(Share.P)},
         {formatPercent(Share.share())},
         {(Twine(Share.NumFast) + " of " + Twine(Share.NumTasks)).str()},
         {IsOpen ? std::to_string(Share.NumTooClose) : "", Tone::Caution},
         {IsOpen ? "[" + formatPercent(Share.bounds().Low) + ", " +
                       formatPercent(Share.bounds().High) + "]"
                 : ""}});
  }
  Out.table({{"candidates"},
             figureColumn("p"),
             figureColumn("fast_p"),
             figureColumn("tasks"),
             figureColumn("too close to call"),
             figureColumn("range")},
            Rows);
  if (Shares.size() > Limit)
    printOmission(Out, countOf(Shares.size() - Limit, "more row"), "jsonl");
}

static void printWeakTasks(TextPrinter &Out, const Report &Results,
                           size_t Limit) {
  llvm::SetVector<StringRef> Tasks;
  for (const Comparison &C : Results.Comparisons)
    for (const Warning &W : C.Warnings)
      if (W.Code == "weak-task" && Tasks.insert(C.Name) &&
          Tasks.size() <= Limit)
        Out.note(abridge(C.Name, LongestName), {W.Code, Tone::Caution},
                 abridge(W.Message, LongestMessage));
  if (Tasks.size() > Limit)
    printOmission(Out, countOf(Tasks.size() - Limit, "more weak task"), "csv");
}

void gpubench::printRanking(TextPrinter &Out, const Report &Results,
                            const ReportSections &Sections, size_t Limit) {
  size_t NumRanked = llvm::count_if(
      Results.Groups, [](const GroupSummary &Group) { return !!Group.Rank; });
  printRanked(Out, Results, NumRanked, Limit);
  if (Sections.changed().size() > NumRanked)
    Sections.printCases(Out, Sections.changed(), Limit);
  printUnranked(Out, Results, /*AreRejected=*/false, Limit);
  printUnranked(Out, Results, /*AreRejected=*/true, Limit);
  printFastShares(Out, Results.FastShares, Limit);
  printWeakTasks(Out, Results, Limit);
}
