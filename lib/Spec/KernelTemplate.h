//===- KernelTemplate.h - A kernel benchmark without a case -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a spec says about a kernel, compiled or in Python, as a function of the
/// parameters.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_SPEC_KERNELTEMPLATE_H
#define GPUBENCH_LIB_SPEC_KERNELTEMPLATE_H

#include "ArgumentList.h"
#include "LaunchTemplate.h"
#include "PythonTemplate.h"

namespace gpubench {

class KernelTemplate {
public:
  /// The keys that it reads besides those of the other two templates.
  static constexpr StringRef Keys[] = {"args",  "reference", "tolerance",
                                       "bytes", "flops",     "flops_type"};

  KernelTemplate(SpecReader &Reader, const SpecObject &Spec,
                 const ParameterSpace &Space, const LoadOptions &Opts);

  bool isPython() const { return Python.has_value(); }
  BackendKind backend() const {
    return Python ? Python->backend() : Kernel->backend();
  }
  StringRef functionName() const {
    return Python ? Python->functionName() : Kernel->functionName();
  }
  /// \p Params must have a value for each parameter of \p Space.
  Expected<KernelCase> instantiate(const ParameterSpace &Space,
                                   const ScalarMap &Params) const;

private:
  const SpecFile &File;
  /// Either Python or Kernel is set.
  std::optional<PythonTemplate> Python;
  std::optional<LaunchTemplate> Kernel, Reference;
  bool HasReference;
  /// Outranks Rtol and Atol.
  Tolerance Override;
  ArgumentList Args;
  std::optional<Formula> Rtol, Atol, Bytes, Flops;
  std::optional<Pattern> FlopsType;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_SPEC_KERNELTEMPLATE_H
