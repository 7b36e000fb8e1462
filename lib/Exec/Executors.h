//===- Executors.h - The executors that are built in ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_EXEC_EXECUTORS_H
#define GPUBENCH_LIB_EXEC_EXECUTORS_H

#include "gpubench/Exec/Executor.h"

namespace gpubench {

std::unique_ptr<Executor> createKernelExecutor(const ExecutorContext &Context);
std::unique_ptr<Executor> createCommandExecutor(const ExecutorContext &Context);

std::unique_ptr<Executor> createPythonExecutor(const ExecutorContext &Context);

/// Gives each of \p Sides its record, of those that a worker has measured
/// together.
void giveResults(ArrayRef<ActiveCase *> Sides, std::vector<Record> Records);

} // namespace gpubench

#endif // GPUBENCH_LIB_EXEC_EXECUTORS_H
