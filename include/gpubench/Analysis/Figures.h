//===- Figures.h - The metrics that explain a time --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a kernel takes of the GPU, and what the GPU's counters saw of it.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_ANALYSIS_FIGURES_H
#define GPUBENCH_ANALYSIS_FIGURES_H

#include "gpubench/Record/Record.h"

namespace gpubench {

/// A metric that tells why a time is what it is.
struct Figure {
  StringLiteral Name;
  /// What a sentence or a narrow column calls it.
  StringLiteral Label;
  StringLiteral Unit;
  Better Direction;

  Metric operator()(double Value) const {
    return {Name.str(), Unit.str(), Direction, Value};
  }
  std::optional<double> of(const Record &R) const;
  /// With two digits, such as "212", "1.2 kB" or "56%".
  std::string format(double Value) const;
};

namespace figure {
inline constexpr Figure Registers{"registers", "registers", "", Better::Lower},
    LocalBytes{"local_bytes", "local", "B", Better::Lower},
    SharedBytes{"shared_bytes", "shared", "B", Better::Lower},
    Occupancy{"occupancy", "occupancy", "fraction", Better::Higher},
    Waves{"waves", "waves", "", Better::Unknown};

inline constexpr Figure FlopsUtilization{"flops_utilization", "of peak flops",
                                         "fraction", Better::Higher};

inline constexpr Figure DRAMBytes{"dram_bytes", "DRAM traffic", "B",
                                  Better::Lower},
    DRAMUtilization{"dram_utilization", "DRAM", "fraction", Better::Higher},
    /// That of the busiest among DRAM, the caches and shared memory.
    MemoryUtilization{"memory_utilization", "memory", "fraction",
                      Better::Higher},
    L2HitRate{"l2_hit_rate", "L2 hits", "fraction", Better::Higher},
    ComputeUtilization{"compute_utilization", "compute", "fraction",
                       Better::Higher},
    TensorUtilization{"tensor_utilization", "tensor", "fraction",
                      Better::Higher},
    AchievedOccupancy{"achieved_occupancy", "achieved", "fraction",
                      Better::Higher},
    /// Of the instructions, those that load from local memory or store to it.
    LocalShare{"local_share", "local accesses", "fraction", Better::Lower};
} // namespace figure

/// On an H200, the tensor cores show as up to 0.2% active in kernels that have
/// no matrix instruction.
inline constexpr double IdleTensorShare = 0.01;

/// Those that follow from the code and the launch, and so repeat exactly.
inline constexpr const Figure *FootprintFigures[] = {
    &figure::Registers, &figure::LocalBytes, &figure::SharedBytes,
    &figure::Occupancy, &figure::Waves};

/// Those that the counters give.
inline constexpr const Figure *CountedFigures[] = {
    &figure::DRAMBytes,          &figure::DRAMUtilization,
    &figure::MemoryUtilization,  &figure::L2HitRate,
    &figure::ComputeUtilization, &figure::TensorUtilization,
    &figure::AchievedOccupancy,  &figure::LocalShare};

/// Null unless \p Name is that of a figure in either list.
const Figure *findFigure(StringRef Name);

/// The key in a context that says what keeps the occupancy from being higher:
/// "registers", "shared memory", "block size" or "nothing".
inline constexpr StringLiteral OccupancyLimitKey = "occupancy_limit";

/// As Figure::format(), for any value in "B", "fraction" or no unit.
std::string formatBriefly(double Value, StringRef Unit);

} // namespace gpubench

#endif // GPUBENCH_ANALYSIS_FIGURES_H
