//===- HostCompiler.cpp - Compiling for the CPU ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostEpilogue.h"
#include "gpubench/Backend/Host.h"
#include "gpubench/Compile/Diagnostics.h"
#include "gpubench/Compile/Epilogue.h"
#include "gpubench/Compile/Flags.h"
#include "gpubench/Compile/Wrapper.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <cstdlib>
#include <fstream>

using namespace gpubench;
using Words = std::vector<std::string>;

static bool isC(const CompileRequest &Request) {
  return Request.SourcePath.ends_with(".c");
}

/// What -march=native depends on.
static std::string describeProcessor() {
  std::ifstream Info("/proc/cpuinfo");
  std::string Text;
  for (std::string Line; std::getline(Info, Line) && !Line.empty();) {
    StringRef Key = StringRef(Line).split(':').first.trim();
    if (llvm::is_contained<StringRef>(
            {"vendor_id", "cpu family", "model", "model name", "flags",
             "Features", "CPU implementer", "CPU part", "cpu", "isa"},
            Key))
      Text += Line + "\n";
  }
  return Text;
}

/// Makes "g++ 12.2.0" of "c++ (Debian 12.2.0-14) 12.2.0".
static std::string nameFromBanner(StringRef Banner) {
  StringRef Line = Banner.split('\n').first;
  if (StringRef Version = Line.split("clang version ").second; !Version.empty())
    return ("clang++ " + Version.split(' ').first).str();
  if (Banner.contains("Free Software Foundation"))
    return ("g++ " + Line.split(") ").second.split(' ').first).str();
  return Line.str();
}

namespace {

class HostCompiler final : public Compiler {
public:
  HostCompiler(Words Driver, StringRef Banner)
      : Driver(std::move(Driver)), Name(nameFromBanner(Banner)) {
    Fingerprint = Banner.str() + describeProcessor() + fingerprintEnvironment();
    for (const std::string &Word : this->Driver)
      Fingerprint += fingerprintFile(Word);
  }

  std::string name() const override { return Name; }
  std::string fingerprint() const override { return Fingerprint; }
  Expected<Compilation> build(const CompileRequest &Request,
                              const SourceScan &Sources) override;

private:
  Words makeCommand(const CompileRequest &Request, const Wrapper &Files,
                    ArrayRef<std::string> Action) const;
  Error findCParameters(bool OfSetup, const CompileRequest &Request,
                        const SourceScan &Sources, const Wrapper &Files,
                        host::CParameters &C) const;
  Expected<Compilation> link(const CompileRequest &Request,
                             const SourceScan &Sources, const Wrapper &Files,
                             StringRef Epilogue) const;

  Words Driver;
  std::string Name;
  std::string Fingerprint;
};

} // namespace

Words HostCompiler::makeCommand(const CompileRequest &Request,
                                const Wrapper &Files,
                                ArrayRef<std::string> Action) const {
  Words Command = Driver;
  // Aligned to cache lines, a function lies alike whatever comes before it.
  llvm::append_range(Command,
                     Words{"-O3", "-march=native", "-falign-functions=64",
                           "-fPIC", "-fvisibility=hidden",
                           "-ffunction-sections", "-fdiagnostics-color=never"});
  llvm::append_range(Command, Action);
  // Clang warns of the "-x none" below if no input follows it.
  if (Name.starts_with("clang"))
    Command.emplace_back("-Wno-unused-command-line-argument");
  for (const std::string &Dir : Request.IncludeDirs)
    Command.push_back("-I" + Dir);
  llvm::append_range(Command, Words{"-I" + Files.includeDirectory(), "-x",
                                    isC(Request) ? "c" : "c++",
                                    Files.mainPath(), "-x", "none"});
  // Last, so that they override ours and so that libraries follow their users.
  llvm::append_range(Command, Request.Flags);
  llvm::append_range(Command, libraryFlags(Request));
  return Command;
}

Error HostCompiler::findCParameters(bool OfSetup, const CompileRequest &Request,
                                    const SourceScan &Sources,
                                    const Wrapper &Files,
                                    host::CParameters &C) const {
  if (Error E = Files.setEpilogue(OfSetup ? "__gpubench_name GPUBENCH_SETUP"
                                          : "__gpubench_name GPUBENCH_KERNEL"))
    return E;
  Expected<ProgramResult> Text = runCompiler(
      makeCommand(Request, Files, {"-E", "-P", "-w"}), Request, Sources);
  if (!Text)
    return Text.takeError();
  auto [Source, Kernel] = StringRef(Text->Output).split("__gpubench_name");
  for (DeclaredFunction &Function : C.Source.emplace(Source).Functions)
    if (Function.Name == Kernel.trim().split('\n').first) {
      (OfSetup ? C.Setup : C.Kernel) = std::move(Function.Parameters);
      return Error::success();
    }

  // A syntax error may be what hides the function.
  if (Error E = Files.setEpilogue("int __gpubench_end;"))
    return E;
  if (Error E = runCompiler(makeCommand(Request, Files, {"-fsyntax-only"}),
                            Request, Sources)
                    .takeError())
    return E;
  CompileRequest Missing = Request;
  Missing.Kernel = OfSetup ? Request.Setup : Request.Kernel;
  return makeNoKernelError(Missing, Sources);
}

Expected<Compilation> HostCompiler::link(const CompileRequest &Request,
                                         const SourceScan &Sources,
                                         const Wrapper &Files,
                                         StringRef Epilogue) const {
  if (Error E = Files.setEpilogue(Epilogue))
    return E;
  if (Error E = Files.write("exports", LibraryExports))
    return E;
  std::string Library = Files.file("kernel.so"), Rule = Files.file("kernel.d");
  // With --gc-sections, what only a main() needs does not have to be defined.
  Words Action = {"-shared",
                  "-pipe",
                  "-Wl,-z,defs,--gc-sections",
                  "-Xlinker",
                  "--version-script=" + Files.file("exports"),
                  "-MD",
                  "-MF",
                  Rule,
                  "-o",
                  Library};
  std::string Log;
  Expected<std::string> Image = compileToFile(
      makeCommand(Request, Files, Action), Library, Request, Sources, Log);
  if (!Image)
    return Image.takeError();
  return Compilation{
      {.Image = std::move(*Image),
       .Symbol = EntrySymbol.str(),
       .Compiler = Name},
      expectedToOptional(readDependencies(Rule, Request.Directory)),
      std::move(Log)};
}

Expected<Compilation> HostCompiler::build(const CompileRequest &Request,
                                          const SourceScan &Sources) {
  Expected<Wrapper> Files =
      Wrapper::create(Request, Sources, isC(Request) ? ".c" : ".cpp");
  if (!Files)
    return Files.takeError();
  host::CParameters C;
  if (isC(Request))
    if (Error E =
            findCParameters(/*OfSetup=*/false, Request, Sources, *Files, C))
      return E;
  if (isC(Request) && !Request.Setup.empty())
    if (Error E =
            findCParameters(/*OfSetup=*/true, Request, Sources, *Files, C))
      return E;
  Expected<Compilation> Result =
      link(Request, Sources, *Files,
           isC(Request) ? host::makeCEpilogue(Request, C)
                        : host::makeCXXEpilogue(Request));
  if (!Result)
    return Result;
  CompiledKernel &Kernel = Result->Kernel;
  auto Types = isC(Request)
                   ? host::findCParameterTypes(Kernel.Image, Request, C)
                   : findParameterTypes(Kernel.Image);
  if (Error E = std::move(Types).moveInto(Kernel.ParameterTypes))
    return E;
  if (Request.IsEntry)
    if (Error E = finishEntry(Kernel, Request))
      return E;
  return Result;
}

/// The absolute path of the program \p Name, if there is one.
static std::optional<std::string> findProgram(StringRef Name) {
  llvm::ErrorOr<std::string> Program = llvm::sys::findProgramByName(Name);
  if (!Program || !llvm::sys::fs::can_execute(*Program))
    return std::nullopt;
  llvm::SmallString<128> Path(*Program);
  if (llvm::sys::fs::make_absolute(Path))
    return std::nullopt;
  return std::string(Path);
}

/// \p Setting is a program, or a command such as "ccache g++ -m64".
static Expected<Words> findDriver(StringRef Setting) {
  if (std::optional<std::string> Program = findProgram(Setting))
    return Words{*Program};
  SmallVector<StringRef> Parts;
  llvm::SplitString(Setting, Parts);
  if (!findProgram(Parts.front()))
    return makeError("cannot find the C++ compiler '" + Setting +
                     "'; install g++, or name a compiler in CXX");
  Words Driver;
  for (StringRef Part : Parts)
    Driver.push_back(findProgram(Part).value_or(Part.str()));
  return Driver;
}

Expected<std::unique_ptr<Compiler>> gpubench::createHostCompiler() {
  StringRef Setting = StringRef(std::getenv("CXX")).trim();
  Expected<Words> Driver = findDriver(Setting.empty() ? "c++" : Setting);
  if (!Driver)
    return Driver.takeError();
  ProcessOptions Opts{*Driver, {{"LC_ALL", "C"}}};
  Opts.Command.emplace_back("--version");
  Expected<ProgramResult> Banner = runProgram(Opts);
  if (!Banner)
    return Banner.takeError();
  return std::make_unique<HostCompiler>(std::move(*Driver), Banner->Output);
}
