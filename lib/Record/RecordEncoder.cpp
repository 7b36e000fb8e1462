//===- RecordEncoder.cpp - Records to JSON --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Record/RecordJSON.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace gpubench;

static bool isFinite(double Value) { return std::isfinite(Value); }

static void writeString(json::Writer &W, StringRef Key, StringRef Value) {
  W.key(Key);
  W.string(Value);
}

static void writeFigure(json::Writer &W, StringRef Key,
                        std::optional<double> Value) {
  if (!Value || !isFinite(*Value))
    return;
  W.key(Key);
  W.number(*Value);
}

static void writeExtraField(json::Writer &W, const ExtraField &Field) {
  W.key(Field.Key);
  W.raw(Field.JSON);
}

void gpubench::writeExtraFields(json::Writer &W, const ExtraFields &Fields) {
  for (const ExtraField &Field : Fields)
    writeExtraField(W, Field);
}

static void writeQuantiles(json::Writer &W, ArrayRef<Quantile> Quantiles) {
  W.key("quantiles");
  W.beginObject();
  for (auto [Index, Q] : llvm::enumerate(Quantiles)) {
    // A level that was asked for twice must not become a duplicate key.
    auto HasLevel = [Level = Q.Level](Quantile E) { return E.Level == Level; };
    if (llvm::none_of(Quantiles.take_front(Index), HasLevel))
      writeFigure(W, formatNumber(Q.Level), Q.Value);
  }
  W.endObject();
}

static void writeSamples(json::Writer &W, ArrayRef<double> Samples) {
  W.key("samples");
  if (llvm::all_of(Samples, [](double Sample) { return isFinite(Sample); }))
    W.numbers(Samples);
  else
    W.numbers(llvm::to_vector(llvm::make_filter_range(Samples, isFinite)));
}

static void writeMetric(json::Writer &W, const Metric &M) {
  W.key(M.Name);
  W.beginObject();
  writeString(W, "unit", M.Unit);
  writeString(W, "better", toString(M.Direction));
  writeFigure(W, "value", M.Value);
  if (!M.Stat.empty())
    writeString(W, "stat", M.Stat);
  if (M.N) {
    W.key("n");
    W.integer(*M.N);
  }
  writeFigure(W, "stddev", M.Stddev);
  writeFigure(W, "min", M.Min);
  writeFigure(W, "max", M.Max);
  if (!M.Quantiles.empty())
    writeQuantiles(W, M.Quantiles);
  if (!M.Samples.empty())
    writeSamples(W, M.Samples);
  writeExtraFields(W, M.Extra);
  W.endObject();
}

static void writeMetrics(json::Writer &W, ArrayRef<Metric> Metrics) {
  W.key("metrics");
  W.beginObject();
  for (const Metric &M : Metrics)
    if (isFinite(M.Value))
      writeMetric(W, M);
  W.endObject();
}

static void writeFailure(json::Writer &W, const Failure &Reason) {
  W.key("error");
  W.beginObject();
  writeString(W, "kind", Reason.kindName());
  writeString(W, "message", Reason.Message);
  writeExtraFields(W, Reason.Extra);
  W.endObject();
}

static void writeContext(json::Writer &W, const Record &R) {
  W.key("context");
  W.beginObject();
  for (const auto &[Key, Value] : R.Context) {
    if (!isFinite(Value.getNumber().value_or(0)))
      continue;
    W.key(Key);
    W.scalar(Value);
  }
  for (const ExtraField &Field : R.ExtraContext)
    if (!R.Context.find(Field.Key))
      writeExtraField(W, Field);
  W.endObject();
}

static void writeWarnings(json::Writer &W, ArrayRef<Warning> Warnings) {
  W.key("warnings");
  W.beginArray();
  for (const Warning &Item : Warnings) {
    W.beginObject();
    writeString(W, "code", Item.Code);
    writeString(W, "message", Item.Message);
    writeExtraFields(W, Item.Extra);
    W.endObject();
  }
  W.endArray();
}

static void writeDiagnosis(json::Writer &W, const Diagnosis &Why) {
  W.key("diagnosis");
  W.beginObject();
  writeString(W, "limit", Why.Limit);
  writeString(W, "message", Why.Message);
  writeExtraFields(W, Why.Extra);
  W.endObject();
}

void gpubench::writeRecord(json::Writer &W, const Record &R) {
  if (!R.Verbatim.empty()) {
    W.raw(R.Verbatim);
    return;
  }
  W.beginObject();
  W.key("gpubench");
  W.integer(RecordVersion);
  if (!R.Kind.empty())
    writeString(W, "kind", R.Kind);
  writeString(W, "name", R.Name);
  W.key("params");
  W.object(R.Params);
  writeString(W, "status", toString(R.State));
  if (R.State != Status::Ok)
    writeFailure(W, R.Reason.value_or(Failure()));
  if (!R.Primary.empty())
    writeString(W, "primary", R.Primary);
  writeMetrics(W, R.Metrics);
  writeContext(W, R);
  if (!R.Warnings.empty())
    writeWarnings(W, R.Warnings);
  if (R.Why)
    writeDiagnosis(W, *R.Why);
  writeExtraFields(W, R.Extra);
  W.endObject();
}

Error gpubench::appendRecordLine(std::string &Out, const Record &R) {
  size_t Start = Out.size();
  json::Writer W(Out);
  writeRecord(W, R);
  if (Out.size() - Start > MaxRecordBytes) {
    Out.resize(Start);
    return makeError("the record of '" + describeCase(R.Name, R.Params) +
                     "' exceeds the limit of " + Twine(MaxRecordBytes >> 20) +
                     " MiB");
  }
  Out += '\n';
  return Error::success();
}
