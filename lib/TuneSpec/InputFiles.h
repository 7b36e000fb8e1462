//===- InputFiles.h - The files that a tune rests on ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the files that a benchmark reads, on which its stored trials rest.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_TUNESPEC_INPUTFILES_H
#define GPUBENCH_LIB_TUNESPEC_INPUTFILES_H

#include "gpubench/Plan/CaseInputs.h"
#include "gpubench/Spec/Benchmark.h"

namespace gpubench {

/// Enough cases to show the files that parameters choose: \p Base, completed
/// with first values, and that with each value of one parameter at a time.
std::vector<ScalarMap> varyEachParameter(ArrayRef<TuneChoices> Choices,
                                         ScalarMap Base);

/// Adds to \p Inputs the files of the kernel \p Spec at \p Point, which may
/// vary with the configuration.
Error addKernelInputs(CaseInputs &Inputs, const Benchmark &Spec,
                      const ScalarMap &Point);

} // namespace gpubench

#endif // GPUBENCH_LIB_TUNESPEC_INPUTFILES_H
