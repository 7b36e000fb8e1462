//===- SearchTest.cpp - Tests of spaces and strategies --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Searches made-up spaces whose optimum is known.
///
//===----------------------------------------------------------------------===//

#include "TestSupport.h"
#include "gpubench/Tune/Strategy.h"
#include "llvm/ADT/Sequence.h"
#include <cmath>
#include <set>

using namespace gpubench;

namespace {

/// An even first value is required.
Space makeSpace(unsigned NumParameters, int NumValues) {
  std::vector<TuneParameter> Parameters(NumParameters);
  for (auto [Index, Parameter] : llvm::enumerate(Parameters)) {
    Parameter.Name = "p" + std::to_string(Index);
    for (int Value = 0; Value != NumValues; ++Value)
      Parameter.Values.emplace_back(100 + Value);
  }
  return unwrap(
      Space::create(Parameters, [](const ScalarMap &Config) -> Expected<bool> {
        return Config.find("p0")->getInt().value_or(1) % 2 == 0;
      }));
}

/// A bowl whose bottom is at index 2 of each parameter, beside a cliff of
/// failures.
double costOf(const Point &P) {
  double Cost = 1;
  for (uint32_t Index : P)
    Cost += std::abs(Index - 2.0);
  return P[1] > 4 ? INFINITY : Cost;
}

/// What was tried, with \p Width proposals always awaiting their costs.
std::vector<Point> search(const Space &Choices, StrategyKind Kind,
                          size_t Budget, size_t Width = 1, uint64_t Seed = 1,
                          const Advice &Given = {}) {
  std::unique_ptr<Strategy> Search = createStrategy(Kind, Choices, Seed, Given);
  std::vector<Point> Tried;
  while (std::optional<Point> Next =
             Tried.size() < Budget ? unwrap(Search->propose()) : std::nullopt) {
    Tried.push_back(*Next);
    if (Tried.size() >= Width)
      Search->observe(Tried[Tried.size() - Width],
                      costOf(Tried[Tried.size() - Width]));
  }
  return Tried;
}

double bestOf(ArrayRef<Point> Tried) {
  return *llvm::min_element(llvm::to_vector(llvm::map_range(Tried, costOf)));
}

TEST(SearchTest, EveryStrategyTriesEachConfigurationOnce) {
  Space Choices = makeSpace(3, 11);
  ASSERT_EQ(Choices.size(), 726);
  for (StrategyKind Kind :
       {StrategyKind::Exhaustive, StrategyKind::Random, StrategyKind::Model}) {
    std::vector<Point> Tried = search(Choices, Kind, 1000, /*Width=*/4);
    EXPECT_EQ(Tried.size(), 726U);
    EXPECT_EQ(std::set(Tried.begin(), Tried.end()).size(), 726U);
  }
}

TEST(SearchTest, ASeedDecidesTheOrder) {
  Space Choices = makeSpace(3, 8);
  for (StrategyKind Kind : {StrategyKind::Random, StrategyKind::Model}) {
    EXPECT_EQ(search(Choices, Kind, 30, 1, 7), search(Choices, Kind, 30, 1, 7));
    EXPECT_NE(search(Choices, Kind, 30, 1, 7), search(Choices, Kind, 30, 1, 8));
  }
}

// KernelTuner/kernel_tuner#314: failures must repel the search.
TEST(SearchTest, TheModelFindsTheOptimumAndAvoidsFailures) {
  Space Choices = makeSpace(4, 10);
  for (size_t Width : {1, 16}) {
    std::vector<Point> Tried = search(Choices, StrategyKind::Model, 150, Width);
    EXPECT_EQ(bestOf(Tried), 1);
    // Half of the space fails.
    EXPECT_LT(llvm::count_if(
                  Tried, [](const Point &P) { return std::isinf(costOf(P)); }),
              40);
  }
}

TEST(SearchTest, AHugeSpaceIsSampled) {
  Space Choices = makeSpace(12, 10);
  EXPECT_FALSE(Choices.isListed());
  EXPECT_NEAR(Choices.size(), 5e11, 2e10);
  std::vector<Point> Tried = search(Choices, StrategyKind::Model, 200);
  EXPECT_THAT(Tried, testing::Each(testing::Truly(
                         [](const Point &P) { return P[0] % 2 == 0; })));
  EXPECT_LT(bestOf(Tried),
            bestOf(search(Choices, StrategyKind::Random, 200)) * 0.7);
}

TEST(SearchTest, HintsComeFirstAndDoubtsLast) {
  Space Choices = makeSpace(3, 4);
  Point Both = {2, 2, 2};
  Advice Given{.Hints = {{2, 3, 1}, Both, {0, 1, 0}, {2, 3, 1}},
               .Doubts = {{0, 0, 0}, Both, Both}};
  for (StrategyKind Kind :
       {StrategyKind::Exhaustive, StrategyKind::Random, StrategyKind::Model}) {
    std::vector<Point> Tried = search(Choices, Kind, 100, 4, 1, Given);
    ASSERT_EQ(Tried.size(), 32U);
    EXPECT_EQ(std::set(Tried.begin(), Tried.end()).size(), 32U);
    EXPECT_THAT((std::vector{Tried[0], Tried[1], Tried[30], Tried[31]}),
                testing::ElementsAre(Point{2, 3, 1}, Point{0, 1, 0},
                                     Point{0, 0, 0}, Both));
  }
}

TEST(SearchTest, TheModelOpensNextToAHint) {
  // The second space is sampled.
  for (unsigned NumParameters : {4, 7}) {
    Space Choices = makeSpace(NumParameters, 10);
    Point Hint(NumParameters, 2);
    Hint.back() = 5;
    // With a wide batch, no cost is known yet.
    std::vector<Point> Tried =
        search(Choices, StrategyKind::Model, 16, 16, 1, {.Hints = {Hint}});
    for (const Point &P : llvm::drop_begin(Tried))
      EXPECT_EQ(llvm::count_if(llvm::seq(NumParameters),
                               [&](unsigned I) { return P[I] != Hint[I]; }),
                1);
    EXPECT_EQ(bestOf(search(Choices, StrategyKind::Model, 50, 1, 1,
                            {.Hints = {Hint}})),
              1);
  }
}

TEST(SearchTest, TheModelRecoversFromBadHints) {
  Space Choices = makeSpace(4, 10);
  for (const Point &Hint : {Point{8, 4, 9, 9}, Point{8, 9, 9, 9}})
    EXPECT_EQ(bestOf(search(Choices, StrategyKind::Model, 150, 1, 1,
                            {.Hints = {Hint}})),
              1);
}

TEST(SearchTest, ListsKeepTheirOrderAndDropRepeats) {
  Space Choices = unwrap(Space::fromList(
      {{{"a", 2}, {"b", "x"}}, {{"a", 1}}, {{"b", "x"}, {"a", 2.0}}}));
  ASSERT_EQ(Choices.points().size(), 2U);
  EXPECT_EQ(Choices.toConfig(Choices.points()[1]).str(), "a=1 b=null");
  EXPECT_FALSE(unwrap(Choices.find({{"a", 1}, {"b", "x"}})));
  EXPECT_EQ(errorText(Space::create(
                {{"a", {1}}},
                [](const ScalarMap &) -> Expected<bool> { return false; })),
            "no configuration satisfies the constraints");
}

} // namespace
