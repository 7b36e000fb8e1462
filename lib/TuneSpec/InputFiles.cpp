//===- InputFiles.cpp - The files that a tune rests on --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "InputFiles.h"

using namespace gpubench;

std::vector<ScalarMap>
gpubench::varyEachParameter(ArrayRef<TuneChoices> Choices, ScalarMap Base) {
  // No one has a file for each of more values than this.
  constexpr size_t MaxValues = 64;
  for (const TuneChoices &Parameter : Choices)
    if (!Base.find(Parameter.Name))
      Base.set(Parameter.Name, Parameter.Values.front());
  std::vector<ScalarMap> Variants = {Base};
  for (const TuneChoices &Parameter : Choices)
    for (const Scalar &Value : ArrayRef(Parameter.Values).take_front(MaxValues))
      Variants.emplace_back(Base).set(Parameter.Name, Value);
  return Variants;
}

Error gpubench::addKernelInputs(CaseInputs &Inputs, const Benchmark &Spec,
                                const ScalarMap &Point) {
  Expected<std::vector<TuneChoices>> Choices = Spec.tuneChoices();
  if (!Choices)
    return Choices.takeError();
  Expected<std::optional<ScalarMap>> Defaults = Spec.defaultsAt(Point);
  if (!Defaults)
    return Defaults.takeError();
  ScalarMap Base = Point;
  Base.merge(Defaults->value_or(ScalarMap()));
  for (const ScalarMap &Params : varyEachParameter(*Choices, Base))
    if (auto Case = expectedToOptional(Spec.instantiate(Params)))
      Inputs.addCase(*Case);
  return Error::success();
}
