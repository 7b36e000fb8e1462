//===- Installation.h - Where ROCm is ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the parts of ROCm: under $ROCM_PATH, where the build found them, under
/// /opt/rocm, or among the Python packages that bring it for PyTorch.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_HIP_INSTALLATION_H
#define GPUBENCH_LIB_BACKEND_HIP_INSTALLATION_H

#include "gpubench/Support/SharedLibrary.h"
#include <optional>

namespace gpubench::hip {

/// Fails if the process has loaded several copies of the runtime.
Error checkOneRuntime();

/// The runtime that the process has loaded, or else the first that is found.
/// Fails if that one cannot be used.
Expected<SharedLibrary> openRuntimeLibrary();

/// The real path of the library that holds hiprtc. It is the one beside a
/// runtime that the process has loaded, if there is one.
Expected<std::string> findHIPRTCLibrary();

/// gpubench-worker-hip, which may be this program.
Expected<std::string> findWorker();

/// After $ROCM_PATH, this also searches $PATH.
std::optional<std::string> findHIPCC();

} // namespace gpubench::hip

#endif // GPUBENCH_LIB_BACKEND_HIP_INSTALLATION_H
