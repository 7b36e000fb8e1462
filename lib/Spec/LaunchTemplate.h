//===- LaunchTemplate.h - How to build and launch a kernel ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The keys that a benchmark's kernel and its reference have in common.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_SPEC_LAUNCHTEMPLATE_H
#define GPUBENCH_LIB_SPEC_LAUNCHTEMPLATE_H

#include "CaseEvaluator.h"
#include "ParameterSpace.h"

namespace gpubench {

class LaunchTemplate {
public:
  static constexpr StringRef Keys[] = {
      "source",      "kernel", "defines", "flags",   "include_dirs",
      "arch",        "grid",   "block",   "cluster", "shared_bytes",
      "cooperative", "entry",  "setup",   "libs"};

  /// Reads the kernel under test. \p Override replaces the source's backend.
  LaunchTemplate(SpecReader &Reader, const SpecObject &Spec,
                 const ParameterSpace &Space,
                 std::optional<BackendKind> Override);

  /// Reads a reference, which inherits from this kernel.
  LaunchTemplate readReference(SpecReader &Reader, const json::Node &Entry,
                               std::optional<BackendKind> Override) const;

  BackendKind backend() const { return Backend; }
  /// The kernel's name without template arguments, or empty if that varies.
  StringRef functionName() const;
  KernelLaunch instantiate(CaseEvaluator &Eval) const;

private:
  /// Replaces the members for which \p Spec has keys.
  void readCode(SpecReader &Reader, const SpecObject &Spec);
  void readFunction(SpecReader &Reader, const SpecObject &Spec);
  void readShape(SpecReader &Reader, const SpecObject &Spec);
  /// Whether it is device code, which has a shape and is not linked.
  bool isGPUKernel() const { return Backend != BackendKind::Host && !IsEntry; }

  std::vector<Macro> makeDefines(CaseEvaluator &Eval) const;
  LaunchShape makeShape(CaseEvaluator &Eval) const;

  BackendKind Backend = BackendKind::Host;
  /// Whether Kernel names an entry.
  bool IsEntry = false;
  Pattern Source, Kernel, Setup, Arch;
  std::vector<StringRef> TuneMacros;
  std::vector<std::pair<StringRef, Formula>> Defines;
  std::vector<Pattern> Flags, IncludeDirs, Libraries;
  std::vector<Formula> Grid, Block, Cluster;
  std::optional<Formula> SharedBytes, Cooperative;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_SPEC_LAUNCHTEMPLATE_H
