//===- Environments.h - Where pip and conda install -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// PyTorch's packages bring the vendors' libraries, often to a machine that has
/// no other copy of them. They are found without running Python.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SUPPORT_ENVIRONMENTS_H
#define GPUBENCH_SUPPORT_ENVIRONMENTS_H

#include <optional>
#include <string>
#include <vector>

namespace gpubench {

/// Where Debian and Ubuntu keep libraries, under a prefix such as "/usr".
#ifdef __aarch64__
inline constexpr char MultiarchDir[] = "lib/aarch64-linux-gnu";
#else
inline constexpr char MultiarchDir[] = "lib/x86_64-linux-gnu";
#endif

/// The folder whose "bin" has the tools that came with the library that holds
/// this code, however it was installed.
std::optional<std::string> findOwnPrefix();

/// The prefixes of the environment that holds this library or program, of the
/// active one, of the python3 on $PATH, and of those that they were made from.
std::vector<std::string> findEnvironments();

/// The folders on $PYTHONPATH, and the site-packages of those environments and
/// of the user.
std::vector<std::string> findPythonPackageDirs();

} // namespace gpubench

#endif // GPUBENCH_SUPPORT_ENVIRONMENTS_H
