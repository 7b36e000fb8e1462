//===- RunValue.cpp - What one run says -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Takes the error within a run from its samples, or from its deviation.
///
//===----------------------------------------------------------------------===//

#include "RunValue.h"
#include "gpubench/Stats/Distribution.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace gpubench;

/// That of the GPU timers, for a record with a floor that states no tick.
static constexpr double UsualTickNs = 32;

std::optional<Center> gpubench::chooseCenter(ArrayRef<const Observation *> Runs,
                                             const Criteria &Judging) {
  if (Judging.Statistic)
    return Judging.Statistic;
  for (const Observation *O : Runs)
    if (O->Figure.Samples.empty())
      return expectedToOptional(Center::parse(O->Figure.Stat));
  // A long job gets the mean over the swings of the power limiter.
  bool IsSustained = !Runs.empty() && Runs.front()->Load == "sustained";
  return IsSustained ? Center{Center::Kind::Mean} : Center{};
}

static Uncertainty uncertaintyOf(ArrayRef<double> Samples,
                                 const Center &Statistic) {
  switch (Statistic.Statistic) {
  case Center::Kind::Mean:
    return meanUncertainty(Samples);
  case Center::Kind::Trimmed:
    return trimmedMeanUncertainty(Samples);
  case Center::Kind::Min:
    return quantileUncertainty(Samples, 0);
  case Center::Kind::Percentile:
    return quantileUncertainty(Samples, Statistic.Percent / 100);
  case Center::Kind::Median:
  case Center::Kind::Cycles:
    return quantileUncertainty(Samples, 0.5);
  }
  llvm_unreachable("unknown center");
}

/// From a deviation and a count. A deviation of 0 is unknown, not quiet.
static std::optional<Uncertainty> reportedUncertainty(const Metric &M) {
  if (M.Stddev.value_or(0) <= 0)
    return std::nullopt;
  // Without a count, nothing says that the value is better than one sample.
  double Size = std::max<int64_t>(M.N.value_or(1), 1);
  double Error =
      (M.Stat == "median" ? 1.25 : 1) * M.Stddev.value_or(0) / std::sqrt(Size);
  return Uncertainty{Error, Error, Size > 1 ? Size - 1 : 4};
}

RunValue gpubench::evaluateRun(const Observation &O,
                               std::optional<Center> Statistic) {
  const Metric &M = O.Figure;
  std::optional<Distribution> All;
  if (!M.Samples.empty())
    All.emplace(M.Samples);
  RunValue Run{.Value = Statistic && All ? Statistic->of(*All) : M.Value,
               .ClockEffect = std::log(O.ClockHz) * (M.Unit == "ns" ? -1 : 1)};
  Run.HostShare = O.HostShare;
  if (Run.Value <= 0)
    return Run;
  Run.Within =
      All && All->size() > 1
          ? uncertaintyOf(M.Samples,
                          Statistic.value_or(Center{Center::Kind::Mean}))
          : reportedUncertainty(M);
  if (O.TimeNs > 0) {
    Run.Tick = (O.TickNs == 0 && O.Floor ? UsualTickNs : O.TickNs) / O.TimeNs;
    if (O.Floor && Run.Within)
      Run.Floor = std::hypot(O.Floor->FixedNs / O.TimeNs,
                             O.Floor->WaitNs / O.TimeNs, O.Floor->Share);
  }
  if (O.Floor)
    std::tie(Run.Card, Run.CardFloor) = std::tie(O.Card, O.Floor->CardShare);
  if (Run.Within) {
    // A timer's floor has its rounding in it already.
    double Rounding = Run.Floor > 0 ? 0 : Run.Tick / std::sqrt(12);
    Run.Within->Error = std::hypot(Run.Within->Error / Run.Value, Rounding);
    Run.Within->TailError =
        std::hypot(Run.Within->TailError / Run.Value, Rounding);
  }
  return Run;
}

SmallVector<RunValue, 1>
gpubench::evaluateRuns(ArrayRef<const Observation *> Runs,
                       std::optional<Center> Statistic) {
  SmallVector<RunValue, 1> Values;
  for (const Observation *O : Runs)
    Values.push_back(evaluateRun(*O, Statistic));
  return Values;
}

double gpubench::meanValue(ArrayRef<RunValue> Runs) {
  double Sum = 0;
  for (const RunValue &Run : Runs)
    Sum += Run.Value;
  return Sum / Runs.size();
}
