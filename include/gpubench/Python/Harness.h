//===- Harness.h - The judge of cases in Python -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The measuring worker never runs Python. It has guests, which are forks of a
/// zygote, call the users' functions and time them, while it chooses the
/// inputs, compares the outputs and drives the sampling. Arrays pass between
/// them through shared memory of the device.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_PYTHON_HARNESS_H
#define GPUBENCH_PYTHON_HARNESS_H

#include "gpubench/Worker/Server.h"

namespace gpubench::python {

std::unique_ptr<RemoteHarness> createHarness(WorkerPlace Place);

} // namespace gpubench::python

#endif // GPUBENCH_PYTHON_HARNESS_H
