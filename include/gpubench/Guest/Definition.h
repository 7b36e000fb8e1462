//===- Definition.h - What a Python process loads ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_GUEST_DEFINITION_H
#define GPUBENCH_GUEST_DEFINITION_H

#include "gpubench/Kernel/KernelCase.h"

namespace gpubench::python {

/// A function or a model, and how to make its arguments. The members are those
/// of a KernelCase and its PythonCalls.
struct Definition {
  std::string Source, Name;
  ScalarMap Params;
  std::string ArgsSource, ArgsFunction;
  ScalarMap ArgsParams;
  std::vector<std::string> InOut;
  bool IsModel = false, IsInTask = false;
  std::string WorkTree, TreeCopy;
  /// The GPU to compile for, such as "sm_90", or empty for the host.
  std::string Arch;

  static Definition ofEntry(const KernelCase &Case, StringRef Arch);
  static Definition ofReference(const KernelCase &Case, StringRef Arch);

  std::vector<std::string> sources() const { return {Source, ArgsSource}; }
  /// One line, with its newline, as a process that only compiles takes it.
  std::string encode() const;
};

void mapFields(auto &IO, Definition &V) {
  IO.field("source", V.Source);
  IO.field("name", V.Name);
  IO.field("params", V.Params);
  IO.field("args_source", V.ArgsSource);
  IO.field("args", V.ArgsFunction);
  IO.field("args_params", V.ArgsParams);
  IO.field("inout", V.InOut);
  IO.field("is_model", V.IsModel);
  IO.field("in_task", V.IsInTask);
  IO.field("work_tree", V.WorkTree);
  IO.field("tree_copy", V.TreeCopy);
  IO.field("arch", V.Arch);
}

} // namespace gpubench::python

#endif // GPUBENCH_GUEST_DEFINITION_H
