//===- InputFinder.h - Whether a job reads a file ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps an output from being written over a file that the job needs.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_PLAN_INPUTFINDER_H
#define GPUBENCH_PLAN_INPUTFINDER_H

#include "gpubench/Kernel/KernelCase.h"
#include "gpubench/Spec/CommandCase.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem/UniqueID.h"

namespace gpubench {

/// Looks for one regular file, under any of its names, among the inputs of
/// cases. It remembers where it has looked, so every case of a sweep may be
/// searched.
class InputFinder {
public:
  explicit InputFinder(StringRef Path);

  /// False if the path leads to no regular file, and so nothing is at stake.
  bool hasTarget() const { return Target.has_value(); }
  bool found() const { return HasMatched; }

  void searchFile(StringRef Path);
  /// The sources, their headers, modules and libraries, and the .npy files.
  void search(const KernelCase &Case);
  /// The header, the "inputs", the shared paths and what the commands name.
  void search(const CommandCase &Case);
  /// The program, and whatever looks like a path in \p Words. A script for the
  /// shell is taken apart, but not expanded.
  void searchCommand(ArrayRef<std::string> Words, StringRef Directory = ".");

private:
  bool isNew(const Twine &Key) { return Seen.insert(Key.str()).second; }
  void searchCode(const CompileRequest &Code);
  void searchWord(StringRef Word, StringRef Directory);

  std::optional<llvm::sys::fs::UniqueID> Target;
  llvm::StringSet<> Seen;
  bool HasMatched = false;
};

/// The programs and scripts that the command, the build and the check of \p
/// Case name. Those that the build may have made are left out.
std::vector<std::string> findPrograms(const CommandCase &Case);

/// Fails if \p Path, which \p Option is to write, is named by the command \p
/// Words or is its standard input.
Error checkNotReadBy(ArrayRef<std::string> Words, StringRef Option,
                     StringRef Path);

} // namespace gpubench

#endif // GPUBENCH_PLAN_INPUTFINDER_H
