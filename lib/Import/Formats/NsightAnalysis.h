//===- NsightAnalysis.h - What a profile says of a kernel -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Explains a kernel that Nsight Compute has profiled as one that gpubench has
/// measured.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_IMPORT_FORMATS_NSIGHTANALYSIS_H
#define GPUBENCH_LIB_IMPORT_FORMATS_NSIGHTANALYSIS_H

#include "gpubench/Record/Record.h"

namespace gpubench {

/// Adds the standard figures, the rate of arithmetic and a diagnosis, as far as
/// the metrics of \p R give them. Those have Nsight Compute's names.
void analyzeNsightKernel(Record &R);

} // namespace gpubench

#endif // GPUBENCH_LIB_IMPORT_FORMATS_NSIGHTANALYSIS_H
