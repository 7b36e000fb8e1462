//===- TuneDigest.cpp - A tune, as people are shown it --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Words the outcome of a tune.
///
//===----------------------------------------------------------------------===//

#include "TuneDigest.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <map>

using namespace gpubench;

TrialDigest::TrialDigest(const Attempt &Trial)
    : Config(Trial.Config), IsReused(Trial.IsReused), Cost(Trial.cost()) {
  if (!Trial.isValid()) {
    Outcome = toString(ErrorKind::Other);
    Message = "the result is not a positive number";
  }
  for (const Record &R : Trial.Records) {
    if (const Metric *Primary = R.primaryMetric()) {
      MetricName = Primary->Name;
      Unit = Primary->Unit;
      IsHigherBetter = Primary->Direction == Better::Higher;
    }
    if (R.Reason) {
      Outcome = R.Reason->kindName();
      Message = R.Reason->Message;
      break;
    }
  }
  if (!Trial.Records.empty()) {
    const Record &First = Trial.Records.front();
    Occupancy = figure::Occupancy.of(First);
    if (First.Why)
      Limit = First.Why->Limit;
  }
  if (std::isfinite(Cost))
    Value = IsHigherBetter ? 1 / Cost : Cost;
}

std::string TuneDigest::counts() const {
  size_t NumOk = 0, NumPruned = 0, NumFailed = 0, NumReused = 0;
  std::map<StringRef, size_t> Failures;
  for (const TrialDigest &Trial : Trials) {
    NumReused += Trial.IsReused;
    if (Trial.isOk()) {
      ++NumOk;
    } else if (Trial.Outcome == toString(ErrorKind::Pruned)) {
      ++NumPruned;
    } else {
      ++NumFailed;
      ++Failures[Trial.Outcome];
    }
  }
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << countOf(Trials.size(), "trial") << ": " << NumOk << " ok";
  if (NumPruned)
    OS << ", " << NumPruned << " pruned";
  if (NumFailed) {
    OS << ", " << NumFailed << " failed (";
    llvm::ListSeparator Comma;
    for (auto [Kind, Count] : Failures)
      OS << Comma << Count << ' ' << Kind;
    OS << ')';
  }
  if (NumReused)
    OS << "; " << NumReused << " from the journal";
  return Text;
}

std::string gpubench::describeRole(const TuneResult &Result,
                                   const Finalist &Entrant) {
  SmallVector<StringRef, 2> Words;
  if (&Entrant == &Result.Finalists.front())
    Words.push_back("winner");
  if (Entrant.IsTied)
    Words.push_back("tied");
  if (Entrant.IsDefault)
    Words.push_back("defaults");
  return llvm::join(Words, ", ");
}

/// \p Figures is a Comparison or a GroupSummary.
static Cell describeGain(const std::string &Label, const auto &Figures) {
  std::string Text = Label + ": ";
  Text += describeChangeOf(Figures);
  if (Figures.Bounds)
    Text += " " + describeBoundsOf(Figures);
  Text += (Figures.Change ? ", " : "") + toString(Figures.Result).str();
  return {Text, Figures.Result == Verdict::Better ? Tone::Good
                : Figures.Result == Verdict::Same ? Tone::Plain
                                                  : Tone::Caution};
}

static void appendGain(std::vector<Cell> &Lines, const Report &Gain) {
  const std::string Label = "Against the defaults";
  if (Gain.Comparisons.size() == 1) {
    Lines.push_back(describeGain(Label, Gain.Comparisons.front()));
    return;
  }
  for (const GroupSummary &Summary : Gain.Groups)
    Lines.push_back(describeGain(Label, Summary));
  for (const Comparison &Problem : Gain.Comparisons)
    Lines.push_back(describeGain("At " + Problem.Params.str(), Problem));
}

/// "At n=1024: " if \p R is one of several problems of \p Trial.
static std::string describePlace(const Attempt &Trial, const Record &R) {
  ScalarMap Problem = R.Params;
  for (const std::string &Name : llvm::make_first_range(Trial.Config))
    Problem.erase(Name);
  return Trial.Records.size() > 1 ? "At " + Problem.str() + ": " : "";
}

/// For each problem, what the winner has changed and what limits it.
static void appendCauses(std::vector<Cell> &Lines,
                         ArrayRef<Finalist> Finalists) {
  const Attempt &Winner = Finalists.front().Result;
  const Finalist *Defaults =
      llvm::find_if(Finalists, std::mem_fn(&Finalist::IsDefault));
  ArrayRef<Record> Bases;
  if (Defaults != Finalists.end())
    Bases = Defaults->Result.Records;
  for (auto [Index, R] : llvm::enumerate(Winner.Records)) {
    SmallVector<std::string, 2> Sentences;
    if (Index < Bases.size()) {
      Profile Base(Bases[Index]), New(R);
      if (auto Changes = Profile::findChanges(&Base, &New); !Changes.empty())
        Sentences.push_back("From the defaults to the winner: " +
                            describeChanges(Changes) + ".");
    }
    if (R.Why)
      Sentences.push_back("The winner " + R.Why->Message + ".");
    if (!Sentences.empty())
      Lines.push_back({describePlace(Winner, R) + llvm::join(Sentences, " ")});
  }
}

std::vector<Cell> TuneDigest::conclusions() const {
  if (!Result)
    return {
        {"The tune is unfinished, so there is no winner yet.", Tone::Caution}};
  if (Result->Finalists.empty())
    return {{"No configuration worked.", Tone::Bad}};

  const Finalist &Winner = Result->Finalists.front();
  TrialDigest Fresh(Winner.Result);
  std::string Text = "Winner: " + Fresh.Config.str() + " at " + Fresh.figure();
  if (size_t NumProblems = Winner.Result.Records.size(); NumProblems > 1)
    Text += ", the geometric mean of " + countOf(NumProblems, "problem");
  std::vector<Cell> Lines = {{Text, Tone::Heading}};
  if (Winner.IsDefault)
    Lines.push_back({"Nothing beat the defaults."});
  else if (Result->Gain)
    appendGain(Lines, *Result->Gain);
  appendCauses(Lines, Result->Finalists);

  if (size_t NumTied = llvm::count_if(
          Result->Finalists, [](const Finalist &F) { return F.IsTied; }))
    Lines.push_back(
        {countOf(NumTied, "other finalist") +
             " cannot be told apart from the winner, and may be as good.",
         Tone::Caution});
  for (const Record &R : Winner.Result.Records) {
    std::string Place = describePlace(Winner.Result, R);
    for (const Warning &Doubt : R.Warnings)
      Lines.push_back(
          {Place + Doubt.Code + ": " + Doubt.Message, Tone::Caution});
  }
  return Lines;
}
