//===- KernelExecutor.cpp - Kernels and entries ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Compiles ahead in workers of its own, and has the session's worker measure.
///
//===----------------------------------------------------------------------===//

#include "CompilePool.h"
#include "Executors.h"
#include "gpubench/Compile/Flags.h"
#include "gpubench/Compile/KernelArtifacts.h"
#include "gpubench/Kernel/Declarations.h"
#include "gpubench/Kernel/Signature.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Record/Provenance.h"
#include "gpubench/Sampling/Explanation.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

using namespace gpubench;

namespace {

/// One for each target.
using Tickets = SmallVector<CompilePool::Ticket, 1>;

struct KernelBuild {
  Tickets Kernels, References;

  auto all() const {
    return llvm::concat<const CompilePool::Ticket>(Kernels, References);
  }
};

class KernelExecutor final : public Executor {
public:
  explicit KernelExecutor(const ExecutorContext &Context)
      : Opts(Context.Opts.Build), Stop(Context.Workers.Stop),
        Compilers(Context) {}

  Error measure(ArrayRef<ActiveCase *> Sides, DeviceSession &Session,
                const std::optional<Screening> &Search) override;

  void startBuild(ActiveCase &Case) override;
  bool isBuilt(const ActiveCase &Case) const override;
  Error finishBuild(ArrayRef<ActiveCase *> Sides) override;
  void describeBuild(const ActiveCase &Case, Record &R) const override;
  void setPaused(bool IsPaused) override { Compilers.setPaused(IsPaused); }
  void abandonBuilds() override { Compilers.dropWaiting(); }
  std::string describeCompiler() override { return Compilers.compilerName(); }
  std::string codeKey(const ActiveCase &Case) const override;

private:
  std::vector<std::string> chooseTargets(const CompileRequest &Request,
                                         const ActiveCase &Case) const;
  Tickets compile(CompileRequest Request, const ActiveCase &Case);
  const Declarations &readSource(const CompileRequest &Request,
                                 const CompiledKernel &Code);
  Error checkCode(const CompileRequest &Request, const Tickets &Targets,
                  ArrayRef<Argument> Args);
  Error takeCode(ActiveCase &Case);

  const BuildOptions &Opts;
  const Cancellation &Stop;
  CompilePool Compilers;
  /// By CompiledKernel::SourceHash.
  llvm::StringMap<Declarations> Sources;
};

} // namespace

static const KernelBuild &buildOf(const ActiveCase &Case) {
  return *std::any_cast<KernelBuild>(&Case.State);
}

/// Waits for the code for the first of \p Targets. Null if there is none.
static const CompiledKernel *firstCode(const Tickets &Targets) {
  return Targets.empty() ? nullptr
                         : std::get_if<CompiledKernel>(&Targets.front().get());
}

/// There is at least one, which may be empty.
std::vector<std::string>
KernelExecutor::chooseTargets(const CompileRequest &Request,
                              const ActiveCase &Case) const {
  std::vector<std::string> Targets;
  if (Request.Backend != BackendKind::Host && Request.Arch.empty())
    Targets = Case.Device.Target.empty()
                  ? targetsOf(Request.Backend, Opts.Targets)
                  : std::vector{Case.Device.Target};
  if (Targets.empty())
    Targets.push_back(Request.Arch);
  return Targets;
}

Tickets KernelExecutor::compile(CompileRequest Request,
                                const ActiveCase &Case) {
  Tickets Submitted;
  for (const std::string &Target : chooseTargets(Request, Case)) {
    Request.Arch = Target;
    Submitted.push_back(Compilers.submit(Request, Case.TimeoutSeconds,
                                         Case.Planned.describe()));
  }
  return Submitted;
}

void KernelExecutor::startBuild(ActiveCase &Case) {
  const KernelCase &Kernel = Case.Planned.Case;
  KernelBuild Build{compile(Kernel.Kernel.Code, Case)};
  if (Kernel.Reference)
    Build.References =
        compile(Opts.ArtifactDir.empty() ? Kernel.Reference->Code
                                         : portableReference(Kernel),
                Case);
  Case.State = std::move(Build);
}

bool KernelExecutor::isBuilt(const ActiveCase &Case) const {
  return llvm::all_of(buildOf(Case).all(), [](const CompilePool::Ticket &Code) {
    return Code.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
}

const Declarations &KernelExecutor::readSource(const CompileRequest &Request,
                                               const CompiledKernel &Code) {
  if (auto Known = Sources.find(Code.SourceHash); Known != Sources.end())
    return Known->second;
  auto File = expectedToOptional(readFile(Request.SourcePath));
  return Sources
      .try_emplace(Code.SourceHash, File ? (*File)->getBuffer() : "",
                   Request.SourcePath, SortedFlags(Request).IncludeDirs)
      .first->second;
}

/// Fails unless the code for each target has compiled and takes \p Args.
Error KernelExecutor::checkCode(const CompileRequest &Request,
                                const Tickets &Targets,
                                ArrayRef<Argument> Args) {
  for (const CompilePool::Ticket &Ticket : Targets) {
    if (const auto *Failed = std::get_if<Failure>(&Ticket.get()))
      return makeCaseError(Failed->Kind, Failed->Message);
    const auto &Code = std::get<CompiledKernel>(Ticket.get());
    auto ReadSource = [&]() -> const Declarations & {
      return readSource(Request, Code);
    };
    Error E = checkSignature(Code.ParameterTypes, Args, ReadSource);
    if (!E)
      E = checkGridConstants(Request.Kernel, Args, ReadSource);
    if (E)
      return makeCaseError(ErrorKind::Launch, llvm::toString(std::move(E)));
  }
  return Error::success();
}

Error KernelExecutor::takeCode(ActiveCase &Case) {
  const KernelBuild &Build = buildOf(Case);
  for (const CompilePool::Ticket &Ticket : Build.all())
    if (const auto *Absent =
            std::get_if<CompilePool::Unavailable>(&Ticket.get()))
      return makeError(Absent->Message);
  if (const CompiledKernel *Code = firstCode(Build.Kernels))
    Case.Context = {{"compiler", Code->Compiler},
                    {"source_hash", Code->SourceHash}};

  const KernelCase &Kernel = Case.Planned.Case;
  Error E = checkCode(Kernel.Kernel.Code, Build.Kernels, Kernel.Args);
  if (!E && Kernel.Reference)
    E = addCaseContext(Kernel.referenceName(),
                       checkCode(Kernel.Reference->Code, Build.References,
                                 Kernel.referenceArgs()));
  if (!E)
    return Error::success();
  Case.fail(takeFailure(std::move(E)));
  // The case is not to blame for a worker that was stopped under it.
  return Stop.isRequested() ? makeError("interrupted") : Error::success();
}

Error KernelExecutor::finishBuild(ArrayRef<ActiveCase *> Sides) {
  for (ActiveCase *Side : Sides)
    if (Error E = takeCode(*Side))
      return E;
  return Error::success();
}

void KernelExecutor::describeBuild(const ActiveCase &Case, Record &R) const {
  const KernelLaunch &Launch = Case.Planned.Case.Kernel;
  Footprint Uses =
      findFootprint(*firstCode(buildOf(Case).Kernels), Launch.Shape);
  if (!Uses.Registers)
    return;
  std::string Target = chooseTargets(Launch.Code, Case).front();
  R.Context.set("target", Target);
  addFootprint(R, Uses, {Target, Case.Device.NumMultiprocessors});
}

std::string KernelExecutor::codeKey(const ActiveCase &Case) const {
  const CompiledKernel *Code = firstCode(buildOf(Case).Kernels);
  if (!Code)
    return "-";
  // The request to a worker holds all that can change a result.
  protocol::Measure Request{{{Case.Planned.Case, *Code}}};
  Request.Group.front().Case.Kernel.Code = {};
  return llvm::toHex(llvm::BLAKE3::hash<16>(
      llvm::arrayRefFromStringRef(protocol::encode(std::move(Request)))));
}

Error KernelExecutor::measure(ArrayRef<ActiveCase *> Sides,
                              DeviceSession &Session,
                              const std::optional<Screening> &Search) {
  protocol::Measure Request{.Search = Search};
  double TimeoutSeconds = 0;
  for (const ActiveCase *Side : Sides) {
    const KernelBuild &Build = buildOf(*Side);
    Request.Group.push_back({Side->Planned.Case, *firstCode(Build.Kernels)});
    if (const CompiledKernel *Reference = firstCode(Build.References))
      Request.Group.back().Reference = *Reference;
    TimeoutSeconds = std::max(TimeoutSeconds, Side->TimeoutSeconds);
  }
  Expected<std::vector<Record>> Records =
      Session.measure(std::move(Request), TimeoutSeconds);
  // What a candidate has done to the worker must not reach the next one.
  if (Sides.back()->Planned.Case.Part == TaskRole::Candidate)
    Session.close();
  if (!Records)
    return Records.takeError();

  giveResults(Sides, std::move(*Records));
  return Error::success();
}

std::unique_ptr<Executor>
gpubench::createKernelExecutor(const ExecutorContext &Context) {
  return std::make_unique<KernelExecutor>(Context);
}
