//===- Bench.cpp - The one way to measure ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Measure/Bench.h"
#include "Control.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Sampling/Explanation.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

struct Bench::Side {
  Target &Subject;
  TargetTraits Traits = Subject.traits();
  OutputChecks *Outputs = Subject.outputs();
  /// As it was last sampled.
  Operation Timed;
  /// How it was seen to skip work, or empty.
  std::string Shortcut;
  /// Why its outputs are wrong beside those of its group, or empty.
  std::string Objection;
  Insight Seen{Traits.Kernel};
};

Error Bench::configure(const MeasureOptions &NewOpts, bool CanRotate) {
  assert(!Clock && "the timer was chosen for other options");
  Opts = NewOpts;
  bool IsCold =
      Opts.isSustained() ? CanRotate : Dev->info().Backend != BackendKind::Host;
  CacheMode Usual = IsCold ? CacheMode::Cold : CacheMode::Warm;
  Cache = Opts.Cache.value_or(Usual);
  if (Opts.isSustained() && Cache != Usual && Cache != CacheMode::Warm)
    return makeError("a sustained load has no flush, so the cache cannot be '" +
                     toString(Cache) + "'");
  return Error::success();
}

Error Bench::startTimer() {
  SmallVector<TimerKind, 2> Kinds = Dev->timers();
  if (Opts.Timer != TimerKind::Auto) {
    if (!llvm::is_contained(Kinds, Opts.Timer))
      return makeError("it has no timer '" + toString(Opts.Timer) + "'");
    Kinds = {Opts.Timer};
  } else if (Opts.isSustained()) {
    // Tracing slows each launch, whereas one pair of events serves thousands.
    llvm::erase(Kinds, TimerKind::CUPTI);
  }

  Fallback.clear();
  for (TimerKind Kind : Kinds) {
    Error E =
        addContext("timer '" + toString(Kind) + "' does not work",
                   (CreateTimer ? CreateTimer(Kind) : Dev->createTimer(Kind))
                       .moveInto(Clock));
    if (!E || Kind == Kinds.back())
      return E;
    Fallback = llvm::toString(std::move(E));
  }
  llvm_unreachable("a device has a timer");
}

void Bench::stopTimer() {
  Loop.reset();
  Clock.reset();
}

void Bench::releaseCounters() {
  if (Clock)
    Clock->releaseCounters();
}

/// If it \p Renews, each launch gets new inputs and poisoned outputs.
Expected<Measurement> Bench::sample(MutableArrayRef<Side> Sides, bool Renews) {
  OnStep("timing the kernel");
  std::vector<Operation> Operations;
  for (Side &S : Sides) {
    if (Error E = S.Subject.beginSampling())
      return E;
    Operations.push_back(
        {.Launch = [&S](uint64_t Calls) { return S.Subject.launch(Calls); },
         .MayPersistInCache = S.Traits.MayPersistInCache,
         .IsOpaque = S.Traits.IsOpaque,
         .Probes = S.Traits.Probes,
         .Kernels = S.Traits.IsOpaque ? &S.Seen.Kernels : nullptr});
    if (Renews && S.Outputs)
      Operations.back().Reset = [&S] { return S.Outputs->renew(); };
    else if (S.Traits.NeedsReset && !Opts.isSustained())
      Operations.back().Reset = [&S] { return S.Subject.reset(); };
  }
  Expected<Measurement> Taken = Loop->measure(Operations);
  if (!Taken)
    return Taken;
  BusyUntilSeconds = Clock->nowSeconds();

  OnStep("checking the outputs");
  for (auto [S, Op] : llvm::zip_equal(Sides, Operations)) {
    S.Timed = Op;
    // A shared output may hold another side's work, and a sustained load piles
    // each launch's work on that of the last.
    bool HoldsFirstResult = !Renews && !S.Traits.SharesOutputs &&
                            !(Opts.isSustained() && S.Traits.NeedsReset);
    if (S.Outputs)
      if (Error E = S.Outputs->checkTimedLaunch(HoldsFirstResult))
        return E;
  }
  for (Side &S : Sides)
    if (Error E = S.Subject.endSampling())
      return E;
  return Taken;
}

/// Whether some side did less work while it was timed than new inputs take.
Expected<bool> Bench::findShortcuts(MutableArrayRef<Side> Sides,
                                    const Measurement &Taken) {
  bool HasShortcut = false;
  for (auto [S, Series] : llvm::zip_equal(Sides, Taken.Sides)) {
    if (!S.Outputs || S.Traits.NeedsNewInputs || Series.Timed.empty())
      continue;
    OnStep("timing the kernel");
    double TimedNs = medianOf(Series.Timed, quantity::Time);
    std::optional<double> TrueNs;
    if (Error E = Control(*Clock, Cache, S.Timed, *S.Outputs)
                      .findTrueTime(TimedNs)
                      .moveInto(TrueNs))
      return E;
    if (!TrueNs)
      continue;
    HasShortcut = true;
    S.Shortcut = "a launch takes " + formatQuantity(TimedNs, "ns") +
                 " if it repeats the one before, but " +
                 formatQuantity(*TrueNs, "ns") +
                 " with new inputs and poisoned outputs";
    if (Opts.isSustained())
      return makeCaseError(ErrorKind::WrongResult,
                           "it skips work: " + S.Shortcut);
  }
  return HasShortcut;
}

/// Checks the sides after they were timed. Replaces \p Taken if one of them
/// skipped work.
Error Bench::verify(MutableArrayRef<Side> Sides, Measurement &Taken) {
  Expected<bool> HasShortcut = findShortcuts(Sides, Taken);
  if (!HasShortcut)
    return HasShortcut.takeError();
  if (*HasShortcut)
    if (Error E = sample(Sides, /*Renews=*/true).moveInto(Taken))
      return E;
  for (Side &S : Sides)
    if (S.Outputs)
      if (Error E = S.Outputs->checkAfterTiming())
        return E;
  for (Side &S : Sides)
    if (Error E = S.Subject.compareOutputs().moveInto(S.Objection))
      return E;
  return Error::success();
}

/// Reads the counters of launches like the timed ones, after all of those.
Error Bench::count(Side &S, ArrayRef<std::string> Further) {
  OnStep("reading the counters");
  if (Error E = S.Outputs ? S.Outputs->rewind() : Error::success())
    return E;
  if (Error E = S.Subject.beginSampling())
    return E;
  Operation Op = S.Timed;
  Op.Reset = nullptr;
  if (S.Traits.NeedsReset)
    Op.Reset = [&S] { return S.Subject.reset(); };
  if (Error E = Clock->count(Op, Cache, listCounters(Further))
                    .moveInto(S.Seen.Counted))
    return E;
  return S.Subject.endSampling();
}

Expected<std::vector<Record>> Bench::run(ArrayRef<Target *> Group,
                                         const Screening &Search) {
  // The first launch may compile or load code, which a tracer would slow down.
  for (Target *Subject : Group)
    if (Error E = Subject->prepare())
      return E;
  DeviceInfo Info = Dev ? Dev->info() : DeviceInfo();
  if (Error E = Clock ? Error::success() : startTimer())
    return addContext("cannot measure on backend '" + toString(Info.Backend) +
                          "'",
                      std::move(E));
  if (!Loop) {
    constexpr double StaysWarmSeconds = 1;
    Loop.emplace(*Clock, Rests, Opts, Cache,
                 [this] { OnStep("timing the kernel"); });
    if (BusyUntilSeconds > Clock->nowSeconds() - StaysWarmSeconds)
      Loop->assumeSettled();
  }
  MeasureOptions Used = Search.IsFinal ? Opts : forScreening(Opts);
  Loop->configure(Used, Search.LimitNs);

  std::vector<Side> Sides;
  for (Target *Subject : Group)
    Sides.push_back({*Subject});
  Expected<Measurement> Taken =
      sample(Sides, llvm::any_of(Sides, [](const Side &S) {
               return S.Traits.NeedsNewInputs;
             }));
  if (!Taken)
    return Taken.takeError();
  if (!Taken->IsPruned)
    if (Error E = verify(Sides, *Taken))
      return E;
  if (Opts.Counters && Search.IsFinal && !Taken->IsPruned)
    for (Side &S : Sides)
      if (Error E = count(S, *Opts.Counters))
        return E;

  std::vector<Record> Records(Sides.size());
  for (auto [Index, S, R] : llvm::enumerate(Sides, Records)) {
    if (!S.Objection.empty()) {
      R.fail(ErrorKind::WrongResult, S.Objection);
      continue;
    }
    Setup Method{Info, Used, Clock->traits(), Cache};
    R = summarize(*Taken, Index, S.Traits.Done, Method);
    explain(R, S.Seen, S.Traits.Done, Method);
    if (Taken->IsPruned)
      markPruned(R, Search.LimitNs.value_or(0));
    if (!S.Shortcut.empty())
      R.warn("skips-work", S.Shortcut + ", so each timed launch got those");
    S.Subject.annotate(R);
    if (!Fallback.empty())
      R.warn("timer-fallback", "times include the overhead of timer '" +
                                   toString(Clock->traits().Kind) + "', as " +
                                   Fallback);
  }
  return Records;
}

Expected<std::vector<Record>> Bench::measure(ArrayRef<Target *> Group,
                                             const Screening &Search) {
  auto HasVerdict = [](Target *Subject) {
    return Subject->Verdict.has_value();
  };
  std::vector<Record> Records;
  // Samples are paired by their rounds, so the sides that are left start over.
  for (SmallVector<Target *> Left(Group); !Left.empty();
       llvm::erase_if(Left, HasVerdict)) {
    Error E = run(Left, Search).moveInto(Records);
    if (!E)
      break;
    if (llvm::none_of(Left, HasVerdict))
      return E;
    llvm::consumeError(std::move(E));
    Loop.reset();
  }
  for (auto [Index, Subject] : llvm::enumerate(Group))
    if (Subject->Verdict)
      Records.insert(Records.begin() + Index, *Subject->Verdict);
  return Records;
}
