//===- DeviceInfo.h - Facts about a device ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What records and listings say about a device.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SAMPLING_DEVICEINFO_H
#define GPUBENCH_SAMPLING_DEVICEINFO_H

#include "gpubench/Analysis/Footprint.h"
#include "gpubench/Kernel/KernelCase.h"

namespace gpubench {

/// What is unknown is empty or 0.
struct DeviceInfo {
  BackendKind Backend = BackendKind::Host;
  std::string Name;
  /// Tells physical devices of one machine apart.
  std::string UUID;
  /// Such as "sm_90" or "x86_64".
  std::string Arch;
  /// What to compile for by default, such as "sm_90a".
  std::string Target;
  std::string Driver;
  std::string Runtime;
  /// The name of the machine.
  std::string Machine;
  uint64_t MemoryBytes = 0;
  /// The size of the last-level cache.
  uint64_t CacheBytes = 0;
  double PeakBytesPerSecond = 0;
  double PeakClockHz = 0;
  unsigned NumMultiprocessors = 0, MultiprocessorThreads = 0;

  Multiprocessors multiprocessors() const {
    return {Arch, NumMultiprocessors, MultiprocessorThreads};
  }
};

/// How much other data drives a kernel's own out of the last-level cache.
uint64_t evictionBytes(const DeviceInfo &Info);

/// The context keys that describe a device. Unknown ones are left out.
ScalarMap describeDevice(const DeviceInfo &Info);

} // namespace gpubench

#endif // GPUBENCH_SAMPLING_DEVICEINFO_H
