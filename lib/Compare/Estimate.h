//===- Estimate.h - How large a change is, and how sure ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The statistical model. All errors are fractions of their values.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_COMPARE_ESTIMATE_H
#define GPUBENCH_LIB_COMPARE_ESTIMATE_H

#include "RunValue.h"
#include "gpubench/Compare/Report.h"
#include "gpubench/Stats/Inference.h"

namespace gpubench {

/// With a variance from a few values, skew makes the far tail of t up to this
/// many times heavier.
inline constexpr double SkewAllowance = 3;

struct Estimate {
  Method Basis = Method::None;
  /// The logarithm of new over base, its standard error, and half the width of
  /// its 90% interval.
  double LogRatio = 0, Error = 0, HalfWidth = 0;
  double Dof = 0;
  /// The chance of so large a change in this direction if there is none.
  double PValue = 1;
  /// A smaller change is within three ticks of the timer.
  double LeastThreshold = 0;
  /// The pairs of samples, or else the runs on the side with fewer.
  size_t Size = 0;
  /// Whether the runs were not interleaved, and each has a timer's floor.
  bool HasFloors = false;
  /// Under Method::AssumedNoise, the largest deviation assumed of a run.
  double Noise = 0;
  /// Whether that is the host's, and so wider than --noise.
  bool IsHostNoise = false;
  /// The part of Error that is there because the sides ran on different cards.
  double CardError = 0;
  /// The part that is there because interleaved sides had their own processes.
  double ProcessError = 0;
  /// How much of a rise, and of a fall, a difference between the sides' clocks
  /// could explain. The bounds reach further by these, and HalfWidth does not.
  double ClockRise = 0, ClockFall = 0;

  double change() const;
  Interval bounds() const;
  /// The size of LogRatio, less what the clocks could explain.
  double unexplained() const;
  /// By what fraction the higher clock exceeds the lower, or 0.
  double clockGap() const { return std::expm1(ClockRise + ClockFall); }
  /// The smallest change that would reach the one-sided level \p Tail.
  double smallestVisible(double Tail) const;
};

/// A deviation between runs that was estimated from other runs.
struct KnownNoise {
  double Deviation = 0, Dof = 0;
};

/// Each side has one or more runs, all with positive values. \p Assumed is as
/// Criteria::Noise, and \p Known takes its place.
Estimate estimateUnpaired(ArrayRef<RunValue> Base, ArrayRef<RunValue> New,
                          std::optional<double> Assumed,
                          std::optional<KnownNoise> Known = std::nullopt);

/// Nothing unless each run was interleaved with one on the other side.
std::optional<Estimate> estimatePaired(ArrayRef<const Observation *> Base,
                                       ArrayRef<const Observation *> New,
                                       std::optional<Center> Statistic);

/// How many pairs, or runs a side, would let a change of \p Margin be told from
/// none at the one-sided level \p Tail. Nothing if that is absurdly many.
std::optional<size_t> sizeNeeded(const Estimate &Change, double Margin,
                                 double Tail);

} // namespace gpubench

#endif // GPUBENCH_LIB_COMPARE_ESTIMATE_H
