//===- KernelTable.cpp - Launches in bounded memory -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/TraceData/KernelTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace gpubench;
using namespace gpubench::trace;

void LaunchTotals::merge(const LaunchTotals &Other) {
  if (Count && Other.Count) {
    double Gap = Other.meanNs() - meanNs();
    Scatter += Gap * Gap * Count * Other.Count / (Count + Other.Count);
  }
  Scatter += Other.Scatter;
  Count += Other.Count;
  SumNs += Other.SumNs;
  MinNs = std::min(MinNs, Other.MinNs);
  MaxNs = std::max(MaxNs, Other.MaxNs);
}

void KernelTable::halve(KernelTimes &Times) {
  llvm::erase_if(Times.Samples, [this](Launch) { return Random() & 1; });
  ++Times.Halvings;
}

void KernelTable::trim(KernelTimes &Times) {
  if (Times.Samples.size() <= SampleLimit)
    return;
  while (Times.Samples.size() > SampleLimit)
    halve(Times);
  Times.Samples.shrink_to_fit();
}

void KernelTable::makeRoomForShape() {
  constexpr size_t SampleBudget = size_t(1) << 20, LowestLimit = 32;
  if (++NumShapes * SampleLimit <= SampleBudget || SampleLimit == LowestLimit)
    return;
  SampleLimit /= 2;
  for (Shapes &Kernel : llvm::make_second_range(ByName))
    for (KernelTimes &Times : llvm::make_second_range(Kernel))
      trim(Times);
}

KernelTimes &KernelTable::find(StringRef Name, const LaunchShape &Shape) {
  auto Named = ByName.find(std::string_view(Name));
  Shapes &Kernel = Named == ByName.end() ? ByName[Name.str()] : Named->second;
  if (auto Known = Kernel.find(Shape); Known != Kernel.end())
    return Known->second;
  if (NumShapes == MostShapes || Shape.isOverflow())
    return Kernel[{.Device = Shape.Device}];
  makeRoomForShape();
  return Kernel[Shape];
}

void KernelTable::add(StringRef Name, const LaunchShape &Shape, Launch One,
                      const Footprint &Uses) {
  KernelTimes &Times = find(Name, Shape);
  Times.Uses = Uses;
  Times.Totals.merge({1, One.DurationNs, One.DurationNs, One.DurationNs});
  if (static_cast<uint64_t>(llvm::countr_zero(Random())) < Times.Halvings)
    return;
  Times.Samples.push_back(One);
  trim(Times);
}

void KernelTable::merge(StringRef Name, const LaunchShape &Shape,
                        KernelTimes More) {
  KernelTimes &Times = find(Name, Shape);
  Times.Uses = More.Uses;
  Times.Totals.merge(More.Totals);
  while (Times.Halvings != More.Halvings)
    halve(Times.Halvings < More.Halvings ? Times : More);
  llvm::append_range(Times.Samples, More.Samples);
  trim(Times);
}
