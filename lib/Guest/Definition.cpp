//===- Definition.cpp - What a Python process loads -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Guest/Definition.h"
#include "gpubench/Worker/Mapping.h"

using namespace gpubench;
using namespace gpubench::python;

Definition Definition::ofEntry(const KernelCase &Case, StringRef Arch) {
  const PythonCalls &Calls = *Case.Python;
  const CompileRequest &Code = Case.Kernel.Code;
  return {.Source = Code.SourcePath,
          .Name = Code.Kernel,
          .Params = Calls.Params,
          .ArgsSource = Calls.ArgsSource,
          .ArgsFunction = Calls.ArgsFunction,
          .ArgsParams = Calls.Params,
          .InOut = Calls.InOut,
          .IsModel = Calls.IsModel,
          .IsInTask = Case.Part != TaskRole::None,
          .WorkTree = Calls.WorkTree,
          .TreeCopy = Calls.TreeCopy,
          .Arch = Code.Backend == BackendKind::Host ? "" : Arch.str()};
}

Definition Definition::ofReference(const KernelCase &Case, StringRef Arch) {
  Definition Result = ofEntry(Case, Arch);
  Result.Source = Case.Reference->Code.SourcePath;
  Result.Name = Case.Reference->Code.Kernel;
  Result.Params = Case.Python->ReferenceParams;
  // These are names of the entry's.
  Result.InOut.clear();
  return Result;
}

std::string Definition::encode() const {
  std::string Line;
  Definition Copy = *this;
  protocol::Encoder(Line).write(Copy);
  return Line + '\n';
}
