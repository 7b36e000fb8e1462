//===- Control.h - Timed launches that cannot be spared work ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Timed launches all get the same inputs, and find the right outputs in place.
/// A kernel can use that to skip its work, which no check of its results shows.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_MEASURE_CONTROL_H
#define GPUBENCH_LIB_MEASURE_CONTROL_H

#include "gpubench/Measure/Target.h"

namespace gpubench {

/// Times a few launches on new inputs and poisoned outputs.
class Control {
public:
  /// \p Timed launches a kernel on \p Inputs, which are those that were timed.
  Control(Timer &Clock, CacheMode Cache, Operation Timed, OutputChecks &Inputs)
      : Clock(Clock), Cache(Cache), Op(std::move(Timed)), Inputs(Inputs) {}

  /// The time of such a launch, if it shows that those which took \p TimedNs
  /// did less. It leaves other inputs in place.
  Expected<std::optional<double>> findTrueTime(double TimedNs);

private:
  Error sample(bool IsFresh, double &LeastNs);
  Expected<bool> seemsToSkip(double TimedNs, double &FreshNs);

  Timer &Clock;
  CacheMode Cache;
  Operation Op;
  OutputChecks &Inputs;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_MEASURE_CONTROL_H
