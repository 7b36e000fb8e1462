//===- PythonExecutor.cpp - Cases in Python -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Has the session's worker measure, and meanwhile fills the caches of Triton
/// and of PyTorch's extensions for later cases, in processes that see no GPU.
///
//===----------------------------------------------------------------------===//

#include "Executors.h"
#include "gpubench/Guest/Definition.h"
#include "gpubench/Kernel/PythonImports.h"
#include "gpubench/Python/Zygote.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/JSON.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ThreadPool.h"
#include <future>

using namespace gpubench;

namespace {
/// The compiler's message if an extension did not build, and else empty. Any
/// other fault is left for the worker to find, which has a GPU.
using Ticket = std::shared_future<std::string>;

class PythonExecutor final : public Executor {
public:
  explicit PythonExecutor(const ExecutorContext &Context)
      : Job(Context),
        Builders(llvm::hardware_concurrency(std::max(Context.NumJobs, 1U))) {}
  ~PythonExecutor() override { abandonBuilds(); }

  Error measure(ArrayRef<ActiveCase *> Sides, DeviceSession &Session,
                const std::optional<Screening> &Search) override;
  void startBuild(ActiveCase &Case) override;
  bool isBuilt(const ActiveCase &Case) const override;
  Error finishBuild(ArrayRef<ActiveCase *> Sides) override;
  void setPaused(bool Pauses) override;
  void abandonBuilds() override { ++Generation; }

private:
  bool compiles(const KernelCase &Case);
  std::string build(const python::Definition &What, double TimeoutSeconds);

  ExecutorContext Job;
  std::optional<python::Zygote> Parent;
  llvm::StringMap<bool> Compiles;
  /// Whether that has imported the frameworks, which takes seconds.
  std::atomic<bool> IsParentReady = false;
  /// Builds of an earlier one do not start.
  std::atomic<unsigned> Generation = 0;

  std::mutex Lock;
  std::condition_variable Changed;
  unsigned NumBusy = 0;
  bool IsPaused = false;
  llvm::DefaultThreadPool Builders;
};
} // namespace

/// Whether loading \p Case ahead could be worth the while.
bool PythonExecutor::compiles(const KernelCase &Case) {
  auto [Entry, IsNew] = Compiles.try_emplace(Case.Kernel.Code.SourcePath);
  if (IsNew)
    Entry->second =
        llvm::any_of(PythonImports(Case).Files, [](const auto &File) {
          StringRef Text = File.second;
          return Text.contains("triton") || Text.contains("cpp_extension");
        });
  return Entry->second;
}

std::string PythonExecutor::build(const python::Definition &What,
                                  double TimeoutSeconds) {
  auto Process = expectedToOptional(Parent->fork(What.sources()));
  IsParentReady = true;
  if (!Process)
    return "";
  (*Process)->send(What.encode());
  // Code that runs this long outside a compiler may be hanging on the fake
  // data.
  constexpr double IdleSeconds = 10;
  auto Line = expectedToOptional((*Process)->receive(
      "compiling", {std::min(IdleSeconds, TimeoutSeconds), TimeoutSeconds},
      [] {}, &Job.Workers.Stop));
  auto Reply = expectedToOptional(
      json::Document::parse({"reply", Line ? *Line : StringRef()}));
  return Reply ? Reply->root().getString().value_or("").str() : "";
}

void PythonExecutor::startBuild(ActiveCase &Case) {
  const KernelCase &Code = Case.Planned.Case;
  if (Code.isTasksReference() || !compiles(Code))
    return;
  if (!Parent)
    Parent.emplace(
        python::Zygote::Options{.Interpreter = Code.Python->Interpreter,
                                .Directory = Job.Workers.Directory,
                                .HidesGPUs = true,
                                .Compiles = true});

  StringRef Arch = Case.Device.Arch;
  if (Arch.empty() && !Job.Opts.Build.Targets.empty())
    Arch = Job.Opts.Build.Targets.front();
  auto Result = std::make_shared<std::promise<std::string>>();
  Case.State = Ticket(Result->get_future());
  Builders.async([this, Result, What = python::Definition::ofEntry(Code, Arch),
                  Seconds = Case.TimeoutSeconds, Own = Generation.load()] {
    std::unique_lock Guard(Lock);
    Changed.wait(Guard, [&] { return !IsPaused; });
    ++NumBusy;
    Guard.unlock();
    bool IsWanted = Own == Generation && !Job.Workers.Stop.isRequested();
    Result->set_value(IsWanted ? build(What, Seconds) : "");
    Job.OnBuilt();
    Guard.lock();
    --NumBusy;
    Changed.notify_all();
  });
}

static bool isDone(const Ticket &Build) {
  return Build.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

bool PythonExecutor::isBuilt(const ActiveCase &Case) const {
  const auto *Build = std::any_cast<Ticket>(&Case.State);
  // The worker compiles the first cases sooner by itself.
  return !Build || isDone(*Build) || (!IsParentReady && !Job.Opts.BuildOnly);
}

void PythonExecutor::setPaused(bool Pauses) {
  std::unique_lock Guard(Lock);
  IsPaused = Pauses;
  Changed.notify_all();
  Changed.wait(Guard, [&] { return !Pauses || NumBusy == 0; });
}

Error PythonExecutor::finishBuild(ArrayRef<ActiveCase *> Sides) {
  for (ActiveCase *Side : Sides)
    if (const auto *Build = std::any_cast<Ticket>(&Side->State);
        Build && isDone(*Build) && !Build->get().empty())
      Side->fail({ErrorKind::Compile, Build->get()});
  return Error::success();
}

Error PythonExecutor::measure(ArrayRef<ActiveCase *> Sides,
                              DeviceSession &Session,
                              const std::optional<Screening> &Search) {
  protocol::Measure Request{.Search = Search,
                            .TimeoutSeconds = Job.Opts.TimeoutSeconds};
  for (const ActiveCase *Side : Sides) {
    CompiledCase &Compiled = Request.Group.emplace_back(Side->Planned.Case);
    if (Compiled.Case.Reference)
      Compiled.Reference.emplace();
    if (!Job.Opts.TimeoutSeconds)
      Request.TimeoutSeconds = std::max(Request.TimeoutSeconds,
                                        Side->Planned.Spec->timeoutSeconds());
  }
  // The worker keeps the cases' limits, so this one is for the worker itself.
  double Seconds = DefaultTimeoutSeconds + Request.TimeoutSeconds.value_or(0);
  Expected<std::vector<Record>> Records =
      Session.measure(std::move(Request), Seconds);
  if (!Records) {
    Failure Cause = takeFailure(Records.takeError());
    // A case at fault has its record, so the worker speaks of the job here.
    return Cause.Kind == ErrorKind::Other
               ? makeError(Cause.Message)
               : makeCaseError(Cause.Kind, Cause.Message);
  }
  giveResults(Sides, std::move(*Records));
  return Error::success();
}

std::unique_ptr<Executor>
gpubench::createPythonExecutor(const ExecutorContext &Context) {
  return std::make_unique<PythonExecutor>(Context);
}
