//===- PythonPackages.h - Where pip installs --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// PyTorch's wheels bring the vendors' libraries, often to a machine that has
/// no other copy of them.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SUPPORT_PYTHONPACKAGES_H
#define GPUBENCH_SUPPORT_PYTHONPACKAGES_H

#include <string>
#include <vector>

namespace gpubench {

/// The site-packages folders within reach, without running Python: those on
/// $PYTHONPATH, and those of the environment that holds this program or
/// library, of the active one, of the python3 on $PATH, and of the user.
std::vector<std::string> findPythonPackageDirs();

} // namespace gpubench

#endif // GPUBENCH_SUPPORT_PYTHONPACKAGES_H
