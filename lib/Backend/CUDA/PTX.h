//===- PTX.h - Reading PTX --------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What both compilers learn about a kernel from its PTX.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_CUDA_PTX_H
#define GPUBENCH_LIB_BACKEND_CUDA_PTX_H

#include "gpubench/Support/LLVM.h"

namespace gpubench::cuda {

/// Whether \p Symbol is a __global__ function.
inline bool definesKernel(StringRef PTX, StringRef Symbol) {
  return PTX.contains((".entry " + Symbol + "(").str());
}

/// The kernel's CompiledKernel::MatrixType.
StringRef findMatrixType(StringRef PTX, StringRef Symbol);

inline bool mayPersistInCache(StringRef PTX) {
  return PTX.contains("L2::evict_last") || PTX.contains("L2::cache_hint");
}

} // namespace gpubench::cuda

#endif // GPUBENCH_LIB_BACKEND_CUDA_PTX_H
