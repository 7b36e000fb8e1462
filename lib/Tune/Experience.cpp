//===- Experience.cpp - What earlier searches found -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Tune/Experience.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace gpubench;

/// Together these give at most six hints, so that even a budget of ten has room
/// for something new.
static constexpr size_t MaxLeaders = 4, MaxNearest = 3;

static void addOnce(std::vector<ScalarMap> &Configs, const ScalarMap &Config) {
  if (!llvm::is_contained(Configs, Config))
    Configs.push_back(Config);
}

static bool hasFaulted(const Attempt &Trial) {
  return llvm::any_of(Trial.Records, [](const Record &R) {
    return R.Reason && (R.Reason->Kind == ErrorKind::Crash ||
                        R.Reason->Kind == ErrorKind::Timeout);
  });
}

/// The finalists, and after them the best trials.
static std::vector<ScalarMap> findLeaders(const TuneResult &Result) {
  std::vector<ScalarMap> Leaders = {Result.Finalists.front().Result.Config};
  // The defaults reach the finals however slow they are.
  for (const Finalist &Other : llvm::drop_begin(Result.Finalists))
    if (!Other.IsDefault || Other.IsTied)
      Leaders.push_back(Other.Result.Config);
  std::vector<std::pair<double, const Attempt *>> Ranked;
  for (const Attempt &Trial : Result.Trials)
    if (Trial.isValid())
      Ranked.emplace_back(Trial.cost(), &Trial);
  llvm::sort(Ranked);
  for (const auto &[Cost, Trial] : ArrayRef(Ranked).take_front(MaxLeaders))
    addOnce(Leaders, Trial->Config);
  Leaders.resize(std::min(Leaders.size(), MaxLeaders));
  return Leaders;
}

void Experience::add(const ScalarMap &Axes, const TuneResult &Result) {
  if (Result.Finalists.empty())
    return;
  Points.push_back({Axes, findLeaders(Result)});
  for (const Attempt &Trial : Result.Trials)
    if (hasFaulted(Trial))
      addOnce(Doubts, Trial.Config);
}

/// How many values differ and have no ratio, and the sum of the logarithms of
/// the others' ratios.
static std::pair<unsigned, double> distanceBetween(const ScalarMap &A,
                                                   const ScalarMap &B) {
  unsigned NumUnlike = 0;
  double Sum = 0;
  for (const auto &[Name, Value] : A) {
    const Scalar *Other = B.find(Name);
    if (Other && *Other == Value)
      continue;
    double X = Value.getNumber().value_or(0),
           Y = Other ? Other->getNumber().value_or(0) : 0;
    if (X * Y > 0)
      Sum += std::abs(std::log2(X / Y));
    else
      ++NumUnlike;
  }
  return {NumUnlike, Sum};
}

std::vector<ScalarMap> Experience::hintsFor(const ScalarMap &Axes) const {
  if (Points.empty())
    return {};
  // Of two that are equally near, the later has had the benefit of the earlier.
  std::vector<std::pair<std::pair<unsigned, double>, const TunedPoint *>>
      Ranked;
  for (const TunedPoint &Tuned : llvm::reverse(Points))
    Ranked.emplace_back(distanceBetween(Axes, Tuned.Axes), &Tuned);
  llvm::stable_sort(Ranked, llvm::less_first());

  std::vector<ScalarMap> Hints;
  for (const auto &[Distance, Tuned] : ArrayRef(Ranked).take_front(MaxNearest))
    addOnce(Hints, Tuned->Leaders.front());
  for (const ScalarMap &Config : Ranked.front().second->Leaders)
    addOnce(Hints, Config);
  return Hints;
}
