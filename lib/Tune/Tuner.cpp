//===- Tuner.cpp - The search for a winner --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the subject busy with proposals, and tells a candidate's failure from
/// that of the device.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Tune/Tuner.h"
#include "Finals.h"
#include "MetricSubject.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Number.h"
#include "gpubench/Support/Process.h"
#include "gpubench/Tune/CrashReporter.h"
#include "gpubench/Tune/Journal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include <cmath>

using namespace gpubench;

TuneObserver::~TuneObserver() = default;

Expected<TunePlan> TunePlan::create(const Space &Choices,
                                    const TuneOptions &Opts) {
  bool IsExhaustive = Opts.Search == StrategyKind::Exhaustive;
  if (IsExhaustive && !Choices.isListed())
    return makeError(
        "cannot search all of " + formatNumber(Choices.numCombinations()) +
        " combinations; narrow the values, or use --strategy=model");
  constexpr size_t MaxTrials = 1'000'000;
  size_t Budget = Opts.Budget.value_or(
      IsExhaustive || Opts.TimeLimitSeconds ? SIZE_MAX : Opts.DefaultBudget);
  TunePlan Plan{Opts.Search,
                std::min<size_t>(Budget, Choices.isListed()
                                             ? Choices.points().size()
                                             : MaxTrials)};
  // If time may run out, the promising ones should come first.
  if (Plan.Search == StrategyKind::Auto)
    Plan.Search = Choices.isListed() && Budget >= Choices.points().size() &&
                          !Opts.TimeLimitSeconds
                      ? StrategyKind::Exhaustive
                      : StrategyKind::Model;
  return Plan;
}

namespace {

class Search {
public:
  Search(Subject &Target, const Space &Choices,
         const std::optional<ScalarMap> &Defaults, const TuneOptions &Opts,
         const TunePlan &Plan, Advice Given, TuneObserver &Observer)
      : Target(Target), Traits(Target.traits()), Choices(Choices),
        Defaults(Defaults), Opts(Opts), NumPlanned(Plan.NumTrials),
        Proposals(
            createStrategy(Plan.Search, Choices, Opts.Seed, std::move(Given))),
        Observer(Observer) {}

  Expected<TuneResult> run();

private:
  double elapsedSeconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         Start)
        .count();
  }
  bool isOutOfTime() const {
    return Best && elapsedSeconds() >= Opts.TimeLimitSeconds.value_or(INFINITY);
  }

  Error openJournal();
  Error settleDeath(std::vector<Attempt> &Earlier);
  Error resume();
  std::optional<CrashReporter> watch(ArrayRef<ScalarMap> Configs) const;
  Error learn(const ScalarMap &Config, double Cost);
  Error submit(const ScalarMap &Config);
  Error submitMore();
  Error finishOne();
  Error accept(Attempt Trial);
  Error release();
  Error checkDevice();
  Error retract(ArrayRef<Attempt> Trials);
  void showProgress();
  Error chooseWinner();

  Subject &Target;
  SubjectTraits Traits;
  const Space &Choices;
  const std::optional<ScalarMap> &Defaults;
  const TuneOptions &Opts;
  size_t NumPlanned;
  std::unique_ptr<Strategy> Proposals;
  TuneObserver &Observer;
  std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
  std::optional<Journal> Log;

  TuneResult Result;
  std::optional<Attempt> Best;
  /// A configuration that has worked: the defaults, if they have.
  std::optional<ScalarMap> Sound;
  /// The latest failures, which are not reported until the device is cleared.
  std::vector<Attempt> Suspects;
  size_t MaxSuspects = 3;
  llvm::StringSet<> Started;
  /// Those whose process was once killed from outside.
  llvm::StringSet<> Killed;
  std::vector<ScalarMap> Pending;
  size_t NumMeasured = 0;
};

} // namespace

Error Search::openJournal() {
  if (Traits.Identity.empty())
    return Error::success();
  Error E = Journal::open(Opts.JournalPath, Traits.Identity).moveInto(Log);
  if (!E)
    return Opts.Fresh ? Log->reset() : Error::success();
  if (!Opts.JournalPath.empty())
    return E;
  Observer.note("this tune cannot be resumed: " + llvm::toString(std::move(E)));
  return Error::success();
}

Error Search::learn(const ScalarMap &Config, double Cost) {
  Expected<std::optional<Point>> P = Choices.find(Config);
  if (P && *P)
    Proposals->observe(**P, Cost);
  return P.takeError();
}

/// Fails the configuration that the process died in, if that was its fault.
Error Search::settleDeath(std::vector<Attempt> &Earlier) {
  const std::optional<Journal::Death> &Died = Log->death();
  if (!Died)
    return Error::success();
  std::string Text =
      "the process died while '" + Died->Config.str() + "' was running";
  if (!Died->IsBlamed) {
    Observer.note(Text + ", but was perhaps killed, so that is tried again");
    return Error::success();
  }
  Observer.note(Text + ", so that counts as failed");
  Attempt Trial{Died->Config, {Target.describe(Died->Config)}, true};
  Trial.Records.front().fail(ErrorKind::Crash, Text);
  Trial.settle();
  llvm::erase_if(Earlier,
                 [&](const Attempt &A) { return A.Config == Trial.Config; });
  return Log->add(Earlier.emplace_back(std::move(Trial)));
}

Error Search::resume() {
  if (!Log)
    return Error::success();
  std::vector<Attempt> Earlier = Log->takeTrials();
  if (Error E = settleDeath(Earlier))
    return E;
  for (Attempt &Trial : Earlier) {
    Expected<std::optional<Point>> P = Choices.find(Trial.Config);
    if (!P)
      return P.takeError();
    bool IsDefault = Trial.Config == Defaults;
    size_t NumReserved =
        Defaults && !IsDefault && !Started.contains(caseKey("", *Defaults));
    if ((!*P && !IsDefault) || Trial.wasDisturbed() ||
        Started.size() + NumReserved >= NumPlanned ||
        !Started.insert(caseKey("", Trial.Config)).second)
      continue;
    if (const std::optional<Point> &Place = *P)
      Proposals->observe(*Place, Trial.cost());
    if (Error E = accept(std::move(Trial)))
      return E;
  }
  if (!Result.Trials.empty())
    Observer.note("trials reused from " + Log->path() + ": " +
                  Twine(Result.Trials.size()) + "; --fresh starts again");
  return Error::success();
}

Error Search::submit(const ScalarMap &Config) {
  if (!Started.insert(caseKey("", Config)).second)
    return Error::success();
  Pending.push_back(Config);
  return Target.submit(Config);
}

Error Search::submitMore() {
  while (Pending.size() < Traits.Width && Started.size() < NumPlanned) {
    Expected<std::optional<Point>> Proposal = Proposals->propose();
    if (!Proposal || !*Proposal)
      return Proposal.takeError();
    if (Error E = submit(Choices.toConfig(**Proposal)))
      return E;
  }
  return Error::success();
}

Error Search::accept(Attempt Trial) {
  if (Error E = Observer.tried(Trial))
    return E;
  for (Record &R : Trial.Records)
    for (Metric &M : R.Metrics)
      M.Samples = std::vector<double>();
  if (Trial.isValid() && (!Best || Trial.cost() < Best->cost()))
    Best = Trial;
  if (Trial.isValid() && (!Sound || Trial.Config == Defaults))
    Sound = Trial.Config;
  Result.Trials.push_back(std::move(Trial));
  return Error::success();
}

Error Search::release() {
  for (Attempt &Trial : std::exchange(Suspects, {}))
    if (Error E = accept(std::move(Trial)))
      return E;
  return Error::success();
}

Error Search::retract(ArrayRef<Attempt> Trials) {
  for (const Attempt &Trial : Trials)
    if (Error E = Log ? Log->retract(Trial.Config) : Error::success())
      return E;
  return Error::success();
}

/// Until the result goes, a crash of this process names one of \p Configs.
std::optional<CrashReporter> Search::watch(ArrayRef<ScalarMap> Configs) const {
  if (!Traits.IsFragile)
    return std::nullopt;
  return std::make_optional<CrashReporter>(Configs, Log ? &*Log : nullptr);
}

/// Blames the suspects if a sound configuration still works.
Error Search::checkDevice() {
  if (!Sound || Suspects.empty())
    return release();
  Expected<std::vector<Attempt>> Probe = Target.measure(*Sound);
  if (Probe && Probe->front().isValid())
    return release();

  // In our own process, the first failure is what ruined the device.
  std::string Culprit = Traits.IsFragile ? Suspects.front().Config.str() : "";
  Error E = Traits.IsFragile ? release() : retract(std::exchange(Suspects, {}));
  if (!Probe && Traits.IsFragile)
    return llvm::joinErrors(
        addContext("'" + Culprit + "' has failed", Probe.takeError()),
        std::move(E));
  if (!Probe || E)
    return llvm::joinErrors(Probe.takeError(), std::move(E));
  return makeError(
      "device error: '" + Sound->str() + "' worked before but fails now (" +
      Probe->front().describeFailure() + "); " +
      (Traits.IsFragile ? "'" + Culprit + "' is marked as the cause"
                        : "no candidate is blamed") +
      ", and a rerun resumes");
}

static bool wasKilled(const Attempt &Measured) {
  return llvm::any_of(Measured.Records, [](const Record &R) {
    return R.Reason && R.Reason->Kind != ErrorKind::Timeout &&
           ExitStatus::describesKilling(R.Reason->Message);
  });
}

Error Search::finishOne() {
  bool MarksStart = Log && Traits.IsFragile;
  if (Error E = MarksStart ? Log->begin(Pending.front()) : Error::success())
    return E;
  Expected<Attempt> Trial = [&] {
    std::optional<CrashReporter> Reporter = watch(Pending);
    return Target.next(Best ? &*Best : nullptr);
  }();
  if (!Trial)
    return llvm::joinErrors(Trial.takeError(),
                            MarksStart ? Log->retract(Pending.front())
                                       : Error::success());
  if (!Traits.IsRecorded && wasKilled(*Trial) &&
      Killed.insert(caseKey("", Trial->Config)).second)
    return Target.submit(Trial->Config);
  llvm::erase(Pending, Trial->Config);
  ++NumMeasured;
  Trial->settle();
  if (const Metric *M =
          Trial->isValid() ? Trial->Records.front().primaryMetric() : nullptr;
      M && M->Direction == Better::Unknown)
    return makeError("it is not known whether a higher '" + M->Name +
                     "' is better; state it with " +
                     (Traits.IsRecorded ? "--better" : "'better'"));
  if (Error E = Log ? Log->add(*Trial) : Error::success())
    return E;
  if (Error E = learn(Trial->Config, Trial->cost()))
    return E;

  bool HasFailed = !Trial->isValid() && !Trial->isPruned();
  Suspects.push_back(std::move(*Trial));
  if (!HasFailed || !Sound || Traits.IsRecorded)
    return release();
  if (Suspects.size() < MaxSuspects && !Traits.IsFragile)
    return Error::success();
  // A space full of failures should not pay for a check after every few.
  constexpr size_t MostSuspects = 12;
  MaxSuspects = std::min(2 * MaxSuspects, MostSuspects);
  return checkDevice();
}

void Search::showProgress() {
  TuneProgress Progress{Result.Trials.size() + Suspects.size(), NumPlanned,
                        Best ? &*Best : nullptr};
  if (NumMeasured) {
    double Seconds = elapsedSeconds();
    Progress.SecondsLeft = std::max(
        0.0, std::min(Seconds / NumMeasured * (NumPlanned - Progress.NumDone),
                      Opts.TimeLimitSeconds.value_or(INFINITY) - Seconds));
  }
  Observer.progressed(Progress);
}

Error Search::chooseWinner() {
  auto Measure = [this](ArrayRef<ScalarMap> Configs) {
    auto Once = [&] {
      std::optional<CrashReporter> Reporter = watch(Configs);
      return Opts.NumFinalRuns ? Target.repeat(Configs, *Opts.NumFinalRuns)
                               : Target.measure(Configs);
    };
    Expected<std::vector<Attempt>> Fresh = Once();
    if (Fresh && llvm::any_of(*Fresh, wasKilled))
      return Once();
    return Fresh;
  };
  Expected<std::vector<Attempt>> Failures =
      holdFinals(Measure, Traits.IsRecorded, Defaults, Result);
  if (!Failures)
    return Failures.takeError();
  for (const Attempt &Failure : *Failures) {
    Observer.note(
        "'" + Failure.Config.str() +
        "' failed when it was measured again: " + Failure.describeFailure());
    if (Error E = Log ? Log->add(Failure) : Error::success())
      return E;
    if (Error E = Observer.overturned(Failure))
      return E;
  }
  return Error::success();
}

Expected<TuneResult> Search::run() {
  if (Defaults) {
    Expected<std::optional<Point>> P = Choices.find(*Defaults);
    if (!P)
      return P.takeError();
    NumPlanned += !*P && NumPlanned == Choices.size() &&
                  NumPlanned < Opts.Budget.value_or(SIZE_MAX);
  }
  if (Error E = openJournal())
    return E;
  if (Error E = resume())
    return E;
  if (Error E = Defaults ? submit(*Defaults) : Error::success())
    return E;
  while (!isOutOfTime()) {
    showProgress();
    if (Error E = submitMore())
      return E;
    if (Pending.empty() ||
        (NumMeasured &&
         elapsedSeconds() >= Opts.TimeLimitSeconds.value_or(INFINITY)))
      break;
    // Failures that the device was never cleared of must not stay on record.
    if (Error E = finishOne())
      return llvm::joinErrors(std::move(E), retract(Suspects));
  }
  Target.discard();
  if (Error E = checkDevice())
    return E;
  showProgress();

  // If nothing works, the cause is more likely one that they share.
  if (Error E = Best               ? chooseWinner()
                : Traits.IsFragile ? Error::success()
                                   : retract(Result.Trials))
    return E;
  if (Error E = Log && !Traits.KnowsInputs ? Log->reset() : Error::success())
    return E;
  return std::move(Result);
}

/// Adds those of \p Configs that are in the space to \p Points.
static Error locate(ArrayRef<ScalarMap> Configs, const Space &Choices,
                    std::vector<Point> &Points) {
  for (const ScalarMap &Config : Configs) {
    std::optional<Point> P;
    if (Error E = Choices.find(Config).moveInto(P))
      return E;
    if (P)
      Points.push_back(std::move(*P));
  }
  return Error::success();
}

Expected<TuneResult> gpubench::tune(Subject &Target, const Space &Choices,
                                    const std::optional<ScalarMap> &Defaults,
                                    const TuneOptions &Opts,
                                    TuneObserver &Observer) {
  Expected<TunePlan> Plan = TunePlan::create(Choices, Opts);
  if (!Plan)
    return Plan.takeError();
  Advice Given;
  if (Error E = locate(Opts.Hints, Choices, Given.Hints))
    return E;
  if (Error E = locate(Opts.Doubts, Choices, Given.Doubts))
    return E;
  MetricSubject ByMetric(Target, Opts.MetricName);
  return Search(Opts.MetricName.empty() ? Target : ByMetric, Choices, Defaults,
                Opts, *Plan, std::move(Given), Observer)
      .run();
}
