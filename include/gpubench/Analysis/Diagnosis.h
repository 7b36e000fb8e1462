//===- Diagnosis.h - What limits a kernel -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Names the limit that a record's figures prove, and otherwise none.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_ANALYSIS_DIAGNOSIS_H
#define GPUBENCH_ANALYSIS_DIAGNOSIS_H

#include "gpubench/Analysis/Footprint.h"
#include "gpubench/Record/Record.h"

namespace gpubench {

/// What is known of a case beyond its record.
struct Evidence {
  /// Of the longest kernel. Only its shape and its RegisterCap are used.
  Footprint Kernel;
  Multiprocessors GPU;
  /// The time of one launch of that kernel, if it is not the record's, and the
  /// share of the device's work that all such launches are.
  std::optional<double> KernelNs;
  double KernelShare = 1;
  /// The share that is copies and fills.
  double CopyShare = 0;
  /// Whether that kernel shares the device with other work.
  bool Overlaps = false;
  /// Whether 'bytes' may be taken for traffic that passes the last cache once.
  bool TrustsBytes = true;
  /// Whether the peak of flops_utilization is surely that of the unit in use.
  bool TrustsPeak = false;
  /// If the cache explains a bandwidth above the peak, what it is called.
  StringRef HelpingCache;
};

/// \p R has its time, and all the figures that it is to have.
Diagnosis diagnose(const Record &R, const Evidence &Known);

} // namespace gpubench

#endif // GPUBENCH_ANALYSIS_DIAGNOSIS_H
