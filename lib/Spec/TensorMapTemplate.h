//===- TensorMapTemplate.h - A "tensor_map" without a case ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads the geometry of a tensor map, and checks it by the rules of
/// cuTensorMapEncodeTiled, which itself says only that a value is invalid.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_SPEC_TENSORMAPTEMPLATE_H
#define GPUBENCH_LIB_SPEC_TENSORMAPTEMPLATE_H

#include "CaseEvaluator.h"

namespace gpubench {

class TensorMapTemplate {
public:
  /// Reads all of \p Keys but "of".
  TensorMapTemplate(SpecReader &Reader, const SpecObject &Keys);

  TensorMap instantiate(CaseEvaluator &Eval, const Argument &Buffer) const;

private:
  void addStrides(CaseEvaluator &Eval, const Argument &Buffer,
                  TensorMap &Map) const;
  void addBox(CaseEvaluator &Eval, const Argument &Buffer,
              TensorMap &Map) const;

  /// Without strides the array is dense.
  std::vector<Formula> Shape, Strides, Box;
  std::optional<Formula> Swizzle;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_SPEC_TENSORMAPTEMPLATE_H
