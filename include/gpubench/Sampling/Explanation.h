//===- Explanation.h - Why a time is what it is -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Adds a kernel's resources, its counters and a diagnosis to its record.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SAMPLING_EXPLANATION_H
#define GPUBENCH_SAMPLING_EXPLANATION_H

#include "gpubench/Kernel/CompiledKernel.h"
#include "gpubench/Sampling/KernelLog.h"
#include "gpubench/Sampling/Summary.h"

namespace gpubench {

/// What was learnt of a target beside its times. Any part may be missing.
struct Insight {
  /// That of a target which is one kernel. Any other has a log.
  std::optional<Footprint> Kernel;
  KernelLog Kernels;
  std::optional<Counts> Counted;
};

/// As far as \p Code tells. It has no registers unless that is a cubin.
Footprint findFootprint(const CompiledKernel &Code, const LaunchShape &Shape);

/// The type in which a kernel with such inputs is taken to do its arithmetic:
/// the narrowest of FlopsTypes, but "i8" only if there is no float. Or empty.
StringRef inferFlopsType(ArrayRef<ElementType> Inputs);

/// Whether the last-level cache alone can account for the bandwidth of \p Done
/// in \p TimeNs being above the memory's peak.
bool cacheExplainsRate(const Work &Done, double TimeNs, const Setup &Method);

/// "L2" or "last-level".
StringRef nameOfLastCache(const DeviceInfo &Info);

/// \p R is what summarize() has made.
void explain(Record &R, const Insight &Seen, const Work &Done,
             const Setup &Method);

} // namespace gpubench

#endif // GPUBENCH_SAMPLING_EXPLANATION_H
