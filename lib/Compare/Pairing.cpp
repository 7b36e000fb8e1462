//===- Pairing.cpp - Which runs belong together ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// First decides which labels face each other, then pairs their cases.
///
//===----------------------------------------------------------------------===//

#include "Pairing.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace gpubench;

namespace {

/// Two sets of runs that are compared with each other.
struct Contest {
  std::string Name, BaseLabel, NewLabel;
  RunList Base, New;
};

using RunsByLabel =
    llvm::MapVector<std::string, RunList, llvm::StringMap<unsigned>>;

} // namespace

static std::string listLabels(ArrayRef<std::string> Labels) {
  constexpr size_t MostShown = 8;
  return "'" + llvm::join(Labels.take_front(MostShown), "', '") +
         (Labels.size() > MostShown ? "', ..." : "'");
}

static std::string listLabels(const RunsByLabel &Runs) {
  return listLabels(llvm::to_vector(llvm::make_first_range(Runs)));
}

static Expected<std::vector<Contest>> splitBySuffix(const RunsByLabel &Runs,
                                                    Report &Out) {
  StringRef Suffix = Out.Opts.Pairing.Suffix;
  std::vector<Contest> Contests;
  std::vector<std::string> Lone;
  for (const auto &[Label, Base] : Runs) {
    StringRef Stem = Label;
    if (const auto *New = Runs.find(Label + Suffix.str()); New != Runs.end())
      Contests.push_back({Label, Label, New->first, Base, New->second});
    else if (!Stem.consume_back(Suffix) || !Runs.contains(Stem.str()))
      Lone.push_back(Label);
  }
  if (Contests.empty())
    return makeError("no value of '" + Out.Opts.Pairing.SplitKey +
                     "' is another with the suffix '" + Suffix +
                     "'; the values are " + listLabels(Runs));
  if (!Lone.empty())
    Out.Notes.push_back("left out for lack of a counterpart: " +
                        listLabels(Lone));
  return Contests;
}

static Expected<std::vector<Contest>> splitByBase(const RunsByLabel &Runs,
                                                  Report &Out) {
  const PairingOptions &Opts = Out.Opts.Pairing;
  if (Runs.size() < 2)
    return makeError("there is nothing to compare: '" + Opts.SplitKey +
                     "' is always " + listLabels(Runs));
  const auto *Base = Opts.BaseValue ? Runs.find(*Opts.BaseValue) : Runs.begin();
  if (Base == Runs.end())
    return makeError("'" + Opts.SplitKey + "' is never '" +
                     Opts.BaseValue.value_or("") + "'; its values are " +
                     listLabels(Runs));
  // With the sides swapped, a regression would pass as a gain.
  if (!Opts.BaseValue && Base->first != "base" && Runs.contains("base"))
    Out.Notes.push_back("the base is '" + Base->first +
                        "' because it came first; did you mean --base=base?");
  std::vector<Contest> Contests;
  for (const auto &[Label, New] : Runs)
    if (Label != Base->first)
      Contests.push_back({Runs.size() > 2 ? Label : "", Base->first, Label,
                          Base->second, New});
  return Contests;
}

static Expected<std::vector<Contest>> findContests(const Collection &Results,
                                                   Report &Out) {
  const PairingOptions &Opts = Out.Opts.Pairing;
  StringRef Key = Opts.HistoryKey.empty() ? Opts.SplitKey : Opts.HistoryKey;
  if (Key.empty()) {
    if (Results.labels().size() > 2)
      return makeError("expected a base and a new input, found " +
                       Twine(Results.labels().size()) +
                       " inputs; put each side's files in a directory, or use "
                       "--split or --history");
    Contest Only{"", Results.labels().front(), Results.labels().back()};
    for (const Observation &O : Results.observations())
      (O.Input == 0 ? Only.Base : Only.New).push_back(&O);
    return std::vector{std::move(Only)};
  }

  RunsByLabel Runs;
  RunList Labelled, Orphans;
  size_t NumLeftOut = 0;
  for (const Observation &O : Results.observations()) {
    if (O.Label) {
      Runs[O.Label->str()].push_back(&O);
      Labelled.push_back(&O);
    } else if (O.State == Status::Failed && Opts.HistoryKey.empty()) {
      // A run that died may not say which side it was on, yet must not pass.
      Orphans.push_back(&O);
    } else {
      ++NumLeftOut;
    }
  }
  if (NumLeftOut)
    Out.Notes.push_back(
        ("records left out for lack of '" + Key + "': " + Twine(NumLeftOut))
            .str());
  if (!Opts.HistoryKey.empty())
    return std::vector{Contest{"", "first", "last", {}, std::move(Labelled)}};
  Expected<std::vector<Contest>> Contests =
      Opts.Suffix.empty() ? splitByBase(Runs, Out) : splitBySuffix(Runs, Out);
  if (Contests)
    Contests->front().New.append(Orphans);
  return Contests;
}

static std::string nameGroup(const Contest &Sides, const ScalarMap &Keys,
                             bool IsGrouped) {
  SmallVector<std::string> Parts;
  if (!Sides.Name.empty())
    Parts.push_back(Sides.Name);
  for (const auto &[Key, Value] : Keys)
    Parts.push_back(Value.str());
  if (Parts.empty())
    return IsGrouped ? "others" : "all";
  return llvm::join(Parts, " ");
}

static void addCases(const Contest &Sides, std::vector<PairedCase> &Cases,
                     Report &Out) {
  const PairingOptions &Opts = Out.Opts.Pairing;
  llvm::StringMap<size_t> GroupIndex, CaseIndex;
  auto CaseOf = [&](const Observation &O) -> PairedCase & {
    std::string GroupKey = caseKey("", O.GroupKeys);
    auto [Group, IsNewGroup] =
        GroupIndex.try_emplace(GroupKey, Out.Groups.size());
    if (IsNewGroup)
      Out.Groups.push_back(
          {nameGroup(Sides, O.GroupKeys, !Opts.GroupKeys.empty()), O.GroupKeys,
           Sides.BaseLabel, Sides.NewLabel});
    auto [Case, IsNewCase] = CaseIndex.try_emplace(
        GroupKey + caseKey(O.Name, O.Params), Cases.size());
    if (IsNewCase)
      Cases.push_back({Group->second,
                       Opts.SplitKey == "name" ? Sides.NewLabel : O.Name,
                       &O.Params});
    return Cases[Case->second];
  };
  for (const Observation *O : Sides.Base)
    CaseOf(*O).Base.push_back(O);
  for (const Observation *O : Sides.New)
    CaseOf(*O).New.push_back(O);
}

static SmallVector<StringRef> findDifferences(const PairedCase &A,
                                              const PairedCase &B) {
  SmallVector<StringRef> Keys;
  if (A.Name != B.Name)
    Keys.push_back("name");
  for (const auto &[Key, Value] : *A.Params)
    if (const Scalar *Other = B.Params->find(Key); !Other || *Other != Value)
      Keys.push_back(Key);
  for (const auto &[Key, Value] : *B.Params)
    if (!A.Params->find(Key))
      Keys.push_back(Key);
  return Keys;
}

static Error explainNoPair(ArrayRef<PairedCase> Cases) {
  // A sample of the base is enough, and keeps the search linear.
  constexpr size_t MostTried = 100;
  const PairedCase *Base = nullptr, *New = nullptr;
  size_t Best = SIZE_MAX, NumTried = 0;
  for (const PairedCase &A : Cases) {
    if (A.Base.empty() || ++NumTried > MostTried)
      continue;
    for (const PairedCase &B : Cases) {
      size_t Distance =
          B.New.empty() ? SIZE_MAX
                        : 2 * findDifferences(A, B).size() + (A.Name != B.Name);
      if (Distance < Best)
        std::tie(Best, Base, New) = std::tuple(Distance, &A, &B);
    }
  }
  if (!Base)
    return makeError(Twine("there is nothing to compare: the ") +
                     (NumTried ? "new side" : "base") + " has no results");
  SmallVector<StringRef> Keys = findDifferences(*Base, *New);
  if (Keys.empty())
    return makeError(
        "no case is on both sides within one group; see --group-by");
  return makeError("no case is on both sides; the nearest are '" +
                   describeCase(Base->Name, *Base->Params) + "' and '" +
                   describeCase(New->Name, *New->Params) +
                   "', which differ in '" + llvm::join(Keys, "', '") +
                   "'; --ignore=" + llvm::join(Keys, ",") + " would pair them");
}

Expected<std::vector<PairedCase>> gpubench::pairCases(const Collection &Results,
                                                      Report &Out) {
  Expected<std::vector<Contest>> Contests = findContests(Results, Out);
  if (!Contests)
    return Contests.takeError();
  std::vector<PairedCase> Cases;
  for (const Contest &Sides : *Contests)
    addCases(Sides, Cases, Out);
  auto IsPair = [](const PairedCase &C) {
    return !C.Base.empty() && !C.New.empty();
  };
  if (Out.Opts.Pairing.HistoryKey.empty() && llvm::none_of(Cases, IsPair))
    return explainNoPair(Cases);
  std::stable_sort(Cases.begin(), Cases.end(),
                   [](const PairedCase &A, const PairedCase &B) {
                     return A.Group < B.Group;
                   });
  return Cases;
}
