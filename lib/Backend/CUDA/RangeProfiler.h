//===- RangeProfiler.h - Hardware counters ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads a GPU's counters through CUPTI's range profiler.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_CUDA_RANGEPROFILER_H
#define GPUBENCH_LIB_BACKEND_CUDA_RANGEPROFILER_H

#include "gpubench/Backend/GPU.h"
#include <cuda.h>

namespace gpubench::cuda {

/// For the GPU of the number \p Ordinal, whose context is \p Context. Nothing
/// is loaded before the first count.
std::unique_ptr<gpu::Profiler> createRangeProfiler(int Ordinal,
                                                   CUcontext Context);

} // namespace gpubench::cuda

#endif // GPUBENCH_LIB_BACKEND_CUDA_RANGEPROFILER_H
