//===- SourceLanguage.h - What a file's name says it holds ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_KERNEL_SOURCELANGUAGE_H
#define GPUBENCH_KERNEL_SOURCELANGUAGE_H

#include "gpubench/Kernel/KernelCase.h"

namespace gpubench {

/// The backend that the extension of \p Path implies, if it is a source file
/// that is compiled.
std::optional<BackendKind> backendOfSource(StringRef Path);

inline bool isPythonSource(StringRef Path) { return Path.ends_with(".py"); }

} // namespace gpubench

#endif // GPUBENCH_KERNEL_SOURCELANGUAGE_H
