//===- ReportSections.cpp - The parts of a text report --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Orders the cases, and lays out the tables and remarks.
///
//===----------------------------------------------------------------------===//

#include "ReportSections.h"
#include "gpubench/Support/Number.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <cmath>

using namespace gpubench;

static constexpr Column::Kind Text = Column::Kind::Text,
                              Number = Column::Kind::Figure;

static ScalarMap findSharedParams(ArrayRef<Comparison> Cases) {
  ScalarMap Shared;
  if (Cases.size() < 2)
    return Shared;
  for (const auto &[Key, Value] : Cases.front().Params)
    if (llvm::all_of(Cases, [&Key = Key, &Value = Value](const Comparison &C) {
          const Scalar *Other = C.Params.find(Key);
          return Other && *Other == Value;
        }))
      Shared.append(Key, Value);
  return Shared;
}

/// The value of \p Field in all the cases that have a result, or else empty.
static std::string findShared(ArrayRef<Comparison> Cases,
                              std::string Comparison::*Field) {
  std::optional<StringRef> Shared;
  for (const Comparison &C : Cases) {
    if (C.MetricName.empty() || C.IsDetail)
      continue;
    if (Shared && *Shared != C.*Field)
      return "";
    Shared = C.*Field;
  }
  return Shared.value_or("").str();
}

/// Whether \p Unit is like "tokens/s", and never has a prefix as "ns" does.
static bool isWord(StringRef Unit) {
  constexpr double Large = 10000;
  return formatQuantity(Large, Unit) ==
         formatQuantity(Large, "") + " " + Unit.str();
}

ReportSections::ReportSections(const Report &Results)
    : Results(Results), SharedParams(findSharedParams(Results.Comparisons)),
      SharedMetric(findShared(Results.Comparisons, &Comparison::MetricName)),
      SharedUnit(findShared(Results.Comparisons, &Comparison::Unit)) {
  if (SharedMetric.empty() || !isWord(SharedUnit))
    SharedUnit.clear();
  if (Results.isRanking()) {
    for (const Comparison &C : Results.Comparisons)
      if (Results.Groups[C.Group].Rank)
        Changed.push_back(&C);
    return;
  }
  for (const Comparison &C : Results.Comparisons) {
    bool IsTotal = C.Name == "total" && Results.Comparisons.front().IsDetail;
    bool IsQuiet =
        !IsTotal &&
        (C.Result == Verdict::Same || C.Result == Verdict::Skipped) &&
        C.Steps.empty() && !hasOtherOutputs(C);
    (IsQuiet ? Unchanged : Changed).push_back(&C);
  }
  llvm::sort(Changed, isMoreUrgent);
}

std::string ReportSections::describeScope() const {
  const PairingOptions &Pairing = Results.Opts.Pairing;
  const Criteria &Judging = Results.Opts.Judging;
  const GroupSummary &First = Results.Groups.front();
  std::string Base = First.BaseLabel, New = First.NewLabel;
  if (isHistory()) {
    Base = describePoint(Base);
    New = describePoint(New);
  } else if (!Pairing.Suffix.empty()) {
    Base = "GROUP";
    New = Base + Pairing.Suffix;
  } else if (Results.Groups.back().NewLabel != New) {
    New = "GROUP";
  }
  const std::string &Key = isHistory() ? Pairing.HistoryKey : Pairing.SplitKey;
  std::string Scope = "By " + Key;
  if (Results.isRanking())
    Scope = "Ranked by speedup over the reference";
  else if (Key.empty())
    Scope = "Base " + Base + ", new " + New;
  else if (isHistory())
    Scope += ": first " + Base + ", last " + New;
  else if (Base != "base" || New != "new")
    Scope += ": base " + Base + ", new " + New;
  if (!SharedMetric.empty())
    Scope += "; metric " + SharedMetric;
  if (llvm::any_of(Results.Comparisons, std::mem_fn(&Comparison::IsDetail)))
    Scope += "; only the total is judged, and the kernels' sums explain it";
  if (!SharedUnit.empty())
    Scope += " in " + SharedUnit;
  Scope += Judging.Tolerance
               ? "; tolerance " + formatNumber(*Judging.Tolerance)
               : "; threshold " + formatPercent(Judging.Threshold);
  if (!SharedParams.empty())
    Scope += "; " + describeCase("all cases have", SharedParams);
  return abridge(Scope, LongestMessage);
}

std::string ReportSections::nameCase(const Comparison &C) const {
  ScalarMap Distinct;
  for (const auto &[Key, Value] : C.Params)
    if (!SharedParams.find(Key) && !Value.isNull())
      Distinct.append(Key, Value);
  std::string Name = describeCase(displayName(C), Distinct);
  return Name.empty() ? "(no name)" : abridge(Name, LongestName);
}

std::string ReportSections::nameCases(CaseList Cases) const {
  std::string Name = nameCase(*Cases.front());
  std::string Group =
      abridge(Results.Groups[Cases.front()->Group].Name, LongestName);
  if (Results.NumTasks == 1 &&
      Cases.front()->Params.size() == SharedParams.size())
    Name = Group;
  else if (Results.isRanking())
    Name = Group + " for " + Name;
  else if (Results.Groups.size() > 1)
    Name += " in " + Group;
  if (Cases.size() > 1)
    Name += " and " + countOf(Cases.size() - 1, "other");
  return Name;
}

void gpubench::printOmission(TextPrinter &Out, const std::string &What,
                             StringRef Format) {
  Out.paragraph(
      {("Not shown: " + What + ". --format=" + Format + " has them all.").str(),
       Tone::Faint});
}

static void printMessages(TextPrinter &Out, ArrayRef<std::string> Messages,
                          const Cell &Label, size_t Limit) {
  for (const std::string &Message : Messages.take_front(Limit))
    Out.paragraph(
        {Label.Text + ": " + abridge(Message, LongestMessage), Label.Shade});
  if (Messages.size() > Limit)
    Out.paragraph({"Not shown: " +
                       countOf(Messages.size() - Limit, "more such line") + ".",
                   Tone::Faint});
}

Cell ReportSections::valueCell(std::optional<double> Value,
                               StringRef Unit) const {
  return {describeValue(Value, SharedUnit.empty() ? Unit : "")};
}

std::vector<Cell> ReportSections::groupRow(const GroupSummary &Group,
                                           bool ShowsDoubt) const {
  auto Count = [&](Verdict Result) -> Cell {
    return {std::to_string(Group.count(Result))};
  };
  return {{abridge(Group.Name, LongestName)},
          verdictCell(Group.Result),
          {describeChangeOf(Group)},
          {describeBoundsOf(Group)},
          Count(Verdict::Better),
          Count(Verdict::Worse),
          Count(Verdict::Same),
          ShowsDoubt ? Count(Verdict::Inconclusive) : Cell(),
          valueCell(Group.BaseMean, Group.Unit),
          valueCell(Group.NewMean, Group.Unit),
          {(Twine(Group.BaseCoverage) + "/" + Twine(Group.NewCoverage)).str()}};
}

void ReportSections::printGroups(TextPrinter &Out, size_t Limit) const {
  ArrayRef<GroupSummary> Groups = Results.Groups;
  bool ShowsDoubt = llvm::any_of(Groups, [](const GroupSummary &Group) {
    return Group.count(Verdict::Inconclusive);
  });
  std::vector<std::vector<Cell>> Rows;
  for (const GroupSummary &Group : Groups.take_front(Limit))
    Rows.push_back(groupRow(Group, ShowsDoubt));
  Out.table({{"group"},
             {"verdict"},
             {"geomean", Number},
             {"90% interval", Number, 4},
             {"wins", Number},
             {"losses", Number},
             {"ties", Number},
             {"inconclusive", Number, 1},
             {"base", Number},
             {"new", Number},
             {"coverage", Number}},
            Rows);
  if (Groups.size() > Limit)
    printOmission(Out, countOf(Groups.size() - Limit, "more group"), "jsonl");
}

void ReportSections::printOverview(TextPrinter &Out, size_t Limit) const {
  printMessages(Out, Results.whyGateCannotPass(), {"error", Tone::Bad}, Limit);
  Out.paragraph({describeScope()});
  if (Results.isRanking())
    return;
  const GroupSummary &First = Results.Groups.front();
  if (Results.Groups.size() > 1 || Results.Opts.Judging.Tolerance ||
      !Results.Opts.Pairing.Suffix.empty())
    printGroups(Out, Limit);
  else if (First.NumPairs > 1 && First.Change)
    Out.paragraph({("Geometric mean of " + countOf(First.NumPairs, "pair") +
                    ": " + describeChangeOf(First) + " " +
                    describeBoundsOf(First) + ", " + toString(First.Result))
                       .str()});
}

std::vector<Cell> ReportSections::caseRow(const Comparison &C) const {
  // A change of the threshold's size is one block high.
  constexpr double SparklineThresholds = 7;
  SmallVector<std::string> Steps, Codes;
  for (const HistoryStep &Step : C.Steps)
    Steps.push_back(describeStep(C, Step));
  for (const Warning &W : C.Warnings)
    Codes.push_back(W.Code);
  Cell Result = verdictCell(C.Result);
  return {Result,
          {Results.Groups.size() > 1
               ? abridge(Results.Groups[C.Group].Name, LongestName)
               : ""},
          {nameCase(C)},
          {SharedMetric.empty() ? C.MetricName : ""},
          valueCell(C.Base.Value, C.Unit),
          valueCell(C.New.Value, C.Unit),
          {describeChangeOf(C), Result.Shade},
          {describeBoundsOf(C)},
          {drawSparkline(C.Series,
                         SparklineThresholds * Results.Opts.Judging.Threshold)},
          {abridge(llvm::join(Steps, ", "), LongestMessage)},
          {describeChange(C.Creep)},
          {llvm::join(Codes, ", "), Tone::Caution}};
}

void ReportSections::printCases(TextPrinter &Out, CaseList Cases,
                                size_t Limit) const {
  std::array<size_t, NumVerdicts> Seen = {};
  std::vector<std::vector<Cell>> Rows;
  for (const Comparison *C : Cases)
    if (++Seen[static_cast<size_t>(C->Result)] <= Limit)
      Rows.push_back(caseRow(*C));
  Out.table({{"verdict", Text},
             {"group"},
             {"case"},
             {"metric", Text, 4},
             {isHistory() ? "first" : "base", Number, 3},
             {isHistory() ? "last" : "new", Number, 2},
             {"change", Number},
             {"90% interval", Number, isHistory() ? 4U : 1U},
             {"trend", Number, 1},
             {"steps"},
             {"creep", Number, 4},
             {"warnings", Text, 5}},
            Rows);
  SmallVector<std::string> Omitted;
  for (Verdict Result : VerdictsByUrgency)
    if (size_t Count = Seen[static_cast<size_t>(Result)]; Count > Limit)
      Omitted.push_back(
          (Twine(Count - Limit) + " more " + toString(Result)).str());
  if (!Omitted.empty())
    printOmission(Out, llvm::join(Omitted, ", "), "csv");
}

template <typename T>
using OrderedByText =
    llvm::MapVector<std::string, T, llvm::StringMap<unsigned>>;

void ReportSections::printRemarks(TextPrinter &Out, size_t Limit) const {
  // Each verdict and each warning has a limit of its own, so that a thousand
  // noisy cases cannot crowd out one whose outputs differ.
  struct Topic {
    Tone Shade = Tone::Caution;
    OrderedByText<SmallVector<const Comparison *, 1>> Messages;
  };
  OrderedByText<Topic> Topics;
  auto All = llvm::concat<const Comparison *const>(Changed, Unchanged);
  for (const Comparison *C : All) {
    if (C->Reason.empty() && C->AlsoChanged.empty() && !C->Why)
      continue;
    Cell Label = verdictCell(C->Result);
    Topics[Label.Text].Shade = Label.Shade;
    if (!C->Reason.empty())
      Topics[Label.Text].Messages[C->Reason].push_back(C);
  }
  // These come second, as the reasons ask for action.
  for (const Comparison *C : All)
    if (std::string Causes = describeCauses(*C); !Causes.empty())
      Topics[verdictCell(C->Result).Text].Messages[Causes].push_back(C);
  for (const Comparison *C : All)
    for (const Warning &W : C->Warnings)
      // A ranking says that once for each task.
      if (!Results.isRanking() || W.Code != "weak-task")
        Topics[abridge(W.Code, LongestName)].Messages[W.Message].push_back(C);

  size_t NumOmitted = 0;
  for (const auto &[Index, Entry] : llvm::enumerate(Topics)) {
    const auto &[Label, Remarks] = Entry;
    size_t Room = Index < NumVerdicts + Limit ? Limit : 0;
    for (const auto &[Place, Remark] : llvm::enumerate(Remarks.Messages))
      if (Place < Room)
        Out.note(nameCases(Remark.second), {Label, Remarks.Shade},
                 abridge(Remark.first, LongestMessage));
      else
        ++NumOmitted;
  }
  if (NumOmitted)
    printOmission(Out, countOf(NumOmitted, "more remark"), "jsonl");
}

void ReportSections::printNotes(TextPrinter &Out, size_t Limit) const {
  printMessages(Out, Results.Notes, {"note"}, Limit);
}
