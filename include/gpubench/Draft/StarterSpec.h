//===- StarterSpec.h - A first spec for a source file -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Drafts a spec from the kernels that a source file defines.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_DRAFT_STARTERSPEC_H
#define GPUBENCH_DRAFT_STARTERSPEC_H

#include "gpubench/Kernel/KernelCase.h"

namespace gpubench {

struct PythonOutline;

/// A comment to paste into \p Source, ending in a newline. Empty if the source
/// defines no kernel. Headers are looked for beside \p Path.
std::string makeStarterSpec(StringRef Source, StringRef Path,
                            BackendKind Backend);

/// Likewise a string for a Python source, followed by a function that makes
/// the arguments if the source seems to have none.
std::string makeStarterSpec(const PythonOutline &Source, BackendKind Backend);

} // namespace gpubench

#endif // GPUBENCH_DRAFT_STARTERSPEC_H
