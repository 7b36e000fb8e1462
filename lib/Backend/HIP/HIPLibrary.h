//===- HIPLibrary.h - The calls of the HIP runtime --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loads the HIP runtime, and says what its devices are.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_HIP_HIPLIBRARY_H
#define GPUBENCH_LIB_BACKEND_HIP_HIPLIBRARY_H

#include "HIPInterface.h"
#include "gpubench/Sampling/DeviceInfo.h"
#include "llvm/Support/Error.h"

// clang-format off
#define GPUBENCH_HIP_CALLS(X)                                                  \
  X(hipDeviceGetAttribute)                                                     \
  X(hipDeviceGetUuid)                                                          \
  X(hipDeviceSynchronize)                                                      \
  X(hipEventCreate)                                                            \
  X(hipEventDestroy)                                                           \
  X(hipEventElapsedTime)                                                       \
  X(hipEventRecord)                                                            \
  X(hipFree)                                                                   \
  X(hipFuncGetAttribute)                                                       \
  X(hipGetDevice)                                                              \
  X(hipGetDeviceCount)                                                         \
  X(hipGetDeviceProperties)                                                    \
  X(hipGetErrorName)                                                           \
  X(hipGetErrorString)                                                         \
  X(hipGetLastError)                                                           \
  X(hipHostFree)                                                               \
  X(hipHostMalloc)                                                             \
  X(hipIpcCloseMemHandle)                                                      \
  X(hipIpcGetMemHandle)                                                        \
  X(hipIpcOpenMemHandle)                                                       \
  X(hipMalloc)                                                                 \
  X(hipMemcpyAsync)                                                            \
  X(hipModuleGetFunction)                                                      \
  X(hipModuleLaunchKernel)                                                     \
  X(hipModuleLoadData)                                                         \
  X(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor)                        \
  X(hipModuleUnload)                                                           \
  X(hipRuntimeGetVersion)                                                      \
  X(hipSetDevice)                                                              \
  X(hipStreamCreateWithFlags)                                                  \
  X(hipStreamDestroy)                                                          \
  X(hipStreamSynchronize)
// clang-format on

namespace gpubench::hip {

/// The runtime stays loaded until the process ends, so this may be copied.
struct HIPLibrary {
  /// Fails, with the reason, if it sees no GPU.
  static Expected<HIPLibrary> load();

  /// Clears a failure, which HIP 7 would otherwise report to the program around
  /// us, when that next asks for the last error.
  bool succeeded(hipError_t Code) const;
  /// Makes a CaseError of any code but success. It is a crash if the device no
  /// longer works.
  Error check(hipError_t Code, const Twine &Call) const;
  DeviceInfo describe(int Ordinal, const hipDeviceProp_t &Properties) const;
  /// The rate of wall_clock64(), or 0 if the runtime does not tell it.
  int wallClockKHz(int Ordinal) const;

  int NumDevices = 0;

#define DECLARE(Name) decltype(&::Name) Name = nullptr;
  GPUBENCH_HIP_CALLS(DECLARE) // NOLINT(readability-identifier-naming)
#undef DECLARE

  /// hipModuleLaunchCooperativeKernel, or null in the versions that lack it.
  hipError_t (*LaunchCooperative)(hipFunction_t, unsigned, unsigned, unsigned,
                                  unsigned, unsigned, unsigned, unsigned,
                                  hipStream_t, void **) = nullptr;
};

} // namespace gpubench::hip

#endif // GPUBENCH_LIB_BACKEND_HIP_HIPLIBRARY_H
