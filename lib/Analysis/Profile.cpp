//===- Profile.cpp - How two runs differ beyond their times ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Analysis/Profile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace gpubench;

static const Figure &figureAt(size_t Index) {
  constexpr size_t NumExact = std::size(FootprintFigures);
  return Index < NumExact ? *FootprintFigures[Index]
                          : *CountedFigures[Index - NumExact];
}

Profile::Profile(const Record &R) : Why(R.Why) {
  for (auto [Index, Value] : llvm::enumerate(Values))
    Value = figureAt(Index).of(R).value_or(NAN);
}

std::shared_ptr<const Profile> Profile::create(const Record &R) {
  auto IsFigure = [](const Metric &M) { return findFigure(M.Name); };
  if (!R.Why && llvm::none_of(R.Metrics, IsFigure))
    return nullptr;
  return std::make_shared<Profile>(R);
}

/// Whether \p High lies so far above \p Low that it is worth a reader's time.
static bool liesClearlyAbove(const Figure &Subject, double High, double Low) {
  // Counters come from one pass, and from what that found in the caches.
  constexpr double LeastShare = 0.1, LeastFactor = 1.25, SlackBytes = 1e6;
  if (llvm::is_contained(FootprintFigures, &Subject))
    return High > Low && Subject.format(High) != Subject.format(Low);
  return Subject.Unit == "fraction" ? High >= Low + LeastShare
                                    : High >= Low * LeastFactor + SlackBytes;
}

std::vector<FigureChange> Profile::findChanges(ArrayRef<const Profile *> Base,
                                               ArrayRef<const Profile *> New) {
  auto SortedValues = [](ArrayRef<const Profile *> Runs, size_t Index) {
    SmallVector<double> Sorted;
    for (const Profile *Run : Runs)
      if (!std::isnan(Run->Values[Index]))
        Sorted.push_back(Run->Values[Index]);
    llvm::sort(Sorted);
    return Sorted;
  };
  std::vector<FigureChange> Changes;
  for (size_t Index = 0; Index != std::tuple_size_v<decltype(Values)>;
       ++Index) {
    const Figure &Subject = figureAt(Index);
    SmallVector<double> Before = SortedValues(Base, Index),
                        After = SortedValues(New, Index);
    if (!Before.empty() && !After.empty() &&
        (liesClearlyAbove(Subject, After.front(), Before.back()) ||
         liesClearlyAbove(Subject, Before.front(), After.back())))
      Changes.push_back(
          {&Subject, Before[Before.size() / 2], After[After.size() / 2]});
  }
  return Changes;
}

std::optional<Diagnosis> Profile::findLimit(ArrayRef<const Profile *> Runs) {
  const Diagnosis *Latest = nullptr;
  for (const Profile *Run : Runs) {
    const std::optional<Diagnosis> &Why = Run->Why;
    if (!Why || !namesLimit(*Why) || (Latest && Latest->Limit != Why->Limit))
      return std::nullopt;
    Latest = &*Why;
  }
  return Latest ? std::optional(*Latest) : std::nullopt;
}

std::string gpubench::describeChanges(ArrayRef<FigureChange> Changes) {
  SmallVector<std::string> Parts;
  for (const auto &[Subject, Base, New] : Changes)
    Parts.push_back(Subject->Label.str() + " " + Subject->format(Base) + " → " +
                    Subject->format(New));
  return llvm::join(Parts, ", ");
}
