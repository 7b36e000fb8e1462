//===- PlannedCase.h - A case to evaluate -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A case of a benchmark, with all that is needed to measure and name it.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_PLAN_PLANNEDCASE_H
#define GPUBENCH_PLAN_PLANNEDCASE_H

#include "gpubench/Spec/Benchmark.h"

namespace gpubench {

struct PlannedCase {
  const Benchmark *Spec = nullptr;
  ScalarMap Params;
  /// Unused if there is a Command.
  KernelCase Case;
  /// Added to the context of its record.
  ScalarMap Context;
  std::optional<CommandCase> Command;
  /// Whether cases from the command's output get a parameter "benchmark", since
  /// those of another benchmark may look the same.
  bool LabelsImports = false;
  /// Whether it may well not work, and is then only skipped: a revision's code
  /// under a spec that the revision lacks, or a stand-in for a task's
  /// reference.
  bool IsBorrowed = false;

  std::string name() const { return Spec->caseName(Params); }
  /// Its name and parameters, for messages.
  std::string describe() const { return describeCase(name(), Params); }
  BackendKind backend() const {
    return Command ? Command->Backend : Case.Kernel.Code.Backend;
  }
};

/// Cases whose samples are to alternate. Most groups hold only one.
using CaseGroup = std::vector<PlannedCase>;

/// What is known of a job's cases beforehand.
struct Workload {
  /// The kinds of their benchmarks, each once.
  SmallVector<StringRef, 2> Kinds;
  /// All those on which they will run, each once.
  SmallVector<BackendKind, 3> Backends;
  /// Bounds the number of compiling workers.
  size_t NumCompilations = 0;
  /// How many records the job will write.
  std::optional<size_t> NumPlanned;

  /// Any number of cases of \p Spec.
  static Workload of(const Benchmark &Spec) {
    return {{Spec.kind()}, {Spec.backend()}, MaxSweepCases};
  }
};

} // namespace gpubench

#endif // GPUBENCH_PLAN_PLANNEDCASE_H
