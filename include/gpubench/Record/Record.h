//===- Record.h - One measured case -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The record that every tool reads and writes. docs/Records.md defines the
/// format.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_RECORD_RECORD_H
#define GPUBENCH_RECORD_RECORD_H

#include "gpubench/Support/Scalar.h"

namespace gpubench {

/// The value of the "gpubench" key.
constexpr int64_t RecordVersion = 1;
constexpr size_t MaxRecordBytes = size_t(16) << 20;

enum class Status : uint8_t { Ok, Skipped, Failed };

enum class ErrorKind : uint8_t {
  Compile,
  Launch,
  Crash,
  Timeout,
  WrongResult,
  OutOfMemory,
  Unparsed,
  Throttled,
  Pruned,
  Other,
};

enum class Better : uint8_t { Lower, Higher, Unknown };

/// The spellings in a record, such as "wrong-result".
StringRef toString(Status Value);
StringRef toString(ErrorKind Value);
StringRef toString(Better Value);
std::optional<Status> parseStatus(StringRef Text);
std::optional<ErrorKind> parseErrorKind(StringRef Text);
std::optional<Better> parseBetter(StringRef Text);

/// A key that this version does not know, kept so that it can be passed on.
struct ExtraField {
  std::string Key;
  /// One complete JSON value, on one line.
  std::string JSON;
};
using ExtraFields = std::vector<ExtraField>;

/// Why a case was skipped or failed.
struct Failure {
  ErrorKind Kind = ErrorKind::Other;
  std::string Message;
  /// The spelling of a kind from a later version, for which Kind is Other.
  std::string UnknownKind;
  ExtraFields Extra;

  StringRef kindName() const {
    return UnknownKind.empty() ? toString(Kind) : StringRef(UnknownKind);
  }
  /// Whether it kept a command from being built or started.
  bool precedesStart() const {
    return Kind == ErrorKind::Launch || Kind == ErrorKind::Compile ||
           (Kind == ErrorKind::Timeout &&
            StringRef(Message).starts_with("the build "));
  }
};

struct Warning {
  /// Such as "noisy". Codes from later versions are passed on.
  std::string Code;
  std::string Message;
  ExtraFields Extra;
};

/// Why a case takes the time that it does.
struct Diagnosis {
  /// Such as "memory" or "unknown". Limits from later versions are passed on.
  std::string Limit;
  /// A sentence whose subject is the case, without that subject.
  std::string Message;
  ExtraFields Extra;
};

struct Quantile {
  double Level = 0;
  double Value = 0;
};

struct Metric {
  std::string Name;
  std::string Unit;
  Better Direction = Better::Unknown;
  double Value = 0;
  /// Which statistic Value is, such as "median". Empty if unknown.
  std::string Stat;
  std::optional<int64_t> N;
  std::optional<double> Stddev, Min, Max;
  std::vector<Quantile> Quantiles;
  /// In time order.
  std::vector<double> Samples;
  ExtraFields Extra;
};

/// The key in a context that lists, with commas, the parameters that the
/// record's name stands for already. They tell no cases apart, and may vary
/// between runs.
inline constexpr StringLiteral NamedParamsKey = "named_params";

struct Record {
  std::string Name;
  ScalarMap Params;
  Status State = Status::Ok;
  /// Present unless State is Ok.
  std::optional<Failure> Reason;
  std::string Primary;
  std::vector<Metric> Metrics;
  ScalarMap Context;
  std::vector<Warning> Warnings;
  std::optional<Diagnosis> Why;

  ExtraFields Extra;
  /// The context's arrays and objects. Context wins if both have a key.
  ExtraFields ExtraContext;
  /// Empty on a measurement; otherwise such as "comparison".
  std::string Kind;
  /// The text that was read, which a record with a Kind always keeps. Unless it
  /// is cleared, it is written in place of the other members.
  std::string Verbatim;

  /// These return null if there is no such metric.
  const Metric *findMetric(StringRef MetricName) const;
  const Metric *primaryMetric() const { return findMetric(Primary); }

  /// Marks the record as failed.
  void fail(ErrorKind Cause, const Twine &Message);
  void warn(StringRef Code, const Twine &Message);
  bool hasWarning(StringRef Code) const;
};

/// "triad n=1024", for messages.
std::string describeCase(StringRef Name, const ScalarMap &Params);

/// One line for a message that may be a traceback or a compiler's log.
std::string summarizeMessage(StringRef Message);

/// Bytes that are equal exactly for equal cases: the order of the parameters
/// does not matter, and 1024 equals 1024.0.
std::string caseKey(StringRef Name, const ScalarMap &Params);

} // namespace gpubench

#endif // GPUBENCH_RECORD_RECORD_H
