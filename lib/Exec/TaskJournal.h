//===- TaskJournal.h - Resuming the evaluation of candidates ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps each record of a task under a hash of all that it rests on, until the
/// job has ended.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_EXEC_TASKJOURNAL_H
#define GPUBENCH_LIB_EXEC_TASKJOURNAL_H

#include "gpubench/Exec/Evaluator.h"
#include "gpubench/Exec/Runner.h"
#include "gpubench/Tune/Journal.h"
#include "llvm/ADT/StringMap.h"

namespace gpubench {

class TaskJournal {
public:
  /// Reads what an unfinished job with the same \p Identity has left.
  static Expected<TaskJournal> open(const SweepRunOptions &Opts,
                                    StringRef Identity);

  StringRef path() const { return Log.path(); }
  bool hasEarlier() const { return !Earlier.empty(); }

  /// Gives \p Job the earlier records of a reference and its candidate, or
  /// else their cases. \p Run counts the repetitions of the sweep.
  Error submit(CaseGroup Group, unsigned Run, Evaluator &Job);
  /// Must be given each record of that job, in order.
  Error add(const Record &R);
  /// Forgets everything, so that the next job measures afresh.
  Error finish();

private:
  TaskJournal(Journal Log, bool IsInCache)
      : Log(std::move(Log)), IsInCache(IsInCache) {}

  std::optional<Record> expect(const std::string &Key);

  Journal Log;
  bool IsInCache;
  llvm::StringMap<Record> Earlier;
  /// That of the latest reference.
  std::string TaskKey;
  /// The key of each record that is still to come, or nothing if it is reused.
  std::deque<std::optional<std::string>> Awaited;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_EXEC_TASKJOURNAL_H
