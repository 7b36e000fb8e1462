//===- Yardstick.h - A reference's time in a candidate's record -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_EXEC_YARDSTICK_H
#define GPUBENCH_LIB_EXEC_YARDSTICK_H

#include "gpubench/Exec/Executor.h"

namespace gpubench {

/// Gives \p Candidate the times of \p Reference, if both worked and their
/// samples alternated. A reference that is only a yardstick loses its results.
void foldReference(ActiveCase &Reference, ActiveCase &Candidate);

} // namespace gpubench

#endif // GPUBENCH_LIB_EXEC_YARDSTICK_H
