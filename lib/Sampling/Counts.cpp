//===- Counts.cpp - What a GPU's counters saw -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Sampling/Counts.h"
#include "gpubench/Analysis/Nsight.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace gpubench;

Counts Counts::merge(ArrayRef<std::vector<Reading>> Kernels) {
  auto DurationOf = [](ArrayRef<Reading> Kernel) {
    const Reading *Match = llvm::find_if(
        Kernel, [](const Reading &R) { return R.Name == nsight::Duration; });
    return Match == Kernel.end() ? 0 : Match->Value;
  };
  Counts Result{*std::ranges::max_element(Kernels, {}, DurationOf)};
  for (auto [Index, Total] : llvm::enumerate(Result.Readings)) {
    if (Total.Name != nsight::DRAMBytes)
      continue;
    Total.Value = 0;
    for (ArrayRef<Reading> Kernel : Kernels)
      Total.Value += Kernel[Index].Value;
  }
  // A ratio of two counts of 0 is not a number.
  llvm::erase_if(Result.Readings,
                 [](const Reading &R) { return !std::isfinite(R.Value); });
  return Result;
}

std::vector<std::string> gpubench::listCounters(ArrayRef<std::string> Further) {
  std::vector<std::string> Names = nsight::standardCounters();
  for (const std::string &Name : Further)
    if (!llvm::is_contained(Names, Name))
      Names.push_back(Name);
  return Names;
}
