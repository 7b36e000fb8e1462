//===- EmitJSON.h - Winners as a JSON object --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps a table of winners that a program loads, as vLLM and SGLang do.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_RENDER_EMITJSON_H
#define GPUBENCH_RENDER_EMITJSON_H

#include "gpubench/Render/TunedProblem.h"

namespace gpubench {

/// Fails if \p Path holds something other than a table of winners.
Error checkWinnersJSON(StringRef Path);

/// Replaces \p Path atomically by an object that has each of \p Winners under
/// its axes' values, joined by commas. The file's other keys are kept, even
/// those that another process is adding at the same time.
Error emitJSON(StringRef Path, ArrayRef<TunedProblem> Winners);

} // namespace gpubench

#endif // GPUBENCH_RENDER_EMITJSON_H
