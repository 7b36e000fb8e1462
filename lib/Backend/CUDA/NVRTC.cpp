//===- NVRTC.cpp - Compiling with NVRTC -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NVRTC.h"
#include "PTX.h"
#include "Toolkit.h"
#include "gpubench/Compile/Diagnostics.h"
#include "gpubench/Compile/Epilogue.h"
#include "gpubench/Compile/Flags.h"
#include "gpubench/Compile/Wrapper.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/SourceText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <nvrtc.h>

using namespace gpubench;
using namespace gpubench::cuda;

static constexpr StringLiteral BuiltinsPrefix = "libnvrtc-builtins.so.";

/// A variable, since a second kernel would take time to compile.
static constexpr StringLiteral Epilogue = R"(
typedef decltype(&GPUBENCH_KERNEL) __gpubench_type;
template <class> __device__ char gpubench_signature;
)";
static constexpr const char *KernelExpression = "&GPUBENCH_KERNEL";
static constexpr const char *SignatureExpression =
    "&gpubench_signature<__gpubench_type>";

#define GPUBENCH_NVRTC_CALLS(X)                                                \
  X(Version)                                                                   \
  X(GetErrorString)                                                            \
  X(CreateProgram)                                                             \
  X(DestroyProgram)                                                            \
  X(AddNameExpression)                                                         \
  X(CompileProgram)                                                            \
  X(GetLoweredName)                                                            \
  X(GetProgramLogSize)                                                         \
  X(GetProgramLog) X(GetPTXSize) X(GetPTX) X(GetCUBINSize) X(GetCUBIN)

struct NVRTC::API {
#define DECLARE(Name) decltype(&nvrtc##Name) Name = nullptr;
  GPUBENCH_NVRTC_CALLS(DECLARE)
#undef DECLARE
  int Major = 0, Minor = 0;

  Error check(nvrtcResult Result, StringRef Call) const {
    if (Result == NVRTC_SUCCESS)
      return Error::success();
    return makeError(Call + " failed: " + GetErrorString(Result));
  }
};

class NVRTC::Program {
public:
  explicit Program(const API &Calls) : Calls(Calls) {}
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;
  ~Program() {
    if (Handle)
      Calls.DestroyProgram(&Handle);
  }

  /// Whether NVRTC accepts \p Text. It may include \p Source. \p Names are
  /// expressions for lower().
  Expected<bool> compile(const char *Text, const ScannedFile &Source,
                         ArrayRef<std::string> Options,
                         ArrayRef<const char *> Names);
  Expected<std::string> log() const {
    return fetch(Calls.GetProgramLogSize, Calls.GetProgramLog,
                 "nvrtcGetProgramLog");
  }
  Expected<std::string> ptx() const {
    return fetch(Calls.GetPTXSize, Calls.GetPTX, "nvrtcGetPTX");
  }
  Expected<std::string> cubin() const {
    return fetch(Calls.GetCUBINSize, Calls.GetCUBIN, "nvrtcGetCUBIN");
  }
  Expected<std::string> lower(const char *Expression) const;
  /// Fills in all that the compiled program tells about its kernel.
  Error describe(CompiledKernel &Kernel) const;

private:
  Expected<std::string> fetch(decltype(API::GetPTXSize) GetSize,
                              decltype(API::GetPTX) Get, StringRef Call) const;

  const API &Calls;
  nvrtcProgram Handle = nullptr;
};

Expected<bool> NVRTC::Program::compile(const char *Text,
                                       const ScannedFile &Source,
                                       ArrayRef<std::string> Options,
                                       ArrayRef<const char *> Names) {
  // NVRTC would take a byte order mark for code.
  StringRef Contents = Source.Text;
  Contents.consume_front(ByteOrderMark);
  const char *Header = Contents.data(), *HeaderName = Source.Path.c_str();
  if (Error E =
          Calls.check(Calls.CreateProgram(&Handle, Text, WrapperName.data(), 1,
                                          &Header, &HeaderName),
                      "nvrtcCreateProgram"))
    return E;
  for (const char *Name : Names)
    if (Error E = Calls.check(Calls.AddNameExpression(Handle, Name),
                              "nvrtcAddNameExpression"))
      return E;
  SmallVector<const char *> Pointers;
  // NVRTC's own cache would start the driver.
  if (std::pair(Calls.Major, Calls.Minor) >= std::pair(12, 9))
    Pointers.push_back("--no-cache");
  for (const std::string &Option : Options)
    Pointers.push_back(Option.c_str());
  nvrtcResult Result = Calls.CompileProgram(
      Handle, static_cast<int>(Pointers.size()), Pointers.data());
  if (Result == NVRTC_ERROR_COMPILATION || Result == NVRTC_ERROR_INVALID_OPTION)
    return false;
  if (Error E = Calls.check(Result, "nvrtcCompileProgram"))
    return E;
  return true;
}

Expected<std::string> NVRTC::Program::fetch(decltype(API::GetPTXSize) GetSize,
                                            decltype(API::GetPTX) Get,
                                            StringRef Call) const {
  size_t Size = 0;
  if (Error E = Calls.check(GetSize(Handle, &Size), Call))
    return E;
  std::string Bytes(Size, '\0');
  if (Size != 0)
    if (Error E = Calls.check(Get(Handle, Bytes.data()), Call))
      return E;
  return Bytes;
}

Expected<std::string> NVRTC::Program::lower(const char *Expression) const {
  const char *Name = nullptr;
  if (Error E = Calls.check(Calls.GetLoweredName(Handle, Expression, &Name),
                            "nvrtcGetLoweredName"))
    return E;
  return Name;
}

Error NVRTC::Program::describe(CompiledKernel &Kernel) const {
  std::string Signature;
  if (Error E = cubin().moveInto(Kernel.Image))
    return E;
  if (Kernel.Image.empty())
    return makeError("NVRTC made no machine code; name an architecture such as "
                     "'sm_90', and no flag that stops at PTX or LTO");
  if (Error E = lower(KernelExpression).moveInto(Kernel.Symbol))
    return E;
  if (Error E = lower(SignatureExpression).moveInto(Signature))
    return E;
  Expected<std::string> PTX = ptx();
  if (!PTX)
    return PTX.takeError();
  Kernel.MayPersistInCache = mayPersistInCache(*PTX);
  Kernel.MatrixType = findMatrixType(*PTX, Kernel.Symbol);
  Kernel.Compiler =
      ("NVRTC " + Twine(Calls.Major) + "." + Twine(Calls.Minor)).str();
  return findParameterTypes(Signature, *PTX).moveInto(Kernel.ParameterTypes);
}

static StringRef majorOf(StringRef Library) {
  return Library.rsplit(".so.").second.split('.').first;
}

/// Finds "libnvrtc-builtins.so.<major>.<minor>" beside \p Library.
static std::string findBuiltins(StringRef Library) {
  std::string Stem = (llvm::sys::path::parent_path(Library) + "/" +
                      BuiltinsPrefix + majorOf(Library) + ".")
                         .str();
  constexpr int MaxMinor = 20;
  for (int Minor = MaxMinor; Minor >= 0; --Minor)
    if (std::string Path = Stem + std::to_string(Minor);
        llvm::sys::fs::exists(Path))
      return Path;
  return "";
}

NVRTC::NVRTC(std::string Library)
    : Path(std::move(Library)), IncludeDirs(findToolkitIncludeDirs(Path)),
      BuiltinsPath(findBuiltins(Path)) {}
NVRTC::NVRTC(NVRTC &&) noexcept = default;
NVRTC::~NVRTC() = default;

Expected<NVRTC> NVRTC::find() {
  Expected<std::string> Path = findToolkitLibrary("nvrtc");
  if (!Path)
    return Path.takeError();
  return NVRTC(std::move(*Path));
}

std::string NVRTC::name() const {
  if (BuiltinsPath.empty())
    return ("NVRTC " + majorOf(Path)).str();
  return ("NVRTC " + StringRef(BuiltinsPath).rsplit(BuiltinsPrefix).second)
      .str();
}

std::string NVRTC::fingerprint() const {
  std::string Text = fingerprintFile(Path) + fingerprintFile(BuiltinsPath);
  // Installing other headers changes these.
  for (const std::string &Dir : IncludeDirs)
    Text += fingerprintFile(Dir) + fingerprintFile(Dir + "/cuda_fp16.h");
  return Text;
}

Error NVRTC::load() {
  if (Calls)
    return Error::success();
  // NVRTC asks for this by its soname, which the loader may not find.
  if (!BuiltinsPath.empty())
    SharedLibrary::preload(BuiltinsPath);
  Expected<SharedLibrary> Library = SharedLibrary::open(Path);
  if (!Library)
    return addContext("cannot load NVRTC", Library.takeError());
  Library->keepLoaded();

  auto Bound = std::make_unique<API>();
#define BIND(Name)                                                             \
  if (Error E = Library->bind(Bound->Name, "nvrtc" #Name))                     \
    return E;
  GPUBENCH_NVRTC_CALLS(BIND)
#undef BIND
  if (Error E = Bound->check(Bound->Version(&Bound->Major, &Bound->Minor),
                             "nvrtcVersion"))
    return E;
  Calls = std::move(Bound);
  return Error::success();
}

void NVRTC::warmUp() {
  // Whatever fails here will fail again, and be reported, for a real kernel.
  if (Calls || llvm::errorToBool(load()))
    return;
  llvm::consumeError(Program(*Calls)
                         .compile("#include <warm>",
                                  {"warm", "__global__ void warm() {}"},
                                  {"-arch=sm_90"}, {})
                         .takeError());
}

/// NVRTC cannot read cuda.h, which declares host functions. This has what a
/// kernel wants from it, and a source that wants more is left to nvcc.
static constexpr StringLiteral DriverHeader = R"(
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t, intptr_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t, cuuint32_t;
typedef unsigned long long uint64_t, uintptr_t, cuuint64_t;
typedef struct CUtensorMap_st {
  alignas(CUDA_VERSION < 13000 ? 64 : 128) cuuint64_t opaque[16];
} CUtensorMap;
#endif
)";

static Error writeDriverHeader(const Wrapper &Files,
                               const SourceScan &Sources) {
  for (const SystemInclude &Header : Sources.SystemIncludes)
    if (Header.Name == "cuda.h")
      return Files.write("driver/cuda.h", DriverHeader);
  return Error::success();
}

static std::vector<std::string> makeOptions(const CompileRequest &Request,
                                            const Wrapper &Files,
                                            ArrayRef<std::string> ToolkitDirs) {
  SortedFlags Flags(Request);
  Flags.IncludeDirs.push_back(Files.includeDirectory());
  Flags.IncludeDirs.push_back(Files.file("driver"));
  llvm::append_range(Flags.IncludeDirs, ToolkitDirs);
  std::vector<std::string> Options = {"-arch=" + Request.Arch};
  for (const std::string &Dir : Flags.IncludeDirs)
    Options.push_back("-I" + Dir);
  for (const std::string &File : Flags.ForcedIncludes)
    Options.push_back("--pre-include=" + File);
  // To nvcc these are levels for host code, and NVRTC does not know them.
  for (ArrayRef<std::string> Rest = Flags.Others; !Rest.empty();)
    if (ArrayRef<std::string> Words = takeFlag(Rest);
        Words.front() != "-O2" && Words.front() != "-O3")
      llvm::append_range(Options, Words);
  return Options;
}

Expected<NVRTC::Outcome> NVRTC::compile(const CompileRequest &Request,
                                        const SourceScan &Sources) {
  if (Error E = load())
    return Rejection{"error: " + toString(std::move(E))};
  Expected<Wrapper> Files = Wrapper::create(Request, Sources, ".cu");
  if (!Files)
    return Files.takeError();
  if (Error E = Files->setEpilogue(Epilogue + makePartQueries(Request)))
    return E;
  if (Error E = writeDriverHeader(*Files, Sources))
    return E;

  Program Code(*Calls);
  Expected<bool> Accepted =
      Code.compile(Files->mainText().c_str(), Sources.Files.front(),
                   makeOptions(Request, *Files, IncludeDirs),
                   {KernelExpression, SignatureExpression});
  if (!Accepted)
    return Accepted.takeError();
  Compilation Result;
  if (Error E = Code.log().moveInto(Result.Log))
    return E;
  Result.Log.resize(StringRef(Result.Log).rtrim('\0').size());
  if (!*Accepted)
    return Rejection{std::move(Result.Log)};
  if (Error E = Code.describe(Result.Kernel))
    return E;
  return Result;
}
