//===- PythonTemplate.h - A spec's functions in Python ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_SPEC_PYTHONTEMPLATE_H
#define GPUBENCH_LIB_SPEC_PYTHONTEMPLATE_H

#include "CaseEvaluator.h"
#include "ParameterSpace.h"

namespace gpubench {

class PythonTemplate {
public:
  /// The keys that only it reads.
  static constexpr StringRef Keys[] = {"inout", "vary_inputs"};

  /// Whether the source of \p Spec is in Python.
  static bool suits(const SpecFile &File, const SpecObject &Spec);

  PythonTemplate(SpecReader &Reader, const SpecObject &Spec,
                 const LoadOptions &Opts);

  BackendKind backend() const { return Backend; }
  /// The entry's name, or empty if that varies.
  StringRef functionName() const;
  /// Gives all but the reference, the tolerance and the work.
  KernelCase instantiate(CaseEvaluator &Eval) const;
  void addReference(CaseEvaluator &AtDefaults, KernelCase &Case) const;

private:
  struct Function {
    Pattern Source, Name;
  };

  KernelLaunch locate(const Function &Callee, CaseEvaluator &Eval) const;

  BackendKind Backend;
  Function Entry;
  std::optional<Function> Reference;
  Pattern ArgsFunction;
  /// What all cases have in common.
  PythonCalls Common;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_SPEC_PYTHONTEMPLATE_H
