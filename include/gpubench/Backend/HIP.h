//===- HIP.h - The HIP backend ----------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Compiles kernels with hiprtc or hipcc and runs them on an AMD GPU.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_BACKEND_HIP_H
#define GPUBENCH_BACKEND_HIP_H

#include "gpubench/Compile/Compiler.h"

namespace gpubench {

class Device;

/// Needs no GPU and no driver. Fails if hiprtc cannot be found.
Expected<std::unique_ptr<Compiler>> createHIPCompiler();

/// The visible GPUs. Fails, with the reason, if there is none.
Expected<std::vector<std::unique_ptr<Device>>> findHIPDevices();

// These are for measuring within a program that may be using HIP itself. They
// take the runtime that it has loaded, if any, and fail if it has several.

Expected<std::unique_ptr<Device>> createHIPDevice(int Ordinal);

/// The ordinal of the calling thread's device.
Expected<int> currentHIPDevice();

/// How the runtime's file name starts. PyTorch's copy has no version after it.
inline constexpr StringLiteral HIPRuntimeName = "libamdhip64.so";

/// Some input makes hiprtc end its process, so it runs in a child: the HIP
/// worker, with HIPRTCRole as its first argument.
inline constexpr StringLiteral HIPRTCRole = "hiprtc";

/// The whole of that child's main(). \p Args are the ones after the role.
int runHIPRTC(ArrayRef<const char *> Args);

} // namespace gpubench

#endif // GPUBENCH_BACKEND_HIP_H
