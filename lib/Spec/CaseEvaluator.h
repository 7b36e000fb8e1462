//===- CaseEvaluator.h - Values of a spec for one case ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Evaluates formulas and patterns, and checks the range of the results.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_SPEC_CASEEVALUATOR_H
#define GPUBENCH_LIB_SPEC_CASEEVALUATOR_H

#include "SpecReader.h"

namespace gpubench {

class CaseEvaluator : public SpecCursor {
public:
  CaseEvaluator(const SpecFile &File, const ScalarMap &Params)
      : SpecCursor(File), Params(Params) {}

  const ScalarMap &params() const { return Params; }
  /// The first fault, followed by the case in which it arose.
  Error finish();

  Scalar value(const Formula &F);
  bool test(const Formula &F);
  /// \p What names the quantity in messages.
  int64_t integer(const Formula &F, const Twine &What, int64_t Min,
                  int64_t Max);
  /// A number that is not negative.
  std::optional<double> amount(const std::optional<Formula> &F,
                               const Twine &What);
  /// \p Value, which the spec gives at \p At, as a number that fits \p Type.
  Scalar element(Scalar Value, ElementType Type, const json::Node &At);

  std::string text(const Pattern &P) const;
  /// An absolute path.
  std::string path(const Pattern &P) const;
  /// Likewise for a source file, which must exist.
  std::string source(const Pattern &P);

private:
  Scalar lookUp(StringRef Name) const;

  const ScalarMap &Params;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_SPEC_CASEEVALUATOR_H
