//===- Profile.h - How two runs differ beyond their times -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the figures and the diagnosis of a record, and finds which figures
/// have moved from one side of a comparison to the other.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_ANALYSIS_PROFILE_H
#define GPUBENCH_ANALYSIS_PROFILE_H

#include "gpubench/Analysis/Figures.h"
#include <array>
#include <memory>

namespace gpubench {

struct FigureChange {
  const Figure *Subject;
  double Base, New;
};

/// What explains the time of one run. It is far smaller than the run's record.
class Profile {
public:
  explicit Profile(const Record &R);
  /// Null if \p R has neither a figure nor a diagnosis.
  static std::shared_ptr<const Profile> create(const Record &R);

  /// The figures in which every run of \p New differs from every run of
  /// \p Base: visibly for a footprint, and by more than its noise for a
  /// counter.
  static std::vector<FigureChange> findChanges(ArrayRef<const Profile *> Base,
                                               ArrayRef<const Profile *> New);
  /// The diagnosis of \p Runs, if they all name the same limit.
  static std::optional<Diagnosis> findLimit(ArrayRef<const Profile *> Runs);

private:
  /// FootprintFigures and then CountedFigures. An absent one is NaN.
  std::array<double, std::size(FootprintFigures) + std::size(CountedFigures)>
      Values;
  std::optional<Diagnosis> Why;
};

/// "registers 212 → 64, local 0 → 1.2 kB".
std::string describeChanges(ArrayRef<FigureChange> Changes);

/// Whether \p Why tells what limits its case.
inline bool namesLimit(const Diagnosis &Why) {
  return !Why.Limit.empty() && Why.Limit != "unknown";
}

} // namespace gpubench

#endif // GPUBENCH_ANALYSIS_PROFILE_H
