//===- Pacer.cpp - Keeping a device at its peak clock ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The clock tells within milliseconds that the rest was too short. The power
/// is reported too late for that, but it tells how far the limit is.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Sampling/Pacer.h"
#include "gpubench/Sampling/Measurement.h"
#include "gpubench/Stats/Distribution.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

using namespace gpubench;

/// Readings of a steady clock scatter by this much.
static constexpr double ClockTolerance = 0.02;
/// The flush and the markers leave this much between any two samples.
static constexpr double NaturalGapNs = 50'000;

static double medianClock(const Batch &Taken) {
  std::vector<double> Clocks;
  for (const Sample &S : Taken.Samples)
    if (S[quantity::Clock] > 0)
      Clocks.push_back(S[quantity::Clock]);
  return Clocks.empty() ? 0 : Distribution(Clocks).median();
}

bool Pacer::isReduced(double Hz, const Conditions &State) const {
  // The limiter's first step is 0.76%, which counts if the limiter is at work.
  constexpr double CappedTolerance = 0.0045;
  return Hz > 0 && Hz < PeakHz * (1 - (State.PowerCapped ? CappedTolerance
                                                         : ClockTolerance));
}

/// Raises the peak to \p Hz if that is clearly higher. Some cards run far above
/// their nominal clock, and others only overshoot it for a moment.
void Pacer::notePeak(double Hz, const TimerTraits &Traits) {
  constexpr double Overshoot = 0.03;
  double Nominal = Traits.PeakClockHz;
  if (Hz >= Nominal * (1 - ClockTolerance) && Hz <= Nominal * (1 + Overshoot))
    PeakHz = std::max(PeakHz, Nominal);
  else if (Hz > PeakHz * (1 + Overshoot))
    PeakHz = Hz;
}

Error Pacer::recover(Timer &Clock, bool AfterFall) {
  // The limiter acts about this often.
  constexpr double StepSeconds = 0.01;
  // A clock that has not risen for this long, with nothing holding it down, is
  // as high as it will get.
  constexpr double PlateauSeconds = 0.3;
  // A sweep must not wait in full, at every case, for a device that is stuck.
  constexpr double BriefSeconds = 0.05;
  TimerTraits Traits = Clock.traits();
  bool WasStuck = IsStuck;
  double Start = Clock.nowSeconds(), PlateauStart = Start, PlateauHz = 0;
  double BestHz = 0, LastRise = Start;
  for (double Seconds = AfterFall ? StepSeconds : 0;; Seconds = StepSeconds) {
    Expected<Batch> Idle = Clock.rest(Seconds);
    if (!Idle)
      return Idle.takeError();
    double Hz = medianClock(*Idle), Now = Clock.nowSeconds();
    if (Hz == 0)
      return Error::success();
    if (PeakHz == 0)
      PeakHz = Traits.PeakClockHz;
    notePeak(Hz, Traits);
    bool IsHeldDown =
        Idle->State.PowerCapped || !Idle->State.ThrottleReason.empty();
    if (IsHeldDown || std::abs(Hz - PlateauHz) > ClockTolerance * PlateauHz)
      std::tie(PlateauStart, PlateauHz) = std::tie(Now, Hz);
    if (Now - PlateauStart >= PlateauSeconds)
      PeakHz = Hz;
    // The limiter holds its last step for 0.3 s, and is reported 0.1 s late.
    Idle->State.PowerCapped |= AfterFall;
    IsStuck = isReduced(Hz, Idle->State);
    if (Hz > BestHz * (1 + ClockTolerance))
      std::tie(BestHz, LastRise) = std::tie(Hz, Now);
    if (!IsStuck || Now - Start >= PatienceSeconds ||
        (WasStuck && Now - LastRise >= BriefSeconds)) {
      PatienceSeconds -= Now - Start;
      HasResigned = IsStuck;
      // Our own work must not be what keeps it down.
      if (IsStuck)
        LeastStretch = Stretch = std::max(Stretch, 2.0);
      return Error::success();
    }
  }
}

Error Pacer::begin(Timer &Clock) {
  // A rest of three times the work keeps an H100 at its peak under any load.
  constexpr double MostInherited = 4;
  Stretch = std::min(Stretch, MostInherited);
  LeastStretch = 1;
  BusyNs = 0;
  HasResigned = false;
  NumReturns = NumContrary = 0;
  PatienceSeconds = 2;
  return recover(Clock, /*AfterFall=*/false);
}

/// A longer rest gains nothing: the limiter has forgotten the work by then.
static double longestRestNs(double BusyNs) {
  return std::min(15 * (BusyNs + NaturalGapNs), 0.3e9);
}

double Pacer::restNs() const {
  return std::clamp(BusyNs * (Stretch - 1) - NaturalGapNs, 0.0,
                    longestRestNs(BusyNs));
}

void Pacer::steerByPower(Timer &Clock, double Seconds) {
  // A reading of the power can be this old.
  constexpr double LagSeconds = 0.12;
  // The limiter acts on peaks, which a mean does not show.
  constexpr double SafeShare = 0.75;
  if ((SteadySeconds += Seconds) < LagSeconds)
    return;
  SteadySeconds = 0;
  // An idle device draws power too, so a shorter rest adds less than this says.
  if (double Share = Clock.readPowerShare(); Share > 0)
    Stretch = std::max(LeastStretch, Stretch * Share / SafeShare);
}

/// A stray reading is no reason to rest. The limiter lasts, or recurs.
bool Pacer::hasFallen(const Batch &Taken, size_t NumRounds) const {
  ArrayRef<Sample> Samples = Taken.Samples;
  size_t RoundSize = Samples.size() / NumRounds, NumReduced = 0, NumLatest = 0;
  for (; !Samples.empty(); Samples = Samples.drop_front(RoundSize)) {
    bool IsReduced =
        llvm::any_of(Samples.take_front(RoundSize), [&](const Sample &S) {
          return isReduced(S[quantity::Clock], Taken.State);
        });
    NumReduced += IsReduced;
    NumLatest = IsReduced ? NumLatest + 1 : 0;
  }
  return NumLatest > 1 || 4 * NumReduced > NumRounds;
}

Error Pacer::observe(Timer &Clock, const Batch &Taken, size_t NumRounds,
                     double Seconds) {
  if (PeakHz == 0)
    return Error::success();
  notePeak(medianClock(Taken), Clock.traits());
  double RestNs = restNs();
  BusyNs = Distribution(readingsOf(Taken.Samples, quantity::BusyTime)).mean();
  if (BusyNs == 0)
    return Error::success();
  bool HasFallen = hasFallen(Taken, NumRounds);
  bool CanRestMore = !HasResigned && RestNs < longestRestNs(BusyNs);
  // Each change of mind costs the samples so far, and a batch of a slow kernel
  // is one round, which may be a chance dip.
  constexpr unsigned MostReturns = 3, FewestContrary = 2;
  NumContrary =
      HasFallen == HasResigned || CanRestMore ? 0 : NumContrary + NumRounds;
  if (NumContrary >= FewestContrary &&
      (HasFallen || NumReturns++ < MostReturns)) {
    HasResigned = HasFallen;
    IsStuck &= HasFallen;
    NumContrary = 0;
  }
  if (!HasFallen)
    steerByPower(Clock, Seconds);
  if (!HasFallen || !CanRestMore)
    return Error::success();
  LeastStretch = Stretch = 2 * (BusyNs + NaturalGapNs + RestNs) / BusyNs;
  SteadySeconds = 0;
  return recover(Clock, /*AfterFall=*/true);
}
