//===- FigureText.cpp - Values and changes in words -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The pages' script has the same rules.
///
//===----------------------------------------------------------------------===//

#include "FigureText.h"
#include "gpubench/Support/Units.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace gpubench;

std::string gpubench::describeValue(std::optional<double> Value,
                                    StringRef Unit) {
  return Value ? formatQuantity(*Value, Unit) : "";
}

static bool isLarge(std::optional<double> Change, Better Direction) {
  return Change && Direction != Better::Unknown && *Change > -1 &&
         (*Change >= 1 || *Change <= -0.5);
}

/// \p Change as a factor, which is inverted if the figure \p HasFallen.
static std::string formatFactor(double Change, bool HasFallen) {
  double Factor = HasFallen ? 1 / (1 + Change) : 1 + Change;
  return llvm::formatv(Factor < 9.995   ? "{0:F2}×"
                       : Factor < 99.95 ? "{0:F1}×"
                                        : "{0:F0}×",
                       Factor);
}

std::string gpubench::describeChange(std::optional<double> Change,
                                     Better Direction, StringRef Unit) {
  if (!Change)
    return "";
  if (isLarge(Change, Direction)) {
    bool IsBetter = speedupOf(Change, Direction) > 1;
    bool IsSpeed = Unit == "ns" || Unit.ends_with("/s");
    return formatFactor(*Change, *Change < 0) +
           (IsSpeed ? (IsBetter ? " faster" : " slower")
                    : (IsBetter ? " better" : " worse"));
  }
  // Rounding errors would otherwise be shown with an exponent.
  constexpr double Least = 5e-5;
  if (std::abs(*Change) < Least)
    return "0.00%";
  return (*Change > 0 ? "+" : "") + formatPercent(*Change);
}

std::string gpubench::describeBounds(std::optional<Interval> Bounds,
                                     std::optional<double> Change,
                                     Better Direction) {
  if (!Bounds || !std::isfinite(Bounds->High))
    return "";
  if (!isLarge(Change, Direction) || Bounds->Low <= -1)
    return "[" + describeChange(Bounds->Low) + ", " +
           describeChange(Bounds->High) + "]";
  bool HasFallen = Change < 0;
  return "[" + formatFactor(HasFallen ? Bounds->High : Bounds->Low, HasFallen) +
         ", " +
         formatFactor(HasFallen ? Bounds->Low : Bounds->High, HasFallen) + "]";
}

std::string gpubench::describeSpeedup(std::optional<double> Speedup) {
  if (!Speedup)
    return "";
  return llvm::formatv(*Speedup < 9.9995   ? "{0:F3}×"
                       : *Speedup < 99.995 ? "{0:F2}×"
                                           : "{0:F1}×",
                       *Speedup);
}

std::string gpubench::describeSpeedupBounds(std::optional<Interval> Bounds) {
  if (!Bounds || !std::isfinite(Bounds->High))
    return "";
  return "[" + describeSpeedup(Bounds->Low) + ", " +
         describeSpeedup(Bounds->High) + "]";
}
