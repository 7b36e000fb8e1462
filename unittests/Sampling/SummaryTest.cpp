//===- SummaryTest.cpp - Tests of metrics and warnings --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks what summarize() makes of given samples.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Sampling/Summary.h"
#include "ScriptedTimer.h"
#include <cmath>
#include <gtest/gtest.h>

using namespace gpubench;

namespace {
class SummaryTest : public testing::Test {
protected:
  /// With \p SpansNs, it is an opaque operation.
  Record summarizeTimes(const std::vector<double> &TimesNs,
                        const std::vector<double> &SpansNs = {}) {
    Series Side;
    for (double Ns : TimesNs)
      Side.Timed.emplace_back()
          .setTimes(Ns, Ns / 2)
          .set(quantity::WaitTime, WaitedNs);
    for (double Ns : SpansNs)
      Side.AsLaunched.emplace_back()
          .set(quantity::Time, Ns)
          .set(quantity::Latency, Ns + 9000);
    return summarize({.Sides = {Side},
                      .StoppedBy = StopReason::MaxTime,
                      .IsOpaque = !SpansNs.empty()},
                     0, Done, {Info, Opts, Traits, CacheMode::Dirty});
  }

  TimerTraits Traits = {.Kind = TimerKind::Events,
                        .TickNs = 1,
                        .CanQueueOpaque = true,
                        .Floor = NoiseFloor{30, 0.002, 0.01}};
  double WaitedNs = 0;
  DeviceInfo Info = {.CacheBytes = 50 << 20, .PeakBytesPerSecond = 1e12};
  MeasureOptions Opts;
  Work Done;
};
} // namespace

TEST_F(SummaryTest, KeepsSamplesInOrderAndNamesTheMethod) {
  Opts.Quantiles = {0.25};
  Record R = summarizeTimes({30, 10, 20});
  ASSERT_EQ(R.Metrics.size(), 1u);
  const Metric &Time = *R.primaryMetric();
  EXPECT_EQ(Time.Samples, (std::vector<double>{30, 10, 20}));
  EXPECT_EQ(Time.Value, 20);
  EXPECT_EQ(Time.Stddev, 10);
  EXPECT_EQ(Time.Min, 10);
  EXPECT_EQ(Time.Max, 30);
  EXPECT_EQ(Time.Quantiles.at(0).Value, 15);
  EXPECT_EQ(R.Context.text("timer"), "events");
  EXPECT_EQ(R.Context.text("cache"), "dirty");
}

TEST_F(SummaryTest, OneSampleHasNoDeviation) {
  EXPECT_FALSE(summarizeTimes({10}).primaryMetric()->Stddev);
}

TEST_F(SummaryTest, RatesFollowTheTimeAndNotTheSpan) {
  Done = {.Bytes = 5e5, .Flops = 2e6};
  Record R = summarizeTimes({1000}, {4000});
  EXPECT_EQ(R.findMetric("span")->Value, 4000);
  EXPECT_EQ(R.findMetric("bandwidth")->Value, 5e11);
  EXPECT_EQ(R.findMetric("bandwidth_utilization")->Value, 0.5);
  EXPECT_EQ(R.findMetric("flops")->Value, 2e12);
  EXPECT_EQ(warningsOf(R), "");
}

TEST_F(SummaryTest, AnOpaqueOperationHasFourTimes) {
  Record R = summarizeTimes({66'000}, {70'000});
  EXPECT_EQ(R.findMetric("time")->Value, 66'000);
  EXPECT_EQ(R.findMetric("busy_time")->Value, 33'000);
  EXPECT_EQ(R.findMetric("span")->Value, 70'000);
  EXPECT_EQ(R.findMetric("latency")->Value, 79'000);
  EXPECT_EQ(warningsOf(R), "");
}

TEST_F(SummaryTest, ASpanFarBeyondTheTimeIsHostBound) {
  EXPECT_EQ(warningsOf(summarizeTimes({66'000}, {340'000})),
            "host-bound: the host spreads 66 µs of work over 340 µs, and a "
            "call takes 349 µs; fewer launches, or a graph, would be faster\n");
}

TEST_F(SummaryTest, TheRecordStatesItsFloor) {
  auto Floor = [&] {
    return NoiseFloor::find(summarizeTimes({5000}, {5000}).Context)
        .value_or(NoiseFloor());
  };
  EXPECT_EQ(Floor().FixedNs, 30);
  EXPECT_EQ(Floor().WaitNs, std::round(GapShare * 2500));
  // The host's noise enters through what the device waited for.
  WaitedNs = 2000;
  EXPECT_EQ(Floor().WaitNs, 200);
  Traits.CanQueueOpaque = false;
  EXPECT_EQ(Floor().FixedNs, 0);
}

TEST_F(SummaryTest, AnUnknownPeakGivesNoUtilization) {
  Info = {};
  Done.Bytes = 1e6;
  Record R = summarizeTimes({1000});
  EXPECT_EQ(R.findMetric("bandwidth_utilization"), nullptr);
  EXPECT_EQ(warningsOf(R), "");
}

TEST_F(SummaryTest, OnlyWhatNoCacheExplainsIsImpossible) {
  Info.PeakBytesPerSecond = 1e12;
  Info.CacheBytes = 50'000'000;
  auto IsImpossible = [&](double Bytes, double WorkingSet, double TimeNs) {
    Done.Bytes = Bytes;
    Done.WorkingSetBytes = static_cast<uint64_t>(WorkingSet);
    return StringRef(warningsOf(summarizeTimes({TimeNs})))
        .contains("impossible-time");
  };
  EXPECT_TRUE(IsImpossible(1e9, 1e9, 500e3));
  EXPECT_FALSE(IsImpossible(1e9, 1e9, 950e3));
  EXPECT_FALSE(IsImpossible(40e6, 40e6, 10e3));
  EXPECT_TRUE(IsImpossible(40e6, 40e6, 1.4e3));
  // The same data, counted many times.
  EXPECT_FALSE(IsImpossible(1e12, 1e6, 1.4e3));
}

// NVIDIA/nvbench#270
TEST_F(SummaryTest, AbovePeakWarnsUnlessTheCacheExplainsIt) {
  Info.Backend = BackendKind::CUDA;
  // The flush has left no input in the cache.
  Done = {.Bytes = 1.14e6, .WorkingSetBytes = 1'140'000, .WrittenBytes = 1000};
  Record R = summarizeTimes({1000});
  EXPECT_EQ(R.State, Status::Ok);
  EXPECT_EQ(warningsOf(R),
            "above-peak: the bandwidth is 114% of the memory's peak of 1 TB/s, "
            "which the L2 cache does not explain, so check 'bytes' and the "
            "kernel\n");

  Done.WrittenBytes = 380'000;
  EXPECT_EQ(warningsOf(summarizeTimes({1000})), "");
  // The same data, read twice.
  Done = {.Bytes = 1.14e6, .WorkingSetBytes = 570'000, .WrittenBytes = 0};
  EXPECT_EQ(warningsOf(summarizeTimes({1000})), "");
  // A callable, whose buffers are not known.
  Done = {.Bytes = 4e6};
  EXPECT_NE(warningsOf(summarizeTimes({1000})), "");
  // More than the cache holds.
  Done = {.Bytes = 1.14e9};
  EXPECT_NE(warningsOf(summarizeTimes({1e6})), "");
}

TEST_F(SummaryTest, AFixedSampleCountIsHeldToALooserPrecision) {
  std::vector<double> Times = {990, 1000, 1010};
  EXPECT_EQ(
      warningsOf(summarizeTimes(Times)),
      "noisy: after 3 samples the median is known only to within 1.00%\n");
  Opts.Samples = 3;
  EXPECT_EQ(warningsOf(summarizeTimes(Times)), "");
}

TEST_F(SummaryTest, AWideSpreadIsNoisyThoughTheMedianIsKnown) {
  std::vector<double> Times;
  for (int I = 0; I != 300; ++I)
    Times.push_back(800 + 200 * (I % 3));
  EXPECT_EQ(warningsOf(summarizeTimes(Times)),
            "noisy: the middle half of the samples spreads over 40.0% of the "
            "median\n");
}

TEST(FindDrift, IgnoresWhatIsSmallCoarseOrTooShortToTell) {
  auto Step = [](size_t Half, double From, double To) {
    std::vector<double> Times(Half, From);
    Times.resize(2 * Half, To);
    return Times;
  };
  EXPECT_EQ(findDrift(Step(30, 1000, 1100), 1), 0.1);
  EXPECT_EQ(findDrift(Step(30, 1000, 900), 1), -0.1);
  EXPECT_FALSE(findDrift(Step(30, 1000, 1010), 1));
  EXPECT_FALSE(findDrift(Step(30, 1000, 1100), 32));
  EXPECT_FALSE(findDrift(Step(8, 1000, 1100), 1));
}
