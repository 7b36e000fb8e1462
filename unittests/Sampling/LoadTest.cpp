//===- LoadTest.cpp - Tests of the rested and the sustained load ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the sampler on a card that has a power limiter.
///
//===----------------------------------------------------------------------===//

#include "ScriptedCard.h"
#include "ScriptedTimer.h"
#include "TestSupport.h"
#include "gpubench/Sampling/Sampler.h"
#include "gpubench/Sampling/Summary.h"
#include <random>

using namespace gpubench;
using testing::StartsWith;
using CardWork = ScriptedCard::Work;

static constexpr CardWork Light{1e6, 300}, Heavy{1.4e6, 1050};
static constexpr double NominalHz = ScriptedCard::NominalHz;

namespace {
class LoadTest : public testing::Test {
protected:
  Measurement sample(ArrayRef<CardWork> Group,
                     std::optional<double> LimitNs = {}) {
    std::vector<Operation> Sides;
    for (const CardWork &Each : Group)
      Sides.push_back(Card.operation(Each));
    Sampler Loop(Card, Rests, Opts, CacheMode::Cold);
    Loop.configure(Opts, LimitNs);
    return unwrap(Loop.measure(Sides));
  }

  Record describe(const Measurement &Taken, size_t Side = 0) {
    return summarize(
        Taken, Side, {},
        {{.Backend = BackendKind::CUDA}, Opts, Card.traits(), CacheMode::Cold});
  }
  Record measure(CardWork Each) { return describe(sample(Each)); }

  /// Leaves the card at a low clock.
  void heat() {
    Card.run({1e9, 1500});
    ASSERT_LT(Card.ClockHz, 0.8 * NominalHz);
  }
  void lockClock(double Hz) { Card.TopHz = Card.ClockHz = Hz; }

  ScriptedCard Card;
  Pacer Rests;
  MeasureOptions Opts;
};

class SustainedTest : public LoadTest {
protected:
  SustainedTest() { Opts.Load = LoadKind::Sustained; }
};
} // namespace

static double valueOf(const Record &R, StringRef Name) {
  const Metric *M = R.findMetric(Name);
  return M ? M->Value : NAN;
}

static void expectAllAt(const Record &R, double Hz, double Ns) {
  ASSERT_EQ(R.State, Status::Ok);
  EXPECT_THAT(R.findMetric("clock")->Samples, testing::Each(Hz));
  EXPECT_THAT(R.findMetric("time")->Samples,
              testing::Each(testing::DoubleNear(Ns, 1)));
  EXPECT_EQ(warningsOf(R), "");
}

TEST_F(LoadTest, ALightKernelLosesNoTime) {
  Opts.Samples = 500;
  Record R = measure(Light);
  expectAllAt(R, NominalHz, Light.Ns);
  EXPECT_EQ(R.Context.text("load"), "rested");
  EXPECT_EQ(R.Context.text("discarded"), "0");
  EXPECT_EQ(Card.RestSeconds, 0);
}

TEST_F(LoadTest, AHeavyKernelStaysAtThePeakHoweverLongItIsSampled) {
  for (bool TellsPower : {true, false}) {
    for (unsigned Count : {50, 1000}) {
      Card = {};
      Rests = {};
      Card.TellsPower = TellsPower;
      Opts.Samples = Count;
      Record R = measure(Heavy);
      expectAllAt(R, NominalHz, Heavy.Ns);
      EXPECT_EQ(R.primaryMetric()->N, Count);
      EXPECT_LT(Card.Seconds, 0.3 + 2.6 * Count * Heavy.Ns / 1e9);
    }
  }
}

TEST_F(LoadTest, TheNextHeavyKernelStartsWithTheRestOfTheLast) {
  Opts.Samples = 100;
  EXPECT_NE(measure(Heavy).Context.text("discarded"), "0");
  EXPECT_EQ(measure(Heavy).Context.text("discarded"), "0");
}

TEST_F(LoadTest, ThePowerTellsALightKernelToDropTheRest) {
  Opts.Samples = 1000;
  EXPECT_NE(measure(Heavy).Context.text("rest_ns"), "");
  Card.RestSeconds = 0;
  EXPECT_EQ(measure(Light).Context.text("rest_ns"), "");
  EXPECT_LT(Card.RestSeconds, 0.1);
}

TEST_F(LoadTest, WaitsForTheCardToRecoverFromEarlierWork) {
  heat();
  Opts.WarmupMs = 0;
  expectAllAt(measure(Light), NominalHz, Light.Ns);
}

TEST_F(LoadTest, WaitsOutAnotherProcessThatInterrupts) {
  Card.OtherWatts = [&] {
    return Card.Seconds > 0.1 && Card.Seconds < 0.9 ? 900 : 0;
  };
  Opts.Samples = 300;
  expectAllAt(measure(Light), NominalHz, Light.Ns);
}

TEST_F(LoadTest, ASteadyClockIsAcceptedWhereverItLies) {
  for (double Share : {0.5, 0.9, 1.2}) {
    Card = {};
    Rests = {};
    lockClock(Share * NominalHz);
    expectAllAt(measure(Light), Share * NominalHz, Light.Ns / Share);
    EXPECT_LT(Card.RestSeconds, 0.35);
    Card.RestSeconds = 0;
    expectAllAt(measure(Light), Share * NominalHz, Light.Ns / Share);
    EXPECT_EQ(Card.RestSeconds, 0);
  }
}

TEST_F(LoadTest, SamplesFromBeforeARiseOfTheClockAreDropped) {
  lockClock(0.9 * NominalHz);
  Card.OtherWatts = [&] {
    if (Card.Seconds > 0.4)
      lockClock(NominalHz);
    return 0;
  };
  Opts.Samples = 300;
  expectAllAt(measure(Light), NominalHz, Light.Ns);
}

TEST_F(LoadTest, AVeryLongCallIsTakenAtTheClockThatItHolds) {
  Record R = measure({1e9, 1050});
  EXPECT_LT(valueOf(R, "clock"), 0.95 * NominalHz);
  EXPECT_EQ(R.primaryMetric()->N, 5);
  EXPECT_EQ(R.Context.text("power_capped"), "true");
  EXPECT_THAT(warningsOf(R), testing::Not(testing::HasSubstr("throttled")));
  EXPECT_LT(Card.Seconds, 12);
}

TEST_F(LoadTest, ACardThatNeverRecoversEndsInTimeAndSaysSo) {
  Card.OtherWatts = [] { return 900; };
  heat();
  for (double MostSeconds : {2.5, 0.3}) {
    double Start = Card.Seconds;
    Record R = measure(Light);
    EXPECT_LT(Card.Seconds - Start, MostSeconds);
    EXPECT_EQ(R.State, Status::Ok);
    EXPECT_EQ(warningsOf(R),
              "throttled: even at rest the device did not return to its clock "
              "of 1.980 GHz, so the samples ran at 1.200 GHz\n");
  }
  Card.OtherWatts = [] { return 0; };
  expectAllAt(measure(Heavy), NominalHz, Heavy.Ns);
}

TEST_F(LoadTest, ACaseStartsOverWhenTheCardGetsStuckOrComesBack) {
  Opts.Samples = 1000;
  Card.OtherWatts = [&] { return Card.Seconds > 0.5 ? 900 : 0; };
  Record R = measure(Light);
  EXPECT_EQ(R.primaryMetric()->N, 1000);
  EXPECT_LT(R.findMetric("clock")->Max, 0.98 * NominalHz);
  EXPECT_THAT(warningsOf(R), StartsWith("throttled"));

  Card.OtherWatts = [&, End = Card.Seconds + 1] {
    return Card.Seconds < End ? 900 : 0;
  };
  R = measure(Heavy);
  EXPECT_EQ(R.primaryMetric()->N, 1000);
  expectAllAt(R, NominalHz, Heavy.Ns);
}

TEST_F(LoadTest, OneDisturbanceDoesNotFailALongCall) {
  Card.OtherWatts = [&] {
    return Card.Seconds > 5.8 && Card.Seconds < 6.1 ? 900 : 0;
  };
  Record R = measure({3e9, 300});
  expectAllAt(R, NominalHz, 3e9);
  EXPECT_EQ(R.Context.text("discarded"), "1");
}

TEST_F(LoadTest, DipsThatNoRestPreventsDoNotFailASlowKernel) {
  // Each batch is one round, of which about one in three dips.
  constexpr CardWork Slow{46e6, 650};
  Opts.MaxTimeSeconds = 0.4;
  for (unsigned Seed = 0; Seed != 20; ++Seed) {
    Card = {};
    Rests = {};
    std::minstd_rand Random(Seed + 1);
    Operation Steady = Card.operation(Slow),
              Hot = Card.operation({Slow.Ns, 1200});
    Operation Mixed{[&](uint64_t Calls) {
      return (Random() % 3 ? Steady : Hot).Launch(Calls);
    }};
    Sampler Loop(Card, Rests, Opts, CacheMode::Cold);
    EXPECT_EQ(describe(unwrap(Loop.measure(Mixed))).State, Status::Ok) << Seed;
  }
}

TEST_F(LoadTest, InterleavedSidesAreAllAtThePeak) {
  Measurement Taken = sample({Heavy, {1e5, 300}, {2e6, 1050}});
  expectAllAt(describe(Taken, 0), NominalHz, Heavy.Ns);
  expectAllAt(describe(Taken, 1), NominalHz, 1e5);
  expectAllAt(describe(Taken, 2), NominalHz, 2e6);
  EXPECT_EQ(Taken.numRounds(), 100u);
}

TEST_F(LoadTest, TheHeatOfTheCandidateBeforeMisleadsNoTrial) {
  Opts = forScreening(Opts);
  heat();
  Measurement Taken = sample(Heavy, /*LimitNs=*/1.1 * Heavy.Ns);
  EXPECT_FALSE(Taken.IsPruned);
  expectAllAt(describe(Taken), NominalHz, Heavy.Ns);
  EXPECT_TRUE(sample(Heavy, /*LimitNs=*/0.9 * Heavy.Ns).IsPruned);
}

TEST_F(LoadTest, TheLaunchesOfACallableAreQueuedAhead) {
  Record R = measure({66'000, 300, 340'000});
  EXPECT_EQ(R.primaryMetric()->Max, 66'000);
  EXPECT_EQ(valueOf(R, "span"), 340'000);
  EXPECT_EQ(valueOf(R, "latency"), 348'000);
  EXPECT_EQ(R.findMetric("latency")->N, 13);
  EXPECT_THAT(warningsOf(R), StartsWith("host-bound"));
}

TEST_F(SustainedTest, AgreesWithAPlainLoop) {
  for (CardWork Each : {Heavy, Light, CardWork{5000, 900}}) {
    ScriptedCard Plain;
    double Calls = std::round(10e9 / Each.Ns);
    double Ns = Plain.run({Calls * Each.Ns, Each.Watts}) / Calls;

    Card = {};
    Record R = measure(Each);
    EXPECT_NEAR(valueOf(R, "time") / Ns, 1, 0.02);
    EXPECT_NEAR(valueOf(R, "energy") / (Plain.Joules / Calls), 1, 0.05);
    EXPECT_NEAR(valueOf(R, "power") / (Plain.Joules / Plain.Seconds), 1, 0.05);
    EXPECT_EQ(R.primaryMetric()->Stat, "mean");
    EXPECT_EQ(R.Context.text("load"), "sustained");
    EXPECT_EQ(warningsOf(R), "");
    EXPECT_LT(Card.Seconds, 11.6);
    EXPECT_EQ(Card.RestSeconds, 0);
  }
}

TEST_F(SustainedTest, WaitsForThePowerToSettle) {
  Card.OtherWatts = [&] { return Card.Seconds < 2.5 ? 200 : 0; };
  EXPECT_NEAR(valueOf(measure(Light), "power"), Light.Watts, 1);
}

TEST_F(SustainedTest, SidesTakeTurnsWithoutSlowingEachOther) {
  double AloneNs = valueOf(measure(Heavy), "time");
  Measurement Taken = sample({Heavy, Light});
  EXPECT_NEAR(valueOf(describe(Taken, 0), "time") / AloneNs, 1, 0.02);
  EXPECT_NEAR(valueOf(describe(Taken, 1), "time") / Light.Ns, 1, 0.002);
}

TEST_F(SustainedTest, ObeysTheLimitsThatAreGiven) {
  Opts.MaxTimeSeconds = 0.3;
  EXPECT_EQ(measure(Light).State, Status::Ok);
  EXPECT_LT(Card.Seconds, 0.5);
  Opts.MaxTimeSeconds.reset();
  Opts.RepMs = 0;
  EXPECT_NEAR(valueOf(measure(Light), "time"), Light.Ns, 1);
  Opts.RepMs.reset();
  Opts.Samples = 14;
  EXPECT_EQ(measure(Light).primaryMetric()->N, 14);
}

TEST_F(SustainedTest, AnUnknownEnergyIsLeftOut) {
  Card.TellsPower = false;
  Record R = measure(Light);
  EXPECT_EQ(R.findMetric("energy"), nullptr);
  EXPECT_EQ(R.findMetric("power"), nullptr);
}

TEST_F(SustainedTest, AHopelessCandidateTakesNoWholeTurn) {
  EXPECT_TRUE(sample(Light, /*LimitNs=*/Light.Ns / 2).IsPruned);
  EXPECT_LT(Card.Seconds, 0.3);
}

TEST_F(SustainedTest, ALoopThatTheHostHoldsUpIsTimedAsItRuns) {
  Record R = measure({66'000, 300, 340'000});
  EXPECT_NEAR(valueOf(R, "time"), 340'000, 1);
  EXPECT_NEAR(valueOf(R, "busy_time"), 66'000, 1);
  EXPECT_EQ(valueOf(R, "latency"), 348'000);
}
