//===- HIPCompiler.cpp - The HIP backend's compiler -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tries hiprtc, and then hipcc if that may do better. For an entry, makes a
/// shared library with hipcc.
///
//===----------------------------------------------------------------------===//

#include "CodeObject.h"
#include "HIPRTC.h"
#include "Installation.h"
#include "gpubench/Backend/HIP.h"
#include "gpubench/Compile/Diagnostics.h"
#include "gpubench/Compile/Epilogue.h"
#include "gpubench/Compile/Flags.h"
#include "gpubench/Compile/Wrapper.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <elf.h>

using namespace gpubench;
using namespace gpubench::hip;
using Words = std::vector<std::string>;

static constexpr StringLiteral KernelEpilogue = R"(
template <class> __global__ void gpubench_signature() {}
extern "C" {
__device__ __attribute__((__used__))
void *gpubench_kernel = (void *)&GPUBENCH_KERNEL;
__device__ __attribute__((__used__))
void *gpubench_types = (void *)&gpubench_signature<decltype(&GPUBENCH_KERNEL)>;
}
)";

static constexpr StringLiteral ExportErrorQuery = R"(
extern "C" __attribute__((__visibility__("default")))
const char *gpubench_take_error() {
  hipError_t __code = hipGetLastError();
  return __code == hipSuccess ? 0 : hipGetErrorName(__code);
}
)";

/// Headers whose contents hiprtc declares unasked, and which it cannot read.
static constexpr StringLiteral BuiltInHeaders[] = {"hip/hip_runtime.h",
                                                   "hip/hip_fp16.h"};

namespace {
/// What one compilation works on.
struct Job {
  const CompileRequest &Request;
  const SourceScan &Sources;
  Wrapper Files;
  std::string &Log;

  Words options() const;
  Expected<CompiledKernel> describe(StringRef Image,
                                    std::string Compiler) const;
};

class HIPCompiler final : public Compiler {
public:
  explicit HIPCompiler(HIPRTC Fast) : Fast(std::move(Fast)) {}

  std::string name() const override { return Fast.name(); }
  std::string fingerprint() const override {
    return Fast.fingerprint() + fingerprintFile(HIPCC.value_or("")) +
           fingerprintEnvironment();
  }
  Expected<Compilation> build(const CompileRequest &Request,
                              const SourceScan &Sources) override;

private:
  Expected<CompiledKernel> buildKernel(const Job &Work) const;
  Expected<CompiledKernel> buildEntry(const Job &Work) const;
  Expected<std::string> runHIPCC(const Job &Work, Words Mode) const;
  std::string nameHIPCC() const;

  HIPRTC Fast;
  std::optional<std::string> HIPCC = findHIPCC();
};
} // namespace

Words Job::options() const {
  SortedFlags Flags(Request);
  Flags.IncludeDirs.push_back(Files.includeDirectory());
  // The default standard is C++11 in ROCm 5, and C++17 later.
  Words Options = {"-O3", "-std=c++17"};
  for (const std::string &Dir : Flags.IncludeDirs)
    Options.push_back("-I" + Dir);
  for (const std::string &File : Flags.ForcedIncludes)
    llvm::append_range(Options, Words{"-include", File});
  llvm::append_range(Options, Flags.Others);
  return Options;
}

Expected<CompiledKernel> Job::describe(StringRef Image,
                                       std::string Compiler) const {
  // hipcc puts the code object last in a bundle.
  Image = Image.substr(Image.find(ELFMAG));
  StringRef Symbol = findPointedKernel(Image, "gpubench_kernel");
  if (Symbol.empty())
    return makeNoKernelError(Request, Sources);
  Expected<Words> Types =
      findParameterTypes(findPointedKernel(Image, "gpubench_types"), Image);
  if (!Types)
    return Types.takeError();
  return CompiledKernel{.Image = Image.str(),
                        .Symbol = Symbol.str(),
                        .ParameterTypes = std::move(*Types),
                        .Compiler = std::move(Compiler)};
}

std::string HIPCompiler::nameHIPCC() const {
  auto Result = expectedToOptional(runProgram({{*HIPCC, "--version"}}));
  StringRef Banner = Result ? StringRef(Result->Output) : "";
  StringRef Version =
      Banner.split("HIP version: ").second.take_while([](char C) {
        return llvm::isDigit(C) || C == '.';
      });
  return Version.empty() ? "hipcc" : ("hipcc " + Version).str();
}

Expected<std::string> HIPCompiler::runHIPCC(const Job &Work, Words Mode) const {
  Words Command = {*HIPCC,
                   "--offload-arch=" + Work.Request.Arch,
                   "-include",
                   "hip/hip_runtime.h",
                   "-o",
                   Work.Files.file("image"),
                   Work.Files.mainPath()};
  llvm::append_range(Command, Mode);
  llvm::append_range(Command, Work.options());
  return compileToFile(std::move(Command), Work.Files.file("image"),
                       Work.Request, Work.Sources, Work.Log);
}

/// Whether hipcc might accept what hiprtc refused: the source has host code or
/// headers that hiprtc lacks.
static bool mayNeedHIPCC(const SourceScan &Sources, StringRef Log) {
  return findFirstError(Log).contains("'hip") ||
         llvm::any_of(Sources.SystemIncludes,
                      [](const SystemInclude &Header) {
                        return Header.Name != BuiltInHeaders[0];
                      }) ||
         llvm::any_of(Sources.Files, [](const ScannedFile &File) {
           return StringRef(File.Text).contains("<<<");
         });
}

Expected<CompiledKernel> HIPCompiler::buildKernel(const Job &Work) const {
  const auto &[Request, Sources, Files, Log] = Work;
  if (Error E = Files.setEpilogue(KernelEpilogue + makePartQueries(Request)))
    return E;
  for (StringRef Header : BuiltInHeaders)
    if (Error E = Files.write("built-in/" + Header, ""))
      return E;
  Words Options = Work.options();
  Options.insert(Options.begin(), "-I" + Files.file("built-in"));
  Expected<ProgramResult> Result =
      Fast.compile(Files.mainPath(), Request.Arch, Options, Request.Directory);
  if (!Result)
    return Result.takeError();
  Log = Result->Errors;
  if (Result->Status.succeeded())
    return Work.describe(Result->Output, Fast.name());

  if (!mayNeedHIPCC(Sources, Result->Errors))
    return explainFailure(Result->Errors, Request, Sources);
  if (!HIPCC)
    return makeError(
        toString(explainFailure(Result->Errors, Request, Sources)) +
        "\nnote: host code and standard headers need hipcc, which was not "
        "found; set ROCM_PATH");
  Expected<std::string> Image = runHIPCC(Work, {"--genco"});
  if (!Image)
    return Image.takeError();
  return Work.describe(*Image, nameHIPCC());
}

Expected<CompiledKernel> HIPCompiler::buildEntry(const Job &Work) const {
  if (!HIPCC)
    return makeError(
        "cannot compile '" + Work.Request.SourcePath +
        "': an entry needs hipcc, which was not found; set ROCM_PATH");
  auto Link = [&](const std::string &Exports) {
    return runHIPCC(
        Work, {"-shared", "-fPIC", "-Wl,-z,defs,--version-script=" + Exports});
  };
  Expected<CompiledKernel> Code =
      buildGPUEntry(Work.Request, Work.Files, ExportErrorQuery, Link);
  if (Code)
    Code->Compiler = nameHIPCC();
  return Code;
}

Expected<Compilation> HIPCompiler::build(const CompileRequest &Request,
                                         const SourceScan &Sources) {
  if (Request.Arch.empty())
    return makeError("cannot compile '" + Request.SourcePath +
                     "' without an architecture, such as 'gfx90a'");
  Expected<Wrapper> Files = Wrapper::create(Request, Sources, ".hip");
  if (!Files)
    return Files.takeError();
  std::string Log;
  Job Work{Request, Sources, std::move(*Files), Log};
  Expected<CompiledKernel> Code =
      Request.IsEntry ? buildEntry(Work) : buildKernel(Work);
  if (!Code)
    return Code.takeError();
  return Compilation{.Kernel = std::move(*Code), .Log = std::move(Log)};
}

Expected<std::unique_ptr<Compiler>> gpubench::createHIPCompiler() {
  Expected<HIPRTC> Fast = HIPRTC::find();
  if (!Fast)
    return Fast.takeError();
  return std::make_unique<HIPCompiler>(std::move(*Fast));
}
