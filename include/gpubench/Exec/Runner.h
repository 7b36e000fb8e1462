//===- Runner.h - Running a sweep -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Hands the cases of a sweep to an evaluator.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_EXEC_RUNNER_H
#define GPUBENCH_EXEC_RUNNER_H

#include "gpubench/Exec/Evaluator.h"
#include "gpubench/Plan/Sweep.h"

namespace gpubench {

struct SweepRunOptions {
  /// How often to evaluate all cases, each time in fresh processes.
  unsigned NumRuns = 1;
  /// Where the results of tasks are kept until the job has ended. Empty for a
  /// file in the cache.
  std::string JournalPath;
  /// Whether to reuse nothing from the journal.
  bool Fresh = false;
};

/// Evaluates all of \p Cases. Records and errors are as for an Evaluator. Tasks
/// go on from where the same job was stopped, and give its records again.
Error runSweep(const Sweep &Cases, const SweepRunOptions &Repeats,
               const RunOptions &Opts, const WorkerContext &Workers,
               Evaluator::RecordCallback Emit);

} // namespace gpubench

#endif // GPUBENCH_EXEC_RUNNER_H
