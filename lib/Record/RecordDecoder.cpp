//===- RecordDecoder.cpp - Records from JSON ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads a JSON object into a Record, keeping the keys that it does not know.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Record/RecordJSON.h"

using namespace gpubench;
using json::Member;
using json::Node;

namespace {

/// Remembers the first problem and carries on with a neutral value, so that
/// each key takes one line to read.
class Decoder {
public:
  explicit Decoder(const SourceText &Source) : Source(Source) {}

  Error decode(const Node &Object, Record &R);

private:
  void readVersion(const Node &Object);
  void readField(const Member &M, Record &R);
  void checkMeasurement(const Node &Object, Record &R);
  void readDerived(const Node &Object, Record &R);
  void readParams(const Member &Params, Record &R);
  void readContext(const Member &Context, Record &R);
  void readMetrics(const Member &Metrics, Record &R);
  void readMetricField(const Member &M, Metric &Into);
  void readQuantiles(const Member &Quantiles, Metric &Into);
  void readSamples(const Member &Samples, Metric &Into);
  Failure readFailure(const Member &Object);
  Warning readWarning(const Node &Object);
  void readDiagnosis(const Member &Object, Record &R);

  void keep(const Member &M, ExtraFields &Into) {
    Into.push_back({M.key().str(), json::toCompactText(M.Value, Source)});
  }

  StringRef string(const Member &M) {
    expect(M, Node::Kind::String, "a string");
    return M.Value.getString().value_or("");
  }
  ArrayRef<Member> object(const Member &M) {
    expect(M, Node::Kind::Object, "an object");
    return M.Value.members();
  }
  ArrayRef<Node> array(const Member &M) {
    expect(M, Node::Kind::Array, "an array");
    return M.Value.elements();
  }
  std::optional<double> number(const Member &M) {
    if (M.Value.kind() != Node::Kind::Int)
      expect(M, Node::Kind::Float, "a number");
    return M.Value.getNumber();
  }
  std::optional<int64_t> count(const Member &M) {
    std::optional<int64_t> Value = M.Value.getInt();
    if (number(M) && Value.value_or(-1) < 0)
      fail(M.Value, "expected a count for '" + M.key() + "', found " +
                        json::toCompactText(M.Value, Source));
    return Value;
  }
  template <typename Enum>
  std::optional<Enum> choice(const Member &M,
                             std::optional<Enum> Parse(StringRef),
                             StringRef Choices) {
    StringRef Text = string(M);
    std::optional<Enum> Value = Parse(Text);
    if (!Value && M.Value.getString())
      fail(M.Value, "expected " + Choices + " for '" + M.key() + "', found '" +
                        Text + "'");
    return Value;
  }

  /// Null passes, as another way to leave a key out.
  void expect(const Member &M, Node::Kind Kind, StringRef What) {
    if (M.Value.kind() != Kind && M.Value.kind() != Node::Kind::Null)
      mismatch(M.Value, What, "for '" + M.key() + "'");
  }
  void mismatch(const Node &Actual, StringRef What, const Twine &Where) {
    fail(Actual,
         "expected " + What + " " + Where + ", found " + Actual.kindName());
  }
  void fail(const Node &Where, const Twine &Message) {
    if (!Problem)
      Problem = {Where.offset(), Message.str()};
  }

  const SourceText &Source;
  std::optional<std::pair<size_t, std::string>> Problem;
};

} // namespace

static const Node *findPresent(const Node &Object, StringRef Key) {
  const Node *Value = Object.find(Key);
  return Value && Value->kind() != Node::Kind::Null ? Value : nullptr;
}

void Decoder::readVersion(const Node &Object) {
  if (Object.kind() != Node::Kind::Object)
    return mismatch(Object, "an object", "for a record");
  const Node *Version = Object.find("gpubench");
  if (!Version)
    return fail(Object, "not a gpubench record: it has no 'gpubench' key");
  int64_t Number = Version->getInt().value_or(0);
  if (Number < 1)
    fail(*Version, "expected a format version for 'gpubench', found " +
                       json::toCompactText(*Version, Source));
  else if (Number > RecordVersion)
    fail(*Version, "record format version " + Twine(Number) +
                       " is newer than version " + Twine(RecordVersion) +
                       ", which this gpubench reads; upgrade gpubench");
}

void Decoder::readParams(const Member &Params, Record &R) {
  R.Params.reserve(object(Params).size());
  for (const Member &M : Params.Value.members()) {
    if (std::optional<Scalar> Value = M.Value.getScalar())
      R.Params.append(M.key(), std::move(*Value));
    else
      mismatch(M.Value, "a scalar", "for parameter '" + M.key() + "'");
  }
}

void Decoder::readContext(const Member &Context, Record &R) {
  // Tools often add a key or two.
  R.Context.reserve(object(Context).size() + 2);
  for (const Member &M : Context.Value.members()) {
    if (std::optional<Scalar> Value = M.Value.getScalar())
      R.Context.append(M.key(), std::move(*Value));
    else
      keep(M, R.ExtraContext);
  }
}

void Decoder::readQuantiles(const Member &Quantiles, Metric &Into) {
  for (const Member &M : object(Quantiles)) {
    double Level = parseFloat(M.key()).value_or(-1);
    if (Level < 0 || Level > 1)
      fail(M.Key, "expected a quantile from 0 to 1, found '" + M.key() + "'");
    if (std::optional<double> Value = number(M))
      Into.Quantiles.push_back({Level, *Value});
  }
}

void Decoder::readSamples(const Member &Samples, Metric &Into) {
  Into.Samples.resize(array(Samples).size());
  double *Slot = Into.Samples.data();
  for (const Node &Sample : Samples.Value.elements()) {
    std::optional<double> Value = Sample.getNumber();
    if (!Value)
      return mismatch(Sample, "a number", "in 'samples'");
    *Slot++ = *Value;
  }
}

void Decoder::readMetricField(const Member &M, Metric &Into) {
  StringRef Key = M.key();
  if (Key == "unit")
    Into.Unit = string(M);
  else if (Key == "better")
    Into.Direction = choice(M, parseBetter, "'lower', 'higher' or 'unknown'")
                         .value_or(Better::Unknown);
  else if (Key == "value")
    Into.Value = number(M).value_or(0);
  else if (Key == "stat")
    Into.Stat = string(M);
  else if (Key == "n")
    Into.N = count(M);
  else if (Key == "stddev")
    Into.Stddev = number(M);
  else if (Key == "min")
    Into.Min = number(M);
  else if (Key == "max")
    Into.Max = number(M);
  else if (Key == "quantiles")
    readQuantiles(M, Into);
  else if (Key == "samples")
    readSamples(M, Into);
  else
    keep(M, Into.Extra);
}

void Decoder::readMetrics(const Member &Metrics, Record &R) {
  R.Metrics.reserve(object(Metrics).size());
  for (const Member &M : Metrics.Value.members()) {
    Metric &Into = R.Metrics.emplace_back();
    Into.Name = M.key();
    for (const Member &Field : object(M))
      readMetricField(Field, Into);
    if (!findPresent(M.Value, "value"))
      fail(M.Value, "metric '" + M.key() + "' has no 'value'");
  }
}

Failure Decoder::readFailure(const Member &Object) {
  Failure Reason;
  for (const Member &M : object(Object)) {
    if (M.key() == "message")
      Reason.Message = string(M);
    else if (M.key() != "kind")
      keep(M, Reason.Extra);
    else if (std::optional<ErrorKind> Kind = parseErrorKind(string(M)))
      Reason.Kind = *Kind;
    else
      Reason.UnknownKind = string(M);
  }
  return Reason;
}

Warning Decoder::readWarning(const Node &Object) {
  if (Object.kind() != Node::Kind::Object)
    mismatch(Object, "an object", "in 'warnings'");
  Warning Item;
  for (const Member &M : Object.members()) {
    if (M.key() == "code")
      Item.Code = string(M);
    else if (M.key() == "message")
      Item.Message = string(M);
    else
      keep(M, Item.Extra);
  }
  return Item;
}

/// The key was free for users' own values when the format was released, so
/// anything else under it is passed on.
void Decoder::readDiagnosis(const Member &Object, Record &R) {
  Diagnosis Why;
  for (const Member &M : Object.Value.members()) {
    StringRef Text = M.Value.getString().value_or("");
    if (M.key() == "limit" && !Text.empty())
      Why.Limit = Text;
    else if (M.key() == "message" && !Text.empty())
      Why.Message = Text;
    else
      keep(M, Why.Extra);
  }
  if (Why.Limit.empty() || Why.Message.empty())
    keep(Object, R.Extra);
  else
    R.Why = std::move(Why);
}

void Decoder::readField(const Member &M, Record &R) {
  StringRef Key = M.key();
  if (Key == "name") {
    R.Name = string(M);
  } else if (Key == "params") {
    readParams(M, R);
  } else if (Key == "status") {
    R.State = choice(M, parseStatus, "'ok', 'skipped' or 'failed'")
                  .value_or(Status::Ok);
  } else if (Key == "primary") {
    R.Primary = string(M);
  } else if (Key == "metrics") {
    readMetrics(M, R);
  } else if (Key == "context") {
    readContext(M, R);
  } else if (Key == "error") {
    R.Reason = readFailure(M);
  } else if (Key == "warnings") {
    for (const Node &Item : array(M))
      R.Warnings.push_back(readWarning(Item));
  } else if (Key == "diagnosis") {
    readDiagnosis(M, R);
  } else if (Key == "kind") {
    R.Kind = string(M);
  } else if (Key != "gpubench") {
    keep(M, R.Extra);
  }
}

void Decoder::checkMeasurement(const Node &Object, Record &R) {
  for (StringRef Key : {"name", "status"})
    if (!findPresent(Object, Key))
      fail(Object, "record has no '" + Key + "'");
  if (R.State != Status::Ok) {
    R.Reason = R.Reason.value_or(Failure());
    return;
  }
  R.Reason.reset();
  if (const Node *Reason = findPresent(Object, "error"))
    fail(*Reason, "a record with status 'ok' cannot have an 'error'");
}

/// A record with a kind has rules of its own. Where it looks like a measurement
/// it is read as one, for filters and tables; the other keys are only kept.
void Decoder::readDerived(const Node &Object, Record &R) {
  for (const Member &M : Object.members()) {
    Decoder Trial(Source);
    Record Scratch;
    Trial.readField(M, Scratch);
    if (Trial.Problem)
      keep(M, R.Extra);
    else
      readField(M, R);
  }
  R.Verbatim = json::toCompactText(Object, Source);
}

Error Decoder::decode(const Node &Object, Record &R) {
  readVersion(Object);
  const Node *Kind = Object.find("kind");
  if (Kind && !Kind->getString().value_or("").empty()) {
    readDerived(Object, R);
  } else {
    for (const Member &M : Object.members())
      readField(M, R);
    checkMeasurement(Object, R);
  }
  if (Problem)
    return Source.error(Problem->first, Problem->second);
  return Error::success();
}

Expected<Record> gpubench::readRecord(const Node &Object,
                                      const SourceText &Source) {
  Record R;
  if (Error E = Decoder(Source).decode(Object, R))
    return E;
  return R;
}
