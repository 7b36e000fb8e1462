//===- Tune.cpp - Tuning through the C interface --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallableSubject.h"
#include "Collector.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Render/TuneWriter.h"
#include "gpubench/Spec/SpaceDescription.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/JSONWriter.h"

using namespace gpubench;

// NOLINTNEXTLINE(readability-identifier-naming)
struct gpubench_tuner {
  Error run(gpubench_options Opts, std::vector<Record> &Out);
  Error write(Expected<OutputOptions> Output) const;

  Callable Prototype;
  SpaceDescription Described;
  gpubench_callback *Bind = nullptr, *Filter = nullptr, *Verify = nullptr;
  void *Data = nullptr;

  /// What a callback is asked about, and its answers.
  std::string ConfigJSON;
  std::optional<Operation> Offer;
  std::optional<Failure> Rejection;

private:
  Error blame(Error E);
  Error ask(gpubench_callback *Callback, const ScalarMap &Config);
  Expected<bool> allows(const ScalarMap &Config);
  Expected<Operation> bind(const ScalarMap &Config);
  ScalarMap statedDefaults() const;
  Expected<ScalarMap> chooseDefaults(const Space &Choices);

  std::optional<TuneResult> Result;
};

/// Turns a callback's failure into a CaseError if it came with a rejection.
Error gpubench_tuner::blame(Error E) {
  std::optional<Failure> Cause = std::exchange(Rejection, std::nullopt);
  if (!E || !Cause)
    return E;
  llvm::consumeError(std::move(E));
  return makeCaseError(Cause->Kind, Cause->Message);
}

Error gpubench_tuner::ask(gpubench_callback *Callback,
                          const ScalarMap &Config) {
  ConfigJSON.clear();
  json::Writer W(ConfigJSON);
  W.object(Config);
  int Status = Callback(Data);
  return blame(Status ? makeError("a callback for '" + Config.str() +
                                  "' returned " + Twine(Status))
                      : Error::success());
}

Expected<bool> gpubench_tuner::allows(const ScalarMap &Config) {
  if (Expected<bool> Holds = Described.allows(Config); !Holds || !*Holds)
    return Holds;
  Error E = Filter ? ask(Filter, Config) : Error::success();
  if (E && !E.isA<CaseError>())
    return E;
  return !llvm::errorToBool(std::move(E));
}

Expected<Operation> gpubench_tuner::bind(const ScalarMap &Config) {
  Offer.reset();
  if (Error E = ask(Bind, Config))
    return E;
  if (!Offer)
    return makeError("no case was offered for '" + Config.str() + "'");
  Operation Op = *Offer;
  if (Op.Reset)
    Op.Reset = [this, Reset = Op.Reset] { return blame(Reset()); };
  // Copies of the operation share this.
  auto IsVerified = std::make_shared<bool>(!Verify);
  Op.Launch = [this, Config, IsVerified, Launch = Op.Launch](uint64_t Calls) {
    return std::exchange(*IsVerified, true) ? blame(Launch(Calls))
                                            : ask(Verify, Config);
  };
  return Op;
}

/// What is not given is a parameter's first value.
ScalarMap gpubench_tuner::statedDefaults() const {
  ScalarMap Config;
  for (const TuneChoices &Parameter : Described.Parameters)
    Config.append(Parameter.Name,
                  Parameter.Default.value_or(Parameter.Values.front()));
  return Config;
}

/// If nothing is given and the first values are not allowed, it is the first
/// configuration that is.
Expected<ScalarMap> gpubench_tuner::chooseDefaults(const Space &Choices) {
  ScalarMap Config = statedDefaults();
  Expected<bool> IsAllowed = allows(Config);
  if (!IsAllowed)
    return IsAllowed.takeError();
  if (*IsAllowed)
    return Config;
  if (llvm::any_of(Described.Parameters, [](const TuneChoices &Parameter) {
        return Parameter.Default;
      }))
    return makeError("the defaults '" + Config.str() + "' break a constraint");
  return Choices.toConfig(Choices.points().front());
}

Error gpubench_tuner::run(gpubench_options Opts, std::vector<Record> &Out) {
  Result.reset();
  if (Error E = Opts.Measure.provideMetric(Opts.Tune.MetricName))
    return E;
  if (Opts.Measure.isSustained())
    Opts.Tune.DefaultBudget = TuneOptions::SustainedBudget;
  std::vector<TuneParameter> Parameters;
  for (const TuneChoices &Parameter : Described.Parameters)
    Parameters.push_back({Parameter.Name, Parameter.Values});
  Expected<Space> Choices = Space::create(
      std::move(Parameters), [this](const ScalarMap &C) { return allows(C); },
      statedDefaults());
  if (!Choices)
    return Choices.takeError();
  Expected<ScalarMap> Base = chooseDefaults(*Choices);
  if (!Base)
    return Base.takeError();
  CallableSubject Candidates(
      Prototype, [this](const ScalarMap &C) { return bind(C); },
      Verify != nullptr, Opts);
  if (Error E =
          Candidates.open(Described.Identity, !Described.IsIdentityPartial))
    return E;
  Collector Observer(Opts, Out);
  Expected<TuneResult> Tuned =
      tune(Candidates, *Choices, *Base, Opts.Tune, Observer);
  if (!Tuned)
    return Tuned.takeError();
  llvm::append_range(Out, Tuned->Winners);
  Result = std::move(*Tuned);
  return Error::success();
}

Error gpubench_tuner::write(Expected<OutputOptions> Output) const {
  if (!Output)
    return Output.takeError();
  if (!Result)
    return makeError("the tuner has not finished a run");
  std::unique_ptr<TuneWriter> Writer;
  if (Error E = TuneWriter::create(*Output).moveInto(Writer))
    return E;
  if (Error E = writeTune(*Writer, Prototype.Name, Prototype.Params, *Result))
    return E;
  return Writer->finish();
}

// NOLINTBEGIN(readability-identifier-naming)

gpubench_error *gpubench_tuner_create(const char *json,
                                      const gpubench_case *like,
                                      gpubench_callback *bind, void *data,
                                      gpubench_tuner **tuner) {
  *tuner = nullptr;
  if (!like || !bind)
    return toHandle(makeError("a tuner needs a case and a callback to bind"));
  auto Tuner = std::make_unique<gpubench_tuner>();
  Tuner->Prototype = toCallable(*like);
  Tuner->Bind = bind;
  Tuner->Data = data;
  Error E = SpaceDescription::parse(json, Tuner->Prototype.Params)
                .moveInto(Tuner->Described);
  if (!E)
    *tuner = Tuner.release();
  return toHandle(std::move(E));
}

void gpubench_tuner_free(gpubench_tuner *tuner) { delete tuner; }

void gpubench_tuner_set_filter(gpubench_tuner *tuner,
                               gpubench_callback *filter) {
  tuner->Filter = filter;
}

void gpubench_tuner_set_verify(gpubench_tuner *tuner,
                               gpubench_callback *verify) {
  tuner->Verify = verify;
}

const char *gpubench_tuner_config(const gpubench_tuner *tuner) {
  return tuner->ConfigJSON.c_str();
}

void gpubench_tuner_offer(gpubench_tuner *tuner, const gpubench_case *subject) {
  tuner->Offer = toCallable(*subject).Op;
}

void gpubench_tuner_reject(gpubench_tuner *tuner, const char *kind,
                           const char *message) {
  tuner->Rejection = {parseErrorKind(kind).value_or(ErrorKind::Other),
                      StringRef(message).str()};
}

gpubench_error *gpubench_tuner_run(gpubench_tuner *tuner,
                                   const gpubench_options *options,
                                   gpubench_records *records) {
  return toHandle(tuner->run(orDefaults(options), records->Items));
}

gpubench_error *gpubench_tuner_write(const gpubench_tuner *tuner,
                                     const char *path, const char *format) {
  return toHandle(tuner->write(readOutput(path, format)));
}

// NOLINTEND(readability-identifier-naming)
