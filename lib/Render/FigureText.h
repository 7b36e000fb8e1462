//===- FigureText.h - Values and changes in words ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Percentages serve for small changes, but nobody reads "-93.5%" as
/// fifteenfold.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_RENDER_FIGURETEXT_H
#define GPUBENCH_LIB_RENDER_FIGURETEXT_H

#include "gpubench/Compare/Report.h"

namespace gpubench {

/// "4.224 µs", or empty.
std::string describeValue(std::optional<double> Value, StringRef Unit);

/// "+1.25%", or from twofold on "15.4× faster". What is absent is empty.
std::string describeChange(std::optional<double> Change,
                           Better Direction = Better::Unknown,
                           StringRef Unit = "");
/// "[-0.50%, +3.00%]", or in the terms of a large \p Change, "[14.9×, 15.8×]".
std::string describeBounds(std::optional<Interval> Bounds,
                           std::optional<double> Change, Better Direction);

/// "2.314×" and "[2.290×, 2.338×]", in the terms of a ranking.
std::string describeSpeedup(std::optional<double> Speedup);
std::string describeSpeedupBounds(std::optional<Interval> Bounds);

/// The first two for a Comparison or a GroupSummary.
std::string describeChangeOf(const auto &Figures) {
  return describeChange(Figures.Change, Figures.Direction, Figures.Unit);
}
std::string describeBoundsOf(const auto &Figures) {
  return describeBounds(Figures.Bounds, Figures.Change, Figures.Direction);
}

} // namespace gpubench

#endif // GPUBENCH_LIB_RENDER_FIGURETEXT_H
