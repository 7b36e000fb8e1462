//===- CallableSubject.cpp - Tuning in the caller's process ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallableSubject.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/JSONWriter.h"
#include "gpubench/Tune/CrashReporter.h"

using namespace gpubench;

/// Stored journals have these bytes in their key, so a new option comes last,
/// and only if it is given.
static void writeOptions(json::Writer &W, const MeasureOptions &Opts) {
  const auto &[Timer, Cache, Load, Samples, RepMs, Precision, MinSamples,
               MaxSeconds, WarmupMs, Quantiles, Counters] = Opts;
  W.string(toString(Timer));
  W.string(Cache ? toString(*Cache) : "");
  W.numbers({Precision, RepMs.value_or(-1), WarmupMs.value_or(-1),
             MaxSeconds.value_or(-1)});
  W.integer(Samples.value_or(0));
  W.integer(MinSamples.value_or(0));
  W.numbers(Quantiles);
  if (Load)
    W.string(toString(*Load));
  if (Counters)
    W.string("counters " + llvm::join(*Counters, ","));
}

Error CallableSubject::open(StringRef Code, bool IsComplete) {
  KnowsInputs = IsComplete;
  if (Error E = Meter::get().inspect(Opts).moveInto(Context))
    return E;
  Context.merge(Opts.Import.Context);
  if (Code.empty())
    return Error::success();
  json::Writer W(Identity);
  W.beginArray();
  W.string(Code);
  W.string(describeCase(Prototype.Name, Prototype.Params));
  W.string(Context.str());
  W.numbers(
      {Prototype.Done.Bytes.value_or(-1), Prototype.Done.Flops.value_or(-1)});
  bool IsHost = *Context.find("backend") == Scalar(toString(BackendKind::Host));
  writeOptions(W, forIdentity(Opts.Measure,
                              IsHost ? BackendKind::Host : BackendKind::CUDA));
  W.endArray();
  return Error::success();
}

Record CallableSubject::describe(const ScalarMap &Config) const {
  Record R{
      .Name = Prototype.Name, .Params = Prototype.Params, .Context = Context};
  R.Params.merge(Config);
  return R;
}

Error CallableSubject::submit(const ScalarMap &Config) {
  Queue.push_back(Config);
  return Error::success();
}

Error CallableSubject::checkUsable() const {
  Error E = Meter::get().inspect(Opts).takeError();
  if (!E || E.isA<AbandonedWait>())
    return E;
  return makeCaseError(ErrorKind::Crash,
                       "this process can no longer use the device (" +
                           llvm::toString(std::move(E)) +
                           "); run it again to resume without the "
                           "configuration that caused this");
}

Expected<std::vector<Record>>
CallableSubject::sample(ArrayRef<ScalarMap> Configs, const Screening &Search) {
  std::vector<Callable> Group;
  for (const ScalarMap &Config : Configs) {
    Callable &Member = Group.emplace_back(Prototype);
    Member.Params.merge(Config);
    std::function<void()> Mark = CrashReporter::markerFor(Config);
    Mark();
    if (Error E = Bind(Config).moveInto(Member.Op))
      return E;
    Member.Op.Launch = [Mark, Launch = Member.Op.Launch](uint64_t Calls) {
      Mark();
      return Launch(Calls);
    };
  }
  Expected<std::vector<Record>> Records =
      Meter::get().measure(Group, Opts, Search);
  if (Records && Verifies)
    for (Record &R : *Records)
      if (R.State != Status::Failed)
        R.Context.set("verified", "check");
  return Records;
}

Expected<Attempt> CallableSubject::attempt(const ScalarMap &Config,
                                           const Screening &Search) {
  // An earlier configuration's fault must not be blamed on this one.
  if (Error E = checkUsable())
    return E;
  Expected<std::vector<Record>> Records = sample(Config, Search);
  if (Records)
    return Attempt{Config, std::move(*Records)};
  if (!Records.errorIsA<CaseError>())
    return Records.takeError();
  Failure Cause = takeFailure(Records.takeError());
  Error Health = checkUsable();
  if (Health && !Health.isA<CaseError>())
    return Health;
  bool HasRuinedDevice = llvm::errorToBool(std::move(Health));
  Record R = describe(Config);
  R.fail(HasRuinedDevice ? ErrorKind::Crash : Cause.Kind, Cause.Message);
  return Attempt{Config, {std::move(R)}};
}

Expected<Attempt> CallableSubject::next(const Attempt *Best) {
  ScalarMap Config = std::move(Queue.front());
  Queue.pop_front();
  return attempt(Config, {pruneLimitNs(Best, /*Index=*/0)});
}

Expected<std::vector<Attempt>>
CallableSubject::measure(ArrayRef<ScalarMap> Configs) {
  constexpr Screening Final{.IsFinal = true}, Glance{.LimitNs = 0};
  // A fault of the device can surface in any later call, so each runs alone
  // first.
  std::vector<Attempt> Attempts;
  std::vector<ScalarMap> Working;
  auto Works = [](const Attempt &A) { return A.isValid() || A.isPruned(); };
  for (const ScalarMap &Config : Configs) {
    if (Error E = attempt(Config, Configs.size() > 1 ? Glance : Final)
                      .moveInto(Attempts.emplace_back()))
      return E;
    if (Works(Attempts.back()))
      Working.push_back(Config);
  }
  if (Configs.size() == 1 || Working.empty())
    return Attempts;
  Expected<std::vector<Record>> Records = sample(Working, Final);
  // On a ruined device every configuration fails, whichever is to blame.
  auto HasFailed = [](const Record &R) { return R.State == Status::Failed; };
  if (Error E = Records && llvm::any_of(*Records, HasFailed)
                    ? checkUsable()
                    : Records.takeError())
    return addCaseContext("the final round failed", std::move(E));
  auto Fresh = Records->begin();
  for (Attempt &Member : Attempts)
    if (Works(Member))
      Member.Records = {std::move(*Fresh++)};
  return Attempts;
}
