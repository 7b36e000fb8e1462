//===- Footprint.h - What a launch takes of the GPU -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Derives a kernel's possible occupancy from its resources and its shape.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_ANALYSIS_FOOTPRINT_H
#define GPUBENCH_ANALYSIS_FOOTPRINT_H

#include "gpubench/Record/Record.h"

namespace gpubench {

struct Architecture;

/// One launch of a kernel. A limit or a capacity of 0 is not known.
struct Footprint {
  /// Of a thread.
  uint32_t Registers = 0;
  std::optional<uint32_t> LocalBytes;
  /// The most registers that the compiler was allowed to use.
  uint32_t RegisterCap = 0;
  /// Of a block. The bytes are static and dynamic, without the driver's own.
  uint32_t SharedBytes = 0, Threads = 0;
  uint64_t Blocks = 0;
  /// The shared memory of a multiprocessor, if the program has chosen it.
  uint32_t SharedCapacity = 0;
  /// How many blocks fit on a multiprocessor, if the runtime has said so.
  uint32_t ResidentBlocks = 0;
};

/// What a footprint is held against.
struct Multiprocessors {
  /// Such as "sm_90".
  StringRef Arch;
  /// These are 0 if they are not known.
  unsigned Count = 0, MaxThreads = 0;
};

/// How many blocks each resource of a multiprocessor has room for.
struct BlockLimits {
  unsigned Registers, Shared, Warps, Slots;

  BlockLimits(const Footprint &Kernel, const Architecture &Arch);
  BlockLimits(unsigned Registers, unsigned Shared, unsigned Warps,
              unsigned Slots)
      : Registers(Registers), Shared(Shared), Warps(Warps), Slots(Slots) {}

  unsigned least() const { return std::min({Registers, Shared, Warps, Slots}); }
  /// The value for OccupancyLimitKey, given the \p Occupancy that they allow.
  StringRef describe(double Occupancy) const;
};

/// Adds those of FootprintFigures that can be known, and what limits the
/// occupancy.
void addFootprint(Record &R, const Footprint &Kernel,
                  const Multiprocessors &GPU);

} // namespace gpubench

#endif // GPUBENCH_ANALYSIS_FOOTPRINT_H
