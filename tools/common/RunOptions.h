//===- RunOptions.h - Options for measuring ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The options of the tools that compile and measure kernels.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TOOLS_COMMON_RUNOPTIONS_H
#define GPUBENCH_TOOLS_COMMON_RUNOPTIONS_H

#include "Console.h"
#include "gpubench/Exec/Runner.h"
#include "llvm/Support/CommandLine.h"

namespace gpubench {

llvm::cl::OptionCategory &measureCategory();
llvm::cl::OptionCategory &deviceCategory();

/// Reads the options that choose cases, such as --tag and -a, and those that
/// outrank their specs, such as --backend and --rtol.
Error readSweepOptions(SweepOptions &Opts);

/// Reads the options for measuring, devices and compiling.
Error readRunOptions(RunOptions &Opts);

/// Shows what workers have to say.
class ConsoleObserver final : public WorkerObserver {
public:
  explicit ConsoleObserver(Console &Messages) : Messages(Messages) {}

  void note(const Twine &Text) override { Messages.noteOnce(Text); }
  void printed(StringRef Text, bool IsComplete) override;

private:
  Console &Messages;
};

} // namespace gpubench

#endif // GPUBENCH_TOOLS_COMMON_RUNOPTIONS_H
