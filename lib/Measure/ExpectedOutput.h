//===- ExpectedOutput.h - What one output should hold -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the right contents of an output buffer and compares against them.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_MEASURE_EXPECTEDOUTPUT_H
#define GPUBENCH_LIB_MEASURE_EXPECTEDOUTPUT_H

#include "Workspace.h"

namespace gpubench {

/// "'Out'[3] is 1, expected 2; 7 of 256 elements differ", in parts.
struct Mismatch {
  uint64_t First = 0, Count = 0;
  std::string Actual, Wanted;
  /// Whether the first such element still holds poison.
  bool IsUnwritten = false;
};

/// Ends a message about elements that were not written.
inline constexpr StringLiteral PartialHint =
    R"(; if that is meant, add "partial": true to the argument)";

class ExpectedOutput {
public:
  static Expected<ExpectedOutput>
  create(Device &Dev, const Workspace::Buffer &Output, const Tolerance &Limits);

  const Argument &argument() const { return Output->Arg; }

  /// Takes what the output holds now for right.
  Error capture() { return capture(*Output); }
  /// Likewise for \p Other, which has the same type and size.
  Error capture(const Workspace::Buffer &Other);
  /// Takes the contents of a .npy file for right.
  Error load(StringRef Path);

  /// Fails unless all the right values are finite. \p Origin is where they came
  /// from, as a message calls it.
  Error checkFinite(const Twine &Origin) const;

  /// How the output differs from the right values, if it does.
  Expected<std::optional<Mismatch>> compare() const;
  /// Says so in words, with \p Lead and \p Origin around the right value.
  std::string describe(const Mismatch &Wrong, StringRef Lead,
                       StringRef Origin = "") const;
  /// Fails if it does.
  Error check() const;
  /// Whether the output is within \p Share of the tolerance. 0 asks for
  /// equality.
  Expected<bool> isWithin(double Share) const;
  /// Those of the right values that are not finite.
  const ScanResult &notFinite() const { return Survey; }

  /// The elements that held the first poison when they were captured, and hold
  /// the second now.
  Expected<ScanResult> findUnwritten() const;

private:
  ExpectedOutput(Device &Dev, const Workspace::Buffer &Output,
                 const Tolerance &Limits, DeviceMemory Values)
      : Dev(&Dev), Output(&Output), Limits(Limits), Values(std::move(Values)) {}

  Error survey();
  ElementSpan rightValues() const {
    return {Values.get(), argument().Count, argument().Type};
  }
  ElementTest differenceTest() const;

  Device *Dev;
  const Workspace::Buffer *Output;
  Tolerance Limits;
  DeviceMemory Values;
  /// Those of Values that are not finite, and the size of the rest.
  ScanResult Survey;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_MEASURE_EXPECTEDOUTPUT_H
