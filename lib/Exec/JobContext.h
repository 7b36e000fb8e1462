//===- JobContext.h - The context of a job's records ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Says in each record where and how it was measured.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_EXEC_JOBCONTEXT_H
#define GPUBENCH_LIB_EXEC_JOBCONTEXT_H

#include "gpubench/Exec/Executor.h"

namespace gpubench {

class JobContext {
public:
  /// \p Extra is what the user adds, and outranks the rest.
  JobContext(std::optional<size_t> NumPlanned, ScalarMap Extra);

  /// Says that each planned case gives \p Count records.
  void setCopies(size_t Count) { NumCopies = Count; }

  /// Names \p R, which is a result of \p Case, and completes its context.
  void complete(Record &R, const ActiveCase &Case);
  /// Makes \p R, which another job has completed, count as one of this job.
  void adopt(Record &R) const;

private:
  const ScalarMap &commitOf(const Benchmark &Spec);

  std::string JobID;
  std::optional<size_t> NumPlanned;
  size_t NumCopies = 1;
  ScalarMap Extra;
  /// The directory of the latest spec, and its commit.
  std::optional<std::string> Directory;
  ScalarMap Commit;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_EXEC_JOBCONTEXT_H
