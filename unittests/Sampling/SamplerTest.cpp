//===- SamplerTest.cpp - Tests of the sampling loop -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the sampler on scripted devices, and checks the records that result.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Sampling/Sampler.h"
#include "ScriptedTimer.h"
#include "TestSupport.h"
#include "gpubench/Kernel/Elements.h"
#include "gpubench/Sampling/Summary.h"
#include <algorithm>

using namespace gpubench;
using testing::EndsWith;
using testing::StartsWith;

namespace {
class SamplerTest : public testing::Test {
protected:
  /// An operation that logs its launches as \p Name.
  Operation operation(char Name) {
    return {[this, Name](uint64_t) {
      Launches += Name;
      return Error::success();
    }};
  }

  std::vector<Record> measureAll(std::vector<Operation> Sides) {
    if (!Loop)
      Loop.emplace(Clock, Rests, Opts, Cache);
    Measurement Taken = unwrap(Loop->measure(Sides));
    std::vector<Record> Records;
    for (size_t Side = 0; Side != Sides.size(); ++Side)
      Records.push_back(
          summarize(Taken, Side, {}, {{}, Opts, Clock.Traits, Cache}));
    return Records;
  }

  Record measure() { return measureAll({operation('A')}).front(); }

  /// Spreads the samples evenly over \p Width of 10 us.
  void addNoise(double Width) {
    Clock.CallNs = [this, Width] {
      double Share = std::ldexp(randomBits(1, Clock.NumTaken), -64);
      return 10'000 * (1 + Width * (Share - 0.5));
    };
  }

  void throttleWhen(std::function<bool()> IsThrottled) {
    Clock.State = [=] { return Conditions{IsThrottled() ? "too hot" : ""}; };
  }

  ScriptedTimer Clock;
  Pacer Rests;
  MeasureOptions Opts;
  CacheMode Cache = CacheMode::Cold;
  std::optional<Sampler> Loop;
  std::string Launches;
};
} // namespace

static double timeOf(const Record &R) { return R.Metrics.at(0).Value; }
static int64_t countOf(const Record &R) { return R.Metrics.at(0).N.value(); }

TEST_F(SamplerTest, AQuietKernelStopsAtFiftySamples) {
  Record R = measure();
  EXPECT_EQ(R.Context.text("stopped_by"), "precision");
  EXPECT_EQ(countOf(R), 50);
  EXPECT_EQ(timeOf(R), 10'000);
  EXPECT_EQ(warningsOf(R), "");
}

TEST_F(SamplerTest, ANoisyKernelIsSampledUntilItsMedianIsKnown) {
  addNoise(0.08);
  Record R = measure();
  EXPECT_EQ(R.Context.text("stopped_by"), "precision");
  EXPECT_GT(countOf(R), 300);
  EXPECT_NEAR(timeOf(R), 10'000, 50);
  EXPECT_EQ(warningsOf(R), "");
}

TEST_F(SamplerTest, OneTickIsPreciseEnough) {
  Clock.Traits.TickNs = 32;
  Clock.CallNs = [&] { return 1024 + 32 * (Clock.NumTaken % 2); };
  EXPECT_EQ(countOf(measure()), 50);
}

TEST_F(SamplerTest, OneSampleProvesNoPrecision) {
  Opts.MinSamples = 1;
  EXPECT_EQ(countOf(measure()), 6);
}

TEST_F(SamplerTest, TakesAnExactNumberOfSamples) {
  for (unsigned Count : {1, 3, 20'000}) {
    Opts.Samples = Count;
    Loop.reset();
    Record R = measure();
    EXPECT_EQ(R.Context.text("stopped_by"), "samples");
    EXPECT_EQ(countOf(R), Count);
  }
}

TEST_F(SamplerTest, SamplesForAGivenTime) {
  Opts.RepMs = 120;
  Record R = measure();
  EXPECT_EQ(R.Context.text("stopped_by"), "rep-ms");
  EXPECT_NEAR(countOf(R), 1200, 2);
}

TEST_F(SamplerTest, AGivenTimeLimitCutsAnExactNumberShort) {
  Opts.Samples = 100'000;
  Opts.MaxTimeSeconds = 0.1;
  Record R = measure();
  EXPECT_EQ(R.Context.text("stopped_by"), "max-time");
  EXPECT_NEAR(countOf(R), 1000, 2);
}

TEST_F(SamplerTest, ASlowKernelStillGetsItsFewestSamples) {
  Clock.CostSeconds = [] { return 3; };
  Record R = measure();
  EXPECT_EQ(R.Context.text("stopped_by"), "max-time");
  EXPECT_EQ(countOf(R), 5);

  Opts.MinSamples = 12;
  Loop.reset();
  EXPECT_EQ(countOf(measure()), 12);
}

TEST_F(SamplerTest, AHopelessKernelStopsAtTheMostSamples) {
  addNoise(1);
  Record R = measure();
  EXPECT_EQ(R.Context.text("stopped_by"), "max-samples");
  EXPECT_EQ(countOf(R), 10'000);
  EXPECT_THAT(warningsOf(R), StartsWith("noisy: after 10000 samples"));
}

TEST_F(SamplerTest, SettlesOnlyForTheFirstCase) {
  measure();
  EXPECT_GE(Clock.Seconds, 0.3);
  Clock.NumTaken = 0;
  measure();
  EXPECT_LT(Clock.NumTaken, 60u);
}

TEST_F(SamplerTest, DoesNotWaitForADeviceAtItsPeakClock) {
  Clock.Traits.PeakClockHz = 2e9;
  Clock.ClockHz = [] { return 1.98e9; };
  EXPECT_EQ(measure().findMetric("clock")->Value, 1.98e9);
  EXPECT_LT(Clock.NumTaken, 70u);
}

TEST_F(SamplerTest, WaitsForTheClockToRise) {
  Clock.Traits.PeakClockHz = 2e9;
  Clock.ClockHz = [&] { return 1e9 * std::min(2.0, 1 + Clock.Seconds); };
  EXPECT_GE(measure().findMetric("clock")->Min, 1.96e9);
}

TEST_F(SamplerTest, AGivenWarmUpComesBeforeEachCase) {
  Opts.WarmupMs = 70;
  measure();
  measure();
  EXPECT_NEAR(Clock.Seconds, 2 * (0.07 + 0.005), 0.001);
}

// triton-lang/triton#2306
TEST_F(SamplerTest, ASlowStartStaysOutOfTheResult) {
  Clock.CallNs = [&] { return Clock.Seconds < 0.2 ? 13'000 : 10'000; };
  Record R = measure();
  EXPECT_EQ(R.primaryMetric()->Max, 10'000);
  EXPECT_EQ(warningsOf(R), "");
}

// triton-lang/triton#2306
TEST_F(SamplerTest, ASlowStartWithoutAWarmUpIsFlagged) {
  Opts.WarmupMs = 0;
  Opts.RepMs = 300;
  Clock.CallNs = [&] { return Clock.Seconds < 0.2 ? 13'000 : 10'000; };
  EXPECT_THAT(warningsOf(measure()),
              EndsWith("unsettled: the time fell by 23.1% during sampling; try "
                       "a longer --warmup-ms\n"));
}

TEST_F(SamplerTest, StartsOverIfTheFirstSamplesDiffer) {
  Opts.WarmupMs = 0;
  Clock.CallNs = [&] { return Clock.NumTaken < 17 ? 13'000 : 10'000; };
  Record R = measure();
  EXPECT_EQ(R.primaryMetric()->Max, 10'000);
  EXPECT_EQ(countOf(R), 50);
  EXPECT_EQ(R.Context.text("discarded"), "25");
}

TEST_F(SamplerTest, GivesUpOnADeviceThatNeverSettles) {
  Clock.CallNs = [&] { return 1e5 * std::exp(-Clock.Seconds); };
  EXPECT_THAT(warningsOf(measure()),
              StartsWith("unsettled: the device was still speeding up"));
  EXPECT_LT(Clock.Seconds, 2.5);
}

// gpu-mode/pygpubench#7
TEST_F(SamplerTest, ASlowWarmUpDoesNotCutTheSampleCount) {
  Clock.CostSeconds = [&] { return Clock.NumTaken < 2 ? 10 : 1e-4; };
  EXPECT_EQ(countOf(measure()), 50);
}

// NVIDIA/nvbench#231
TEST_F(SamplerTest, ConstantThrottlingFailsInBoundedTime) {
  throttleWhen([] { return true; });
  for (std::optional<unsigned> Count : {std::optional<unsigned>(), {100}}) {
    Opts.Samples = Count;
    Loop.reset();
    Clock.Seconds = 0;
    Record R = measure();
    EXPECT_LT(Clock.Seconds, 2.5);
    ASSERT_EQ(R.State, Status::Failed);
    EXPECT_EQ(R.Reason->Kind, ErrorKind::Throttled);
    EXPECT_GT(R.Context.find("discarded")->getInt(), 0);
    EXPECT_EQ(R.Reason->Message, R.Context.text("discarded") +
                                     " samples were discarded because the "
                                     "device was throttled (too hot)");
    EXPECT_TRUE(R.Metrics.empty());
  }
}

TEST_F(SamplerTest, ThrottledSamplesAreReplaced) {
  Opts.WarmupMs = 0;
  throttleWhen([&] { return Clock.NumTaken <= 51; });
  Clock.CallNs = [&] { return Clock.NumTaken < 51 ? 20'000 : 10'000; };
  Record R = measure();
  EXPECT_EQ(countOf(R), 50);
  EXPECT_EQ(R.primaryMetric()->Max, 10'000);
  EXPECT_EQ(warningsOf(R), "throttled: 50 samples were discarded because the "
                           "device was throttled (too hot)\n");
}

TEST_F(SamplerTest, PowerCappingIsOnlyRecorded) {
  Clock.State = [] { return Conditions{.PowerCapped = true}; };
  Record R = measure();
  EXPECT_EQ(R.Context.text("power_capped"), "true");
  EXPECT_EQ(R.Context.text("discarded"), "0");
  EXPECT_EQ(warningsOf(R), "");
}

TEST_F(SamplerTest, WarnsOfContentionThatTouchesMostSamples) {
  Opts.WarmupMs = 0;
  Opts.Samples = 5000;
  Clock.State = [&] { return Conditions{.Contended = Clock.NumTaken < 1000}; };
  EXPECT_EQ(warningsOf(measure()), "");
  Clock.State = [] { return Conditions{.Contended = true}; };
  EXPECT_EQ(warningsOf(measure()),
            "contended: another process was using the device\n");
}

// CNugteren/CLBlast#116
TEST_F(SamplerTest, InvalidTimesNeverEnterAResult) {
  for (double Bad : {0.0, -5.0, double(NAN), double(INFINITY)}) {
    Clock.CallNs = [&] { return Clock.NumTaken % 3 ? 10'000 : Bad; };
    Loop.reset();
    Record R = measure();
    EXPECT_EQ(R.primaryMetric()->Samples, std::vector<double>(50, 10'000));
    EXPECT_GT(R.Context.find("discarded")->getInt(), 20);

    Clock.CallNs = [&] { return Bad; };
    Loop.reset();
    R = measure();
    ASSERT_EQ(R.State, Status::Failed);
    EXPECT_THAT(R.Reason->Message, EndsWith("their time was not positive"));
    EXPECT_TRUE(R.Metrics.empty());
  }
}

TEST_F(SamplerTest, AClockThatIsNotFiniteIsLeftOut) {
  Clock.ClockHz = [] { return INFINITY; };
  EXPECT_EQ(measure().findMetric("clock"), nullptr);
}

TEST_F(SamplerTest, AProbeAddsMetricsForOneCall) {
  static constexpr Quantity Misses{"misses", "count"};
  static constexpr Quantity HitRate{"hit_rate", "fraction", Better::Higher,
                                    /*AddsUp=*/false};
  struct Counter final : Probe {
    Error begin() override {
      NumCalls = 0;
      return Error::success();
    }
    Error end(Sample &Taken) override {
      Taken.set(Misses, 7 * NumCalls).set(HitRate, 0.5);
      return Error::success();
    }
    uint64_t NumCalls = 0;
  } Counters;
  Operation Op{.Launch =
                   [&](uint64_t Calls) {
                     Counters.NumCalls += Calls;
                     return Error::success();
                   },
               .Probes = {&Counters}};
  Cache = CacheMode::Warm;
  Clock.Traits.MinIntervalNs = 30'000;

  Record R = measureAll({Op}).front();
  EXPECT_EQ(R.Context.text("calls_per_sample"), "4");
  ASSERT_EQ(R.Metrics.size(), 3u);
  EXPECT_EQ(R.findMetric("misses")->Samples, std::vector<double>(50, 7));
  EXPECT_EQ(R.findMetric("hit_rate")->Value, 0.5);
  EXPECT_EQ(R.findMetric("hit_rate")->Direction, Better::Higher);
}

TEST_F(SamplerTest, InterleavesInBalancedOrder) {
  Opts.Samples = 4;
  measureAll({operation('A'), operation('B')});
  EXPECT_THAT(Launches, EndsWith("ABBABAAB"));

  Opts.Samples = 6;
  Loop.reset();
  measureAll({operation('A'), operation('B'), operation('C')});
  EXPECT_THAT(Launches, EndsWith("ABCCBABCAACBCABBAC"));
}

TEST_F(SamplerTest, EachSideGetsItsOwnHundredSamples) {
  Clock.CallNs = [&] { return Launches.back() == 'A' ? 10'000 : 20'000; };
  std::vector<Record> Pair = measureAll({operation('A'), operation('B')});
  EXPECT_EQ(Pair[0].primaryMetric()->Samples, std::vector<double>(100, 10'000));
  EXPECT_EQ(Pair[1].primaryMetric()->Samples, std::vector<double>(100, 20'000));
}

TEST_F(SamplerTest, NoiseThatBothSidesShareNeedsNoMorePairs) {
  Opts.WarmupMs = 0;
  Clock.CallNs = [&] {
    return 10'000 + randomBits(1, Clock.NumTaken / 2) % 1000;
  };
  std::vector<Record> Pair = measureAll({operation('A'), operation('B')});
  EXPECT_EQ(Pair[1].primaryMetric()->N, 100);
  EXPECT_EQ(Pair[1].Context.text("stopped_by"), "precision");
  EXPECT_THAT(warningsOf(Pair[1]), testing::Not(testing::HasSubstr("noisy")));
}

TEST_F(SamplerTest, NoiseBetweenTheSidesNeedsMorePairs) {
  addNoise(0.1);
  std::vector<Record> Pair = measureAll({operation('A'), operation('B')});
  EXPECT_GT(Pair[1].primaryMetric()->N, 500);
  EXPECT_EQ(Pair[1].Context.text("stopped_by"), "precision");
}

// sharkdp/hyperfine#21
TEST_F(SamplerTest, ASteadySlowdownTreatsTwinsAlike) {
  Opts.WarmupMs = 0;
  Opts.Samples = 100;
  Clock.CallNs = [&] { return 10'000 + 5 * Clock.NumTaken; };
  std::vector<Record> Pair = measureAll({operation('A'), operation('B')});
  // In blocks they would differ by 500 ns.
  EXPECT_NEAR(timeOf(Pair[0]), timeOf(Pair[1]), 5);
  EXPECT_THAT(warningsOf(Pair[0]), StartsWith("unsettled: the time rose"));
}

TEST_F(SamplerTest, RepeatsAShortOperationWithinASample) {
  Cache = CacheMode::Warm;
  Clock.Traits.MinIntervalNs = 10'000;
  Clock.CallNs = [] { return 100; };
  Record R = measure();
  EXPECT_EQ(R.Context.text("calls_per_sample"), "256");
  EXPECT_EQ(R.Context.find("timer_tick_ns")->getNumber(), 1.0 / 256);
  EXPECT_EQ(timeOf(R), 100);
}

TEST_F(SamplerTest, APauseInTheFirstRoundDoesNotStopTheRepeating) {
  Cache = CacheMode::Warm;
  Clock.Traits.MinIntervalNs = 10'000;
  Clock.CallNs = [] { return 100; };
  Clock.CostSeconds = [&] { return Clock.NumTaken ? 1e-4 : 0.05; };
  EXPECT_EQ(measure().Context.text("calls_per_sample"), "256");
}

TEST_F(SamplerTest, NeverRepeatsWhatNeedsPreparingOrFlushing) {
  Clock.Traits.MinIntervalNs = 10'000;
  Clock.CallNs = [] { return 100; };
  EXPECT_EQ(measure().Context.text("calls_per_sample"), "");

  Cache = CacheMode::Warm;
  Loop.reset();
  Operation Op = operation('A');
  Op.Reset = [] { return Error::success(); };
  EXPECT_EQ(measureAll({Op})[0].Context.text("calls_per_sample"), "");
}

TEST_F(SamplerTest, SidesOfLikeSpeedAreRepeatedEquallyOften) {
  Cache = CacheMode::Warm;
  Clock.Traits.MinIntervalNs = 10'000;
  Clock.CallNs = [&] { return Launches.back() == 'A' ? 2499 : 2501; };
  for (const Record &R : measureAll({operation('A'), operation('B')}))
    EXPECT_EQ(R.Context.text("calls_per_sample"), "16");
}

TEST_F(SamplerTest, PassesOnAFaultInAnyPhase) {
  for (size_t FaultAt : {0, 5, 3500}) {
    Opts.Samples = 1000;
    Clock.NumTaken = 0;
    Operation Op{[&](uint64_t) {
      return Clock.NumTaken == FaultAt ? makeError("fault") : Error::success();
    }};
    EXPECT_EQ(errorText(Sampler(Clock, Rests, Opts, Cache).measure(Op)),
              "fault");
  }
}
