//===- FakeHIP.h - A stand-in for the HIP runtime ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The stand-in runs each kernel on the host as it is launched. Its events read
/// a clock that only kernels advance, so every time is exact. It reads:
///
///   FAKE_HIP_DEVICES  how many devices the machine has (default 1)
///   FAKE_HIP_ARCH     their architectures, with commas; the last repeats
///   FAKE_HIP_L2       the size of L2 that they report (default 1 MiB)
///   FAKE_HIP_NO_UUID  if set, they have no UUID, as many Radeons have none
///   FAKE_HIP_MAJOR    the major version that the runtime reports
///   FAKE_HIP_NO_CLOCK if set, asking for their wall clock's rate is an error
///   FAKE_HIP_BUSY     if set, another process seems to be using them
///   FAKE_HIP_LOG      a file that gets "DEVICE PID KERNEL" for each launch of
///                     a test kernel, and "DEVICE PID flush BYTES"
///
/// Device N of the machine has the UUID GPU-fa4e00000000000N.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TEST_HIP_FAKEHIP_H
#define GPUBENCH_TEST_HIP_FAKEHIP_H

#include <cstdint>
#include <hip/hip_runtime_api.h>
#include <string>
#include <string_view>

namespace fakehip {

struct Launch {
  void **Args;
  unsigned NumBlocks;

  template <typename T> T arg(unsigned Index) const {
    return *static_cast<T *>(Args[Index]);
  }
};

struct Kernel {
  std::string_view Name;
  /// Returns the nanoseconds that the launch is to have taken.
  uint64_t (*Run)(const Launch &);
};

/// The emulation of the kernel with this plain or mangled name, or null.
const Kernel *findKernel(std::string_view Symbol);

/// Makes every later wait fail, as a fault on a GPU does.
void raiseFault(hipError_t Code);

/// Keeps \p Code until hipGetLastError() is called, as HIP 7 does.
hipError_t remember(hipError_t Code);

/// Appends a line about the current device to FAKE_HIP_LOG.
void logLaunch(std::string_view What);

} // namespace fakehip

#endif // GPUBENCH_TEST_HIP_FAKEHIP_H
