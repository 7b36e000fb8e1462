//===- Confirmation.h - Differences that a process may cause ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Interleaving cancels what the machine does to both sides, but not what lasts
/// for the life of one side's process. That is usually small, and a record's
/// "pair_floor" allows for it. But memory that does not move between samples
/// can make a heavy operation much slower in one process, which only another
/// shows.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_PYTHON_CONFIRMATION_H
#define GPUBENCH_PYTHON_CONFIRMATION_H

#include "gpubench/Record/Record.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpubench::python {

/// The usual deviation that separate processes add to the ratio of \p Side's
/// time and another's.
double findPairFloor(const Record &Side);

/// Measures the sides of these indices again, interleaved, in new processes.
using Remeasure =
    llvm::function_ref<Expected<std::vector<Record>>(ArrayRef<size_t> Sides)>;

/// If one process could have caused a difference between those of \p Records
/// that worked, measures those once or twice more. They are then replaced by
/// the records of the most typical attempt, or of one in which a side failed.
Error confirmDifferences(MutableArrayRef<Record> Records, Remeasure Again);

} // namespace gpubench::python

#endif // GPUBENCH_PYTHON_CONFIRMATION_H
