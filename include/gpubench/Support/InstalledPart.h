//===- InstalledPart.h - A vendor's library or program ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SUPPORT_INSTALLEDPART_H
#define GPUBENCH_SUPPORT_INSTALLEDPART_H

#include <string>

namespace gpubench {

/// Something that a backend looks for on the machine.
struct InstalledPart {
  /// Such as "nvcc".
  std::string Name;
  /// Empty if it was not found.
  std::string Path;
  /// What needs it, and how to get it.
  std::string Advice;
};

} // namespace gpubench

#endif // GPUBENCH_SUPPORT_INSTALLEDPART_H
