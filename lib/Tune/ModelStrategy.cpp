//===- ModelStrategy.cpp - Search by a model ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Fits a Gaussian process to the ranks of the costs, so that neither their
/// unit nor a few terrible ones matter, and failures simply come last. A
/// proposal that awaits its cost already counts as explored, which spreads a
/// batch out. Given hints, it opens with them and their neighbours instead of
/// random points.
///
//===----------------------------------------------------------------------===//

#include "ModelStrategy.h"
#include "GaussianProcess.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>
#include <map>

using namespace gpubench;

// These two were chosen on the recorded spaces of docs/Performance.md.

/// So many are tried at random first, to give the model ranks to learn from.
static constexpr size_t NumInitial = 8;
/// How far a candidate's uncertainty counts in its favour. Less settles sooner
/// on a local optimum, and more spends a small budget on exploring.
static constexpr double NumDeviations = 2.6;

/// Given hints, the model is free after so many costs. Keeping it near the
/// leaders for longer gained nothing on slices of the GEMM and the wide
/// convolution.
static constexpr size_t NumHintedInitial = 4;

/// A proposal reads a float for each candidate and conditioned point. These
/// keep that to 50 MB.
static constexpr size_t MaxCandidates = 25'000, MaxConditioned = 500;
/// A fit takes time cubic in its points, so the weights are final after these.
static constexpr size_t MaxFitted = 150;
/// The best alone may be a local optimum, but each leader takes much room.
static constexpr size_t NumLeaders = 3;

namespace {

class ModelStrategy final : public Strategy {
public:
  ModelStrategy(const Space &Choices, uint64_t Seed, const Advice &Given);

  Expected<std::optional<Point>> propose() override;
  void observe(const Point &P, double Cost) override;

private:
  struct Candidate {
    const Point *Where;
    bool IsTaken = false, IsExpanded = false, IsDoubted = false;
    std::optional<double> Cost;
  };

  size_t indexOf(const Point &P);
  void take(size_t Index);
  std::vector<std::optional<double>> targetsOf(ArrayRef<size_t> Wanted) const;
  void update();
  std::vector<size_t> leaders() const;
  Error addNeighbours();
  bool areNeighbours(size_t A, size_t B) const;
  std::optional<size_t> chooseBest();

  const Space &Choices;
  std::unique_ptr<Strategy> AtRandom;
  Similarity Kernel;
  GaussianProcess Model;
  bool HasAll;
  std::map<Point, size_t> Indices;
  std::vector<Candidate> Candidates;
  /// Those that are taken, but not yet in the model.
  std::vector<size_t> Fresh;
  std::vector<size_t> Measured;
  std::vector<size_t> Hints;
  size_t NextFit = NumInitial;
};

} // namespace

ModelStrategy::ModelStrategy(const Space &Choices, uint64_t Seed,
                             const Advice &Given)
    : Choices(Choices),
      AtRandom(createStrategy(StrategyKind::Random, Choices, Seed)),
      Kernel(Choices.parameters()), Model(Kernel),
      HasAll(Choices.isListed() && Choices.points().size() <= MaxCandidates) {
  ArrayRef<Point> Points = Choices.points();
  RandomSource Random(Seed);
  // A sample leaves most of the room to the leaders' neighbours.
  size_t Count =
      HasAll ? Points.size() : std::min(Points.size(), MaxCandidates / 5);
  for (size_t I = 0; I != Count; ++I)
    indexOf(Points[HasAll ? I : Random() % Points.size()]);
  for (const Point &P : Given.Hints)
    take(Hints.emplace_back(indexOf(P)));
  for (const Point &P : Given.Doubts) {
    Candidates[indexOf(P)].IsDoubted = true;
    AtRandom->observe(P, 0);
  }
}

size_t ModelStrategy::indexOf(const Point &P) {
  auto [Entry, IsNew] = Indices.try_emplace(P, Candidates.size());
  if (IsNew) {
    Candidates.push_back({&Entry->first});
    Model.addCandidate(P);
  }
  return Entry->second;
}

void ModelStrategy::take(size_t Index) {
  if (!std::exchange(Candidates[Index].IsTaken, true))
    Fresh.push_back(Index);
  // It only needs to know not to propose this again.
  AtRandom->observe(*Candidates[Index].Where, 0);
}

void ModelStrategy::observe(const Point &P, double Cost) {
  size_t Index = indexOf(P);
  take(Index);
  if (!std::exchange(Candidates[Index].Cost, Cost))
    Measured.insert(llvm::partition_point(Measured,
                                          [&](size_t Other) {
                                            return Candidates[Other].Cost <=
                                                   Cost;
                                          }),
                    Index);
}

/// The square roots of the ranks, which tell the best ones apart most finely,
/// with a mean of 0 and a deviation of 1.
std::vector<std::optional<double>>
ModelStrategy::targetsOf(ArrayRef<size_t> Wanted) const {
  std::vector<std::optional<double>> Targets;
  double Sum = 0, Squares = 0, Count = 0;
  for (size_t Index : Wanted) {
    std::optional<double> &Target = Targets.emplace_back();
    if (!Candidates[Index].Cost)
      continue;
    auto [First, Last] = std::equal_range(
        Measured.begin(), Measured.end(), Index, [&](size_t A, size_t B) {
          return Candidates[A].Cost < Candidates[B].Cost;
        });
    double Rank = (First - Measured.begin()) + (Last - First - 1) / 2.0;
    Sum += Target.emplace(std::sqrt(Rank));
    Squares += Rank;
    ++Count;
  }
  double Mean = Sum / Count, Variance = Squares / Count - Mean * Mean;
  // If all are tied, the variance is only rounding error.
  for (std::optional<double> &Target : Targets)
    if (Target)
      *Target = Variance > 1e-9 ? (*Target - Mean) / std::sqrt(Variance) : 0;
  return Targets;
}

void ModelStrategy::update() {
  std::vector<size_t> All = Model.conditioned();
  llvm::append_range(All, Fresh);
  bool IsFitDue = Measured.size() >= NextFit && NextFit <= MaxFitted;
  if (IsFitDue) {
    ArrayRef<size_t> Best = ArrayRef(Measured).take_front(MaxFitted);
    std::vector<Point> Points;
    std::vector<double> Targets;
    for (auto [Index, Target] : llvm::zip_equal(Best, targetsOf(Best))) {
      Points.push_back(*Candidates[Index].Where);
      Targets.push_back(Target.value_or(0));
    }
    Kernel.fit(Points, Targets);
    // A fit starts the model anew, so it waits for half as many points again.
    NextFit = Measured.size() * 3 / 2;
  }
  bool IsFull =
      All.size() > MaxConditioned && Measured.size() > MaxConditioned / 2;
  if (IsFull) {
    // Keep those that are pending, the best, and a spread of the rest.
    // That fills half of the room, so this seldom recurs.
    constexpr size_t NumKept = MaxConditioned / 4;
    llvm::erase_if(
        All, [&](size_t Index) { return Candidates[Index].Cost.has_value(); });
    for (size_t I = 0; I != NumKept; ++I)
      All.insert(
          All.end(),
          {Measured[I],
           Measured[NumKept + I * (Measured.size() - NumKept) / NumKept]});
  }
  if (IsFitDue || IsFull) {
    Model.reset();
    Fresh = std::move(All);
  }
  for (size_t Index : std::exchange(Fresh, {}))
    Model.condition(Index);
}

/// The most promising few. A hint is among them until its cost is known.
std::vector<size_t> ModelStrategy::leaders() const {
  std::vector<size_t> Leaders;
  llvm::copy_if(Hints, std::back_inserter(Leaders),
                [&](size_t Index) { return !Candidates[Index].Cost; });
  llvm::append_range(Leaders, ArrayRef(Measured).take_front(NumLeaders));
  Leaders.resize(std::min(Leaders.size(), NumLeaders));
  return Leaders;
}

/// Where the candidates are only a sample, adds those that differ from a leader
/// in one parameter.
Error ModelStrategy::addNeighbours() {
  for (size_t Leader : leaders()) {
    if (Candidates.size() >= MaxCandidates ||
        std::exchange(Candidates[Leader].IsExpanded, true))
      continue;
    const Point &Center = *Candidates[Leader].Where;
    for (size_t Parameter = 0; Parameter != Center.size(); ++Parameter) {
      int64_t NumValues = Kernel.numValues(Parameter);
      // The steps grow, so that a long list adds few candidates.
      for (int64_t Step = 1; Step < NumValues; Step += 1 + Step / 4) {
        for (int64_t Value :
             {Center[Parameter] - Step, Center[Parameter] + Step}) {
          Point P = Center;
          P[Parameter] = Value;
          Expected<bool> IsAllowed =
              Value >= 0 && Value < NumValues ? Choices.contains(P) : false;
          if (!IsAllowed)
            return IsAllowed.takeError();
          if (*IsAllowed)
            indexOf(P);
        }
      }
    }
  }
  return Error::success();
}

/// Whether two candidates differ in just one parameter.
bool ModelStrategy::areNeighbours(size_t A, size_t B) const {
  const Point &P = *Candidates[A].Where, &Q = *Candidates[B].Where;
  auto [InP, InQ] = std::mismatch(P.begin(), P.end(), Q.begin());
  return InP != P.end() && std::equal(InP + 1, P.end(), InQ + 1);
}

std::optional<size_t> ModelStrategy::chooseBest() {
  update();
  std::vector<float> Bounds =
      Model.lowerBounds(targetsOf(Model.conditioned()), NumDeviations);
  auto ChooseNear = [&](std::optional<size_t> Center) {
    std::optional<size_t> Best;
    float Lowest = INFINITY;
    for (size_t I = 0; I != Bounds.size(); ++I)
      if (Bounds[I] < Lowest && !Candidates[I].IsTaken &&
          !Candidates[I].IsDoubted && (!Center || areNeighbours(I, *Center)))
        std::tie(Best, Lowest) = std::tuple(I, Bounds[I]);
    return Best;
  };
  // With too few costs, the model would go as far from the hints as it can.
  if (!Hints.empty() &&
      Measured.size() < std::max(Hints.size(), NumHintedInitial))
    for (size_t Leader : leaders())
      if (Candidates[Leader].Cost != INFINITY)
        if (std::optional<size_t> Best = ChooseNear(Leader))
          return Best;
  return ChooseNear(std::nullopt);
}

Expected<std::optional<Point>> ModelStrategy::propose() {
  if (Measured.size() >= NumInitial || !Hints.empty()) {
    if (Error E = HasAll ? Error::success() : addNeighbours())
      return E;
    if (std::optional<size_t> Best = chooseBest()) {
      take(*Best);
      return *Candidates[*Best].Where;
    }
  }
  Expected<std::optional<Point>> Proposal = AtRandom->propose();
  if (Proposal && *Proposal)
    take(indexOf(**Proposal));
  return Proposal;
}

std::unique_ptr<Strategy> gpubench::createModelStrategy(const Space &Choices,
                                                        uint64_t Seed,
                                                        const Advice &Given) {
  return std::make_unique<ModelStrategy>(Choices, Seed, Given);
}
