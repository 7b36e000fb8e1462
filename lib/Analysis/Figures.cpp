//===- Figures.cpp - The metrics that explain a time ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Analysis/Figures.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace gpubench;

std::optional<double> Figure::of(const Record &R) const {
  const Metric *M = R.findMetric(Name);
  return M ? std::optional(M->Value) : std::nullopt;
}

std::string Figure::format(double Value) const {
  return formatBriefly(Value, Unit);
}

const Figure *gpubench::findFigure(StringRef Name) {
  for (ArrayRef<const Figure *> List :
       {ArrayRef(FootprintFigures), ArrayRef(CountedFigures)})
    for (const Figure *Known : List)
      if (Known->Name == Name)
        return Known;
  return nullptr;
}

/// Two digits, or all those before the point.
static std::string formatTwoDigits(double Value) {
  if (Value >= 9.95 || Value == std::round(Value))
    return llvm::formatv("{0:F0}", std::round(Value));
  return llvm::formatv(Value < 0.995 ? "{0:F2}" : "{0:F1}", Value);
}

std::string gpubench::formatBriefly(double Value, StringRef Unit) {
  if (Unit == "fraction")
    return formatTwoDigits(100 * Value) + "%";
  if (Unit != "B" || Value == 0)
    return formatTwoDigits(Value);
  static constexpr const char *Units[] = {" B", " kB", " MB", " GB", " TB"};
  size_t Scale = 0;
  for (; Value >= 999.5 && Scale + 1 != std::size(Units); ++Scale)
    Value /= 1000;
  return formatTwoDigits(Value) + Units[Scale];
}
