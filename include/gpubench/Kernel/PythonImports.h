//===- PythonImports.h - The files behind a Python source -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_KERNEL_PYTHONIMPORTS_H
#define GPUBENCH_KERNEL_PYTHONIMPORTS_H

#include "gpubench/Kernel/KernelCase.h"
#include <map>

namespace gpubench {

/// The user's own files that a case in Python may read, found without running
/// it. Conditions are not evaluated, so there may be more than Python reads.
struct PythonImports {
  /// Modules are sought beside the sources of \p Case, above their packages and
  /// in $PYTHONPATH. Files that cannot be read are left out.
  explicit PythonImports(const KernelCase &Case);

  /// The contents by path of the sources, of the modules that they import,
  /// directly or not, and of the sources in C++ and the like that those name.
  std::map<std::string, std::string> Files;
  /// False if there may be others.
  bool IsComplete = true;
};

} // namespace gpubench

#endif // GPUBENCH_KERNEL_PYTHONIMPORTS_H
