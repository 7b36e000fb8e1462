//===- VisibleDevices.h - The devices to lease from -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the devices that this process may use, without making a context.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LEASE_VISIBLEDEVICES_H
#define GPUBENCH_LEASE_VISIBLEDEVICES_H

#include "gpubench/Support/LLVM.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace gpubench {

struct VisibleDevice {
  /// "cuda", "hip" or "host".
  std::string Backend;
  /// What to lease it by: its UUID, or the backend's name if it has none.
  std::string ID;
  /// Its number for this process.
  unsigned Ordinal = 0;
  /// The variables that show a new process this device alone.
  std::vector<std::pair<std::string, std::string>> Environment;
};

struct DeviceQuery {
  /// Empty for the first of "cuda" and "hip" that has a device.
  std::string Backend;
  /// Ordinals with commas between them. Empty or "all" for all.
  std::string Selection;
  /// Holds the workers, which are asked when the driver's own list will not do.
  /// If it is empty, they are looked up in PATH.
  std::string WorkerDirectory;
  /// Where AMD's driver describes the machine, or empty to ask the worker.
  std::string Topology = "/sys/class/kfd/kfd/topology/nodes";
  /// Holds the render nodes, which a container has for its own GPUs only.
  std::string RenderNodes = "/dev/dri";
};

/// Lists each physical device once, within CUDA_VISIBLE_DEVICES,
/// HIP_VISIBLE_DEVICES and ROCR_VISIBLE_DEVICES. There may be none.
Expected<std::vector<VisibleDevice>>
findVisibleDevices(const DeviceQuery &Query);

} // namespace gpubench

#endif // GPUBENCH_LEASE_VISIBLEDEVICES_H
