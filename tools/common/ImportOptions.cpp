//===- ImportOptions.cpp - Options for reading results --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Declares and reads the options that say how to take an input.
///
//===----------------------------------------------------------------------===//

#include "ImportOptions.h"
#include "OptionValues.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace gpubench;
namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;

static TextOption From("from", cl::cat(inputCategory()),
                       cl::value_desc("format"),
                       cl::desc("Read the inputs as <format>, instead of "
                                "recognising each by its content"));
static TextOption Encoding(
    "encoding", cl::cat(inputCategory()), cl::value_desc("name"),
    cl::desc("The encoding of results that are not in UTF-8, such as CP1252"));
static TextOption Unit(
    "unit", cl::cat(inputCategory()), cl::value_desc("unit"),
    cl::desc("The unit of figures whose file states none, such as ms or GB/s"));
static cl::opt<Better> Direction(
    "better", cl::cat(inputCategory()), cl::value_desc("direction"),
    cl::desc("The direction of figures whose file states none"),
    cl::values(clEnumValN(Better::Lower, "lower", "Less is better"),
               clEnumValN(Better::Higher, "higher", "More is better")));
static TextOption Statistic("center", cl::cat(inputCategory()),
                            cl::value_desc("statistic"),
                            cl::desc("Take values from their samples: median, "
                                     "mean, min, trimmed, pNN or cycles"));

StringRef gpubench::inputEncoding() { return Encoding; }

Expected<ImportOptions>
gpubench::readImportOptions(const CommonOptions &Common) {
  ImportOptions Opts{.Encoding = Encoding,
                     .From = From,
                     .Unit = Unit,
                     .Context = Common.Context,
                     .Where = Common.Where};
  if (Opts.From == "jsonl" || Opts.From == "json")
    Opts.From = "gpubench";
  if (Opts.From == "auto")
    Opts.From.clear();
  else if (From.getNumOccurrences())
    if (Error E = checkFormatName(Opts.From))
      return addContext("--from", std::move(E));
  if (Direction.getNumOccurrences())
    Opts.Direction = Direction;
  if (Statistic.getNumOccurrences())
    if (Error E = Center::parse(Statistic).moveInto(Opts.Statistic))
      return addContext("--center", std::move(E));
  Opts.Exclude = Common.Output.Path == "-" ? "/dev/stdout" : Common.Output.Path;
  return Opts;
}

static StringRef directoryOf(StringRef Path) {
  StringRef Parent = llvm::sys::path::parent_path(Path);
  return Parent.empty() ? "." : Parent;
}

static bool isBeneath(StringRef Path, StringRef Directory) {
  llvm::SmallString<128> Real;
  if (fs::real_path(Path, Real))
    return false;
  for (StringRef Up = Real; !(Up = llvm::sys::path::parent_path(Up)).empty();)
    if (fs::equivalent(Up, Directory))
      return true;
  return false;
}

namespace {
struct SilentObserver final : ImportObserver {
  void error(const Twine &) override {}
  void warning(const Twine &) override {}
  void note(const Twine &) override {}
};
} // namespace

/// Whether \p Path has measurements that none of \p Inputs has besides, and so
/// is more than an earlier output of the same job.
static bool holdsOwnResults(StringRef Path, ArrayRef<std::string> Inputs) {
  SilentObserver Silent;
  llvm::StringSet<> Runs;
  auto Scan = [&](StringRef Input, auto Visit) {
    llvm::consumeError(
        Loader({.Encoding = Encoding, .Exclude = Path.str()}, Silent)
            .load(Input, [&](Record &R) {
              if (R.Kind.empty())
                Visit(R.Name + "\n" + R.Context.text("run"));
              return Error::success();
            }));
  };
  Scan(Path, [&](StringRef Run) { Runs.insert(Run); });
  // A pipe can be read only once.
  for (const std::string &Input : Inputs)
    if (!Runs.empty() && Input != "-" &&
        (fs::is_directory(Input) || fs::is_regular_file(Input)))
      Scan(Input, [&](StringRef Run) { Runs.erase(Run); });
  return !Runs.empty();
}

/// Empty if \p Input cannot be examined, which reading it will report.
static std::optional<fs::file_status> statusOfInput(StringRef Input) {
  fs::file_status Status;
  if (Input == "-" ? fs::status(STDIN_FILENO, Status)
                   : fs::status(Input, Status))
    return std::nullopt;
  return Status;
}

/// With "x >> x", a tool would read its own output until the disk is full.
static Error checkStdoutNotInput(ArrayRef<std::string> Inputs) {
  fs::file_status Target;
  if (fs::status(STDOUT_FILENO, Target) || !fs::is_regular_file(Target) ||
      Target.getSize() == 0)
    return Error::success();
  for (const std::string &Path : Inputs)
    if (auto Source = statusOfInput(Path);
        Source && fs::equivalent(*Source, Target))
      return makeError("standard output goes to the input '" + Path + "'");
  return Error::success();
}

Error gpubench::checkNotInput(const OutputOptions &Output,
                              ArrayRef<std::string> Inputs) {
  if (Output.Path == "-")
    return checkStdoutNotInput(Inputs);
  fs::file_status Target;
  if (fs::status(Output.Path, Target) ||
      !(fs::is_regular_file(Target) || Output.isDirectory()))
    return Error::success();
  for (const std::string &Path : Inputs) {
    std::optional<fs::file_status> Source = statusOfInput(Path);
    if (!Source)
      continue;
    if (fs::equivalent(*Source, Target))
      return makeError("-o would overwrite '" + Output.Path +
                       "', which is an input");
    if (Path != "-" && fs::is_regular_file(*Source) &&
        fs::equivalent(Output.Path, directoryOf(Path)))
      return makeError("-o could overwrite '" + Path + "', which is an input");
    if (fs::is_directory(*Source) && fs::is_regular_file(Target) &&
        isBeneath(Output.Path, Path) && holdsOwnResults(Output.Path, Inputs))
      return makeError("-o would overwrite '" + Output.Path +
                       "', which is in the input '" + Path +
                       "' and has results of its own");
  }
  return Error::success();
}
