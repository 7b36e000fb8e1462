//===- Diagnostics.cpp - Compilers' messages ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads the logs of GCC, Clang, their linkers, NVRTC and nvcc.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Compile/Diagnostics.h"
#include "gpubench/Compile/Wrapper.h"
#include "gpubench/Kernel/Declarations.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/SourceText.h"
#include "gpubench/Support/Spelling.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;

static constexpr size_t MaxLines = 30;
static constexpr size_t MaxLineBytes = 400;

static bool containsAny(StringRef Line, ArrayRef<StringRef> Parts) {
  return llvm::any_of(Parts,
                      [&](StringRef Part) { return Line.contains(Part); });
}

/// Quoted source, and other lines that belong to the one before, are indented.
static bool isContinuation(StringRef Line) { return Line.starts_with(" "); }

static bool isError(StringRef Line) {
  return !isContinuation(Line) &&
         containsAny(Line, {"error:", " error #", " error  ", " fatal  "});
}

static bool isWarning(StringRef Line) {
  return containsAny(Line,
                     {": warning", " warning :", " warning  ", "Remark: "}) &&
         !isError(Line);
}

static bool isNoise(StringRef Line) {
  return Line.starts_with("collect2:") ||
         Line.starts_with_insensitive("compilation terminated") ||
         Line.ends_with(" generated.") ||
         containsAny(Line, {" detected in the compilation of ",
                            " generated when compiling for ",
                            "linker command failed", ": in function `",
                            ": In function ", ": At global scope:"});
}

bool gpubench::isAboutWrapper(StringRef Line) {
  return containsAny(Line, {WrapperName, "__nv_name_map", "__gpubench_",
                            "GPUBENCH_KERNEL", "GPUBENCH_SETUP"});
}

StringRef gpubench::findFirstError(StringRef Log) {
  for (StringRef Line : llvm::split(Log, '\n'))
    if (isError(Line))
      return Line;
  return "";
}

/// The lines of \p Log that help to mend the user's files.
static std::vector<std::string> selectLines(StringRef Log, StringRef Source) {
  std::vector<std::string> Lines;
  bool ShowIncludes = !findFirstError(Log).starts_with(Source);
  bool InWarning = false, Keep = true;
  for (StringRef Line : llvm::split(Log, '\n')) {
    Line = Line.rtrim();
    // A linker knows no better position than an offset in our object file.
    if (size_t At = Line.find("undefined reference to ");
        At != StringRef::npos && !isContinuation(Line)) {
      std::string Message = (Source + ": error: " + Line.substr(At)).str();
      if (!llvm::is_contained(Lines, Message))
        Lines.push_back(Message);
      continue;
    }
    if (!Line.empty() && !isContinuation(Line)) {
      InWarning = isWarning(Line) || (InWarning && Line.contains(": note: "));
      Keep = !InWarning && !isNoise(Line) && !isAboutWrapper(Line) &&
             (ShowIncludes || !Line.starts_with("In file included from "));
    }
    if (Keep && !Line.empty() && !isAboutWrapper(Line) &&
        !Line.contains("/gpubench-compile-"))
      Lines.push_back(Line.str());
  }
  return Lines;
}

static std::string shorten(StringRef Line) {
  if (Line.size() <= MaxLineBytes)
    return Line.str();
  size_t Size = MaxLineBytes;
  while (Size > 0 && (Line[Size] & 0xC0) == 0x80)
    --Size;
  return (Line.take_front(Size) + "...").str();
}

/// Joins a bounded part of \p Lines that starts with the first error.
static std::string abridgeLog(ArrayRef<std::string> Lines) {
  const std::string *First = llvm::find_if(Lines, isError);
  if (First == Lines.end())
    First = Lines.begin();
  const std::string *Second =
      std::find_if_not(First + 1, Lines.end(), isContinuation);
  // GCC tells how it got to an error before it tells the error.
  ArrayRef<std::string> Lead =
      ArrayRef(Lines.begin(), First).take_back(MaxLines / 3);
  SmallVector<std::string> Shown;
  for (ArrayRef<std::string> Part :
       {ArrayRef(First, Second), Lead, ArrayRef(Second, Lines.end())})
    for (StringRef Line : Part.take_front(MaxLines - Shown.size()))
      Shown.push_back(shorten(Line));
  if (size_t Omitted = Lines.size() - Shown.size())
    Shown.push_back("(" + std::to_string(Omitted) + " more lines)");
  return llvm::join(Shown, "\n");
}

/// The kernel's name without its template arguments.
static StringRef nameOf(const CompileRequest &Request) {
  return StringRef(Request.Kernel).split('<').first.trim().ltrim(':');
}

/// The functions of the user's files, with the __global__ ones first.
static std::vector<DeclaredFunction>
findAllFunctions(const SourceScan &Sources) {
  std::vector<DeclaredFunction> Functions, Others;
  for (const ScannedFile &File : Sources.Files)
    for (DeclaredFunction &Function : findFunctions(File.Text))
      (Function.IsKernel ? Functions : Others).push_back(std::move(Function));
  llvm::append_range(Functions, Others);
  return Functions;
}

Error gpubench::makeNoKernelError(const CompileRequest &Request,
                                  const SourceScan &Sources) {
  std::vector<DeclaredFunction> Functions = findAllFunctions(Sources);
  SmallVector<StringRef> Names;
  for (const DeclaredFunction &Function : Functions)
    if (Function.Name != "main" && Function.Name != nameOf(Request) &&
        (Request.IsEntry ? !Function.IsKernel
                         : Function.IsKernel || !Functions.front().IsKernel))
      Names.push_back(Function.Name);
  StringRef Kind = Request.Backend == BackendKind::Host || Request.IsEntry
                       ? "function"
                       : "__global__ function";
  return makeError(Request.SourcePath + ": error: no " + Kind + " named '" +
                   nameOf(Request) + "'" + didYouMean(nameOf(Request), Names));
}

/// An open brace takes in the epilogue, which is then where errors appear.
static Error checkBraces(const ScannedFile &File) {
  SmallVector<StringRef> Open;
  for (StringRef Token : tokenize(File.Text)) {
    if (Token == "{")
      Open.push_back(Token);
    else if (Token == "}" && !Open.empty())
      Open.pop_back();
  }
  if (Open.empty())
    return Error::success();
  return SourceText{File.Path, File.Text}.error(
      Open.back().data() - File.Text.data(), "error: this '{' is never closed");
}

static Error explainWrapperError(StringRef Line, CompileRequest Request,
                                 const SourceScan &Sources) {
  if (Error E = checkBraces(Sources.Files.front()))
    return E;
  StringRef Use = Request.IsEntry ? "an entry" : "a kernel";
  if (Line.contains(SetupWrapperName)) {
    Use = "a setup";
    Request.Kernel = Request.Setup;
  }
  std::vector<DeclaredFunction> Functions = findAllFunctions(Sources);
  llvm::erase_if(Functions, [&](const DeclaredFunction &Function) {
    return Function.Name != nameOf(Request);
  });
  bool IsUnknown =
      containsAny(Line, {"undeclared", "is undefined", "not declared",
                         "not been declared", "member"});
  if ((Functions.empty() && IsUnknown) || Line.contains("non-__global__"))
    return makeNoKernelError(Request, Sources);

  std::string Reason = shorten(Line.split("error").second.ltrim(": "));
  if (Request.IsEntry && !Functions.empty() && Functions.front().IsKernel)
    Reason = "it is __global__, and not a host function";
  else if (StringRef Own = Line.split("gpubench: ").second; !Own.empty())
    Reason = Own.rtrim('"').str();
  else if (!IsUnknown && Functions.size() > 1)
    Reason = "it is overloaded; give the kernel a name of its own";
  else if (!IsUnknown && !Functions.empty() &&
           !Functions.front().TemplateParameters.empty())
    Reason = "it is a template, and needs fitting arguments in '<' and '>'";
  return makeError(Request.SourcePath + ": error: cannot use '" +
                   Request.Kernel + "' as " + Use + ": " + Reason);
}

Error gpubench::explainFailure(StringRef Log, const CompileRequest &Request,
                               const SourceScan &Sources) {
  std::vector<std::string> Lines = selectLines(Log, Request.SourcePath);
  if (StringRef First = findFirstError(Log);
      isAboutWrapper(First) && llvm::none_of(Lines, isError))
    return explainWrapperError(First, Request, Sources);
  if (Lines.empty())
    return makeError("cannot compile '" + Request.SourcePath +
                     "': " + shorten(Log.trim()));
  return makeError(abridgeLog(Lines));
}

std::string gpubench::findRemarks(StringRef Log, const CompiledKernel &Kernel) {
  std::string Remarks;
  // ptxas reports on each kernel of the source in turn.
  bool IsOnOther = false, IsKept = false;
  for (StringRef Line : llvm::split(Log, '\n')) {
    StringRef Name = Line.split("entry function '").second.split('\'').first;
    if (!Name.empty())
      IsOnOther =
          Kernel.IsEntry ? Name.contains("gpubench_") : Name != Kernel.Symbol;
    if (Line.starts_with("ptxas "))
      IsKept = !Line.contains("Compile time") &&
               (!IsOnOther || Line.contains("'" + Kernel.Symbol + "'"));
    else if (!isContinuation(Line))
      IsKept = !isAboutWrapper(Line) &&
               containsAny(Line, {"remark: ", ": optimized: ", ": missed: "});
    if (IsKept)
      Remarks += (Line.rtrim() + "\n").str();
  }
  return Remarks;
}

Expected<ProgramResult> gpubench::runCompiler(std::vector<std::string> Command,
                                              const CompileRequest &Request,
                                              const SourceScan &Sources) {
  // The log is read here, so it must not be translated.
  ProcessOptions Opts{std::move(Command), {{"LC_ALL", "C"}}, Request.Directory};
  Expected<ProgramResult> Result = runProgram(Opts);
  if (!Result)
    return Result.takeError();
  if (Result->Status.succeeded())
    return Result;
  if (Result->Status.Signal != 0 || Result->Errors.empty())
    return makeError("cannot compile '" + Request.SourcePath + "': '" +
                     Opts.Command.front() + "' " + Result->Status.describe());
  return explainFailure(Result->Errors, Request, Sources);
}

Expected<std::string> gpubench::compileToFile(std::vector<std::string> Command,
                                              StringRef Path,
                                              const CompileRequest &Request,
                                              const SourceScan &Sources,
                                              std::string &Log) {
  auto Result = runCompiler(std::move(Command), Request, Sources);
  if (!Result)
    return Result.takeError();
  Log = std::move(Result->Errors);
  auto Image = readFile(Path);
  if (!Image)
    return Image.takeError();
  return (*Image)->getBuffer().str();
}
