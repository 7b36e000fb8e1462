//===- InputFinder.cpp - Whether a job reads a file -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Plan/InputFinder.h"
#include "gpubench/Compile/SourceScan.h"
#include "gpubench/Kernel/PythonImports.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Glob.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace gpubench;
namespace fs = llvm::sys::fs;

InputFinder::InputFinder(StringRef Path) {
  fs::file_status Status;
  if (!fs::status(Path, Status) && fs::is_regular_file(Status))
    Target = Status.getUniqueID();
}

void InputFinder::searchFile(StringRef Path) {
  fs::UniqueID ID;
  if (!Path.empty() && isNew("file:" + Path) && !fs::getUniqueID(Path, ID))
    HasMatched |= ID == Target;
}

void InputFinder::searchCode(const CompileRequest &Code) {
  // The scan takes no notice of macros.
  if (!isNew("code:" + Code.SourcePath + "\n" + Code.Directory + "\n" +
             llvm::join(llvm::concat<const std::string>(
                            Code.Flags, Code.IncludeDirs, Code.Libraries),
                        "\n")))
    return;
  if (auto Scan = expectedToOptional(SourceScan::create(Code)))
    for (const ScannedFile &File : Scan->Files)
      searchFile(File.Path);
}

void InputFinder::search(const KernelCase &Case) {
  if (Case.Python) {
    if (isNew("python:" + Case.Kernel.Code.SourcePath + "\n" +
              Case.Python->ArgsSource + "\n" +
              (Case.Reference ? Case.Reference->Code.SourcePath : "")))
      for (const auto &[Path, Text] : PythonImports(Case).Files)
        searchFile(Path);
    searchCommand(Case.Python->Interpreter);
    return;
  }
  searchCode(Case.Kernel.Code);
  if (Case.Reference)
    searchCode(Case.Reference->Code);
  for (const Argument &Arg : Case.Args) {
    searchFile(Arg.Init.Path);
    searchFile(Arg.ExpectPath);
  }
}

/// Whatever in \p Word may be a path: from the whole, through what quotes
/// enclose, to the parts of a list.
static SmallVector<StringRef> splitIntoNames(StringRef Word) {
  SmallVector<StringRef> Pieces = {Word, Word.split('=').second};
  for (StringRef Separators :
       {"\"'", " \t\n\"'`=;&|<>()", " \t\n\"'`=;&|<>(),:@"})
    llvm::SplitString(Word, Pieces, Separators);
  return Pieces;
}

void InputFinder::searchWord(StringRef Word, StringRef Directory) {
  if (isNew("word:" + Directory + "\n" + Word))
    for (StringRef Name : splitIntoNames(Word))
      searchFile(absolutePath(Name, Directory));
}

void InputFinder::searchCommand(ArrayRef<std::string> Words,
                                StringRef Directory) {
  for (StringRef Word : Words)
    searchWord(Word, Directory);
  if (Words.empty() || Words.front().empty() ||
      StringRef(Words.front()).contains('/') ||
      !isNew("program:" + Words.front()))
    return;
  if (auto Program = llvm::sys::findProgramByName(Words.front()))
    searchFile(*Program);
}

void InputFinder::search(const CommandCase &Case) {
  StringRef Directory = Case.Command.Directory;
  searchCommand(Case.Command.Words, Directory);
  if (Case.Build)
    searchCommand(Case.Build->Words, Directory);
  if (Case.Check)
    searchCommand(Case.Check->Words, Directory);
  for (StringRef Variable : Case.Command.Environment)
    searchWord(Variable.split('=').second, Directory);
  searchFile(Case.Header);
  for (StringRef Path : Case.SharedPaths)
    searchFile(Path);
  for (const std::string &Glob : Case.Inputs)
    if (isNew("glob:" + Directory + "\n" + Glob))
      for (const std::string &Path : findFiles(Glob, Directory))
        searchFile(Path);
}

static bool isScript(StringRef Path) {
  static constexpr StringLiteral Extensions[] = {".sh", ".bash", ".py", ".pl",
                                                 ".rb", ".js",   ".jl", ".lua",
                                                 ".R",  ".awk",  ".mk"};
  if (llvm::is_contained(Extensions, llvm::sys::path::extension(Path)))
    return true;
  auto Start = llvm::MemoryBuffer::getFileSlice(Path, 2, /*Offset=*/0);
  return Start && (*Start)->getBuffer() == "#!";
}

std::vector<std::string> gpubench::findPrograms(const CommandCase &Case) {
  StringRef Directory = Case.Command.Directory;
  std::vector<std::string> Made = findFiles(Case.Outputs, Directory);
  bool MayBeMade = Case.Build && Case.Outputs.empty();
  SmallVector<StringRef> Names, SearchPath;
  for (const Invocation *Call :
       {&Case.Command, Case.Build ? &*Case.Build : nullptr,
        Case.Check ? &*Case.Check : nullptr})
    if (Call)
      for (StringRef Word : Call->Words)
        llvm::append_range(Names, splitIntoNames(Word));
  // A script may change to any directory that it names.
  std::vector<std::string> Places = {Directory.str()};
  for (StringRef Variable : Case.Command.Environment)
    if (Variable.consume_front("PATH="))
      Variable.split(SearchPath, ':');
  for (StringRef Name : llvm::concat<StringRef>(Names, SearchPath))
    if (std::string Path = absolutePath(Name, Directory);
        fs::is_directory(Path) && !llvm::is_contained(Places, Path))
      Places.push_back(std::move(Path));

  std::vector<std::string> Paths;
  auto Add = [&](std::string Path) {
    if (fs::is_regular_file(Path) &&
        (isScript(Path) || (fs::can_execute(Path) && !MayBeMade)) &&
        llvm::none_of(Made, [&](StringRef Output) {
          return fs::equivalent(Output, Path);
        }))
      Paths.push_back(std::move(Path));
  };
  for (StringRef Name : Names) {
    for (StringRef Place : Places)
      Add(absolutePath(Name, Place));
    // As after "python -m".
    for (StringRef Ending : {".py", "/__main__.py"})
      Add(absolutePath(llvm::join(llvm::split(Name, '.'), "/") + Ending.str(),
                       Directory));
    if (!Name.empty() && !Name.contains('/'))
      if (auto Program = llvm::sys::findProgramByName(Name))
        Paths.push_back(std::move(*Program));
  }
  return Paths;
}

Error gpubench::checkNotReadBy(ArrayRef<std::string> Words, StringRef Option,
                               StringRef Path) {
  InputFinder Finder(Path);
  Finder.searchCommand(Words);
  Finder.searchFile("/dev/stdin");
  if (Finder.found())
    return makeError(Option + " would overwrite '" + Path +
                     "', which is an input");
  return Error::success();
}
