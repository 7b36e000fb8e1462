//===- HIPRTC.cpp - Compiling with hiprtc ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Both sides of the child process that hiprtc runs in.
///
//===----------------------------------------------------------------------===//

#include "HIPRTC.h"
#include "HIPInterface.h"
#include "Installation.h"
#include "gpubench/Backend/HIP.h"
#include "gpubench/Compile/Diagnostics.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <sys/resource.h>
#include <unistd.h>

using namespace gpubench;
using hip::HIPRTC;

// clang-format off
#define GPUBENCH_HIPRTC_CALLS(X)                                               \
  X(GetErrorString)                                                            \
  X(CreateProgram)                                                             \
  X(CompileProgram)                                                            \
  X(GetProgramLogSize)                                                         \
  X(GetProgramLog)                                                             \
  X(GetCodeSize)                                                               \
  X(GetCode)
// clang-format on

namespace {
/// One compilation, which lasts as long as the process.
struct Program {
#define DECLARE(Name) decltype(&hiprtc##Name) Name = nullptr;
  GPUBENCH_HIPRTC_CALLS(DECLARE)
#undef DECLARE
  hiprtcProgram Handle = nullptr;

  Error load(const std::string &Path);
  Error check(hiprtcResult Result) const {
    return Result == HIPRTC_SUCCESS ? Error::success()
                                    : makeError(GetErrorString(Result));
  }
  Expected<std::string> fetch(decltype(GetCodeSize) GetSize,
                              decltype(GetCode) Get) const;
  /// Gives the code object, or fails with the log.
  Expected<std::string> compile(const char *Path,
                                ArrayRef<const char *> Options);
};
} // namespace

Error Program::load(const std::string &Path) {
  // hiprtc asks for this library by a soname that no file of PyTorch's has.
  SharedLibrary::preload(llvm::sys::path::parent_path(Path) +
                         "/libamd_comgr.so");
  Expected<SharedLibrary> Library = SharedLibrary::open(Path);
  if (!Library)
    return Library.takeError();
  Library->keepLoaded();
#define BIND(Name)                                                             \
  if (Error E = Library->bind(Name, "hiprtc" #Name))                           \
    return E;
  GPUBENCH_HIPRTC_CALLS(BIND)
#undef BIND
  return Error::success();
}

Expected<std::string> Program::fetch(decltype(GetCodeSize) GetSize,
                                     decltype(GetCode) Get) const {
  size_t Size = 0;
  if (Error E = check(GetSize(Handle, &Size)))
    return E;
  std::string Bytes(Size, '\0');
  if (Size != 0)
    if (Error E = check(Get(Handle, Bytes.data())))
      return E;
  return Bytes;
}

Expected<std::string> Program::compile(const char *Path,
                                       ArrayRef<const char *> Options) {
  auto Source = readFile(Path);
  if (!Source)
    return Source.takeError();
  // hiprtc refuses a source of no characters.
  std::string Text = ((*Source)->getBuffer() + "\n").str();
  if (Error E = check(CreateProgram(&Handle, Text.c_str(), "gpubench.hip", 0,
                                    nullptr, nullptr)))
    return E;
  hiprtcResult Result =
      CompileProgram(Handle, static_cast<int>(Options.size()),
                     const_cast<const char **>(Options.data()));
  if (Result == HIPRTC_SUCCESS)
    return fetch(GetCodeSize, GetCode);
  Expected<std::string> Log = fetch(GetProgramLogSize, GetProgramLog);
  if (!Log)
    return Log.takeError();
  StringRef Message = StringRef(*Log).rtrim('\0');
  return Message.empty() ? check(Result) : makeError(Message);
}

static Error compileToOutput(const char *Library, const char *Source,
                             ArrayRef<const char *> Options) {
  // What hiprtc prints must not mix with the code.
  FileDescriptor Output(dup(STDOUT_FILENO));
  dup2(STDERR_FILENO, STDOUT_FILENO);
  static Program Code;
  if (Error E = Code.load(Library))
    return addContext("cannot load hiprtc", std::move(E));
  Expected<std::string> Image = Code.compile(Source, Options);
  if (!Image)
    return Image.takeError();
  return llvm::errorCodeToError(writeAll(Output.get(), *Image));
}

int gpubench::runHIPRTC(ArrayRef<const char *> Args) {
  rlimit NoCore = {};
  setrlimit(RLIMIT_CORE, &NoCore);
  Error E = Args.size() < 2
                ? makeError("expected hiprtc's library, a source and options")
                : compileToOutput(Args[0], Args[1], Args.drop_front(2));
  if (!E)
    return 0;
  llvm::errs() << toString(std::move(E)) << '\n';
  return 1;
}

Expected<HIPRTC> HIPRTC::find() {
  HIPRTC Compiler;
  if (Error E = findHIPRTCLibrary().moveInto(Compiler.Library))
    return E;
  if (Error E = findWorker().moveInto(Compiler.Worker))
    return E;
  return Compiler;
}

std::string HIPRTC::name() const {
  auto [Major, Rest] = StringRef(Library).rsplit(".so.").second.split('.');
  // PyTorch's copy has no version in its name.
  if (Major.empty())
    return "hiprtc";
  return ("hiprtc " + Major + (Rest.empty() ? "" : ".") + Rest.split('.').first)
      .str();
}

std::string HIPRTC::fingerprint() const { return fingerprintFile(Library); }

Expected<ProgramResult> HIPRTC::compile(StringRef Source, StringRef Arch,
                                        ArrayRef<std::string> Options,
                                        StringRef Directory) const {
  auto Run = [&](StringRef Path, ArrayRef<std::string> Flags) {
    std::vector<std::string> Command = {Worker, HIPRTCRole.str(), Library,
                                        Path.str(),
                                        ("--offload-arch=" + Arch).str()};
    llvm::append_range(Command, Flags);
    return runProgram({std::move(Command), {}, Directory.str()});
  };
  Expected<ProgramResult> Result = Run(Source, Options);
  if (!Result || Result->Status.succeeded() ||
      (!Result->Status.Signal && !findFirstError(Result->Errors).empty()) ||
      StringRef(Result->Errors).starts_with("cannot load "))
    return Result;

  // It gave no reason. If an empty source fares no better, the target is why.
  Expected<ProgramResult> Empty = Run("/dev/null", {});
  if (!Empty)
    return Empty.takeError();
  if (!Empty->Status.succeeded())
    return makeError(name() + " does not know the architecture '" + Arch + "'");
  if (Result->Status.Signal)
    return makeError(name() + " " + Result->Status.describe());
  return Result;
}
