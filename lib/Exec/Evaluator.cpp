//===- Evaluator.cpp - Schedules cases ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps a window of groups building while the first of them are measured.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Exec/Evaluator.h"
#include "JobContext.h"
#include "SessionPool.h"
#include "Yardstick.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Threading.h"
#include <list>

using namespace gpubench;

static constexpr StringLiteral DeviceKey = "device";

struct gpubench::PendingGroup {
  std::list<ActiveCase> Cases;
  /// Most groups are one assignment.
  std::list<Assignment> Assignments;
  /// What a group without cases gives.
  std::optional<Record> Earlier;
  bool IsBegun = false;
};

static unsigned chooseNumJobs(const Workload &Work, const RunOptions &Opts) {
  size_t NumUseful =
      Work.NumCompilations * std::max<size_t>(1, Opts.Build.Targets.size());
  return std::min<size_t>(
      NumUseful,
      llvm::hardware_concurrency(Opts.NumJobs).compute_thread_count());
}

Evaluator::Evaluator(RunOptions Options, const WorkerContext &Workers,
                     Workload Cases, RecordCallback Emit,
                     ArrayRef<ExecutorFactory> Factories)
    : Opts(std::move(Options)), Workers(Workers), Work(std::move(Cases)),
      Emit(std::move(Emit)), NumJobs(chooseNumJobs(Work, Opts)),
      Job(std::make_unique<JobContext>(Work.NumPlanned, Opts.Context)),
      Pool(std::make_unique<SessionPool>(Workers, Opts)) {
  if (Opts.BuildOnly)
    Opts.Pool = {};
  for (const auto &[Kind, Create] : Factories)
    if (llvm::is_contained(Work.Kinds, Kind))
      Executors.emplace_back(Kind, Create({Opts, Workers, Work, NumJobs,
                                           [this] { Pool->wake(); }}));
  assert(Executors.size() == Work.Kinds.size() && "a kind has no executor");
}

Evaluator::~Evaluator() {
  // What is still being built is of no use now.
  if (!Window.empty())
    Workers.Stop.request();
  Pool->stop();
}

Error Evaluator::checkShareable() const {
  StringRef Option = Opts.Pool.optionName();
  if (Executors.size() > 1)
    return makeError(Option + " needs either " + Executors[0].first + "s or " +
                     Executors[1].first +
                     "s, not both; choose them with --tag or --where");
  if (Work.Backends.size() > 1)
    return makeError(Option + " needs cases of one backend; choose them with "
                              "--backend, --tag or --where");
  return Error::success();
}

/// Sets Devices, and starts the workers unless nothing is to be measured.
Error Evaluator::findTargets() {
  if (!Opts.BuildOnly) {
    bool IsAnyLocal = llvm::any_of(
        Executors, [](const auto &Entry) { return Entry.second->isLocal(); });
    if (Pool->size() == 0)
      if (Error E = Pool->addSessions(Work.Backends, !IsAnyLocal))
        return E;
    return Pool->start().moveInto(Devices);
  }

  Devices.clear();
  for (BackendKind Backend : Work.Backends) {
    std::vector<DeviceInfo> Present = {{Backend}};
    if (Backend != BackendKind::Host && Opts.Build.Targets.empty())
      if (Error E = findDevices(Workers, Backend).moveInto(Present))
        return E;
    Devices.push_back(Present.front());
  }
  return Error::success();
}

Error Evaluator::startRun() {
  if (Error E = drain())
    return E;
  if (Opts.Pool.isShared())
    if (Error E = checkShareable())
      return E;
  Running.clear();
  if (Error E = findTargets()) {
    // Compiling workers may still be starting.
    Workers.Stop.request();
    return E;
  }
  if (Opts.Pool.EachDevice)
    Job->setCopies(Devices.size());
  for (const auto &[Kind, Owner] : Executors)
    Owner->startRun(Devices);
  return Error::success();
}

Executor &Evaluator::executorFor(const PlannedCase &Planned) {
  return *llvm::find_if(Executors, [&](const auto &Entry) {
            return Entry.first == Planned.Spec->kind();
          })->second;
}

/// \p Slot is given under --each-device.
HeldGroup Evaluator::start(CaseGroup Group, std::optional<size_t> Slot) {
  auto Pending = std::make_shared<PendingGroup>();
  for (PlannedCase &Planned : Group) {
    if (Opts.Pool.EachDevice && Slot)
      Planned.Params.set(DeviceKey, Pool->deviceIndex(*Slot));
    if (!Opts.Pool.isShared())
      Slot =
          llvm::find(Work.Backends, Planned.backend()) - Work.Backends.begin();
    Executor &Owner = executorFor(Planned);
    auto Fellows =
        llvm::find_if(Pending->Assignments, [&](const Assignment &A) {
          return &A.Owner == &Owner && (A.Slot == Slot || Owner.isLocal());
        });
    if (Fellows == Pending->Assignments.end())
      Fellows = Pending->Assignments.emplace(Fellows, Owner, Slot);

    double TimeoutSeconds = Opts.TimeoutSeconds.value_or(
        Planned.Spec->timeoutSeconds().value_or(DefaultTimeoutSeconds));
    ActiveCase &Case = Pending->Cases.emplace_back(
        std::move(Planned), TimeoutSeconds, Devices[Slot.value_or(0)]);
    Fellows->Cases.push_back(&Case);
    Owner.startBuild(Case);
  }
  return Pending;
}

HeldGroup Evaluator::hold(CaseGroup Group) {
  return start(std::move(Group), std::nullopt);
}

Error Evaluator::submit(CaseGroup Group) {
  if (Opts.Pool.EachDevice) {
    for (const PlannedCase &Planned : Group)
      if (Planned.Params.find(DeviceKey))
        return makeError("--each-device: '" + Planned.name() +
                         "' already has a parameter '" + DeviceKey +
                         "'; rename it");
    for (size_t Slot = 0; Slot != Pool->size(); ++Slot)
      Window.push_back(start(Group, Slot));
  } else {
    Window.push_back(hold(std::move(Group)));
  }
  return limitWindow();
}

Error Evaluator::resubmit(Record Earlier) {
  Job->adopt(Earlier);
  Window.emplace_back(std::make_shared<PendingGroup>())->Earlier =
      std::move(Earlier);
  return limitWindow();
}

Error Evaluator::limitWindow() {
  // Many cases may share each kernel, so the window is wider than the pools.
  return advance(16 * (NumJobs + poolSize()));
}

bool Evaluator::isCompiled(const HeldGroup &Group) {
  return Group->IsBegun ||
         llvm::all_of(Group->Assignments, [](const Assignment &A) {
           return llvm::all_of(A.Cases, [&](const ActiveCase *Case) {
             return A.Owner.isBuilt(*Case);
           });
         });
}

bool Evaluator::isMeasured(const HeldGroup &Group) {
  return Group->IsBegun &&
         llvm::all_of(Group->Assignments,
                      [](const Assignment &A) { return A.IsMeasured.load(); });
}

std::string Evaluator::codeKey(const HeldGroup &Group) {
  std::string Key;
  for (const Assignment &A : Group->Assignments)
    for (const ActiveCase *Case : A.Cases)
      Key += A.Owner.codeKey(*Case);
  return Key;
}

Error Evaluator::waitUntil(function_ref<bool()> IsDone) {
  return Pool->waitUntil(IsDone);
}

size_t Evaluator::poolSize() const {
  return Opts.Pool.isShared() ? Pool->size() : 0;
}

/// Waits until nothing is running that \p Cases or their build would disturb.
Error Evaluator::awaitTurn(const Assignment &Cases) {
  return waitUntil([&] {
    llvm::erase_if(Running, [](auto &A) { return A->IsMeasured.load(); });
    return llvm::all_of(Running, [&](const auto &Other) {
      return Cases.Owner.canOverlap(Cases.Cases, Other->Cases);
    });
  });
}

/// Measures \p Cases while no worker is starting and this thread is asleep.
Error Evaluator::measureUndisturbed(const std::shared_ptr<Assignment> &Cases) {
  if (Error E = waitUntil([&] { return Pool->isReady(); }))
    return E;
  // A compiler would take cores and cache from whatever runs on the host.
  bool UsesHost = Cases->Owner.isLocal() ||
                  Devices[*Cases->Slot].Backend == BackendKind::Host;
  auto SetPaused = [&](bool IsPaused) {
    for (const auto &[Kind, Owner] : Executors)
      Owner->setPaused(IsPaused);
  };
  SetPaused(UsesHost && !Cases->Ready.empty());
  auto Resume = llvm::make_scope_exit([&] { SetPaused(false); });
  Pool->post(Cases);
  if (Error E = waitUntil([&] { return Cases->IsMeasured.load(); }))
    return E;
  // An open device tells more of itself, such as its driver's version.
  Devices[*Cases->Slot] = Cases->Cases.front()->Device;
  return Error::success();
}

Error Evaluator::begin(const HeldGroup &Group,
                       const std::optional<Screening> &Search) {
  if (Error E = waitUntil([&] { return isCompiled(Group); });
      E || std::exchange(Group->IsBegun, true))
    return E;
  for (Assignment &A : Group->Assignments) {
    A.Search = Search;
    if (Error E = awaitTurn(A))
      return E;
    if (Error E = A.Owner.finishBuild(A.Cases))
      return E;
    if (A.Cases.front()->Planned.Case.Part == TaskRole::Yardstick &&
        !A.Cases.back()->Results.empty())
      A.Cases.front()->skip("its candidate did not build");
    for (ActiveCase *Case : A.Cases) {
      if (Opts.BuildOnly && Case->Results.empty()) {
        Case->skip("built, not measured");
        A.Owner.describeBuild(*Case, Case->Results.front());
      }
      if (Case->Results.empty())
        A.Ready.push_back(Case);
    }

    // The pool keeps the group alive, as a search may drop it meanwhile.
    std::shared_ptr<Assignment> Cases(Group, &A);
    if (!Opts.BuildOnly && !Opts.Pool.isShared()) {
      if (Error E = measureUndisturbed(Cases))
        return E;
    } else if (A.Ready.empty()) {
      A.IsMeasured = true;
    } else {
      Pool->post(Running.emplace_back(Cases));
    }
  }
  return Error::success();
}

/// Waits for \p Group, which has been begun, and gives its records to \p Take.
Error Evaluator::finish(const HeldGroup &Group,
                        function_ref<Error(Record &)> Take) {
  if (Error E = waitUntil([&] { return isMeasured(Group); }))
    return E;
  if (Group->Earlier)
    return Take(*Group->Earlier);
  if (Group->Cases.size() == 2 &&
      Group->Cases.back().Planned.Case.Part == TaskRole::Candidate)
    foldReference(Group->Cases.front(), Group->Cases.back());
  for (ActiveCase &Case : Group->Cases) {
    for (Record &R : Case.Results) {
      Job->complete(R, Case);
      if (Error E = Take(R))
        return E;
    }
  }
  return Error::success();
}

/// Works until at most \p MaxLeft groups are pending.
Error Evaluator::advance(size_t MaxLeft) {
  while (Window.size() > MaxLeft) {
    if (Error E = waitUntil([&] {
          return isMeasured(Window.front()) ||
                 (NumBegun != Window.size() && isCompiled(Window[NumBegun]));
        }))
      return E;
    if (!isMeasured(Window.front())) {
      if (Error E = begin(Window[NumBegun++], std::nullopt))
        return E;
      continue;
    }
    if (Error E = finish(Window.front(), Emit))
      return E;
    Window.pop_front();
    --NumBegun;
  }
  return Error::success();
}

Expected<std::vector<Record>> Evaluator::evaluate(const HeldGroup &Group,
                                                  const Screening &Search) {
  if (Error E = begin(Group, Search))
    return E;
  std::vector<Record> Records;
  if (Error E = finish(Group, [&](Record &R) {
        Records.push_back(std::move(R));
        return Error::success();
      }))
    return E;
  return Records;
}

void Evaluator::abandonHeld() {
  for (const auto &[Kind, Owner] : Executors)
    Owner->abandonBuilds();
}

// Stored journals are found by this text, so it must never change.
std::string Evaluator::describeSetup() {
  // Any like device may be given the work.
  DeviceInfo Model = Devices.front();
  Model.UUID.clear();
  if (!Opts.Pool.Launcher.empty())
    Model.Machine.clear();
  std::string Text = describeDevice(Model).str() + "\n";
  for (const auto &[Kind, Owner] : Executors)
    Text += Owner->describeCompiler();
  return Text + "\n" +
         protocol::encode(
             protocol::Open{.Opts = forIdentity(Opts.Measure, Model.Backend)});
}
