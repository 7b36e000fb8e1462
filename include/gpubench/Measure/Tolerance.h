//===- Tolerance.h - How far outputs may differ -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What comparing outputs takes, whatever language computed them.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_MEASURE_TOLERANCE_H
#define GPUBENCH_MEASURE_TOLERANCE_H

#include "gpubench/Measure/Device.h"

namespace gpubench {

/// Of the finite ones among \p Count elements, from their scan for those that
/// are not.
double rootMeanSquare(const ScanResult &NotFinite, uint64_t Count);

/// Covers the rounding of an ordinary computation in a float of \p Type.
double defaultRtol(ElementType Type);

/// Finds the elements that are too far from the right ones at \p Right, whose
/// typical size is \p Scale.
ElementTest toleranceTest(const Tolerance &Limits, ElementType Type,
                          const void *Right, double Scale);

Expected<ElementBits> readElement(Device &Dev, const ElementSpan &Span,
                                  uint64_t Index);

/// An element as a number, for messages.
std::string formatElement(ElementBits Bits, ElementType Type);

} // namespace gpubench

#endif // GPUBENCH_MEASURE_TOLERANCE_H
