//===- Sampler.cpp - The sampling loop ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A case is calibrated, warmed up, perhaps pruned, and then sampled in
/// batches.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Sampling/Sampler.h"
#include "Sustainer.h"
#include "gpubench/Stats/Distribution.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <algorithm>
#include <cmath>

using namespace gpubench;

/// Limits and the device's health are checked between batches, so they are
/// short.
static constexpr double BatchSeconds = 0.025;
static constexpr size_t MaxBatchRounds = 1024;

/// A device whose clock is unknown is given at least the first of these to
/// speed up, and at most the second.
static constexpr double MinSettleSeconds = 0.3, MaxSettleSeconds = 2;

/// How often sampling starts over because the time is still changing.
static constexpr unsigned MaxRestarts = 3;

static bool isPositive(double Value) {
  return std::isfinite(Value) && Value > 0;
}

bool Sampler::Rounds::isUsable(size_t Round) const {
  return llvm::all_of(Samples, [&](const std::vector<Sample> &Side) {
    return Side[Round][quantity::Time] > 0;
  });
}

/// Whether the samples that give the time differ from those as launched.
bool Sampler::queuesOpaque(ArrayRef<Operation> Sides) const {
  return Clock.traits().CanQueueOpaque &&
         llvm::any_of(Sides, std::mem_fn(&Operation::IsOpaque));
}

/// Long enough for the host to queue all that it can. Unlike a gate without a
/// limit, it cannot deadlock with an operation that synchronises.
static double delayFor(ArrayRef<Sample> AsLaunched) {
  // Longer kernels can trip a display's watchdog.
  constexpr double LongestNs = 1e9;
  return std::min(2 * medianOf(AsLaunched, quantity::CallTime) + 50'000,
                  LongestNs);
}

Expected<Sampler::Rounds> Sampler::take(MutableArrayRef<Operation> Sides,
                                        size_t NumRounds, bool AsLaunched) {
  std::vector<const Operation *> Order;
  for (size_t Round : llvm::seq(NextRound, NextRound + NumRounds))
    for (size_t Place = 0; Place != Sides.size(); ++Place)
      Order.push_back(&Sides[sideAt(Round, Place, Sides.size())]);
  NextRound += AsLaunched ? 0 : NumRounds;

  // All sides get the same rest, so that all meet the device in the same state.
  double RestNs = Rests.restNs(), Start = Clock.nowSeconds();
  Expected<Batch> Taken = Clock.takeProbed(Order, {Cache, RestNs, AsLaunched});
  if (!Taken)
    return Taken.takeError();
  // The limiter is looked at between batches, and may have let go during this.
  bool IsCapped = Taken->State.PowerCapped;
  Taken->State.PowerCapped |= std::exchange(WasCapped, IsCapped);
  Rounds Result{{}, Taken->State, Clock.nowSeconds() - Start};
  RoundSeconds = Result.Seconds / NumRounds - Sides.size() * RestNs / 1e9;
  if (OnProgress)
    OnProgress();

  bool IsOpaque = llvm::any_of(Sides, std::mem_fn(&Operation::IsOpaque));
  for (Sample &S : Taken->Samples) {
    // What a kernel launches by itself has always been timed without its gaps.
    double BusyNs = S[quantity::BusyTime];
    double Ns = IsOpaque ? S[quantity::Time] : BusyNs;
    if (!isPositive(Ns) || !isPositive(BusyNs))
      Ns = BusyNs = 0;
    S.setTimes(Ns, BusyNs);
    if (!isPositive(S[quantity::Clock]))
      S.set(quantity::Clock, 0);
  }
  if (Error E = Rests.observe(Clock, *Taken, NumRounds, Result.Seconds))
    return E;

  Result.Samples.resize(Sides.size());
  Result.IsReduced.resize(NumRounds);
  FastestNs = INFINITY;
  for (auto [Index, Op, S] : llvm::enumerate(Order, Taken->Samples)) {
    Result.Samples[Op - Sides.data()].push_back(S);
    double Ns = S[quantity::Time] / Op->CallsPerSample;
    if (Rests.isReduced(S[quantity::Clock], Result.State)) {
      Result.IsReduced[Index / Sides.size()] = true;
      Ns *= S[quantity::Clock] / Rests.peakHz();
    }
    FastestNs = std::min(FastestNs, Ns);
  }
  if (AsLaunched)
    for (auto [Op, Samples] : llvm::zip_equal(Sides, Result.Samples))
      Op.DelayNs = delayFor(Samples);
  return Result;
}

size_t Sampler::numRoundsWithin(double Seconds) const {
  double WithRests = RoundSeconds + NumSides * Rests.restNs() / 1e9;
  double Fit =
      std::ceil(std::min(Seconds, BatchSeconds) / std::max(WithRests, 1e-9));
  return static_cast<size_t>(std::clamp<double>(Fit, 1, MaxBatchRounds));
}

/// Learns how long a round takes, and repeats an operation within each sample
/// if it is too short for the timer.
Error Sampler::calibrate(MutableArrayRef<Operation> Sides) {
  constexpr uint64_t MaxCalls = 1 << 16;
  double MinNs = Clock.traits().MinIntervalNs;
  // Only the first of several calls would find the cache or its input prepared.
  auto CanRepeat = [&](const Operation &Op) {
    return Cache == CacheMode::Warm && !Op.Reset &&
           Op.CallsPerSample < MaxCalls;
  };
  if (Expected<Rounds> First = take(Sides, 1, queuesOpaque(Sides)); !First)
    return First.takeError();
  // A slow operation is spared the rounds below, but a short one that has lost
  // its core for a while must not pass for slow.
  constexpr double LongestPauseSeconds = 0.25;
  if (MinNs > 0 && RoundSeconds >= BatchSeconds &&
      RoundSeconds < LongestPauseSeconds)
    if (Expected<Rounds> Second = take(Sides, 1); !Second)
      return Second.takeError();

  for (bool Grew = MinNs > 0 && RoundSeconds < BatchSeconds; Grew;) {
    Expected<Rounds> Taken = take(Sides, 3);
    if (!Taken)
      return Taken.takeError();
    SmallVector<Operation *, 2> Short;
    Grew = false;
    for (auto [Op, Samples] : llvm::zip_equal(Sides, Taken->Samples)) {
      // Sides of like speed grow together, to bear the same share of overhead.
      double Ns = medianOf(Samples, quantity::Time);
      if (CanRepeat(Op) && Ns < 2 * MinNs) {
        Short.push_back(&Op);
        Grew |= Ns < MinNs;
      }
    }
    for (Operation *Op : Short)
      Op->CallsPerSample *= Grew ? 4 : 1;
  }
  return Error::success();
}

Error Sampler::warmUp(MutableArrayRef<Operation> Sides, double Seconds) {
  while (Seconds > 0) {
    Expected<Rounds> Taken = take(Sides, numRoundsWithin(Seconds));
    if (!Taken)
      return Taken.takeError();
    Seconds -= Taken->Seconds;
  }
  return Error::success();
}

/// Runs the operations until they have stopped getting faster. Returns false if
/// time ran out first.
Expected<bool> Sampler::settle(MutableArrayRef<Operation> Sides) {
  constexpr double QuietSeconds = 0.1;
  double TickNs = Clock.traits().TickNs;
  double Start = Clock.nowSeconds(), LastGain = Start, BestNs = INFINITY;
  for (size_t NumRounds = std::min<size_t>(numRoundsWithin(BatchSeconds), 8);;
       NumRounds = numRoundsWithin(BatchSeconds)) {
    Expected<Rounds> Taken = take(Sides, NumRounds);
    if (!Taken)
      return Taken.takeError();
    double Ns = medianOf(Taken->Samples.front(), quantity::Time);
    double Now = Clock.nowSeconds();
    if (Ns < 0.98 * BestNs - 2 * TickNs) {
      // The first batch sets the mark; it is no gain.
      LastGain = std::isfinite(BestNs) ? Now : Start;
      BestNs = Ns;
    }
    if (Now - Start >= MinSettleSeconds && Now - LastGain >= QuietSeconds)
      return true;
    if (Now - Start >= MaxSettleSeconds)
      return false;
  }
}

/// Appends the rounds in which every sample is a usable time at the right
/// clock.
void Sampler::keep(const Rounds &Taken, std::vector<Sample> Series::*Into,
                   Measurement &Result) const {
  for (size_t Round = 0; Round != Taken.IsReduced.size(); ++Round) {
    // The host's noise in calls on an idle device is more than the clock's.
    bool IsTimed = Into == &Series::Timed;
    bool IsOffClock = IsTimed && Taken.IsReduced[Round] != Rests.hasResigned();
    if (IsOffClock || !Taken.isUsable(Round)) {
      Result.NumDiscarded += IsTimed;
      Result.NumOffClock += IsOffClock;
      continue;
    }
    for (auto [Side, Kept] : llvm::zip_equal(Taken.Samples, Result.Sides))
      (Kept.*Into).push_back(Side[Round].perCall(Kept.CallsPerSample));
  }
}

/// Keeps the calls on an idle device at a share of the timed ones. Taking them
/// along the way keeps one disturbance of the host from spoiling them all.
Error Sampler::takeAsLaunched(MutableArrayRef<Operation> Sides, double &Seconds,
                              Measurement &Result) {
  constexpr size_t Fewest = 3, Most = 100, TimedForEach = 4;
  size_t NumTimed = Result.numRounds();
  size_t NumWanted =
      std::clamp<size_t>(llvm::divideCeil(NumTimed, TimedForEach),
                         std::min(NumTimed, Fewest), Most);
  size_t NumTaken = Result.Sides.front().AsLaunched.size();
  if (NumTaken >= NumWanted)
    return Error::success();
  Expected<Rounds> Taken =
      take(Sides, NumWanted - NumTaken, /*AsLaunched=*/true);
  if (!Taken)
    return Taken.takeError();
  Seconds += Taken->Seconds;
  keep(*Taken, &Series::AsLaunched, Result);
  for (auto [Op, Side] : llvm::zip_equal(Sides, Result.Sides))
    if (!Side.AsLaunched.empty())
      Op.DelayNs = delayFor(Side.AsLaunched);
  return Error::success();
}

/// Sets \p Result only if the latest batch and two more samples were all too
/// slow, on an undisturbed device.
Error Sampler::prune(MutableArrayRef<Operation> Sides, Measurement &Result) {
  constexpr size_t NumChances = 2;
  if (!LimitNs || Sides.size() != 1 || FastestNs <= *LimitNs)
    return Error::success();
  Expected<Rounds> Taken = take(Sides, NumChances);
  if (!Taken)
    return Taken.takeError();
  if (FastestNs <= *LimitNs || Taken->State.Contended ||
      !Taken->State.ThrottleReason.empty())
    return Error::success();
  keep(*Taken, &Series::Timed, Result);
  Result.IsPruned = Result.numRounds() != 0;
  if (Result.IsPruned)
    Result.StoppedBy = StopReason::Samples;
  return Error::success();
}

Error Sampler::collect(MutableArrayRef<Operation> Sides, Measurement &Result) {
  StoppingRule Rule(Opts, /*Interleaved=*/Sides.size() > 1);
  double TickNs = Clock.traits().TickNs;
  auto IsPrecise = [&] {
    return llvm::all_of(llvm::seq(Sides.size()), [&](size_t Side) {
      Estimand Wanted = Result.estimand(Side, TickNs);
      return isPrecise(Wanted.Values, Opts.Precision, Wanted.Tick);
    });
  };
  auto IsDrifting = [&] {
    Estimand Times = Result.estimand(0, TickNs);
    return findDrift(Times.Values, Times.Tick).has_value();
  };

  double Patience = std::max(Opts.MaxTimeSeconds.value_or(0),
                             MeasureOptions::DefaultMaxTimeSeconds);
  // The pacer may need a few batches, however long they are, to find its rest.
  constexpr size_t FewestInVain = 8;
  auto WantedClock = [&] {
    return std::pair(Rests.peakHz(), Rests.hasResigned());
  };
  auto KeptClock = WantedClock();
  double Seconds = 0;
  size_t NumTaken = 0, NumContended = 0, NumInVain = 0;
  unsigned NumRestarts = 0;
  while (!Result.StoppedBy) {
    size_t NumRounds = std::min(Rule.numWanted(Result.numRounds()),
                                numRoundsWithin(Rule.secondsLeft(Seconds)));
    Expected<Rounds> Taken = take(Sides, NumRounds);
    if (!Taken)
      return Taken.takeError();
    // What was kept ran at another clock than the rest will.
    if (std::exchange(KeptClock, WantedClock()) != WantedClock()) {
      Result.discardIf([](size_t) { return true; });
      Result.State.PowerCapped = false;
    }

    size_t NumBefore = Result.numRounds();
    Seconds += Taken->Seconds;
    NumTaken += NumRounds;
    NumContended += Taken->State.Contended ? NumRounds : 0;
    Result.State.Contended = 2 * NumContended >= NumTaken;
    if (Taken->State.ThrottleReason.empty()) {
      keep(*Taken, &Series::Timed, Result);
    } else {
      Result.State.ThrottleReason = Taken->State.ThrottleReason;
      Result.NumThrottled += NumRounds;
      Result.NumDiscarded += NumRounds;
    }
    Result.MissedPeakHz =
        Rests.hasResigned() && Rests.isStuck() ? Rests.peakHz() : 0;
    Result.State.PowerCapped |= Taken->State.PowerCapped &&
                                (Rests.hasResigned() || Rests.peakHz() == 0);

    size_t NumKept = Result.numRounds();
    // Whatever the rule, a device that gives nothing usable is not waited for.
    NumInVain = NumKept == NumBefore ? NumInVain + 1 : 0;
    Patience -= NumInVain ? Taken->Seconds : 0;
    if (Patience <= 0 && NumInVain >= FewestInVain) {
      if (NumKept >= Rule.fewest())
        Result.StoppedBy = StopReason::MaxTime;
      break;
    }
    // These can change the pacer's mind too, which the next batch will notice.
    if (queuesOpaque(Sides))
      if (Error E = takeAsLaunched(Sides, Seconds, Result))
        return E;
    Result.StoppedBy = Rule.check(NumKept, Seconds, IsPrecise);

    // The later samples of a drifting operation are nearer its settled time.
    if (Result.StoppedBy == StopReason::Precision && Sides.size() == 1 &&
        NumRestarts < MaxRestarts && Rule.secondsLeft(Seconds) > Seconds &&
        IsDrifting()) {
      ++NumRestarts;
      Result.discardIf([&](size_t Round) { return Round < NumKept / 2; });
      Result.StoppedBy.reset();
    }
  }
  return Error::success();
}

Expected<Measurement> Sampler::measure(MutableArrayRef<Operation> Sides) {
  assert(!Sides.empty() && "nothing to measure");
  if (Error E = Clock.beginCase())
    return E;
  if (Opts.isSustained())
    return sustain(Clock, Sides, Opts, LimitNs, OnProgress);

  NumSides = Sides.size();
  if (Error E = Rests.begin(Clock))
    return E;
  if (Error E = calibrate(Sides))
    return E;

  Measurement Result{
      .IsOpaque = llvm::any_of(Sides, std::mem_fn(&Operation::IsOpaque))};
  if (Opts.WarmupMs) {
    if (Error E = warmUp(Sides, *Opts.WarmupMs / 1000))
      return E;
  } else if (!HasSettled && Rests.peakHz() == 0) {
    Expected<bool> Settled = settle(Sides);
    if (!Settled)
      return Settled.takeError();
    HasSettled = true;
    Result.IsUnsettled = !*Settled;
  }

  for (const Operation &Op : Sides)
    Result.Sides.push_back({.CallsPerSample = Op.CallsPerSample});
  if (Error E = prune(Sides, Result))
    return E;
  NextRound = 0;
  if (Error E = collect(Sides, Result))
    return E;
  Result.RestNs = Rests.restNs();
  // More would make the record too long.
  constexpr size_t MostRepeated = 10'000;
  if (!queuesOpaque(Sides) && Result.IsOpaque)
    for (Series &Side : Result.Sides)
      Side.AsLaunched = ArrayRef(Side.Timed).take_back(MostRepeated);
  return Result;
}
