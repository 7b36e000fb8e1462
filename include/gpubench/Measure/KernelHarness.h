//===- KernelHarness.h - Measuring compiled cases ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Gives kernels and entries their buffers and their references, which makes
/// them targets for a Bench.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_MEASURE_KERNELHARNESS_H
#define GPUBENCH_MEASURE_KERNELHARNESS_H

#include "gpubench/Measure/Bench.h"

namespace gpubench {

/// A case with its code.
struct CompiledCase {
  KernelCase Case;
  CompiledKernel Kernel;
  /// Present if the case has a reference.
  std::optional<CompiledKernel> Reference;
};

class KeptProblem;

class KernelHarness {
public:
  ~KernelHarness();

  /// Opens \p Dev and chooses its timer. \p Host, which may be the same device,
  /// runs the references that are written for the host.
  static Expected<std::unique_ptr<KernelHarness>>
  create(Device &Dev, Device &Host, const MeasureOptions &Opts,
         Bench::StepCallback OnStep);

  /// As Bench::measure(). A fault of any case is a CaseError for them all,
  /// since a kernel can write anywhere.
  Expected<std::vector<Record>>
  measure(ArrayRef<CompiledCase> Group,
          const std::optional<Screening> &Search = {});

  /// Others may use it between measurements.
  Bench &bench() { return Timing; }

private:
  class KernelTarget;

  KernelHarness(Device &Dev, Device &Host, Bench::StepCallback OnStep);

  KeptProblem &keep(const CompiledCase &Compiled);

  Device &Dev;
  Device &Host;
  Bench::StepCallback OnStep;
  Bench Timing;
  /// The problems of a search, the latest last.
  std::vector<std::unique_ptr<KeptProblem>> Kept;
};

} // namespace gpubench

#endif // GPUBENCH_MEASURE_KERNELHARNESS_H
