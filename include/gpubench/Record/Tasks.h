//===- Tasks.h - The records of a task --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A task has a record for its reference, and one for each candidate. They are
/// told apart by the parameter "variant".
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_RECORD_TASKS_H
#define GPUBENCH_RECORD_TASKS_H

#include "gpubench/Record/Record.h"

namespace gpubench {

/// The numbers by which KernelBench knows a task and a candidate.
struct TaskNumbers {
  std::optional<int64_t> Level, Problem, Sample;

  static TaskNumbers find(const ScalarMap &Context);
};

/// Whether \p R is a task's reference or one of its candidates.
bool isOfTask(const Record &R);
bool isTaskReference(const Record &R);

/// The 19 of "19_ReLU".
std::optional<int64_t> problemNumberOf(StringRef TaskName);

/// Whether \p M, a metric of \p R, is not the candidate's own but that of the
/// reference which alternated with it.
bool isReferenceMetric(const Record &R, const Metric &M);
/// Those metrics under their usual names, with the context of \p Candidate.
/// Nothing if it has none.
std::optional<Record> extractReference(const Record &Candidate);

} // namespace gpubench

#endif // GPUBENCH_RECORD_TASKS_H
