//===- KernelHarness.cpp - Measuring compiled cases -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Measure/KernelHarness.h"
#include "Placements.h"
#include "Tour.h"
#include "Verifier.h"
#include "gpubench/Sampling/Explanation.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

class KernelHarness::KernelTarget final : public Target {
public:
  using Group = std::vector<std::unique_ptr<KernelTarget>>;

  /// It is the next to be added to \p Sides. \p Problem may be null.
  KernelTarget(KernelHarness &Owner, const Group &Sides,
               const CompiledCase &Compiled, KeptProblem *Problem)
      : Owner(Owner), Sides(Sides), Index(Sides.size()), Compiled(Compiled),
        Case(Compiled.Case), Problem(Problem) {}

  Error prepare() override;
  TargetTraits traits() override;
  Verifier *outputs() override { return &*Checks; }
  Error beginSampling() override;
  Error reset() override;
  Error launch(uint64_t Calls) override {
    if (Loads)
      return Loads->launch(Calls);
    return Sets ? Kernel->launch(Calls, *Sets) : Kernel->launch(Calls);
  }
  Error endSampling() override;
  Expected<std::string> compareOutputs() override;
  void annotate(Record &R) const override;

  std::shared_ptr<Workspace> Space;

private:
  Error findBuffers();
  bool mayTour() const;
  Expected<bool> isRightOn(Tour &Trial);
  Error planTour();
  auto earlierSides() const { return ArrayRef(Sides).take_front(Index); }

  KernelHarness &Owner;
  const Group &Sides;
  size_t Index;
  const CompiledCase &Compiled;
  const KernelCase &Case;
  KeptProblem *Problem;

  /// The earlier side whose buffers it shares, or null.
  const KernelTarget *Twin = nullptr;
  std::optional<BoundKernel> Kernel;
  std::optional<Verifier> Checks;
  std::optional<Placements> Loads;
  std::shared_ptr<Rotation> Sets;
  /// All sides have the same, or none.
  std::shared_ptr<Tour> Sites;
  uint64_t NumResets = 0;
  /// Whether it has a base whose arguments are too different to compare
  /// outputs.
  bool IsUncompared = false;
};

Error KernelHarness::KernelTarget::findBuffers() {
  // Where a buffer lies in memory changes its speed, so sides share them.
  for (const auto &Other : earlierSides()) {
    if (Other->Space->suits(Case.Args)) {
      Twin = Other.get();
      Space = Twin->Space;
      break;
    }
  }
  if (Problem)
    if (auto Latest = std::move(Problem->Space);
        !Space && Latest && Latest->suits(Case.Args))
      Space = std::move(Latest);
  if (Space)
    return Space->initialize(/*Seed=*/0);
  const Workspace *Model = Index ? Sides.front()->Space.get() : nullptr;
  return Workspace::create(Owner.Dev, Case.Args, Model).moveInto(Space);
}

/// The trials of a search share their buffers, a move would empty a warm cache,
/// and an entry may prepare for each new pointer.
bool KernelHarness::KernelTarget::mayTour() const {
  return !Sides.front()->Problem &&
         Owner.Dev.info().Backend != BackendKind::Host &&
         !Owner.Timing.options().isSustained() &&
         Owner.Timing.cacheMode() != CacheMode::Warm &&
         llvm::none_of(Sides, [](const auto &Side) {
           return Side->Compiled.Kernel.IsEntry;
         });
}

/// Checks one launch at the first site, and brings the buffers back.
Expected<bool> KernelHarness::KernelTarget::isRightOn(Tour &Trial) {
  if (Error E = Trial.visit(0))
    return E;
  if (Error E = Kernel->follow())
    return E;
  bool IsRight = false;
  if (Error E = Checks->isStillRight().moveInto(IsRight))
    return E;
  if (Error E = Trial.end())
    return E;
  if (Error E = Kernel->follow())
    return E;
  return IsRight;
}

/// Gives all sides one tour, unless some side is wrong at another address. It
/// is if it keeps its pointers, or writes them out.
Error KernelHarness::KernelTarget::planTour() {
  SmallVector<Workspace *> Spaces;
  for (const auto &Side : Sides)
    if (!Side->Twin)
      Spaces.push_back(Side->Space.get());
  std::shared_ptr<Tour> Planned = Tour::plan(Owner.Dev, Spaces);
  if (!Planned)
    return Error::success();
  for (const auto &Side : Sides)
    if (Expected<bool> IsRight = Side->isRightOn(*Planned);
        !IsRight || !*IsRight)
      return IsRight.takeError();
  for (const auto &Side : Sides)
    Side->Sites = Planned;
  return Error::success();
}

Error KernelHarness::KernelTarget::prepare() {
  Owner.OnStep("preparing the buffers");
  if (Error E = findBuffers())
    return E;

  Owner.OnStep("loading the kernel");
  if (Error E = BoundKernel::create(Compiled.Kernel, Case.Kernel.Shape,
                                    Case.Args, *Space)
                    .moveInto(Kernel))
    return E;
  Verifier::Oracle Truth{.Name = Case.referenceName(), .Kept = Problem};
  if (Case.Reference)
    Truth.Load = [this] {
      bool IsForHost = Case.Reference->Code.Backend == BackendKind::Host;
      return Reference::create(Case, *Compiled.Reference,
                               IsForHost ? Owner.Host : Owner.Dev, *Space);
    };
  Checks.emplace(*Kernel, std::move(Truth), Case.Limits, Owner.OnStep);
  if (Error E = Checks->checkBeforeTiming())
    return E;
  return this == Sides.back().get() && mayTour() ? planTour()
                                                 : Error::success();
}

TargetTraits KernelHarness::KernelTarget::traits() {
  uint64_t TotalBytes = 0, WrittenBytes = 0;
  SmallVector<ElementType> Inputs;
  for (const Workspace::Buffer &B : Space->buffers()) {
    TotalBytes += B.Arg.sizeBytes();
    WrittenBytes += B.Arg.Use == Role::In ? 0 : B.Arg.sizeBytes();
    if (isInput(B.Arg))
      Inputs.push_back(B.Arg.Type);
  }
  return {.Done = {Case.Bytes, Case.Flops, TotalBytes, WrittenBytes,
                   Case.FlopsType, inferFlopsType(Inputs).str(),
                   Compiled.Kernel.MatrixType},
          .IsOpaque = Compiled.Kernel.IsEntry,
          .MayPersistInCache = Compiled.Kernel.MayPersistInCache,
          .NeedsReset = Space->needsRestoring() || Sites,
          .SharesOutputs = Space.use_count() > 1,
          .Kernel = Kernel->footprint()};
}

Error KernelHarness::KernelTarget::beginSampling() {
  NumResets = 0;
  if (!Owner.Timing.options().isSustained()) {
    if (Sides.size() == 1 || Compiled.Kernel.IsEntry ||
        Owner.Dev.info().Backend != BackendKind::Host)
      return Error::success();
    return Loads.emplace(*Kernel).spread(Case, Compiled.Kernel);
  }
  if (Twin)
    Sets = Twin->Sets;
  if (Twin || Owner.Timing.cacheMode() == CacheMode::Warm)
    return Error::success();
  return Rotation::create(*Space).moveInto(Sets);
}

Error KernelHarness::KernelTarget::reset() {
  if (Sites) {
    if (Error E = Sites->visit(NumResets++))
      return E;
    if (Error E = Kernel->follow())
      return E;
  }
  return Space->restore();
}

Error KernelHarness::KernelTarget::endSampling() {
  if (Error E = Sites ? Sites->end() : Error::success())
    return E;
  Loads.reset();
  Sets.reset();
  return Kernel->follow();
}

Expected<std::string> KernelHarness::KernelTarget::compareOutputs() {
  auto Base = llvm::find_if(Sides, [&](const auto &Other) {
    return Case.IsSuccessor && !Other->Case.IsSuccessor &&
           Other->Case.Lineage == Case.Lineage;
  });
  bool HasBase = Base != Sides.end();
  // Any other side is held to the first that should compute the same.
  for (const auto &Other : HasBase ? ArrayRef(*Base) : earlierSides()) {
    SmallVector<OutputPair> Pairs =
        pairOutputs(Case.Args, *Space, Other->Case.Args, *Other->Space);
    IsUncompared = HasBase && Pairs.empty() &&
                   llvm::any_of(Case.Args, std::mem_fn(&Argument::isOutput));
    if (Pairs.empty())
      continue;
    std::string Name = HasBase ? "the base"
                       : Other->Index == 0
                           ? "the first side"
                           : "side " + std::to_string(Other->Index + 1);
    if (Error E = Checks->compareWith(*Other->Checks, Pairs, Name))
      return E;
    break;
  }
  if (!Case.IsSuccessor)
    return "";
  return Checks->findObjection(HasBase ? &*(*Base)->Checks : nullptr);
}

void KernelHarness::KernelTarget::annotate(Record &R) const {
  if (!Case.DefaultArgs.empty())
    R.Context.set("reference", "defaults");
  Checks->annotate(R);
  if (IsUncompared && !Checks->knowsTruth())
    R.warn("outputs-not-compared",
           "its arguments are not those of the base, so nothing shows that it "
           "computes the same; add a 'reference'");
}

KernelHarness::KernelHarness(Device &Dev, Device &Host,
                             Bench::StepCallback OnStep)
    : Dev(Dev), Host(Host), OnStep(OnStep), Timing(Dev, std::move(OnStep)) {}

KernelHarness::~KernelHarness() = default;

Expected<std::unique_ptr<KernelHarness>>
KernelHarness::create(Device &Dev, Device &Host, const MeasureOptions &Opts,
                      Bench::StepCallback OnStep) {
  std::unique_ptr<KernelHarness> Harness(
      new KernelHarness(Dev, Host, std::move(OnStep)));
  if (Error E = Harness->Timing.configure(Opts, /*CanRotate=*/true))
    return E;
  if (Error E = Dev.open())
    return E;
  if (Error E = Harness->Timing.startTimer())
    return E;
  return Harness;
}

/// Finds or adds the problem of \p Compiled. Others stay only while they are
/// small.
KeptProblem &KernelHarness::keep(const CompiledCase &Compiled) {
  constexpr size_t MaxOthers = 16;
  constexpr uint64_t MaxOtherBytes = uint64_t(64) << 20;
  auto Covering = llvm::find_if(
      Kept, [&](const auto &Problem) { return Problem->covers(Compiled); });
  std::unique_ptr<KeptProblem> Wanted =
      Covering == Kept.end() ? std::make_unique<KeptProblem>(Compiled)
                             : std::move(*Covering);
  llvm::erase_if(Kept, [](const std::unique_ptr<KeptProblem> &Other) {
    return !Other || Other->sizeBytes() > MaxOtherBytes;
  });
  if (Kept.size() > MaxOthers)
    Kept.erase(Kept.begin());
  return *Kept.emplace_back(std::move(Wanted));
}

Expected<std::vector<Record>>
KernelHarness::measure(ArrayRef<CompiledCase> Group,
                       const std::optional<Screening> &Search) {
  KeptProblem *Problem = Search ? &keep(Group.front()) : nullptr;
  KernelTarget::Group Sides;
  SmallVector<Target *> Targets;
  for (const CompiledCase &Compiled : Group) {
    Sides.push_back(std::make_unique<KernelTarget>(
        *this, Sides, Compiled,
        Problem && Problem->covers(Compiled) ? Problem : nullptr));
    Targets.push_back(Sides.back().get());
  }
  Expected<std::vector<Record>> Records =
      Timing.measure(Targets, Search.value_or(Screening{.IsFinal = true}));
  // A faulty kernel may have written anywhere.
  if (!Records)
    Kept.clear();
  else if (Problem)
    Problem->Space = Sides.front()->Space;
  return Records;
}
