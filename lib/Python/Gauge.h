//===- Gauge.h - How near is near enough ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An output may be as far from the reference's as the tolerance says, and
/// further if the reference is itself that far from the truth.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PYTHON_GAUGE_H
#define GPUBENCH_LIB_PYTHON_GAUGE_H

#include "Store.h"

namespace gpubench::python {

/// How an output differs from the right one. Distances are in multiples of the
/// tolerance.
struct Deviation {
  /// The elements that are beyond the tolerance.
  uint64_t Count = 0, First = 0;
  double Largest = 0, RootMeanSquare = 0;
  /// The tolerance.
  double Rtol = 0, Atol = 0;
};

/// Compares outputs for one kind of inputs, and learns what is usual for those.
class Gauge {
public:
  explicit Gauge(const Tolerance &Limits) : Limits(Limits) {}

  /// Takes \p Truth for the right outputs. Gives the number of its elements
  /// that are not finite.
  Expected<uint64_t> calibrate(const Store &Truth);

  /// One for each array of \p Actual, which have the forms of \p Truth's.
  Expected<std::vector<Deviation>> compare(const Store &Actual,
                                           const Store &Truth) const;
  /// The index of the first output that is too far off.
  std::optional<size_t> findWrong(const Store &Truth,
                                  ArrayRef<Deviation> Found) const;

  /// Whether the user has left the tolerance to us.
  bool canWiden() const { return !Limits.Rtol && !Limits.Atol; }
  /// Allows for \p Errors, by which the reference is known to be off.
  void widen(const Store &Truth, ArrayRef<Deviation> Errors);
  /// Whether \p Found is near enough to what is allowed that the reference's
  /// error on other inputs could account for it.
  bool isNearlyAllowed(ArrayRef<Deviation> Found) const;

  /// "result[3] is 1, expected 2; 7 of 256 elements differ...".
  Expected<std::string> describe(const Store &Actual, const Store &Truth,
                                 size_t Index, const Deviation &Found) const;
  /// The options with which \p Found passes. Empty if it is no near miss.
  std::string suggest(const Deviation &Found) const;

private:
  struct Output {
    /// The sizes of the first few right outputs, and that to go by now.
    std::vector<double> Scales;
    double Scale = 0;
    Deviation OwnError;
  };

  Tolerance Limits;
  std::vector<Output> Outputs;
};

} // namespace gpubench::python

#endif // GPUBENCH_LIB_PYTHON_GAUGE_H
