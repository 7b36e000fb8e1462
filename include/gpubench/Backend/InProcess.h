//===- InProcess.h - The GPU of another program -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the GPU that the program around us is using, whichever its vendor. A
/// backend that was not built gives errors.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_BACKEND_INPROCESS_H
#define GPUBENCH_BACKEND_INPROCESS_H

#include "gpubench/Measure/Device.h"

namespace gpubench {

struct GPUUse {
  /// The host's if the process has no GPU.
  BackendKind Backend = BackendKind::Host;
  /// Whether the process may have given that GPU work already.
  bool IsStarted = false;
};

/// An AMD GPU counts only if the process has loaded HIP's runtime, in whichever
/// version. It outranks an NVIDIA GPU that has no context.
GPUUse probeGPU();

struct GPUContext {
  BackendKind Backend;
  int Ordinal = 0;
  /// Changes when the device is reset, if the vendor tells that.
  uint64_t ID = 0;

  auto operator<=>(const GPUContext &) const = default;
};

/// That of the calling thread, which is created if there is none.
Expected<GPUContext> currentGPU(BackendKind Backend);

Expected<std::unique_ptr<Device>> createGPU(BackendKind Backend, int Ordinal);

} // namespace gpubench

#endif // GPUBENCH_BACKEND_INPROCESS_H
