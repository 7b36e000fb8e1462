//===- KernelTable.h - Launches in bounded memory ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Sums up any number of kernel launches by name and shape.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TRACEDATA_KERNELTABLE_H
#define GPUBENCH_TRACEDATA_KERNELTABLE_H

#include "gpubench/Analysis/Footprint.h"
#include "gpubench/Support/LLVM.h"
#include <array>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace gpubench::trace {

/// What tells the launches of one kernel apart.
struct LaunchShape {
  uint32_t Device = 0;
  std::array<uint32_t, 3> Grid = {}, Block = {};
  uint32_t DynamicSharedBytes = 0;

  /// Whether it stands for all the shapes that found the table full.
  bool isOverflow() const { return Grid[0] == 0; }
  auto operator<=>(const LaunchShape &) const = default;
};

struct Launch {
  uint64_t StartNs = 0, DurationNs = 0;
};

/// Exact figures of all the launches.
struct LaunchTotals {
  uint64_t Count = 0, SumNs = 0, MinNs = UINT64_MAX, MaxNs = 0;
  /// The sum of the squared distances from the mean.
  double Scatter = 0;

  double meanNs() const { return static_cast<double>(SumNs) / Count; }
  void merge(const LaunchTotals &Other);
};

struct KernelTimes {
  LaunchTotals Totals;
  /// Each launch is among the samples with a chance of 2^-Halvings. Chance, as
  /// a fixed stride would fall into step with the program's loops.
  uint64_t Halvings = 0;
  /// In no order.
  std::vector<Launch> Samples;
  /// That of the latest.
  Footprint Uses;
};

class KernelTable {
public:
  static constexpr size_t MostShapes = 20'000;
  /// Samples of one shape. It falls as the table grows.
  static constexpr size_t MostSamples = 1024;

  using Shapes = std::map<LaunchShape, KernelTimes>;
  using Kernels = std::map<std::string, Shapes, std::less<>>;

  void add(StringRef Name, const LaunchShape &Shape, Launch One,
           const Footprint &Uses = {});
  /// Adds launches that another table has summed up.
  void merge(StringRef Name, const LaunchShape &Shape, KernelTimes More);

  const Kernels &kernels() const { return ByName; }

private:
  KernelTimes &find(StringRef Name, const LaunchShape &Shape);
  void makeRoomForShape();
  void halve(KernelTimes &Times);
  void trim(KernelTimes &Times);

  Kernels ByName;
  size_t NumShapes = 0;
  size_t SampleLimit = MostSamples;
  std::mt19937_64 Random;
};

} // namespace gpubench::trace

#endif // GPUBENCH_TRACEDATA_KERNELTABLE_H
