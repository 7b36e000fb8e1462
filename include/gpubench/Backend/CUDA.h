//===- CUDA.h - The CUDA backend --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Compiles kernels with NVRTC or nvcc and runs them on an NVIDIA GPU.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_BACKEND_CUDA_H
#define GPUBENCH_BACKEND_CUDA_H

#include "gpubench/Compile/Compiler.h"
#include "gpubench/Support/InstalledPart.h"

namespace gpubench {

class Device;

/// Needs no GPU and no driver. Fails if neither NVRTC nor nvcc can be found.
Expected<std::unique_ptr<Compiler>> createCUDACompiler();

/// NVRTC, its headers, CUPTI and nvcc.
std::vector<InstalledPart> listCUDAParts();

/// The visible GPUs. Fails, with the reason, if there is none.
Expected<std::vector<std::unique_ptr<Device>>> findCUDADevices();

// The rest is for measuring within a program that may be using CUDA itself.

Expected<std::unique_ptr<Device>> createCUDADevice(int Ordinal);

enum class CUDAState : uint8_t {
  /// There is no driver, or no visible GPU.
  Absent,
  /// There is a GPU, but this thread has no context and none is active.
  Unused,
  InUse,
};

/// Works with any driver, and creates no context.
CUDAState probeCUDA();

struct CUDAContext {
  int Ordinal = 0;
  /// Changes when the device is reset.
  uint64_t ID = 0;
};

/// That of the calling thread, which is created if there is none.
Expected<CUDAContext> currentCUDAContext();

} // namespace gpubench

#endif // GPUBENCH_BACKEND_CUDA_H
