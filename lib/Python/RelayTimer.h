//===- RelayTimer.h - A timer whose samples guests take ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A call can be timed only in its own process, but the sampler must see all
/// sides. So it runs in the judge, with this for its timer.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PYTHON_RELAYTIMER_H
#define GPUBENCH_LIB_PYTHON_RELAYTIMER_H

#include "gpubench/Guest/Messages.h"

namespace gpubench::python {

/// Passes between the timer and the operation that it launches.
struct Relay {
  /// The samples that the operation is to have its guest take.
  Take Wanted;
  /// Where it adds them.
  Batch Taken;
  /// The rest of what the latest launch has brought.
  std::vector<KernelRuns> Kernels;
  Counts Counted;
};

/// \p Local, a timer of the judge's on the same device, does all but take
/// samples. \p Remote says which timer the guests have.
std::unique_ptr<Timer> createRelayTimer(Relay &Link,
                                        std::unique_ptr<Timer> Local,
                                        StartTimer Remote, TimerTraits Traits);

} // namespace gpubench::python

#endif // GPUBENCH_LIB_PYTHON_RELAYTIMER_H
