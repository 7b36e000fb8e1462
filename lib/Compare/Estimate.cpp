//===- Estimate.cpp - How large a change is, and how sure -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// docs/Statistics.md describes this model, and justifies it.
///
//===----------------------------------------------------------------------===//

#include "Estimate.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include <cmath>

using namespace gpubench;

static constexpr size_t FewestRuns = 3;
/// With fewer, trimming could discard the only signs of a second peak, and a
/// sign test could not reach the level of a large suite.
static constexpr size_t ManyPairs = 20;
static constexpr double OneSidedLevel = 0.05;

static double square(double X) { return X * X; }

double Estimate::change() const { return std::expm1(LogRatio); }

Interval Estimate::bounds() const {
  return {std::expm1(LogRatio - HalfWidth - ClockRise),
          std::expm1(LogRatio + HalfWidth + ClockFall)};
}

double Estimate::unexplained() const {
  return std::max({LogRatio - ClockRise, -LogRatio - ClockFall, 0.0});
}

double Estimate::smallestVisible(double Tail) const {
  return std::max(
      std::expm1(Error * studentQuantile(Tail, Dof) + ClockRise + ClockFall),
      LeastThreshold);
}

/// Makes \p Change no surer than \p Spread allows.
static void admit(Estimate &Change, const Uncertainty &Spread,
                  double Allowance = 1) {
  double T =
      Change.unexplained() == 0 ? 0 : Change.unexplained() / Spread.TailError;
  Change.PValue = std::max(
      Change.PValue, std::min(Allowance * studentTail(T, Spread.Dof), 1.0));
  double HalfWidth = Spread.Error * studentQuantile(OneSidedLevel, Spread.Dof);
  if (HalfWidth >= Change.HalfWidth)
    std::tie(Change.HalfWidth, Change.Error, Change.Dof) =
        std::tuple(HalfWidth, Spread.Error, Spread.Dof);
}

/// The error that the cards add to the ratio of the sides' means. More runs on
/// one card do not lessen it, and a card that serves both sides alike cancels.
static double errorOfCards(ArrayRef<RunValue> Base, ArrayRef<RunValue> New) {
  llvm::StringMap<double> Weights;
  double Deviation = 0;
  for (auto [Side, Sign] : {std::pair(Base, -1.0), std::pair(New, 1.0)}) {
    for (const RunValue &Run : Side) {
      if (Run.Card.empty())
        return 0;
      Weights[Run.Card] += Sign / Side.size();
      Deviation = std::max(Deviation, Run.CardFloor);
    }
  }
  double Squares = 0;
  for (const auto &Weight : Weights)
    Squares += square(Weight.getValue());
  constexpr double RoundingError = 1e-12;
  return Squares > RoundingError ? Deviation * std::sqrt(Squares) : 0;
}

/// The LogRatio of a figure that followed the clock in full. A real one follows
/// it not at all, in full, or anywhere between.
static double shiftOfClocks(ArrayRef<RunValue> Base, ArrayRef<RunValue> New) {
  // A rested card's clock reads up to 1.7% above its peak after a heavy kernel,
  // and the floors include what that does.
  constexpr double UsualDifference = 0.02;
  auto MeanLog = [](ArrayRef<RunValue> Side) {
    double Sum = 0;
    for (const RunValue &Run : Side)
      Sum += Run.ClockEffect;
    return Sum / Side.size();
  };
  double Shift = MeanLog(New) - MeanLog(Base);
  return std::isfinite(Shift) && std::abs(Shift) > UsualDifference ? Shift : 0;
}

/// The error of the ratio of the two sides' means, from the runs' own errors,
/// the deviation between runs that \p Between gives for each, and \p CardError.
static Uncertainty modelError(ArrayRef<RunValue> Base, ArrayRef<RunValue> New,
                              function_ref<double(const RunValue &)> Between,
                              double BetweenDof, double CardError = 0) {
  VarianceSum Usual, Tail;
  double Shared = square(CardError);
  for (ArrayRef<RunValue> Side : {Base, New}) {
    for (const RunValue &Run : Side) {
      Uncertainty Within = Run.Within.value_or(Uncertainty());
      Usual.add(square(Within.Error / Side.size()), Within.Dof);
      Tail.add(square(Within.TailError / Side.size()), Within.Dof);
      Shared += square(Between(Run) / Side.size());
    }
  }
  Usual.add(Shared, BetweenDof);
  Tail.add(Shared, BetweenDof);
  return {Usual.error(), Tail.error(), std::min(Usual.dof(), Tail.dof())};
}

static Uncertainty withinError(ArrayRef<RunValue> Base,
                               ArrayRef<RunValue> New) {
  return modelError(Base, New, [](const RunValue &) { return 0; }, INFINITY);
}

/// The same error, from how the runs of each side scatter.
static Uncertainty observedError(ArrayRef<RunValue> Base,
                                 ArrayRef<RunValue> New) {
  double Squares = 0, Dof = Base.size() + New.size() - 2;
  for (ArrayRef<RunValue> Side : {Base, New}) {
    // Relative to the first, so that equal runs give exactly zero.
    double Sum = 0, SumOfSquares = 0;
    for (const RunValue &Run : Side) {
      double Log = std::log(Run.Value / Side.front().Value);
      Sum += Log;
      SumOfSquares += square(Log);
    }
    Squares += SumOfSquares - square(Sum) / Side.size();
  }
  double Error =
      Dof > 0
          ? std::sqrt(Squares / Dof * (1.0 / Base.size() + 1.0 / New.size()))
          : 0;
  return {Error, Error, Dof};
}

Estimate gpubench::estimateUnpaired(ArrayRef<RunValue> Base,
                                    ArrayRef<RunValue> New,
                                    std::optional<double> Assumed,
                                    std::optional<KnownNoise> Known) {
  double BaseValue = meanValue(Base), Shift = shiftOfClocks(Base, New);
  Estimate Change{.LogRatio = std::log(meanValue(New) / BaseValue),
                  .PValue = 0,
                  .Size = std::min(Base.size(), New.size()),
                  .HasFloors = true,
                  .CardError = errorOfCards(Base, New),
                  .ClockRise = std::max(Shift, 0.0),
                  .ClockFall = std::max(-Shift, 0.0)};
  double Tick = 0;
  for (const RunValue &Run : llvm::concat<const RunValue>(Base, New)) {
    Change.HasFloors &= Run.Floor > 0;
    Tick = std::max(Tick, Run.Tick);
    Change.LeastThreshold =
        std::max(Change.LeastThreshold,
                 3 * Run.Tick * std::min(Run.Value / BaseValue, 1.0));
  }
  Uncertainty Observed = observedError(Base, New);
  Uncertainty Floor = modelError(
      Base, New, [](const RunValue &Run) { return Run.Floor; },
      RunValue::FloorDof, Change.CardError);
  if (Change.Size < FewestRuns && Known) {
    double Error =
        Known->Deviation * std::sqrt(1.0 / Base.size() + 1.0 / New.size());
    Observed = {Error, Error, Known->Dof};
  }
  // Runs that agree to the last digit, and show no samples, were rounded.
  if ((Change.Size >= FewestRuns || Known) &&
      (Observed.Error > 0 || Floor.Error > 0)) {
    Change.Basis = Method::Runs;
    admit(Change, Floor, Change.HasFloors ? 1 : SkewAllowance);
    // Runs that agree better than they were measured do so by chance.
    double Rounding =
        Tick * std::sqrt((1.0 / Base.size() + 1.0 / New.size()) / 12);
    Observed.Error = Observed.TailError =
        std::max({Observed.Error, Rounding, withinError(Base, New).Error});
    admit(Change, Observed, SkewAllowance);
    return Change;
  }

  Change.Basis =
      Change.HasFloors && !Assumed ? Method::TimerFloor : Method::AssumedNoise;
  double Least = Assumed.value_or(Criteria::DefaultNoise);
  auto NoiseOf = [&](const RunValue &Run) {
    return std::max(Least, HostDeviation * Run.HostShare);
  };
  for (const RunValue &Run : llvm::concat<const RunValue>(Base, New))
    Change.Noise = std::max(Change.Noise, NoiseOf(Run));
  Change.IsHostNoise = Change.Noise > Least;
  Uncertainty Model =
      Change.Basis == Method::TimerFloor
          ? Floor
          : modelError(Base, New, NoiseOf, INFINITY, Change.CardError);
  // Too few runs to estimate the noise may still show that it is larger.
  Model.Error = std::max(Model.Error, Observed.Error);
  Model.TailError = std::max(Model.TailError, Observed.Error);
  admit(Change, Model);
  return Change;
}

namespace {

/// The logarithm of new over base in one interleaved run.
struct PairedRun {
  double LogRatio;
  Uncertainty Spread;
};

} // namespace

/// Whether the typical ratio of a pair stands for the ratio of \p Statistic.
static bool isTypical(std::optional<Center> Statistic) {
  return !llvm::is_contained(
      {Center::Kind::Mean, Center::Kind::Min, Center::Kind::Percentile},
      Statistic.value_or(Center{}).Statistic);
}

static PairedRun compareInterleaved(const Observation &Base,
                                    const Observation &New,
                                    std::optional<Center> Statistic) {
  if (!isTypical(Statistic)) {
    RunValue A = evaluateRun(Base, Statistic), B = evaluateRun(New, Statistic);
    return {std::log(B.Value / A.Value), withinError(A, B)};
  }

  std::vector<double> Ratios;
  for (auto [A, B] : llvm::zip_equal(Base.Figure.Samples, New.Figure.Samples))
    Ratios.push_back(std::log(B / A));

  Distribution All(Ratios);
  PairedRun Run =
      Ratios.size() < ManyPairs
          ? PairedRun{All.mean(), meanUncertainty(Ratios)}
          : PairedRun{All.trimmedMean(), trimmedMeanUncertainty(Ratios)};
  double Rounding = Base.TimeNs > 0 ? Base.TickNs / Base.TimeNs /
                                          std::sqrt(6.0 * Ratios.size())
                                    : 0;
  Run.Spread.Error = Run.Spread.TailError =
      std::max(Run.Spread.Error, Rounding);
  return Run;
}

static bool canPair(const Observation &Base, const Observation &New) {
  const std::vector<double> &A = Base.Figure.Samples, &B = New.Figure.Samples;
  return A.size() > 1 && A.size() == B.size() && *llvm::min_element(A) > 0 &&
         *llvm::min_element(B) > 0;
}

std::optional<Estimate>
gpubench::estimatePaired(ArrayRef<const Observation *> Base,
                         ArrayRef<const Observation *> New,
                         std::optional<Center> Statistic) {
  if (Base.size() != New.size() || Base.front()->Pair.empty())
    return std::nullopt;
  llvm::StringMap<const Observation *> Partners;
  for (const Observation *O : New)
    Partners.try_emplace(O->Pair, O);

  Estimate Change{.Basis = Method::Paired, .PValue = 0};
  std::vector<double> Ratios;
  VarianceSum Usual, Tail;
  size_t NumUp = 0, NumDown = 0;
  for (const Observation *O : Base) {
    const Observation *Partner = std::exchange(Partners[O->Pair], nullptr);
    if (!Partner || O->Pair.empty() || !canPair(*O, *Partner))
      return std::nullopt;
    PairedRun Run = compareInterleaved(*O, *Partner, Statistic);
    Ratios.push_back(Run.LogRatio);
    Usual.add(square(Run.Spread.Error / Base.size()), Run.Spread.Dof);
    Tail.add(square(Run.Spread.TailError / Base.size()), Run.Spread.Dof);
    double Apart = std::max(O->PairFloor, Partner->PairFloor) / Base.size();
    Change.ProcessError = std::hypot(Change.ProcessError, Apart);
    Change.Size += O->Figure.Samples.size();
    for (auto [A, B] : llvm::zip(O->Figure.Samples, Partner->Figure.Samples)) {
      NumUp += B > A;
      NumDown += B < A;
    }
  }
  if (Change.ProcessError > 0)
    for (VarianceSum *Sum : {&Usual, &Tail})
      Sum->add(square(Change.ProcessError), RunValue::FloorDof);
  Distribution All(Ratios);
  Change.LogRatio = All.mean();
  // Where the code lies in memory can favour one side for a whole process.
  double Between = All.stddev() / std::sqrt(All.size());
  // The sign test is exact whatever the shape of the samples.
  bool UsesSigns = Change.Size >= ManyPairs && isTypical(Statistic);
  if (UsesSigns)
    Change.PValue = Change.LogRatio > 0 ? signTail(NumUp, NumDown)
                                        : signTail(NumDown, NumUp);
  admit(Change,
        {std::max(Usual.error(), Between), std::max(Tail.error(), Between),
         Usual.dof()},
        UsesSigns ? 1 : SkewAllowance);
  return Change;
}

std::optional<size_t> gpubench::sizeNeeded(const Estimate &Change,
                                           double Margin, double Tail) {
  bool IsPaired = Change.Basis == Method::Paired;
  double Deviation = Change.Error * std::sqrt(Change.Size);
  double Allowance = Tail < OneSidedLevel ? SkewAllowance : 1;
  size_t Most = IsPaired ? 250'000 : 1000;
  for (size_t Size = std::max(Change.Size + 1 + Change.Size / 4, FewestRuns);
       Size <= Most; Size += 1 + Size / 8) {
    double Dof =
        IsPaired ? std::max(Change.Dof, 0.6 * Size - 1) : 2.0 * Size - 2;
    if (Allowance * studentTail(Margin * std::sqrt(Size) / Deviation, Dof) <=
        Tail)
      return Size;
  }
  return std::nullopt;
}
