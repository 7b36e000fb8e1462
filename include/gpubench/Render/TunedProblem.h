//===- TunedProblem.h - A winner to be kept ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_RENDER_TUNEDPROBLEM_H
#define GPUBENCH_RENDER_TUNEDPROBLEM_H

#include "gpubench/Support/Scalar.h"

namespace gpubench {

/// The winner for one problem.
struct TunedProblem {
  ScalarMap Axes;
  ScalarMap Config;
  bool IsVerified = true;
};

} // namespace gpubench

#endif // GPUBENCH_RENDER_TUNEDPROBLEM_H
