//===- RunOptions.h - How and where a job runs ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_EXEC_RUNOPTIONS_H
#define GPUBENCH_EXEC_RUNOPTIONS_H

#include "gpubench/Compile/Artifact.h"
#include "gpubench/Sampling/Options.h"
#include "gpubench/Support/Scalar.h"

namespace gpubench {

/// Where to measure, if not in one local worker for each backend.
struct PoolOptions {
  bool ChoosesDevices = false;
  /// Indices among the backend's devices. Empty for all.
  std::vector<unsigned> Devices;
  /// Measure each group on every device, rather than on one of them.
  bool EachDevice = false;
  /// If not 0, so many workers each take a free device, and the above is unset.
  unsigned NumWorkers = 0;
  /// The words to put before the command of each of those workers.
  std::vector<std::string> Launcher;

  /// Whether the user has asked for the work to be shared out.
  bool isShared() const { return ChoosesDevices || EachDevice || NumWorkers; }
  /// The option that asks for that.
  StringRef optionName() const;
  /// The indices that are chosen among \p NumDevices devices of \p Backend.
  Expected<std::vector<unsigned>> chooseDevices(BackendKind Backend,
                                                size_t NumDevices) const;
};

struct RunOptions {
  PoolOptions Pool;
  MeasureOptions Measure;
  BuildOptions Build;
  /// How many kernels to compile at once. 0 is one for each core.
  unsigned NumJobs = 0;
  /// Outranks each spec's own limit for a step.
  std::optional<double> TimeoutSeconds;
  /// A GPU is always leased.
  bool LeaseHost = false;
  /// Compile and check signatures, but measure nothing.
  bool BuildOnly = false;
  /// Added to the context of every record.
  ScalarMap Context;

  /// Fails if an option is set that Python code cannot follow.
  Error checkForPython() const;
};

} // namespace gpubench

#endif // GPUBENCH_EXEC_RUNOPTIONS_H
