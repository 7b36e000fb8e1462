//===- CUDACompiler.cpp - Compiling for NVIDIA GPUs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tries NVRTC, and then nvcc if that may do better.
///
//===----------------------------------------------------------------------===//

#include "NVCC.h"
#include "NVRTC.h"
#include "Toolkit.h"
#include "gpubench/Backend/CUDA.h"
#include "gpubench/Compile/Diagnostics.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;
using namespace gpubench::cuda;

namespace {

/// Has at least one of the two compilers.
class CUDACompiler final : public Compiler {
public:
  CUDACompiler(std::optional<NVRTC> Fast, std::optional<NVCC> Full)
      : Fast(std::move(Fast)), Full(std::move(Full)),
        Fingerprint((this->Fast ? this->Fast->fingerprint() : "") +
                    (this->Full ? this->Full->fingerprint() : "")) {}

  std::string name() const override {
    return Fast ? Fast->name() : Full->name();
  }
  std::string fingerprint() const override { return Fingerprint; }
  void prepare() override {
    if (Fast)
      Fast->warmUp();
  }
  Expected<Compilation> build(const CompileRequest &Request,
                              const SourceScan &Sources) override;

private:
  bool mayBeOnlyNVRTC(StringRef Log, const SourceScan &Sources);

  std::optional<NVRTC> Fast;
  std::optional<NVCC> Full;
  std::string Fingerprint;
};

} // namespace

/// Whether nvcc might accept what NVRTC refused with \p Log. Only the first
/// error counts, as the others may follow from it. In doubt, it might.
bool CUDACompiler::mayBeOnlyNVRTC(StringRef Log, const SourceScan &Sources) {
  StringRef Line = findFirstError(Log);
  if (Line.starts_with("ptxas"))
    return false;
  auto Mentions = [](const ScannedFile &File) {
    return StringRef(File.Text).contains("__CUDACC_RTC__");
  };
  if (llvm::any_of(Sources.Files, Mentions))
    return true;
  if (isAboutWrapper(Line))
    return false;
  if (llvm::none_of(Sources.Files, [&](const ScannedFile &File) {
        return Line.starts_with(File.Path);
      }))
    return true;

  StringRef Message = Line.split("error: ").second;
  // The toolkit's headers declare less for NVRTC than they do for nvcc.
  if (Message.consume_front("identifier \"") &&
      Message.consume_back("\" is undefined"))
    return !Sources.SystemIncludes.empty() ||
           (Full && Full->mayPredeclare(Message));
  return !Message.starts_with("expected ") &&
         !Message.starts_with("static assertion failed") &&
         !Message.starts_with("#error");
}

Expected<Compilation> CUDACompiler::build(const CompileRequest &Request,
                                          const SourceScan &Sources) {
  if (Request.Arch.empty())
    return makeError("cannot compile '" + Request.SourcePath +
                     "' without an architecture, such as 'sm_90'");
  if (Request.IsEntry && !Full)
    return makeError(
        "cannot compile '" + Request.SourcePath +
        "': an entry needs nvcc, which was not found; set CUDA_HOME");
  if (Request.IsEntry || !Fast)
    return Full->compile(Request, Sources);

  Expected<NVRTC::Outcome> Outcome = Fast->compile(Request, Sources);
  if (!Outcome)
    return Outcome.takeError();
  if (auto *Compiled = std::get_if<Compilation>(&*Outcome))
    return std::move(*Compiled);
  StringRef Log = std::get<NVRTC::Rejection>(*Outcome).Log;
  if (!mayBeOnlyNVRTC(Log, Sources))
    return explainFailure(Log, Request, Sources);
  if (Full)
    return Full->compile(Request, Sources);
  for (StringRef Folder : {"nv", "cuda", "cub", "thrust"})
    if (Log.contains(("cannot open source file \"" + Folder + "/").str()))
      return makeError(toString(explainFailure(Log, Request, Sources)) +
                       "\nnote: " + cuda::adviseOn("cuda-cccl"));
  return makeError(toString(explainFailure(Log, Request, Sources)) +
                   "\nnote: host code and standard headers need nvcc, which "
                   "was not found; set CUDA_HOME");
}

Expected<std::unique_ptr<Compiler>> gpubench::createCUDACompiler() {
  std::optional<NVCC> Full;
  if (std::optional<std::string> Path = findNVCC())
    Full.emplace(std::move(*Path));
  Expected<NVRTC> Fast = NVRTC::find();
  if (!Fast && !Full)
    return addContext("found neither nvcc nor NVRTC", Fast.takeError());
  return std::make_unique<CUDACompiler>(expectedToOptional(std::move(Fast)),
                                        std::move(Full));
}
