//===- Observation.h - One run of one case ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a comparison needs of a record.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_COMPARE_OBSERVATION_H
#define GPUBENCH_LIB_COMPARE_OBSERVATION_H

#include "gpubench/Analysis/Profile.h"
#include "gpubench/Compare/Criteria.h"
#include "gpubench/Record/NoiseFloor.h"
#include "gpubench/Record/Tasks.h"
#include <memory>

namespace gpubench {

struct Observation;

/// What only the records of a task have.
struct TaskFacts {
  bool IsReference = false;
  TaskNumbers Numbers;
  std::string Kernels;
  std::optional<Failure> Reason;
  /// The run of the reference that alternated with this candidate, or null.
  std::unique_ptr<Observation> Partner;
};

struct Observation {
  std::string Name;
  /// Without the keys that are split by or ignored.
  ScalarMap Params;
  /// Which input it came from, and its place among all that were read.
  size_t Input = 0, Position = 0;
  /// The value of the split key or of the history's key.
  std::optional<Scalar> Label;
  ScalarMap GroupKeys;

  /// Skipped if the record lacks the metric; failed if its figure is invalid.
  Status State = Status::Ok;
  /// Why it is not Ok.
  std::string Problem;
  /// Whether it failed before its code could run.
  bool NeverRan = false;
  /// For a kernel of a trace that is judged by its total, which trace it is in.
  std::optional<size_t> Trace;
  /// Its part of that total.
  double Share = 0;
  /// For a kernel of any trace, the tool that spelled its name.
  std::optional<std::string> Tracer;
  /// The value of NamedParamsKey.
  std::string NamedParams;
  Metric Figure;
  /// The time from which the figure derives, or 0 if there is none.
  double TimeNs = 0;
  double TickNs = 0;
  /// That of TimeNs. Absent if it is unknown, or the host decides the figure.
  std::optional<NoiseFloor> Floor;
  /// The share of the figure that is the host's time for launching GPU work.
  /// It is 0 if --noise has been given for this very figure.
  double HostShare = 0;
  /// The deviation of its ratio to an interleaved side in another process.
  double PairFloor = 0;
  /// The clock of a rested device, or 0. Under a sustained load the code sets
  /// the clock, so a difference there is part of the result.
  double ClockHz = 0;
  /// These are empty if unknown.
  std::string Timer, Cache, Load, Device, Card, Driver, Pair;
  /// Seconds since 1970.
  std::optional<double> CommitTime, Date;
  std::vector<Warning> Warnings;
  /// Null if nothing in the record explains its time.
  std::shared_ptr<const Profile> Causes;

  /// Whether its time leaves out the gaps between launches, as that of a record
  /// with a span and no busy_time does.
  bool LeavesOutGaps = false;
  /// The same run by another figure, or null if the record has none.
  std::unique_ptr<Observation> ByBusyTime, ByLatency, BySpan;
  /// Null unless it belongs to a task.
  std::unique_ptr<TaskFacts> Task;

  static Observation create(Record R, const CompareOptions &Opts);
};

/// The runs of one case on one side.
using RunList = SmallVector<const Observation *, 1>;

/// Those of \p Runs that are Ok.
RunList usableRuns(ArrayRef<const Observation *> Runs);

} // namespace gpubench

#endif // GPUBENCH_LIB_COMPARE_OBSERVATION_H
