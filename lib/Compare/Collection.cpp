//===- Collection.cpp - The records of all inputs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Collection.h"
#include "gpubench/Record/StandardUnits.h"
#include "gpubench/Record/Traces.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Spelling.h"

using namespace gpubench;

void Collection::count(const Record &R) {
  for (const Warning &W : R.Warnings)
    if (W.Code == "truncated" && !llvm::is_contained(Truncations, W.Message))
      Truncations.push_back(W.Message);
  const Scalar *Planned = R.Context.find("planned");
  if (!Planned)
    return;
  Job &Counts = Jobs[{Labels.size() - 1, R.Context.text("job")}];
  Counts.NumPlanned =
      std::max(Counts.NumPlanned, Planned->getInt().value_or(0));
  ++Counts.NumRead;
}

void Collection::add(Record R, const CompareOptions &Opts) {
  for (const Metric &M : R.Metrics)
    MetricNames.insert(M.Name);
  for (const auto &[Key, Value] : R.Params)
    KeyNames.insert(Key);
  for (const auto &[Key, Value] : R.Context)
    KeyNames.insert("context." + Key);
  // A time with a span and no busy_time is itself the busy time.
  if (R.findMetric("span"))
    MetricNames.insert("busy_time");
  if (const Scalar *Count = R.Context.find("tasks"))
    NumPlannedTasks = std::max(NumPlannedTasks, Count->getInt().value_or(0));

  std::optional<size_t> Index;
  // Whoever names another metric is asking about each kernel.
  if (StringRef Name = Opts.Judging.MetricName;
      (Name.empty() || Name == "total_time") &&
      (isTracedKernel(R) || isTraceTotal(R))) {
    Index = addToTrace(R);
    if (isTraceTotal(R))
      return;
    R.Primary = "total_time";
  }
  observe(std::move(R), Labels.size() - 1, Opts).Trace = Index;
}

size_t Collection::addToTrace(const Record &R) {
  ScalarMap Params = R.Params;
  for (StringRef Key : {"grid", "block", "shared", "device", "occurrence"})
    Params.erase(Key);
  auto [Entry, IsNew] = Traces.try_emplace(caseKey(
      std::to_string(Labels.size()) + ":" + R.Context.text("run"), Params));
  Trace &Traced = Entry->second;
  if (IsNew)
    Traced = {Labels.size() - 1, {.Params = Params, .Context = R.Context}};
  if (const Metric *Time = R.findMetric("time"); Time && isTraceTotal(R)) {
    Traced.StatedNs = Time->Value;
  } else if (isTracedKernel(R)) {
    Traced.KernelsNs += R.findMetric("total_time")->Value;
    Traced.Share += R.findMetric("share")->Value;
  }
  return Entry - Traces.begin();
}

void Collection::completeTraces(const CompareOptions &Opts) {
  for (Trace &Traced : llvm::make_second_range(Traces)) {
    if (!Traced.StatedNs && Traced.Share <= 0)
      continue;
    Record R = std::move(Traced.Total);
    R.Name = "total";
    R.Primary =
        Opts.Judging.MetricName.empty() ? "time" : Opts.Judging.MetricName;
    R.Metrics = {makeTimeMetric(
        R.Primary, Traced.StatedNs.value_or(Traced.KernelsNs / Traced.Share))};
    observe(std::move(R), Traced.Input, Opts);
  }
}

Observation &Collection::observe(Record R, size_t Input,
                                 const CompareOptions &Opts) {
  Observation &Added =
      Observations.emplace_back(Observation::create(std::move(R), Opts));
  Added.Input = Input;
  Added.Position = Observations.size();
  // A history places it by these.
  if (Observation *Twin = Added.ByBusyTime.get())
    std::tie(Twin->Label, Twin->Position) =
        std::tie(Added.Label, Added.Position);
  return Added;
}

void Collection::splitByVariant() {
  for (Observation &O : Observations) {
    if (const Scalar *Variant = O.Params.find("variant")) {
      O.Label = *Variant;
      O.Params.erase("variant");
    }
  }
}

std::vector<std::string> Collection::findShortInputs() const {
  std::vector<std::string> Problems = Truncations;
  for (const auto &[Key, Counts] : Jobs)
    if (Counts.NumRead < Counts.NumPlanned)
      Problems.push_back(
          (Labels[Key.first] + " holds " + Twine(Counts.NumRead) + " of the " +
           Twine(Counts.NumPlanned) + " records that its job planned")
              .str());
  return Problems;
}

static Error checkKnown(StringRef What, StringRef Name,
                        const llvm::StringSet<> &Known) {
  if (Name.empty() || Known.contains(Name))
    return Error::success();
  SmallVector<StringRef> Names(Known.keys());
  llvm::sort(Names);
  return makeError("no result has the " + What + " '" + Name + "'" +
                   didYouMean(Name, Names));
}

Error Collection::checkNames(const CompareOptions &Opts) const {
  if (Observations.empty())
    return makeError("there are no results to compare");
  const PairingOptions &Pairing = Opts.Pairing;
  SmallVector<StringRef> Keys = {Pairing.SplitKey, Pairing.HistoryKey};
  llvm::append_range(Keys, Pairing.GroupKeys);
  for (StringRef Key : Keys) {
    if (Key == "name" || KeyNames.contains(Key))
      continue;
    Key.consume_front("params.");
    if (Key == Pairing.SplitKey && Key == "variant" && !KeyNames.contains(Key))
      return makeError(
          "no result has a 'variant' to tell its side by; name a base and a "
          "new input, or pass --split=KEY or --history=KEY");
    if (Error E = checkKnown("key", Key, KeyNames))
      return E;
  }
  return checkKnown("metric", Opts.Judging.MetricName, MetricNames);
}
