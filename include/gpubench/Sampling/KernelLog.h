//===- KernelLog.h - The kernels of an operation ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Sums up the kernels that a timer has seen one operation launch.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SAMPLING_KERNELLOG_H
#define GPUBENCH_SAMPLING_KERNELLOG_H

#include "gpubench/Analysis/Footprint.h"
#include <map>

namespace gpubench {

/// The launches of one kernel with one size of grid, or all copies or fills.
struct KernelRuns {
  /// A symbol, or "copy" or "fill".
  std::string Name;
  /// Absent for copies and fills.
  std::optional<Footprint> Uses;
  double TotalNs = 0;
  uint64_t Count = 1;
  /// The part of TotalNs that the device did not need, as work ran side by
  /// side.
  double OverlapNs = 0;

  double meanNs() const { return TotalNs / Count; }
};

class KernelLog {
public:
  void add(const KernelRuns &More);
  std::vector<KernelRuns> entries() const;
  bool empty() const { return ByKind.empty(); }

  /// The kernel whose single launch takes longest, or null.
  const KernelRuns *longest() const;
  /// The sum of all the work, or of its copies and fills.
  double totalNs(bool OnlyCopies = false) const;
  /// Such as "gemm 93.0%, relu 7.0%", with the largest share first.
  std::string describeShares() const;

private:
  std::map<std::pair<std::string, uint64_t>, KernelRuns> ByKind;
};

} // namespace gpubench

#endif // GPUBENCH_SAMPLING_KERNELLOG_H
