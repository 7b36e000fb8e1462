//===- Strategy.cpp - What to try next ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The strategies that need no model, and the order that advice imposes on all.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Tune/Strategy.h"
#include "ModelStrategy.h"
#include "llvm/ADT/STLExtras.h"
#include <numeric>
#include <set>

using namespace gpubench;

Strategy::~Strategy() = default;

StringRef gpubench::toString(StrategyKind Kind) {
  static constexpr StringLiteral Names[] = {"auto", "exhaustive", "random",
                                            "model"};
  return Names[static_cast<size_t>(Kind)];
}

namespace {

/// Goes through a space in its own order, or in a random one. It leaves out the
/// points in \p Given.
class Walk final : public Strategy {
public:
  Walk(const Space &Choices, std::optional<uint64_t> Seed, const Advice &Given)
      : Choices(Choices), Order(Choices.points().size()), Random(Seed) {
    std::iota(Order.begin(), Order.end(), 0);
    Taken.insert(Given.Hints.begin(), Given.Hints.end());
    Taken.insert(Given.Doubts.begin(), Given.Doubts.end());
  }

  Expected<std::optional<Point>> propose() override {
    // Only a space that is nearly used up gives so many repeats.
    for (unsigned NumRepeats = 0; Choices.isListed() || NumRepeats != 1000;
         ++NumRepeats) {
      Expected<std::optional<Point>> Proposal =
          Choices.isListed() || !Random ? takeListed() : Choices.draw(*Random);
      if (!Proposal || !*Proposal || Taken.insert(**Proposal).second)
        return Proposal;
    }
    return std::nullopt;
  }

  void observe(const Point &P, double) override { Taken.insert(P); }

private:
  std::optional<Point> takeListed() {
    if (NumTaken == Order.size())
      return std::nullopt;
    if (Random)
      std::swap(Order[NumTaken],
                Order[NumTaken + (*Random)() % (Order.size() - NumTaken)]);
    return Choices.points()[Order[NumTaken++]];
  }

  const Space &Choices;
  std::vector<uint32_t> Order;
  size_t NumTaken = 0;
  std::optional<RandomSource> Random;
  std::set<Point> Taken;
};

/// Proposes the hints, then all that another strategy does, then the doubts.
class Advised final : public Strategy {
public:
  Advised(Advice Given, std::unique_ptr<Strategy> Others)
      : Given(std::move(Given)), Others(std::move(Others)) {}

  Expected<std::optional<Point>> propose() override {
    if (std::optional<Point> Hint = takeFirst(Given.Hints))
      return Hint;
    Expected<std::optional<Point>> Proposal = Others->propose();
    if (!Proposal || *Proposal)
      return Proposal;
    return takeFirst(Given.Doubts);
  }

  void observe(const Point &P, double Cost) override {
    Taken.insert(P);
    Others->observe(P, Cost);
  }

private:
  std::optional<Point> takeFirst(ArrayRef<Point> Points) {
    for (const Point &P : Points)
      if (Taken.insert(P).second)
        return P;
    return std::nullopt;
  }

  Advice Given;
  std::unique_ptr<Strategy> Others;
  std::set<Point> Taken;
};

} // namespace

std::unique_ptr<Strategy> gpubench::createStrategy(StrategyKind Kind,
                                                   const Space &Choices,
                                                   uint64_t Seed,
                                                   Advice Given) {
  llvm::erase_if(Given.Hints, [&](const Point &P) {
    return llvm::is_contained(Given.Doubts, P);
  });
  std::unique_ptr<Strategy> Others;
  if (Kind == StrategyKind::Model)
    Others = createModelStrategy(Choices, Seed, Given);
  else
    Others = std::make_unique<Walk>(
        Choices,
        Kind == StrategyKind::Random ? std::optional(Seed) : std::nullopt,
        Given);
  if (Given.Hints.empty() && Given.Doubts.empty())
    return Others;
  return std::make_unique<Advised>(std::move(Given), std::move(Others));
}
