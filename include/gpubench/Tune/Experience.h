//===- Experience.h - What earlier searches found ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Carries the leaders and the faults of one problem over to related ones.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TUNE_EXPERIENCE_H
#define GPUBENCH_TUNE_EXPERIENCE_H

#include "gpubench/Tune/Tuner.h"

namespace gpubench {

/// The searches of one benchmark, at different points of its axes.
class Experience {
public:
  /// Learns nothing if no configuration worked, since the cause is then more
  /// likely one that they share.
  void add(const ScalarMap &Axes, const TuneResult &Result);

  /// The winners of the points nearest to \p Axes, and then the runners-up of
  /// the nearest. Numbers are near by their ratio, and a difference in any
  /// other value outweighs every ratio.
  std::vector<ScalarMap> hintsFor(const ScalarMap &Axes) const;
  /// The configurations that have crashed or hung at any point.
  const std::vector<ScalarMap> &doubts() const { return Doubts; }

private:
  struct TunedPoint {
    ScalarMap Axes;
    /// The winner first. Not empty.
    std::vector<ScalarMap> Leaders;
  };

  std::vector<TunedPoint> Points;
  std::vector<ScalarMap> Doubts;
};

} // namespace gpubench

#endif // GPUBENCH_TUNE_EXPERIENCE_H
