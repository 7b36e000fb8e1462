//===- ModelStrategy.h - Search by a model ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Proposes the configuration whose cost could most plausibly be the lowest.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_TUNE_MODELSTRATEGY_H
#define GPUBENCH_LIB_TUNE_MODELSTRATEGY_H

#include "gpubench/Tune/Strategy.h"

namespace gpubench {

/// The result proposes none of the points in \p Given. It takes the hints for
/// proposed already, and opens near them.
std::unique_ptr<Strategy>
createModelStrategy(const Space &Choices, uint64_t Seed, const Advice &Given);

} // namespace gpubench

#endif // GPUBENCH_LIB_TUNE_MODELSTRATEGY_H
