//===- Cubin.h - What ptxas knows of a kernel -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads the resources of kernels from their machine code, without a GPU.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_ANALYSIS_CUBIN_H
#define GPUBENCH_ANALYSIS_CUBIN_H

#include "gpubench/Analysis/Footprint.h"
#include "llvm/ADT/StringMap.h"

namespace gpubench {

/// The registers, their cap, and the local and static shared memory of each
/// function in \p Cubin, by its symbol. Empty for any other kind of image.
llvm::StringMap<Footprint> readCubin(StringRef Cubin);

} // namespace gpubench

#endif // GPUBENCH_ANALYSIS_CUBIN_H
