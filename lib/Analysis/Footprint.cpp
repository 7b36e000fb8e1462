//===- Footprint.cpp - What a launch takes of the GPU ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Analysis/Footprint.h"
#include "gpubench/Analysis/Architecture.h"
#include "gpubench/Analysis/Figures.h"
#include "llvm/Support/MathExtras.h"
#include <climits>

using namespace gpubench;

static unsigned countWarps(const Footprint &Kernel) {
  return llvm::divideCeil(std::max(Kernel.Threads, 1U), Architecture::WarpSize);
}

BlockLimits::BlockLimits(const Footprint &Kernel, const Architecture &Arch)
    : Warps(Arch.MaxWarps / countWarps(Kernel)), Slots(Arch.MaxBlocks) {
  // Each scheduler has its own part of the registers, which it hands to warps
  // in such units.
  constexpr unsigned RegisterUnit = 256;
  constexpr unsigned Parts = Architecture::NumSchedulers;
  unsigned OfWarp = llvm::alignTo(
      std::max(Kernel.Registers, 1U) * Architecture::WarpSize, RegisterUnit);
  Registers =
      Architecture::NumRegisters / Parts / OfWarp * Parts / countWarps(Kernel);

  uint64_t OfBlock =
      llvm::alignTo(uint64_t(Kernel.SharedBytes) + Arch.reservedSharedBytes(),
                    Arch.sharedUnitBytes());
  unsigned Capacity =
      Kernel.SharedCapacity ? Kernel.SharedCapacity : Arch.SharedKiB << 10;
  Shared = OfBlock ? Capacity / OfBlock : UINT_MAX;
}

StringRef BlockLimits::describe(double Occupancy) const {
  if (Occupancy >= 1)
    return "nothing";
  if (least() == std::min(Warps, Slots))
    return "block size";
  return Registers <= Shared ? "registers" : "shared memory";
}

void gpubench::addFootprint(Record &R, const Footprint &Kernel,
                            const Multiprocessors &GPU) {
  const Architecture *Arch = Architecture::find(GPU.Arch);
  R.Metrics.push_back(figure::Registers(
      std::max(Kernel.Registers, Arch ? Architecture::MinThreadRegisters : 0)));
  if (Kernel.LocalBytes)
    R.Metrics.push_back(figure::LocalBytes(*Kernel.LocalBytes));
  R.Metrics.push_back(figure::SharedBytes(Kernel.SharedBytes));

  double Resident = Kernel.ResidentBlocks, Occupancy = 0;
  if (Arch) {
    BlockLimits Limits(Kernel, *Arch);
    if (!Resident)
      Resident = Limits.least();
    Occupancy = Resident * countWarps(Kernel) / Arch->MaxWarps;
    // The runtime knows of further limits, such as that of barriers.
    if (Resident == Limits.least())
      R.Context.set(OccupancyLimitKey, Limits.describe(Occupancy));
  } else if (Resident && GPU.MaxThreads) {
    Occupancy = std::min(Resident * Kernel.Threads / GPU.MaxThreads, 1.0);
  } else {
    return;
  }
  R.Metrics.push_back(figure::Occupancy(Occupancy));
  if (Resident && GPU.Count)
    R.Metrics.push_back(figure::Waves(Kernel.Blocks / (Resident * GPU.Count)));
}
