//===- OutputCheck.cpp - Where a tune may write ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OutputCheck.h"
#include "OptionValues.h"
#include "gpubench/Render/EmitHeader.h"
#include "gpubench/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace gpubench;

static Error checkHeader(StringRef Path, const TaskSource &Job) {
  if (Job.numBenchmarks() > 1)
    return makeError(
        "--emit-header is for one benchmark; choose it with --where or --tag");
  if (Path == "-")
    return makeError("--emit-header needs a file, not '-'");
  if (llvm::sys::fs::is_directory(Path))
    return makeError("cannot write '" + Path + "'",
                     std::make_error_code(std::errc::is_a_directory));
  StringRef Target =
      llvm::sys::fs::exists(Path) ? Path : llvm::sys::path::parent_path(Path);
  if (std::error_code Code = llvm::sys::fs::access(
          Target.empty() ? "." : Target, llvm::sys::fs::AccessMode::Write))
    return makeError("cannot write '" + Path + "'", Code);
  return checkReplaceableHeader(Path);
}

Error gpubench::checkOutputs(const Request &Asked, const TaskSource &Job) {
  bool ReadsStdin = Asked.ReplayPath == "-" || Asked.Job.ConfigsPath == "-";
  using NamedPath = std::pair<StringRef, StringRef>;
  SmallVector<NamedPath> Taken;
  for (auto [Option, Path] :
       {NamedPath("-o", Asked.Common.Output.Path),
        NamedPath("--emit-header", Asked.HeaderPath),
        NamedPath("--journal", Asked.Job.Search.JournalPath)}) {
    if (Path.empty() || Path == "-")
      continue;
    if (Job.reads(Path) || (ReadsStdin && isSameFile(Path, "/dev/stdin")))
      return makeError(Option + " would overwrite '" + Path +
                       "', which is an input");
    for (auto [Other, OtherPath] : Taken)
      if (isSameFile(Path, OtherPath))
        return makeError(Other + " and " + Option + " both name '" + Path +
                         "'; give each its own file");
    Taken.emplace_back(Option, Path);
  }
  return Asked.HeaderPath.empty() ? Error::success()
                                  : checkHeader(Asked.HeaderPath, Job);
}
