//===- Harness.cpp - The judge of cases in Python -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Decides which process runs what, and what is kept from group to group.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Python/Harness.h"
#include "Side.h"
#include "gpubench/Python/Confirmation.h"
#include "gpubench/Support/Error.h"

using namespace gpubench;
using namespace gpubench::python;

namespace {
class Harness final : public RemoteHarness, private SideContext {
public:
  explicit Harness(WorkerPlace Where) : Place(std::move(Where)) {}

  Expected<std::vector<Record>>
  measure(const protocol::Measure &Request) override;

private:
  ArrayRef<std::unique_ptr<Side>> sides() const override { return Sides; }
  Expected<std::shared_ptr<Posing>>
  pose(const KernelCase &Case, const std::shared_ptr<Callee> &Own) override;

  std::shared_ptr<Callee> makeReference(const KernelCase &Case);
  std::shared_ptr<Callee> makeEntry(const KernelCase &Case);
  Error startGroup(ArrayRef<CompiledCase> Group);
  void endGroup();
  Expected<Bench &> benchFor(bool OnGPU);
  Expected<std::unique_ptr<Timer>> createTimer(TimerKind Kind, bool OnGPU);
  Error prepare(Side &Next);
  Expected<std::vector<Record>> sample(const Screening &Search);
  Expected<std::vector<Record>> measureGroup(ArrayRef<CompiledCase> Group,
                                             const Screening &Search);
  void startAfresh();

  WorkerPlace Place;
  std::optional<double> TimeoutSeconds;
  bool IsTask = false;
  std::optional<GuestPool> Guests;
  PerMemory<std::optional<Bench>> Benches;

  /// What the problems have in common that are kept.
  std::string Family;
  /// The oracle, the arguments that are outputs, and the tolerance.
  using ProblemKey = std::tuple<std::string, std::vector<unsigned>,
                                std::optional<double>, std::optional<double>>;
  /// One that could not be posed has a failure.
  std::map<ProblemKey, std::variant<std::shared_ptr<Posing>, Failure>> Problems;
  /// The references of the present group that are being loaded ahead.
  std::map<const KernelCase *, std::shared_ptr<Callee>> References;
  std::vector<std::unique_ptr<Side>> Sides;
};
} // namespace

/// Each revision has its own processes, and the reference has one apart.
static std::string purposeOf(StringRef Role, const Definition &What) {
  return (Role + "\n" + What.Source + "\n" + What.ArgsSource + "\n" +
          What.TreeCopy)
      .str();
}

std::shared_ptr<Callee> Harness::makeReference(const KernelCase &Case) {
  auto What = Definition::ofReference(Case, Place.Dev.info().Arch);
  return std::make_shared<Callee>(*Guests, purposeOf("reference", What), What,
                                  TimeoutSeconds);
}

std::shared_ptr<Callee> Harness::makeEntry(const KernelCase &Case) {
  auto What = Definition::ofEntry(Case, Place.Dev.info().Arch);
  return std::make_shared<Callee>(*Guests, purposeOf("entry", What), What,
                                  TimeoutSeconds);
}

Expected<std::shared_ptr<Posing>>
Harness::pose(const KernelCase &Case, const std::shared_ptr<Callee> &Own) {
  Problem::Options Opts{.Limits = Case.Limits,
                        .IsSecret = IsTask,
                        .VariesInputs = Case.Python->VariesInputs};
  std::shared_ptr<Callee> Oracle = Own;
  if (Case.Reference) {
    Oracle = References[&Case];
    Opts.OracleName = Case.referenceName();
    Opts.IsReference = !Case.Python->ReferenceIsDefault;
    if (Error E = Oracle->load())
      return addCaseContext(Opts.OracleName, std::move(E));
  }
  for (auto [Index, A] : llvm::enumerate(Own->loaded().Inputs))
    if (A.IsInOut && Index < Oracle->loaded().Inputs.size())
      Opts.InOut.push_back(Index);

  // Without a reference, a problem is the callee's own.
  std::string Key =
      Case.Reference ? Oracle->loaded().Key : std::to_string(Own->slot());
  auto [Entry, IsNew] =
      Problems.try_emplace({Oracle->purpose() + Key, Opts.InOut,
                            Case.Limits.Rtol, Case.Limits.Atol});
  if (IsNew) {
    auto Posed = std::make_shared<Posing>(
        PerMemory<Device *>{&Place.Host, &Place.Dev}, Oracle, Opts);
    Entry->second = Posed;
    if (Error E = Posed->Posed.start()) {
      if (!E.isA<CaseError>())
        return E;
      // Its guest must not keep memory that is about to be freed.
      Oracle->unload();
      Entry->second = takeFailure(std::move(E));
    }
  }
  if (const auto *Cause = std::get_if<Failure>(&Entry->second))
    return makeCaseError(Cause->Kind, Cause->Message);
  return std::get<std::shared_ptr<Posing>>(Entry->second);
}

Error Harness::startGroup(ArrayRef<CompiledCase> Group) {
  const KernelCase &First = Group.front().Case;
  if (!Guests)
    Guests.emplace(Place, First.Python->Interpreter);
  IsTask = First.Part != TaskRole::None;

  std::vector<std::string> Purposes;
  for (const KernelCase &Case :
       llvm::map_range(Group, std::mem_fn(&CompiledCase::Case))) {
    if (Case.Reference)
      Purposes.push_back((References[&Case] = makeReference(Case))->purpose());
    Sides.push_back(std::make_unique<Side>(
        static_cast<SideContext &>(*this), Case,
        Case.isTasksReference() ? References[&Case] : makeEntry(Case)));
    Purposes.push_back(Sides.back()->callee().purpose());
  }
  Guests->keepOnly(Purposes);

  // The memory of earlier guests and problems may be needed for the new ones.
  Guests->awaitQuiet();
  std::string NewFamily = First.Reference ? References[&First]->family() : "";
  if (std::exchange(Family, NewFamily) != NewFamily || NewFamily.empty()) {
    Guests->forget({});
    Problems.clear();
  }

  // The guests all start at once.
  for (auto [Compiled, Each] : llvm::zip_equal(Group, Sides)) {
    const KernelCase &Case = Compiled.Case;
    if (Error E = Case.Reference
                      ? References[&Case]->startLoading(/*WarmsUp=*/false)
                      : Error::success())
      return E;
    if (Error E = Each->callee().startLoading(/*WarmsUp=*/Case.Reference &&
                                              !Case.isTasksReference()))
      return E;
  }
  if (!IsTask)
    return Error::success();
  return Guests->prepareSpare(Sides.back()->callee().definition());
}

void Harness::endGroup() {
  std::vector<SlotID> Kept;
  std::vector<std::shared_ptr<Posing>> Dropped;
  std::erase_if(Problems, [&](const auto &Entry) {
    const auto *Posed = std::get_if<std::shared_ptr<Posing>>(&Entry.second);
    // Only a hang is too dear to try again.
    if (!Posed)
      return std::get<Failure>(Entry.second).Kind != ErrorKind::Timeout;
    bool IsKept = !Family.empty() && llvm::any_of(Sides, [&](const auto &Each) {
      return Each->posing() == *Posed || !Each->posing();
    });
    if (IsKept)
      Kept.push_back((*Posed)->Posed.oracle()->slot());
    else
      Dropped.push_back(*Posed);
    return !IsKept;
  });
  for (const auto &Each : Sides)
    if (Each->isCandidate())
      Each->callee().unload();
  Guests->forget(Kept);
  Sides.clear();
  References.clear();
}

Expected<std::unique_ptr<Timer>> Harness::createTimer(TimerKind Kind,
                                                      bool OnGPU) {
  Callee &Any = (*llvm::find_if(Sides, [](const auto &Each) {
                  return !Each->Verdict;
                }))->callee();
  StartTimer Remote{Kind, OnGPU};
  Expected<TimerTraits> Traits = Any.ask(Remote);
  if (!Traits)
    return Traits.takeError();
  auto Local = (OnGPU ? Place.Dev : Place.Host).createTimer(TimerKind::Host);
  if (!Local)
    return Local;
  return createRelayTimer(Link, std::move(*Local), Remote, *Traits);
}

Expected<Bench &> Harness::benchFor(bool OnGPU) {
  std::optional<Bench> &Known = Benches[OnGPU];
  if (Known)
    return *Known;
  Known.emplace(
      OnGPU ? Place.Dev : Place.Host, [](StringRef) {},
      [this, OnGPU](TimerKind Kind) { return createTimer(Kind, OnGPU); });
  if (Error E = Known->configure(OnGPU && IsTask ? forCandidate(Place.Opts)
                                                 : Place.Opts,
                                 /*CanRotate=*/false))
    return E;
  return *Known;
}

/// A candidate that loads beside the reference may have taken its memory.
Error Harness::prepare(Side &Next) {
  Error E = Next.prepare();
  if (!Next.Verdict || Next.Verdict->Reason->Kind != ErrorKind::OutOfMemory ||
      Next.isCandidate() || !Sides.back()->isCandidate())
    return E;
  llvm::consumeError(std::move(E));
  Next.Verdict.reset();
  Sides.back()->callee().unload();
  Guests->keepOnly(Next.callee().purpose());
  Guests->awaitQuiet();
  std::erase_if(Problems, [](const auto &Entry) {
    return std::holds_alternative<Failure>(Entry.second);
  });
  return Next.prepare();
}

Expected<std::vector<Record>> Harness::sample(const Screening &Search) {
  // Only its arrays tell whether a case uses the GPU, whose timer sees no other
  // work.
  bool OnGPU = false;
  SmallVector<Target *> Targets;
  for (const auto &Each : Sides) {
    Error E = prepare(*Each);
    if (E && !Each->Verdict)
      return E;
    llvm::consumeError(std::move(E));
    OnGPU |=
        !Each->Verdict && &Place.Dev != &Place.Host && !Each->staysOnHost();
    Targets.push_back(Each.get());
  }
  Guests->awaitQuiet();
  if (llvm::all_of(Sides,
                   [](const auto &Each) { return Each->Verdict.has_value(); }))
    OnGPU = &Place.Dev != &Place.Host;

  Expected<Bench &> Timing = benchFor(OnGPU);
  if (!Timing)
    return Timing.takeError();
  Expected<std::vector<Record>> Records = Timing->measure(Targets, Search);
  if (Records && !OnGPU)
    for (Record &R : *Records)
      R.Context.merge(describeDevice(Place.Host.info()));
  return Records;
}

Expected<std::vector<Record>>
Harness::measureGroup(ArrayRef<CompiledCase> Group, const Screening &Search) {
  Error E = startGroup(Group);
  Expected<std::vector<Record>> Records = E ? std::move(E) : sample(Search);
  endGroup();
  return Records;
}

/// The next group then has new processes, and warms up as the first did.
void Harness::startAfresh() {
  Guests->keepOnly({});
  Family.clear();
  for (std::optional<Bench> &Each : Benches)
    Each.reset();
}

Expected<std::vector<Record>>
Harness::measure(const protocol::Measure &Request) {
  TimeoutSeconds = Request.TimeoutSeconds;
  IsTuning = Request.Search.has_value();
  Screening Search = Request.Search.value_or(Screening{.IsFinal = true});
  Expected<std::vector<Record>> Records = measureGroup(Request.Group, Search);
  if (!Records)
    return Records;
  if (Error E = confirmDifferences(*Records, [&](ArrayRef<size_t> Indices) {
        std::vector<CompiledCase> Group;
        for (size_t Index : Indices)
          Group.push_back(Request.Group[Index]);
        startAfresh();
        return measureGroup(Group, Search);
      }))
    return E;
  return Records;
}

std::unique_ptr<RemoteHarness> python::createHarness(WorkerPlace Place) {
  return std::make_unique<Harness>(std::move(Place));
}
