//===- Tasks.h - Tasks and their candidates ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads what --task names, and matches candidates to it by their files' names.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PLAN_TASKS_H
#define GPUBENCH_LIB_PLAN_TASKS_H

#include "gpubench/Plan/PlannedCase.h"

namespace gpubench {

/// The value of the parameter "variant" for a task's reference.
inline constexpr StringLiteral ReferenceVariant = "reference";

struct TaskCandidate {
  /// Absolute.
  std::string Path;
  /// The file's name without its extension. No other of the task's has it.
  std::string Name;
  /// What that name tells.
  ScalarMap Context;
};

struct Task {
  /// A kernel or Python code, with a reference.
  Benchmark Spec;
  /// Not empty.
  std::vector<TaskCandidate> Candidates;
  /// For all its records.
  ScalarMap Context;
};

/// The tasks at \p Path that have candidates among the files and directories
/// \p Candidates, in order. There is at least one.
Expected<std::vector<Task>> loadTasks(StringRef Path,
                                      ArrayRef<std::string> Candidates,
                                      const LoadOptions &Opts);

/// Makes \p Planned, a case of a task's spec, time the reference.
void useReference(PlannedCase &Planned);
/// Makes it time and verify \p Candidate in place of the spec's own code.
void useCandidate(PlannedCase &Planned, const TaskCandidate &Candidate);

} // namespace gpubench

#endif // GPUBENCH_LIB_PLAN_TASKS_H
