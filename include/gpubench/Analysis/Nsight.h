//===- Nsight.h - Nsight Compute's names and units --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// CUPTI's counters have the names of Nsight Compute's metrics, so measured and
/// imported ones become figures in one way.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_ANALYSIS_NSIGHT_H
#define GPUBENCH_ANALYSIS_NSIGHT_H

#include "gpubench/Record/Record.h"

namespace gpubench::nsight {

inline constexpr StringLiteral Duration = "gpu__time_duration.sum",
                               DRAMBytes = "dram__bytes.sum";

/// The counters from which CountedFigures are made.
std::vector<std::string> standardCounters();

/// Our unit for one such as "Kbyte/second" or "%", and the factor to it.
std::pair<std::string, double> standardizeUnit(StringRef Unit);

/// The figures that the metrics of \p Raw give. Those have standard units, and
/// the names of Nsight Compute's raw page or the labels of its details page.
std::vector<Metric> findFigures(const Record &Raw);

} // namespace gpubench::nsight

#endif // GPUBENCH_ANALYSIS_NSIGHT_H
