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

/// The user's own files that a Python source may read, found without running
/// it. Conditions are not evaluated, so there may be more than Python reads.
struct PythonImports {
  /// \p Path is absolute. Modules are sought beside it, above its package and
  /// in $PYTHONPATH. Files that cannot be read are left out.
  explicit PythonImports(StringRef Path);

  /// The contents by path of the source, of the modules that it imports,
  /// directly or not, and of the sources in C++ and the like that they name.
  std::map<std::string, std::string> Files;
  /// False if there may be others.
  bool IsComplete = true;
};

/// The sources that \p Case, which is in Python, names. Some may be the same.
std::vector<std::string> pythonSources(const KernelCase &Case);

} // namespace gpubench

#endif // GPUBENCH_KERNEL_PYTHONIMPORTS_H
