//===- GPUTest.cpp - Tests of the GPU timers ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs both timers on a fake runtime, and divides given traces into samples.
///
//===----------------------------------------------------------------------===//

#include "FakeRuntime.h"
#include "TestSupport.h"
#include <thread>

using namespace gpubench;
using namespace gpubench::gpu;
using testing::Each;
using testing::ElementsAre;
using testing::Pair;

static constexpr char Flush[] = "gpubench_helper_flush";
static constexpr char Gate[] = "gpubench_helper_gate";

static std::vector<std::pair<double, double>>
busyAndTimes(ArrayRef<TracedSample> Samples) {
  std::vector<std::pair<double, double>> Result;
  for (const TracedSample &S : Samples)
    Result.emplace_back(S.BusyNs, S.TimeNs);
  return Result;
}

namespace {
class GPUTest : public testing::Test {
protected:
  GPUTest() {
    auto Owned = std::make_unique<FakeRuntime>();
    GPU = Owned.get();
    GPU->DurationsNs["kernel"] = 5000;
    Dev = createDevice(std::move(Owned));
    llvm::cantFail(Dev->open());
    Kernel = unwrap(Dev->load({.Symbol = "kernel"}, {}));
    Op.Launch = [this](uint64_t Calls) { return Kernel->launch({}, Calls); };
  }

  void useTimer(TimerKind Kind) { Clock = unwrap(Dev->createTimer(Kind)); }

  Expected<Batch> take(size_t Count, CacheMode Cache = CacheMode::Cold) {
    GPU->Log.clear();
    return Clock->take(std::vector<const Operation *>(Count, &Op),
                       {Cache, RestNs, AsLaunched});
  }

  auto times(size_t Count, CacheMode Cache = CacheMode::Cold) {
    std::vector<std::pair<double, double>> Result;
    for (const Sample &S : unwrap(take(Count, Cache)).Samples)
      Result.emplace_back(S[quantity::BusyTime], S[quantity::Time]);
    return Result;
  }

  /// The entries of the log that are among \p Wanted.
  std::vector<std::string> logOf(ArrayRef<StringRef> Wanted) const {
    std::vector<std::string> Log = GPU->Log;
    std::erase_if(Log,
                  [&](StringRef S) { return !llvm::is_contained(Wanted, S); });
    return Log;
  }

  FakeRuntime *GPU;
  std::unique_ptr<Device> Dev;
  std::unique_ptr<LoadedKernel> Kernel;
  std::unique_ptr<Timer> Clock;
  Operation Op;
  double RestNs = 0;
  bool AsLaunched = false;
};

class GPUTimerTest : public GPUTest,
                     public testing::WithParamInterface<TimerKind> {
protected:
  GPUTimerTest() { useTimer(GetParam()); }
};
} // namespace

INSTANTIATE_TEST_SUITE_P(Both, GPUTimerTest,
                         testing::Values(TimerKind::CUPTI, TimerKind::Events),
                         [](const auto &Info) {
                           return toString(Info.param).str();
                         });

// tile-ai/TileOPs#1725
TEST_P(GPUTimerTest, ALongerFlushLeavesTheTimeUnchanged) {
  for (CacheMode Cache : {CacheMode::Cold, CacheMode::Dirty})
    for (uint64_t FlushNs : {55'000, 550'000}) {
      GPU->DurationsNs[Flush] = FlushNs;
      EXPECT_THAT(times(3, Cache), Each(Pair(5000, 5000)));
      EXPECT_EQ(logOf({Flush}).size(), 3u);
    }
}

TEST_P(GPUTimerTest, AWarmCacheIsLeftAlone) {
  Op.MayPersistInCache = true;
  EXPECT_THAT(times(3, CacheMode::Warm), Each(Pair(5000, 5000)));
  EXPECT_THAT(logOf({Flush, "release"}), ElementsAre());
}

TEST_P(GPUTimerTest, PreparationIsUntimedAndComesBeforeTheFlush) {
  Op.Reset = [&] { return Dev->copy(nullptr, nullptr, 256); };
  EXPECT_THAT(times(1), ElementsAre(Pair(5000, 5000)));
  EXPECT_THAT(logOf({"gpubench_helper_copy", Flush, "kernel"}),
              ElementsAre("gpubench_helper_copy", Flush, "kernel"));
}

TEST_P(GPUTimerTest, CollectingIsUntimedButATraceCountsTheWorkThatItStarts) {
  Op.IsOpaque = true;
  Op.Collect = [&] { return Dev->copy(nullptr, nullptr, 256); };
  EXPECT_THAT(times(1), ElementsAre(Pair(5000, 5000)));
  EXPECT_THAT(logOf({"kernel", "gpubench_helper_copy"}),
              ElementsAre("kernel", "gpubench_helper_copy"));

  Op.Collect = [&] { return Kernel->launch({}, 1); };
  EXPECT_EQ(times(1).front().first,
            GetParam() == TimerKind::CUPTI ? 10'000 : 5000);
}

TEST_F(GPUTest, CountsUntracedPassesEachAfterAResetAndAFlush) {
  useTimer(TimerKind::CUPTI);
  Op.Reset = [&] { return Dev->copy(nullptr, nullptr, 256); };
  const char *Copy = "gpubench_helper_copy";
  GPU->Log.clear();
  unwrap(Clock->count(Op, CacheMode::Cold, {}));
  EXPECT_THAT(logOf({"pause", Copy, Flush, "kernel", "resume"}),
              ElementsAre("pause", Copy, Flush, "kernel", Copy, Flush, "kernel",
                          "resume"));

  Op.Launch = [](uint64_t) { return makeError("refused"); };
  EXPECT_EQ(errorText(Clock->count(Op, CacheMode::Cold, {})), "refused");
  EXPECT_EQ(GPU->Log.back(), "resume");
}

TEST_F(GPUTest, LocalMemoryIsWhatAKernelHasBeyondAMarker) {
  useTimer(TimerKind::CUPTI);
  KernelLog Seen;
  Op.Kernels = &Seen;
  GPU->LocalBytes["kernel"] = 1232;
  unwrap(take(3));
  ASSERT_NE(Seen.longest(), nullptr);
  EXPECT_EQ(Seen.longest()->Count, 3U);
  EXPECT_EQ(Seen.longest()->Uses.value_or(Footprint()).LocalBytes, 1232U);
}

TEST_P(GPUTimerTest, AnOpaqueOperationMaySynchronise) {
  Op.IsOpaque = true;
  Op.Launch = [&](uint64_t Calls) {
    Error E = Kernel->launch({}, Calls);
    return E ? std::move(E) : GPU->synchronize();
  };
  // Its setup launches work like any other, which must not be counted.
  Op.Reset = [&] { return Kernel->launch({}, 2); };
  EXPECT_THAT(times(3), Each(Pair(5000, 5000)));
  EXPECT_GE(logOf({"synchronize device"}).size(), 3U);
}

TEST_P(GPUTimerTest, HoldsEveryStreamBehindADelayUntilTheCallReturns) {
  Op.IsOpaque = true;
  Op.DelayNs = 90'000;
  Op.Launch = [&](uint64_t Calls) {
    EXPECT_TRUE(GPU->gateIsClosed());
    EXPECT_EQ(GPU->GateLimitNs, 90'000u);
    return Kernel->launch({}, Calls);
  };
  EXPECT_THAT(times(1), ElementsAre(Pair(5000, 5000)));
  EXPECT_THAT(logOf({Flush, Gate, "hold", "kernel"}),
              ElementsAre(Flush, Gate, "hold", "kernel"));
  // A waiting stream disturbs the others, and only events need one.
  EXPECT_EQ(logOf({"await"}).size(), GetParam() == TimerKind::Events);
  EXPECT_FALSE(GPU->gateIsClosed());
}

TEST_P(GPUTimerTest, HoldsNothingAsLaunchedOrWhereStreamsCannotBeOrdered) {
  Op.IsOpaque = true;
  for (bool CanOrder : {true, false}) {
    AsLaunched = GPU->OrdersStreams = CanOrder;
    useTimer(GetParam());
    Sample Only = unwrap(take(1)).Samples.front();
    EXPECT_EQ(Only[quantity::Time], 5000);
    EXPECT_GT(Only[quantity::Latency], 0);
    EXPECT_LE(Only[quantity::CallTime], Only[quantity::Latency]);
    EXPECT_THAT(logOf({Gate, "hold"}), ElementsAre());
  }
}

TEST_P(GPUTimerTest, RestsBeforeEachFlush) {
  RestNs = 7000;
  for (bool IsOpaque : {false, true}) {
    Op.IsOpaque = IsOpaque;
    EXPECT_THAT(times(2), Each(Pair(5000, 5000)));
    EXPECT_THAT(logOf({"rest 7000", Flush}),
                ElementsAre("rest 7000", Flush, "rest 7000", Flush));
  }
}

TEST_P(GPUTimerTest, ReadsTheClockOfEachSample) {
  GPU->ClockMHz = [&] { return logOf({"kernel"}).empty() ? 1980 : 1500; };
  std::vector<Sample> Samples = unwrap(take(2)).Samples;
  EXPECT_EQ(Samples[0][quantity::Clock], 1.98e9);
  EXPECT_EQ(Samples[1][quantity::Clock], 1.5e9);
  EXPECT_EQ(unwrap(Clock->rest(0.01)).Samples.at(0)[quantity::Clock], 1.5e9);
  EXPECT_THAT(times(1), ElementsAre(Pair(5000, 5000)));
}

TEST_F(GPUTest, ATracerThatCountsCyclesIsCalibrated) {
  GPU->TraceRate = 3;
  useTimer(TimerKind::CUPTI);
  EXPECT_THAT(times(2), Each(Pair(5000, 5000)));
}

TEST_P(GPUTimerTest, KeepsTheOrderOfManySamples) {
  constexpr size_t Count = 3 * MaxBatchSamples + 1;
  Op.Reset = [&] {
    ++GPU->DurationsNs["kernel"];
    return Error::success();
  };
  auto Times = times(Count);
  ASSERT_EQ(Times.size(), Count);
  for (size_t I = 0; I != Count; ++I)
    EXPECT_EQ(Times[I].first, 5001 + I);
}

TEST_P(GPUTimerTest, ASampleCoversAllItsCalls) {
  Op.CallsPerSample = 4;
  EXPECT_THAT(times(1), ElementsAre(Pair(20'000, 20'000)));
}

// karpathy/llm.c#851
TEST_P(GPUTimerTest, ReleasesPersistingLinesBeforeEachFlush) {
  Op.MayPersistInCache = true;
  EXPECT_THAT(times(2), Each(Pair(5000, 5000)));
  EXPECT_THAT(
      logOf({"release", Flush, "kernel"}),
      ElementsAre("release", Flush, "kernel", "release", Flush, "kernel"));
}

TEST_P(GPUTimerTest, OpensTheGateAndRecoversAfterAFaultInAnyCall) {
  Op.Reset = [&] { return Dev->copy(nullptr, nullptr, 256); };
  for (int Calls = 0;; ++Calls) {
    GPU->CallsUntilFault = Calls;
    std::string Message = errorText(take(2));
    if (GPU->CallsUntilFault >= 0) {
      EXPECT_GT(Calls, 8);
      break;
    }
    EXPECT_THAT(Message, testing::EndsWith("fault")) << Calls;
    EXPECT_FALSE(GPU->gateIsClosed()) << Calls;
    EXPECT_THAT(times(1), ElementsAre(Pair(5000, 5000))) << Calls;
  }
}

TEST_P(GPUTimerTest, ReportsThrottling) {
  GPU->State = {.ThrottleReason = "too hot", .PowerCapped = true};
  Conditions State = unwrap(take(1)).State;
  EXPECT_EQ(State.ThrottleReason, "too hot");
  EXPECT_TRUE(State.PowerCapped);
  EXPECT_FALSE(State.Contended);
}

TEST_F(GPUTest, TheHostTimerCoversTheWaitForTheKernelButNotForTheFlush) {
  EXPECT_THAT(Dev->timers(), testing::Contains(TimerKind::Host));
  useTimer(TimerKind::Host);
  // Each wait ends at a known moment, which bounds the samples on both sides.
  std::vector<double> FlushEnds, KernelEnds, NextWaits;
  GPU->Wait = [&] {
    if (NextWaits.size() < KernelEnds.size())
      NextWaits.push_back(Clock->nowSeconds());
    std::string Awaited = GPU->Log.size() < 3 ? "" : GPU->Log.end()[-2];
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    if (Awaited == "gpubench_helper_marker" && GPU->Log.end()[-3] == Flush)
      FlushEnds.push_back(Clock->nowSeconds());
    else if (Awaited == "kernel")
      KernelEnds.push_back(Clock->nowSeconds());
  };
  auto Times = times(3);
  ASSERT_EQ(Times.size(), 3u);
  ASSERT_EQ(FlushEnds.size(), 3u);
  ASSERT_EQ(NextWaits.size(), 3u);
  for (auto [Time, From, To] : llvm::zip_equal(Times, FlushEnds, NextWaits)) {
    EXPECT_GE(Time.first, 2e6);
    EXPECT_LE(Time.first, (To - From) * 1e9 + 100);
  }
  EXPECT_EQ(logOf({Flush}).size(), 3u);
}

TEST_F(GPUTest, TheTracerQueuesManySamplesForEachWait) {
  useTimer(TimerKind::CUPTI);
  EXPECT_EQ(times(200).size(), 200u);
  EXPECT_LT(logOf({"synchronize"}).size(), 50u);
}

// pytorch/helion#2994
TEST_F(GPUTest, TheTracerCountsWorkOnASideStream) {
  useTimer(TimerKind::CUPTI);
  Op.Launch = [&](uint64_t Calls) {
    uint64_t StartNs = GPU->NowNs;
    Error E = Kernel->launch({}, Calls);
    GPU->NowNs = StartNs + 250'000;
    GPU->trace(Activity::Kind::Work, StartNs, GPU->NowNs);
    return E;
  };
  EXPECT_THAT(times(2), Each(Pair(250'000, 250'000)));
}

TEST_F(GPUTest, TheTurnsThatAGraphHidesAreCounted) {
  useTimer(TimerKind::CUPTI);
  Op.IsOpaque = true;
  Op.DelayNs = 1e9;
  uint64_t GapNs = 4000;
  size_t NumLoops = 1;
  Op.Launch = [&](uint64_t) {
    for (size_t Loop = 0; Loop != NumLoops; ++Loop) {
      GPU->NowNs += GapNs + 20'000;
      GPU->trace(Activity::Kind::Work, GPU->NowNs - 20'000, GPU->NowNs);
      GPU->Trace.back().IsInGraph = true;
    }
    return Error::success();
  };
  EXPECT_THAT(times(2), Each(Pair(20'000, 20'000)));
  GapNs = 180'000;
  EXPECT_THAT(times(2), Each(Pair(200'000, 200'000)));
  NumLoops = 2;
  EXPECT_THAT(times(2), Each(Pair(400'000, 400'000)));

  // The host's share of a gap is no work.
  AsLaunched = true;
  NumLoops = 1;
  GapNs += 50'000;
  EXPECT_THAT(times(1), Each(Pair(200'000, 200'000)));
}

TEST_F(GPUTest, AnOperationWithoutWorkIsAnError) {
  useTimer(TimerKind::CUPTI);
  Op.Launch = [](uint64_t) { return Error::success(); };
  EXPECT_EQ(errorText(take(2)), "the timer saw no work on the GPU");
}

TEST_F(GPUTest, ATracerThatSeesNothingIsRefused) {
  GPU->TracerIsBlind = true;
  EXPECT_EQ(errorText(Dev->createTimer(TimerKind::CUPTI)),
            "it did not see a trial kernel");
}

/// \p Trace is in the order of launching, but is reported in another.
static Expected<std::vector<TracedSample>>
tryDividing(std::vector<Activity> Trace, size_t NumSamples) {
  // The numbers wrap within the trace.
  uint32_t Order = UINT32_MAX - 2;
  for (Activity &A : Trace)
    A.Order = Order++;
  std::reverse(Trace.begin(), Trace.end());
  return samplesFromTrace(std::move(Trace), NumSamples);
}

static auto divide(std::vector<Activity> Trace, size_t NumSamples) {
  return busyAndTimes(unwrap(tryDividing(std::move(Trace), NumSamples)));
}

TEST(Trace, BusyTimeIsTheUnionOfWorkAndTimeIncludesItsGaps) {
  using enum Activity::Kind;
  EXPECT_THAT(divide({{Marker, 10, 20},
                      {Work, 300, 350},
                      {Work, 120, 130},
                      {Work, 150, 220},
                      {Work, 100, 200},
                      {Marker, 400, 410},
                      {Helper, 420, 900}},
                     1),
              ElementsAre(Pair(170, 250)));
}

TEST(Trace, AKernelCannotHideBehindAHelpersName) {
  using enum Activity::Kind;
  EXPECT_THAT(
      divide({{Marker, 10, 20},
              {.What = Helper, .StartNs = 100, .EndNs = 200, .Stream = 7},
              {.What = Marker, .StartNs = 200, .EndNs = 250, .Stream = 7},
              {Helper, 300, 390},
              {Marker, 400, 410}},
             1),
      ElementsAre(Pair(150, 150)));
}

TEST(Trace, WhatLiesOutsideThePairsOfMarkersIsIgnored) {
  using enum Activity::Kind;
  EXPECT_THAT(divide({{Work, 1, 9},
                      {Marker, 10, 11},
                      {Marker, 20, 21},
                      {Work, 22, 25},
                      {Marker, 26, 27},
                      {Work, 28, 29},
                      {Marker, 30, 31},
                      {Work, 32, 39},
                      {Marker, 40, 41}},
                     2),
              ElementsAre(Pair(3, 3), Pair(7, 7)));
}

TEST(Trace, WorkWithoutTimestampsSpoilsItsOwnSample) {
  using enum Activity::Kind;
  EXPECT_THAT(divide({{Marker, 0, 0},
                      {Work, 12, 15},
                      {Marker, 20, 21},
                      {Marker, 30, 31},
                      {Work, 32, 39},
                      {Work, 0, 0},
                      {Marker, 50, 51}},
                     2),
              ElementsAre(Pair(3, 3), Pair(0, 0)));
}

TEST(Trace, OnlyWorkInWhichTheMeasuredDeviceTakesPartCounts) {
  using enum Activity::Kind;
  auto On = [](Activity A, uint32_t Device, uint32_t Peer) {
    std::tie(A.Device, A.Peer) = std::pair(Device, Peer);
    return A;
  };
  EXPECT_THAT(divide({On({Marker, 10, 11}, 2, 2), On({Work, 12, 900}, 0, 0),
                      On({Work, 0, 0}, 0, 0), On({Work, 20, 21}, 2, 2),
                      On({Work, 21, 23}, 2, 0), On({Work, 23, 27}, 1, 2),
                      On({Work, 27, 35}, 0, 1), On({Marker, 40, 41}, 2, 2)},
                     1),
              ElementsAre(Pair(7, 7)));
}

TEST(Trace, LostRecordsAreAnError) {
  using enum Activity::Kind;
  EXPECT_EQ(
      errorText(tryDividing({{Marker, 1, 2}, {Work, 3, 4}, {Marker, 5, 6}}, 2)),
      "the timer reported only 1 of 2 samples");
  EXPECT_EQ(errorText(tryDividing(
                {{Marker, 1, 2}, {Helper, 3, 4}, {Marker, 5, 6}}, 1)),
            "the timer saw no work on the GPU");
}
