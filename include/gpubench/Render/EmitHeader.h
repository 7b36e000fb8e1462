//===- EmitHeader.h - Winners as a header -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_RENDER_EMITHEADER_H
#define GPUBENCH_RENDER_EMITHEADER_H

#include "gpubench/Render/TunedProblem.h"

namespace gpubench {

/// Fails if \p Path holds something that emitHeader() did not write.
Error checkReplaceableHeader(StringRef Path);

/// Replaces \p Path atomically by a header for C and C++. One winner becomes
/// macros; several become a function, named after \p Name, that looks a problem
/// up. \p Winners is not empty.
Error emitHeader(StringRef Path, StringRef Name,
                 ArrayRef<TunedProblem> Winners);

} // namespace gpubench

#endif // GPUBENCH_RENDER_EMITHEADER_H
