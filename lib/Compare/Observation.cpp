//===- Observation.cpp - One run of one case ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Takes the case, the figure and the conditions from a record.
///
//===----------------------------------------------------------------------===//

#include "Observation.h"
#include "gpubench/Record/Provenance.h"
#include "gpubench/Record/Traces.h"
#include "gpubench/Support/Number.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

static std::optional<Scalar> findKey(const Record &R, StringRef Key) {
  if (Key == "name")
    return R.Name;
  const Scalar *Value = R.Params.find(Key);
  if (!Value && Key.consume_front("context."))
    Value = R.Context.find(Key);
  else if (!Value && Key.consume_front("params."))
    Value = R.Params.find(Key);
  return Value ? std::optional(*Value) : std::nullopt;
}

static void dropKey(Record &R, StringRef Key) {
  if (Key == "name")
    return R.Name.clear();
  if (!R.Params.find(Key))
    Key.consume_front("params.");
  R.Params.erase(Key);
}

static void takeCase(Record &R, const PairingOptions &Opts, Observation &O) {
  StringRef LabelKey =
      Opts.HistoryKey.empty() ? Opts.SplitKey : Opts.HistoryKey;
  for (const std::string &Key : Opts.GroupKeys)
    if (std::optional<Scalar> Value = findKey(R, Key))
      O.GroupKeys.set(Key, std::move(*Value));
  if (!LabelKey.empty()) {
    O.Label = findKey(R, LabelKey);
    dropKey(R, LabelKey);
  }
  for (const std::string &Key : Opts.IgnoredKeys)
    dropKey(R, Key);
  O.Name = std::move(R.Name);
  O.Params = std::move(R.Params);
}

static void takeConditions(const ScalarMap &Context, const PairingOptions &Opts,
                           Observation &O) {
  auto TextOf = [&](StringRef Key) {
    const Scalar *Value = Context.find(Key);
    return Value && !Value->isNull() ? Value->str() : "";
  };
  auto TimeOf = [&](StringRef Key) -> std::optional<double> {
    const Scalar *Value = Context.find(Key);
    if (!Value)
      return std::nullopt;
    return Value->getNumber() ? Value->getNumber() : parseDate(Value->str());
  };
  O.Timer = TextOf("timer");
  // These include the latency of a launch.
  if (TextOf("gated") == "false")
    O.Timer += " without a gate";
  O.Cache = TextOf("cache");
  O.Load = TextOf("load");
  O.Device = TextOf("device");
  // Whoever splits by the device is asking how the cards differ.
  StringRef Split = Opts.SplitKey;
  if (!Split.ends_with("device") && !Split.ends_with("device_uuid"))
    O.Card = TextOf("device_uuid");
  O.Driver = TextOf("driver");
  // Samples are no pairs where only whole runs took turns.
  if (TextOf("interleaved") != "runs")
    O.Pair = TextOf("pair");
  if (const Scalar *Floor = Context.find("pair_floor"))
    O.PairFloor = std::max(Floor->getNumber().value_or(0), 0.0);
  O.CommitTime = TimeOf("commit_time");
  O.Date = TimeOf("date");
  if (const Scalar *Tick = Context.find("timer_tick_ns"))
    O.TickNs = std::max(Tick->getNumber().value_or(0), 0.0);
}

static StringRef chooseMetric(const Record &R, const Criteria &Judging) {
  StringRef Name = Judging.MetricName;
  bool WantsCycles =
      Judging.Statistic && Judging.Statistic->Statistic == Center::Kind::Cycles;
  if (!Name.empty() && !(WantsCycles && Name == "time"))
    return Name;
  if (!R.Primary.empty())
    return R.Primary;
  // A figure that an import has derived from the only metric is no rival to it.
  auto IsFigure = [](const Metric &M) { return findFigure(M.Name); };
  bool IsAlone =
      !R.Metrics.empty() && llvm::all_of(llvm::drop_begin(R.Metrics), IsFigure);
  return IsAlone ? StringRef(R.Metrics.front().Name) : "";
}

/// Whether \p M is the time that a timer's floor describes, or derives from it.
static bool restsOnTime(const Metric &M) {
  return followsTime(M) ||
         llvm::is_contained({"time", "busy_time", "cycles"}, M.Name);
}

/// Takes \p Wanted for the figure. A rate gets its samples from \p Time, which
/// may be null. The conditions must have been taken.
static void takeFigure(const Record &R, const Metric &Wanted,
                       const Metric *Time, const Criteria &Judging,
                       Observation &O) {
  Metric &M = O.Figure = Wanted;
  O.TimeNs = M.Unit == "ns"           ? M.Value
             : Time && restsOnTime(M) ? Time->Value
                                      : 0;
  // The host sets the pace of these, so they move far more than any floor.
  const Metric *WithGaps = R.findMetric("time");
  std::optional<NoiseFloor> Floor = NoiseFloor::find(R.Context);
  if (!llvm::is_contained({"span", "latency", "call_time"}, M.Name))
    O.Floor = Floor;
  else if (Floor && WithGaps && M.Value > 0 &&
           !(Judging.Noise && Judging.MetricName == M.Name))
    O.HostShare = M.Name == "call_time" ? 1 : 1 - WithGaps->Value / M.Value;
  // A figure that leaves the gaps out is spared their noise.
  if (O.Floor && WithGaps && O.TimeNs < WithGaps->Value)
    O.Floor->WaitNs = 0;
  if (const Metric *Clock = R.findMetric("clock");
      Clock && restsOnTime(M) && M.Name != "cycles" && O.Load != "sustained")
    O.ClockHz = std::max(Clock->Value, 0.0);

  auto IsInvalid = [](double X) { return X <= 0; };
  // A fast sample is a high rate, so only these statistics carry over.
  bool CarriesOver =
      llvm::is_contained({Center::Kind::Median, Center::Kind::Cycles},
                         Judging.Statistic.value_or(Center{}).Statistic);
  if (Time && followsTime(M) && CarriesOver &&
      llvm::none_of(Time->Samples, IsInvalid))
    for (double Sample : Time->Samples)
      M.Samples.push_back(M.Value * Time->Value / Sample);
  if (IsInvalid(M.Value) &&
      (M.Unit == "ns" || followsTime(Wanted) || M.Name == "throughput")) {
    O.State = Status::Failed;
    O.Problem =
        "invalid " + M.Name + ": " + formatNumber(M.Value) + " is not positive";
  }
}

static void takeFigures(const Record &R, const CompareOptions &Opts,
                        Observation &O) {
  const Criteria &Judging = Opts.Judging;
  StringRef Name = chooseMetric(R, Judging);
  const Metric *Time = R.findMetric("time"), *Busy = R.findMetric("busy_time");
  bool TimeIsBusyTime = !Busy && R.findMetric("span");
  const Metric *Wanted = R.findMetric(Name);
  if (Name == "busy_time" && !Busy)
    Wanted = Time;
  if (!Wanted) {
    O.State = Status::Skipped;
    O.Problem = Name.empty()
                    ? "it has no primary metric; choose one with --metric"
                    : ("it has no metric '" + Name + "'").str();
    return;
  }
  takeFigure(R, *Wanted, Time, Judging, O);
  O.Figure.Name = Name;

  auto Restate = [&](const Metric &Other, const Metric *OtherTime) {
    auto Twin = std::make_unique<Observation>(
        Observation{.Warnings = R.Warnings, .Causes = O.Causes});
    takeConditions(R.Context, Opts.Pairing, *Twin);
    takeFigure(R, Other, OtherTime, Judging, *Twin);
    return Twin;
  };
  bool CountsGaps = Name == "time" || followsTime(*Wanted);
  O.LeavesOutGaps = CountsGaps && TimeIsBusyTime;
  if (CountsGaps && Time && Busy && Busy->Value > 0) {
    Metric Figure = Name == "time" ? *Busy : *Wanted;
    if (Name != "time")
      Figure.Value *= Time->Value / Busy->Value;
    Figure.Name = Name;
    O.ByBusyTime = Restate(Figure, Busy);
  }
  // Whoever names a metric gets that metric.
  if (Name != "time" || !Judging.MetricName.empty())
    return;
  if (const Metric *Latency = R.findMetric("latency"))
    O.ByLatency = Restate(*Latency, nullptr);
  if (const Metric *Span = R.findMetric("span"))
    (O.ByBusyTime ? *O.ByBusyTime : O).BySpan = Restate(*Span, nullptr);
}

static std::unique_ptr<TaskFacts> takeTaskFacts(const Record &R,
                                                const CompareOptions &Opts) {
  auto Facts = std::make_unique<TaskFacts>(
      TaskFacts{.IsReference = isTaskReference(R),
                .Numbers = TaskNumbers::find(R.Context),
                .Reason = R.Reason});
  if (const Scalar *Kernels = R.Context.find("kernels"))
    Facts->Kernels = Kernels->getString().value_or("");
  if (std::optional<Record> Reference = extractReference(R))
    Facts->Partner = std::make_unique<Observation>(
        Observation::create(std::move(*Reference), Opts));
  return Facts;
}

Observation Observation::create(Record R, const CompareOptions &Opts) {
  Observation O{.State = R.State, .Causes = Profile::create(R)};
  takeConditions(R.Context, Opts.Pairing, O);
  if (R.State == Status::Ok)
    takeFigures(R, Opts, O);
  else if (R.Reason)
    O.Problem = (R.Reason->kindName() + ": " + R.Reason->Message).str();
  O.NeverRan = R.Reason && R.Reason->precedesStart();
  if (const Metric *Share = R.findMetric("share"))
    O.Share = Share->Value;
  if (isTracedKernel(R))
    O.Tracer = R.Context.text("source_format");
  O.NamedParams = R.Context.text(NamedParamsKey);
  if (isOfTask(R))
    O.Task = takeTaskFacts(R, Opts);
  takeCase(R, Opts.Pairing, O);
  O.Warnings = std::move(R.Warnings);
  return O;
}

RunList gpubench::usableRuns(ArrayRef<const Observation *> Runs) {
  return RunList(llvm::make_filter_range(
      Runs, [](const Observation *O) { return O->State == Status::Ok; }));
}
