//===- TuneTask.h - The searches of a job -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A search, where searches come from, and what can be said of one beforehand.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TUNESPEC_TUNETASK_H
#define GPUBENCH_TUNESPEC_TUNETASK_H

#include "gpubench/Report/RecordSink.h"
#include "gpubench/Tune/Tuner.h"

namespace gpubench {

struct WorkerContext;

/// One search.
struct TuneTask {
  std::string Name;
  /// The parameters that tell it from its benchmark's other searches.
  ScalarMap Axes;
  /// The points of the axes that it is for. Not empty.
  std::vector<ScalarMap> Points;
  Space Choices;
  TunePlan Plan;
  /// Its place among the tasks of all shards, from 0.
  size_t Number = 0;
  /// The place of its benchmark among those of all shards, from 0.
  size_t BenchmarkNumber = 0;
};

/// What is done with each task. It returns the winner, if any.
using TaskCallback = function_ref<Expected<std::optional<ScalarMap>>(
    const TuneTask &Task, Subject &Target,
    const std::optional<ScalarMap> &Defaults)>;

/// Specs, or a recording.
class TaskSource {
public:
  virtual ~TaskSource();

  /// The options of the search, as they apply to all tasks.
  virtual const TuneOptions &search() const = 0;
  virtual size_t numBenchmarks() const = 0;
  /// Those of this shard, which may have none.
  virtual std::vector<const TuneTask *> tasks() const = 0;
  /// Whether \p Path leads to a file that the job, or another shard, reads.
  virtual bool reads(StringRef Path) const = 0;

  /// Joins each task in turn to its subject, and calls \p Visit.
  virtual Error forEachTask(const WorkerContext &Workers,
                            TaskCallback Visit) const = 0;
};

/// Writes a row for each configuration at each point. Formats for programs get
/// skipped records.
Error listConfigs(ArrayRef<const TuneTask *> Tasks,
                  const OutputOptions &Output);

/// The wall time that \p Task will take, judged by a few trials that are not
/// recorded.
Expected<double> estimateSeconds(const TuneTask &Task, Subject &Target,
                                 const TuneOptions &Opts);

} // namespace gpubench

#endif // GPUBENCH_TUNESPEC_TUNETASK_H
