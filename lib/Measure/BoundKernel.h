//===- BoundKernel.h - A kernel on its buffers ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Launches a loaded kernel on the buffers of a Workspace.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_MEASURE_BOUNDKERNEL_H
#define GPUBENCH_LIB_MEASURE_BOUNDKERNEL_H

#include "ArgumentBlock.h"
#include "Rotation.h"

namespace gpubench {

/// A kernel with the values of its arguments.
class BoundKernel {
public:
  /// \p Space must suit \p Args, and outlive the result. An entry's setup is
  /// called here.
  static Expected<BoundKernel> create(const CompiledKernel &Code,
                                      const LaunchShape &Shape,
                                      ArrayRef<Argument> Args,
                                      Workspace &Space);

  Error launch(uint64_t Calls) {
    return Kernel->launch(Values.parameters(), Calls);
  }
  /// Launches each call on the next of \p Sets, and stays on the last.
  Error launch(uint64_t Calls, Rotation &Sets);
  /// Points the arguments to where the workspace's buffers are now.
  Error follow() { return Values.pointTo(*Space); }

  /// Launches once on restored and poisoned buffers, waits, and checks the
  /// guard zones.
  Error runChecked(Poison Which);

  Workspace &workspace() const { return *Space; }
  std::optional<Footprint> footprint() const { return Kernel->footprint(); }

private:
  BoundKernel(Workspace &Space, ArgumentBlock Values)
      : Space(&Space), Values(std::move(Values)) {}

  /// Calls \p Start on an idle device, as an entry's own streams do not wait
  /// for ours. Then waits, and checks the guard zones.
  Error runAlone(function_ref<Error()> Start);

  std::unique_ptr<LoadedKernel> Kernel;
  Workspace *Space;
  ArgumentBlock Values;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_MEASURE_BOUNDKERNEL_H
