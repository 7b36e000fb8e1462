//===- OutputCheck.cpp - Where a tune may write ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OutputCheck.h"
#include "OptionValues.h"
#include "gpubench/Render/EmitHeader.h"
#include "gpubench/Render/EmitJSON.h"
#include "gpubench/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace gpubench;

/// Checks the file of winners that \p Option names, if it names one.
static Error checkWinnersFile(StringRef Option, StringRef Path,
                              const TaskSource &Job,
                              function_ref<Error(StringRef)> CheckContents) {
  if (Path.empty())
    return Error::success();
  if (Job.numBenchmarks() > 1)
    return makeError(Option +
                     " is for one benchmark; choose it with --where or --tag");
  if (Path == "-")
    return makeError(Option + " needs a file, not '-'");
  if (llvm::sys::fs::is_directory(Path))
    return makeError("cannot write '" + Path + "'",
                     std::make_error_code(std::errc::is_a_directory));
  StringRef Target =
      llvm::sys::fs::exists(Path) ? Path : llvm::sys::path::parent_path(Path);
  if (std::error_code Code = llvm::sys::fs::access(
          Target.empty() ? "." : Target, llvm::sys::fs::AccessMode::Write))
    return makeError("cannot write '" + Path + "'", Code);
  return CheckContents(Path);
}

Error gpubench::checkOutputs(const Request &Asked, const TaskSource &Job) {
  bool ReadsStdin = Asked.ReplayPath == "-" || Asked.Job.ConfigsPath == "-";
  using NamedPath = std::pair<StringRef, StringRef>;
  SmallVector<NamedPath> Taken;
  for (auto [Option, Path] :
       {NamedPath("-o", Asked.Common.Output.Path),
        NamedPath("--emit-header", Asked.HeaderPath),
        NamedPath("--emit-json", Asked.JSONPath),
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
  return firstError(
      checkWinnersFile("--emit-header", Asked.HeaderPath, Job,
                       checkReplaceableHeader),
      checkWinnersFile("--emit-json", Asked.JSONPath, Job, checkWinnersJSON));
}
