//===- RunValue.h - What one run says ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reduces a run to a value and its errors, which are fractions of that value.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_COMPARE_RUNVALUE_H
#define GPUBENCH_LIB_COMPARE_RUNVALUE_H

#include "Observation.h"
#include "gpubench/Stats/Inference.h"
#include <cmath>

namespace gpubench {

/// The value of one run, and what that run alone says of its error.
struct RunValue {
  double Value = 0;
  /// Absent if the record does not show how its samples scatter.
  std::optional<Uncertainty> Within;
  /// The deviation between runs that was measured for its timer, or 0.
  double Floor = 0;
  /// As in its Observation.
  double HostShare = 0;
  double Tick = 0;
  /// The card that it ran on, or empty, and the deviation between such cards.
  StringRef Card;
  double CardFloor = 0;
  /// The logarithm of a value that would follow the clock in full. It is not
  /// finite if the clock is unknown.
  double ClockEffect = NAN;

  /// Kernels differ in their true floors, so the tails are not normal.
  static constexpr double FloorDof = 10;
};

/// The statistic by which \p Runs are compared, or none for their own values.
std::optional<Center> chooseCenter(ArrayRef<const Observation *> Runs,
                                   const Criteria &Judging);

RunValue evaluateRun(const Observation &O, std::optional<Center> Statistic);
SmallVector<RunValue, 1> evaluateRuns(ArrayRef<const Observation *> Runs,
                                      std::optional<Center> Statistic);

double meanValue(ArrayRef<RunValue> Runs);

} // namespace gpubench

#endif // GPUBENCH_LIB_COMPARE_RUNVALUE_H
