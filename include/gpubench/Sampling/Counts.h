//===- Counts.h - What a GPU's counters saw ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SAMPLING_COUNTS_H
#define GPUBENCH_SAMPLING_COUNTS_H

#include "gpubench/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace gpubench {

struct Counts {
  /// The name and the unit are Nsight Compute's.
  struct Reading {
    std::string Name, Unit;
    double Value = 0;
  };

  std::vector<Reading> Readings;
  /// Why some or all of the counters are missing, and what would help.
  std::string Problem;

  /// Those of an operation, from the like lists of its \p Kernels: its traffic
  /// to memory is their sum, and all else is its longest kernel's.
  static Counts merge(ArrayRef<std::vector<Reading>> Kernels);
};

/// The standard counters, followed by the \p Further ones.
std::vector<std::string> listCounters(ArrayRef<std::string> Further);

} // namespace gpubench

#endif // GPUBENCH_SAMPLING_COUNTS_H
