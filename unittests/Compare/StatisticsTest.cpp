//===- StatisticsTest.cpp - Tests of the statistical model ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks intervals against SciPy's, and error rates by seeded simulation.
///
//===----------------------------------------------------------------------===//

#include "Simulation.h"
#include "TestSupport.h"
#include "gpubench/Compare/Comparer.h"
#include "gpubench/Record/StandardUnits.h"
#include <random>

using namespace gpubench;

namespace {

Record timed(double Value, ScalarMap Context = {},
             std::vector<double> Samples = {}) {
  Record R{.Name = "k",
           .Primary = "time",
           .Metrics = {makeTimeMetric("time", Value)},
           .Context = std::move(Context)};
  R.Metrics.front().Samples = std::move(Samples);
  return R;
}

Comparison compare(const std::vector<Record> &Base,
                   const std::vector<Record> &New) {
  Comparer Results({});
  for (const std::vector<Record> *Side : {&Base, &New}) {
    Results.beginInput("input");
    for (const Record &R : *Side)
      Results.add(R);
  }
  return unwrap(Results.finish()).Comparisons.front();
}

void expectBounds(const Comparison &C, double Low, double High) {
  EXPECT_NEAR(C.Bounds.value_or(Interval()).Low, Low, 1e-7);
  EXPECT_NEAR(C.Bounds.value_or(Interval()).High, High, 1e-7);
}

TEST(StatisticsTest, BareValuesRestOnTheAssumedNoise) {
  Comparison C = compare({timed(100)}, {timed(150)});
  EXPECT_EQ(C.Basis, Method::AssumedNoise);
  EXPECT_EQ(C.Result, Verdict::Worse);
  expectBounds(C, 0.33530054, 0.68501392);
  EXPECT_EQ(compare({timed(100)}, {timed(110)}).Result, Verdict::Inconclusive);
}

TEST(StatisticsTest, ThreeRunsGiveStudentsInterval) {
  Comparison C = compare({timed(100), timed(102), timed(101)},
                         {timed(110), timed(113), timed(109)});
  EXPECT_EQ(C.Basis, Method::Runs);
  EXPECT_EQ(C.Result, Verdict::Worse);
  expectBounds(C, 0.06749954, 0.12466509);
}

TEST(StatisticsTest, PairsCancelWhatTheyShare) {
  ScalarMap Pair = {{"pair", "p"}};
  Comparison C =
      compare({timed(120, Pair, {100, 110, 120, 130, 140})},
              {timed(121.2, Pair, {102, 113.3, 121.2, 135.2, 142.8})});
  EXPECT_EQ(C.Basis, Method::Paired);
  expectBounds(C, 0.01315074, 0.03486297);
}

TEST(StatisticsTest, OneSlowSampleHidesNoRegression) {
  EXPECT_EQ(compare({timed(25, {}, {127, 31, 27, 25, 25, 25, 24})},
                    {timed(50, {}, {254, 62, 54, 50, 50, 50, 48})})
                .Result,
            Verdict::Worse);
}

TEST(StatisticsTest, RunsThatTieByRoundingAreNotCertain) {
  Record Base =
      timed(100, {{"timer_tick_ns", 2}}, std::vector<double>(50, 100));
  Record New = timed(108, {{"timer_tick_ns", 2}}, std::vector<double>(50, 108));
  Comparison C = compare({Base, Base, Base}, {New, New, New});
  // Half a tick either way, with four degrees of freedom.
  EXPECT_NEAR(C.Bounds.value_or(Interval()).halfWidth(), 0.01085, 1e-4);
}

TEST(StatisticsTest, NoScatterIsUnknownNotQuiet) {
  Record Base = timed(1e6, {{"timer", "cupti"}}),
         New = timed(1.04e6, {{"timer", "cupti"}});
  Base.Metrics[0].Stddev = New.Metrics[0].Stddev = 0;
  Base.Metrics[0].N = New.Metrics[0].N = 100;
  EXPECT_EQ(compare({Base}, {New}).Result, Verdict::Inconclusive);
  EXPECT_EQ(compare({Base, Base, Base}, {New, New, New}).Result,
            Verdict::Inconclusive);
  Base.Metrics[0].Stddev = New.Metrics[0].Stddev = 1000;
  EXPECT_EQ(compare({Base}, {New}).Result, Verdict::Worse);
}

class SimulationTest
    : public testing::TestWithParam<std::tuple<Design, SampleShape>> {
protected:
  unsigned countFailures(size_t NumCases, double Slowdown, unsigned NumSuites) {
    auto [Plan, Shape] = GetParam();
    unsigned Count = 0;
    for (unsigned Seed = 0; Seed != NumSuites; ++Seed)
      Count +=
          simulate({Plan, Shape, NumCases, Slowdown}, Seed).gateOutcome() !=
          GateOutcome::Passed;
    return Count;
  }
};

// NVIDIA/nvbench#316, and sharkdp/hyperfine#21 for drift.
TEST_P(SimulationTest, FalseAlarmsStayUnderAlpha) {
  SKIP_IF_SANITIZED();
  EXPECT_LE(countFailures(1, 1, 2000), 20U);
  EXPECT_LE(countFailures(20, 1, 500), 5U);
}

TEST_P(SimulationTest, ARealChangeIsFound) {
  bool IsInterleaved = std::get<Design>(GetParam()) == Design::Interleaved;
  EXPECT_GE(countFailures(10, IsInterleaved ? 1.08 : 2, 50), 48U);
}

INSTANTIATE_TEST_SUITE_P(
    All, SimulationTest,
    testing::Combine(testing::Values(Design::Interleaved, Design::ThreeRuns),
                     testing::Values(SampleShape::Skewed,
                                     SampleShape::TwoPeaked,
                                     SampleShape::Quantised,
                                     SampleShape::Drifting)));

INSTANTIATE_TEST_SUITE_P(SharedOffsets, SimulationTest,
                         testing::Values(std::tuple(Design::ThreeSharedRuns,
                                                    SampleShape::Skewed)));

TEST(DisturbedRunsTest, SeldomLeaveTheGateUndecided) {
  SKIP_IF_SANITIZED();
  unsigned Count = 0;
  for (unsigned Seed = 0; Seed != 100; ++Seed)
    Count += simulate({Design::ThreeRuns, SampleShape::Disturbed, 100}, Seed)
                 .gateOutcome() != GateOutcome::Passed;
  EXPECT_LE(Count, 1U);
}

/// Thirty commits with one run each, which scatter by 1%.
Comparison followHistory(unsigned Seed, function_ref<double(int)> Truth) {
  std::mt19937 Random(Seed);
  std::normal_distribution Noise(1.0, 0.01);
  Comparer Results({.Pairing = {.HistoryKey = "context.commit"}});
  Results.beginInput("input");
  for (int I = 0; I != 30; ++I)
    Results.add(timed(Truth(I) * Noise(Random), {{"commit", I}}));
  return unwrap(Results.finish()).Comparisons.front();
}

TEST(HistoryTest, NoiseHasNoSteps) {
  unsigned NumAlarms = 0;
  for (unsigned Seed = 0; Seed != 1000; ++Seed) {
    Comparison C = followHistory(Seed, [](int) { return 100; });
    NumAlarms += !C.Steps.empty() || C.Result == Verdict::Worse;
  }
  EXPECT_LE(NumAlarms, 10U);
}

TEST(HistoryTest, FindsStepsEvenAtTheEnd) {
  for (unsigned Seed = 0; Seed != 20; ++Seed) {
    Comparison C = followHistory(Seed, [](int I) {
      return I < 12 ? 100 : I < 29 ? 112 : 130;
    });
    ASSERT_EQ(C.Steps.size(), 2U) << Seed;
    EXPECT_EQ(C.Steps[0].Index, 12U);
    EXPECT_EQ(C.Steps[1].Index, 29U);
    EXPECT_FALSE(C.Creep) << Seed;
  }
}

TEST(HistoryTest, CreepIsNoStep) {
  unsigned NumRight = 0;
  for (unsigned Seed = 0; Seed != 100; ++Seed) {
    Comparison C = followHistory(Seed, [](int I) { return 100 + 0.5 * I; });
    NumRight += C.Result == Verdict::Worse && C.Steps.empty() && C.Creep > 0.1;
  }
  EXPECT_GE(NumRight, 95U);
}

} // namespace
