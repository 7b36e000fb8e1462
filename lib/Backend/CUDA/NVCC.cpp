//===- NVCC.cpp - Compiling with nvcc -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Makes a cubin with nvcc, and reads the kernel's symbol from the PTX. For an
/// entry, makes a shared library that holds a CUDA runtime of its own.
///
//===----------------------------------------------------------------------===//

#include "NVCC.h"
#include "PTX.h"
#include "Toolkit.h"
#include "gpubench/Compile/Diagnostics.h"
#include "gpubench/Compile/Epilogue.h"
#include "gpubench/Compile/Flags.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace gpubench;
using namespace gpubench::cuda;
using Words = std::vector<std::string>;

/// The use from host code keeps a kernel that nothing launches. The variable's
/// initializer spells the kernel's symbol in the PTX.
static constexpr StringLiteral KernelEpilogue = R"(
template <class> __global__ void gpubench_signature() {}
template <class... _Ap> void *__gpubench_describe(void (*)(_Ap...)) {
  return (void *)&gpubench_signature<void (*)(_Ap...)>;
}
void *__gpubench_keep[] = {__gpubench_describe(&GPUBENCH_KERNEL)};
extern "C" { __device__ void *gpubench_kernel = (void *)&GPUBENCH_KERNEL; }
)";

static constexpr StringLiteral ExportErrorQuery = R"(
extern "C" __attribute__((__visibility__("default")))
const char *gpubench_take_error() {
  cudaError_t __code = cudaGetLastError();
  return __code == cudaSuccess ? 0 : cudaGetErrorName(__code);
}
)";

/// Makes "nvcc 13.0" of text that has "release 13.0, V13.0.88" in it.
static std::string nameFromBanner(StringRef Banner) {
  return ("nvcc " + Banner.split(", release ").second.split(',').first).str();
}

std::string NVCC::name() const {
  auto Result = expectedToOptional(runProgram({{Path, "--version"}}));
  return Result ? nameFromBanner(Result->Output) : "nvcc";
}

std::string NVCC::fingerprint() const {
  // It preprocesses with the host's compiler.
  llvm::ErrorOr<std::string> Host = llvm::sys::findProgramByName("gcc");
  return fingerprintFile(Path) + fingerprintFile(Host ? *Host : "") +
         fingerprintEnvironment();
}

static std::string readPrelude(const std::string &NVCC) {
  auto Result = expectedToOptional(
      runProgram({{NVCC, "-E", "-Xcompiler", "-dD", "-x", "cu", "/dev/null"}}));
  return Result && Result->Status.succeeded() ? std::move(Result->Output) : "";
}

bool NVCC::mayPredeclare(StringRef Identifier) {
  if (!Prelude)
    Prelude = readPrelude(Path);
  StringRef Text = *Prelude;
  auto IsWordAt = [&](size_t At) {
    return At < Text.size() && (llvm::isAlnum(Text[At]) || Text[At] == '_');
  };
  for (size_t At = Text.find(Identifier); At != StringRef::npos;
       At = Text.find(Identifier, At + 1))
    if (!IsWordAt(At - 1) && !IsWordAt(At + Identifier.size()))
      return true;
  return Text.empty();
}

/// nvcc splits options at commas and passes them through a shell, so a path
/// that would not survive is replaced by a link in \p Files.
static Expected<std::string> protect(const std::string &Path,
                                     const Wrapper &Files, size_t Number) {
  if (Path.find_first_of(",\"'`$\\") == std::string::npos)
    return Path;
  std::string Link = Files.file("link" + Twine(Number));
  if (std::error_code Code = llvm::sys::fs::create_link(Path, Link))
    return makeError("cannot create '" + Link + "'", Code);
  return Link;
}

/// Runs \p Command on the files, and gives the image that it makes.
static Expected<std::string> makeImage(Words Command,
                                       const CompileRequest &Request,
                                       const SourceScan &Sources,
                                       const Wrapper &Files, std::string &Log) {
  llvm::append_range(Command, Words{"-MD", "-MF", Files.file("kernel.d"), "-o",
                                    Files.file("image"), Files.mainPath()});
  SortedFlags Flags(Request);
  Flags.IncludeDirs.push_back(Files.includeDirectory());
  for (const std::string &Dir : Flags.IncludeDirs) {
    Expected<std::string> Safe = protect(Dir, Files, Command.size());
    if (!Safe)
      return Safe.takeError();
    Command.push_back("-I" + *Safe);
  }
  for (const std::string &File : Flags.ForcedIncludes)
    llvm::append_range(Command, Words{"-include", File});
  llvm::append_range(Command, Flags.Others);
  return compileToFile(std::move(Command), Files.file("image"), Request,
                       Sources, Log);
}

static Expected<CompiledKernel>
buildKernel(const std::string &NVCC, const CompileRequest &Request,
            const SourceScan &Sources, const Wrapper &Files, std::string &Log) {
  if (Error E = Files.setEpilogue(KernelEpilogue + makePartQueries(Request)))
    return E;
  Expected<std::string> Image =
      makeImage({NVCC, "-cubin", "-arch=" + Request.Arch, "--keep",
                 "--keep-dir", Files.file("")},
                Request, Sources, Files, Log);
  if (!Image)
    return Image.takeError();
  auto Assembly = readFile(Files.file("kernel.ptx"));
  if (!Assembly)
    return Assembly.takeError();

  StringRef PTX = (*Assembly)->getBuffer();
  StringRef Symbol = PTX.split(" gpubench_kernel = ").second.split(';').first;
  if (!definesKernel(PTX, Symbol))
    return makeNoKernelError(Request, Sources);
  Expected<Words> Types = findParameterTypes(PTX);
  if (!Types)
    return Types.takeError();
  return CompiledKernel{.Image = std::move(*Image),
                        .Symbol = Symbol.str(),
                        .ParameterTypes = std::move(*Types),
                        .Compiler = nameFromBanner(PTX),
                        .MayPersistInCache = mayPersistInCache(PTX),
                        .MatrixType = findMatrixType(PTX, Symbol).str()};
}

/// For a library, -arch=sm_90a would also compile for plain compute_90, which
/// takes twice as long and lacks wgmma.
static std::string targetFlag(StringRef Arch) {
  if (!Arch.consume_front("sm_"))
    return ("-arch=" + Arch).str();
  return ("-gencode=arch=compute_" + Arch + ",code=sm_" + Arch).str();
}

Expected<CompiledKernel> NVCC::buildEntry(const CompileRequest &Request,
                                          const SourceScan &Sources,
                                          const Wrapper &Files,
                                          std::string &Log) const {
  auto Link = [&](const std::string &Exports) {
    Words Command = {
        Path, "-shared", targetFlag(Request.Arch),
        "-Xcompiler=-O3,-fPIC,-fvisibility=hidden,-ffunction-sections",
        "-Xlinker=-z,defs,--gc-sections,--version-script=" + Exports};
    for (const std::string &Dir : findToolkitLibraryDirs(Path))
      Command.push_back("-Xlinker=-rpath=" + Dir);
    return makeImage(std::move(Command), Request, Sources, Files, Log);
  };
  Expected<CompiledKernel> Code =
      buildGPUEntry(Request, Files, ExportErrorQuery, Link);
  if (Code) {
    Code->Compiler = name();
    // What a library does to the cache cannot be seen from here.
    Code->MayPersistInCache = true;
  }
  return Code;
}

Expected<Compilation> NVCC::compile(const CompileRequest &Request,
                                    const SourceScan &Sources) const {
  Expected<Wrapper> Files = Wrapper::create(Request, Sources, ".cu");
  if (!Files)
    return Files.takeError();
  std::string Log;
  Expected<CompiledKernel> Code =
      Request.IsEntry ? buildEntry(Request, Sources, *Files, Log)
                      : buildKernel(Path, Request, Sources, *Files, Log);
  if (!Code)
    return Code.takeError();
  return Compilation{std::move(*Code),
                     expectedToOptional(readDependencies(
                         Files->file("kernel.d"), Request.Directory)),
                     std::move(Log)};
}
