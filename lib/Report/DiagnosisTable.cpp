//===- DiagnosisTable.cpp - What limits each case -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Report/DiagnosisTable.h"
#include "gpubench/Analysis/Profile.h"
#include "gpubench/Record/Traces.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;

/// A longer list is cut to a few examples of each limit.
static constexpr size_t MostSentences = 20, NumExamples = 3;
/// More cases than these are counted instead of named.
static constexpr size_t MostNamedCases = 8;

static bool isWorthListing(const Record &R, const Diagnosis &Why) {
  constexpr double LeastShare = 0.05;
  return !isTracedKernel(R) ||
         (namesLimit(Why) && R.findMetric("share")->Value >= LeastShare);
}

/// Whether \p R could have had counters, and none were asked for.
static bool lacksCounters(const Record &R) {
  return R.Context.text("backend") == "cuda" &&
         llvm::none_of(CountedFigures,
                       [&](const Figure *F) { return F->of(R).has_value(); }) &&
         !R.hasWarning("counters-unavailable");
}

void DiagnosisTable::observe(const Record &R) {
  if (!R.Why || !isWorthListing(R, *R.Why))
    return;
  const Diagnosis &Why = *R.Why;
  WouldCountersHelp |= !namesLimit(Why) && lacksCounters(R);
  Limit &Kind = Limits[Why.Limit];
  std::string Name = displayName(R);
  auto Match = llvm::find_if(Kind.Sentences, [&](const Sentence &S) {
    return S.Name == Name && S.Message == Why.Message;
  });
  if (Match == Kind.Sentences.end()) {
    if (Kind.Sentences.size() > MostSentences) {
      ++Kind.NumOthers;
      return;
    }
    Match = Kind.Sentences.insert(Match, {Name, Why.Message});
  }
  if (llvm::is_contained(Match->Cases, R.Params))
    return;
  if (++Match->NumCases <= MostNamedCases)
    Match->Cases.push_back(R.Params);
}

/// Parameters such as "n=1,2 T=float", if \p Cases are all their combinations.
static std::optional<ScalarMap> mergeCases(ArrayRef<ScalarMap> Cases) {
  ScalarMap Merged;
  size_t NumCombinations = 1;
  for (const auto &[Key, First] : Cases.front()) {
    SmallVector<std::string> Values;
    for (const ScalarMap &Case : Cases) {
      const Scalar *Value = Case.find(Key);
      if (!Value || Case.size() != Cases.front().size())
        return std::nullopt;
      if (!llvm::is_contained(Values, Value->str()))
        Values.push_back(Value->str());
    }
    NumCombinations *= Values.size();
    if (NumCombinations > Cases.size())
      return std::nullopt;
    Merged.append(Key,
                  Values.size() == 1 ? First : Scalar(llvm::join(Values, ",")));
  }
  return NumCombinations == Cases.size() ? std::optional(Merged) : std::nullopt;
}

std::string DiagnosisTable::Sentence::str() const {
  if (NumCases == Cases.size())
    if (std::optional<ScalarMap> Merged = mergeCases(Cases))
      return describeCase(Name, *Merged) + " " + Message;
  return describeCase(Name, Cases.front()) + ", like " +
         countOf(NumCases - 1, "other case") + ", " + Message;
}

void DiagnosisTable::print(TextPrinter &Printer) const {
  size_t NumSentences = 0;
  for (const Limit &Kind : llvm::make_second_range(Limits))
    NumSentences += Kind.Sentences.size();
  size_t Room = NumSentences > MostSentences ? NumExamples : MostSentences;

  std::vector<std::vector<Cell>> Rows;
  for (const auto &[Name, Kind] : Limits) {
    size_t NumOthers = Kind.NumOthers;
    for (auto [Index, S] : llvm::enumerate(Kind.Sentences))
      if (Index < Room)
        Rows.push_back({{Name}, {S.str()}});
      else
        NumOthers += S.NumCases;
    if (NumOthers)
      Rows.push_back(
          {{Name}, {"and " + countOf(NumOthers, "more case"), Tone::Faint}});
  }
  Printer.table({{"limit"}, {"diagnosis"}}, Rows);
  if (WouldCountersHelp)
    Printer.paragraph(
        {"Where the limit is unknown, --counters would tell more.",
         Tone::Faint});
}
