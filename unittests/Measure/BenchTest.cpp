//===- BenchTest.cpp - Tests of Bench -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks the choice of timer and the verification around the timing, on
/// kernels that are lambdas.
///
//===----------------------------------------------------------------------===//

#include "Sampling/ScriptedTimer.h"
#include "TestSupport.h"
#include "gpubench/Backend/Host.h"
#include "gpubench/Measure/KernelHarness.h"
#include "gpubench/Record/CaseError.h"
#include <cstring>
#include <map>
#include <set>

using namespace gpubench;
using testing::StartsWith;

namespace {
constexpr int Count = 8;
using Body = std::function<void(const int *In, int *Out)>;

class LambdaKernel final : public LoadedKernel {
public:
  explicit LambdaKernel(Body Run) : Run(std::move(Run)) {}

  Error launch(ArrayRef<void *> Args, uint64_t Calls) override {
    for (; Calls; --Calls)
      Run(*static_cast<int **>(Args[0]), *static_cast<int **>(Args[1]));
    return Error::success();
  }

private:
  Body Run;
};

/// Poses as a GPU, with the memory of the host.
class FakeDevice final : public Device {
public:
  std::map<std::string, Body> Kernels;
  std::vector<TimerKind> BrokenTimers;
  std::function<double()> CallNs = ScriptedTimer().CallNs;
  uint64_t MostBytes = UINT64_MAX;

  const DeviceInfo &info() const override { return Info; }
  Error open() override { return Host->open(); }
  SmallVector<TimerKind, 2> timers() const override {
    return {TimerKind::CUPTI, TimerKind::Events};
  }
  Expected<std::unique_ptr<Timer>> createTimer(TimerKind Kind) override {
    if (llvm::is_contained(BrokenTimers, Kind))
      return makeError("it is in use");
    auto Clock = std::make_unique<ScriptedTimer>();
    Clock->Traits.Kind = Kind;
    Clock->CallNs = CallNs;
    return Clock;
  }
  Expected<std::unique_ptr<LoadedKernel>> load(const CompiledKernel &Code,
                                               const LaunchShape &) override {
    return std::make_unique<LambdaKernel>(Kernels.at(Code.Symbol));
  }
  Expected<DeviceMemory> allocate(uint64_t Bytes) override {
    if (Bytes > MostBytes)
      return makeError("out of memory");
    return Host->allocate(Bytes);
  }
  Expected<SharedMemory> share(uint64_t Bytes) override {
    return Host->share(Bytes);
  }
  Expected<DeviceMemory> attach(StringRef Handle, uint64_t Bytes) override {
    return Host->attach(Handle, Bytes);
  }
  Error repack(const Repacking &Work) override { return Host->repack(Work); }
  Error upload(void *To, const void *From, uint64_t Bytes) override {
    return Host->upload(To, From, Bytes);
  }
  Error download(void *To, const void *From, uint64_t Bytes) override {
    return Host->download(To, From, Bytes);
  }
  Error copy(void *To, const void *From, uint64_t Bytes) override {
    return Host->copy(To, From, Bytes);
  }
  Error fill(const ElementSpan &Span, const FillPattern &Pattern) override {
    return Host->fill(Span, Pattern);
  }
  Expected<ScanResult> scan(const ElementSpan &Span,
                            const ElementTest &Test) override {
    return Host->scan(Span, Test);
  }
  Error synchronize() override { return Host->synchronize(); }

private:
  DeviceInfo Info = {BackendKind::CUDA};
  std::unique_ptr<Device> Host = createHostDevice();
};
} // namespace

static void copyAll(const int *In, int *Out) { std::copy_n(In, Count, Out); }

namespace {
class BenchTest : public testing::Test {
protected:
  BenchTest() {
    Dev.Kernels = {{"kernel", copyAll}, {"reference", copyAll}};
    Copy.Kernel.Symbol = "kernel";
    Copy.Kernel.ParameterTypes = {"int const*", "int*"};
    Copy.Case.Args = {{.Name = "x",
                       .Type = ElementType::I32,
                       .Count = Count,
                       .Init = {Initializer::Kind::Random, 0, 1'000'000}},
                      {.Name = "y",
                       .Type = ElementType::I32,
                       .Use = Role::Out,
                       .Count = Count}};
  }

  void addReference(BackendKind Where = BackendKind::CUDA) {
    Copy.Case.Reference = KernelLaunch{{Where}};
    Copy.Reference = CompiledKernel{
        .Symbol = "reference", .ParameterTypes = Copy.Kernel.ParameterTypes};
  }

  Expected<std::unique_ptr<KernelHarness>> create() {
    return KernelHarness::create(Dev, Host, Opts, [](StringRef) {});
  }

  Record measure() { return unwrap(unwrap(create())->measure(Copy)).front(); }

  /// Why the case has a wrong result.
  std::string fault() {
    Error E = unwrap(create())->measure(Copy).takeError();
    if (!E)
      return "";
    Failure Found = takeFailure(std::move(E));
    EXPECT_EQ(Found.Kind, ErrorKind::WrongResult);
    return Found.Message;
  }

  FakeDevice Dev, Host;
  MeasureOptions Opts = {.WarmupMs = 0};
  CompiledCase Copy;
};
} // namespace

TEST_F(BenchTest, OneLuckyControlConvictsNoKernel) {
  // It is quick on its first inputs, until they have come back NumLucky times.
  auto WarningsIf = [&](unsigned NumLucky) {
    std::optional<int> First;
    bool HasFirst = true;
    unsigned NumReturns = 0;
    Dev.Kernels["kernel"] = [&](const int *In, int *Out) {
      First = First.value_or(*In);
      NumReturns += !std::exchange(HasFirst, *In == First) && *In == First;
      copyAll(In, Out);
    };
    Dev.CallNs = [&] { return HasFirst && NumReturns <= NumLucky ? 100 : 1e4; };
    return warningsOf(measure());
  };
  EXPECT_EQ(WarningsIf(1), "");
  EXPECT_THAT(WarningsIf(100), testing::HasSubstr("skips-work"));
}

TEST_F(BenchTest, PrefersTheTruestTimerAndAColdCache) {
  Record R = measure();
  EXPECT_EQ(R.Context.text("timer"), "cupti");
  EXPECT_EQ(R.Context.text("cache"), "cold");
  EXPECT_EQ(R.Context.text("verified"), "self");
  EXPECT_EQ(warningsOf(R), "");
}

// tile-ai/TileOPs#1792
TEST_F(BenchTest, WarnsWhenItFallsBackToAnotherTimer) {
  Dev.BrokenTimers = {TimerKind::CUPTI};
  Record R = measure();
  EXPECT_EQ(R.Context.text("timer"), "events");
  EXPECT_EQ(warningsOf(R),
            "timer-fallback: times include the overhead of timer 'events', as "
            "timer 'cupti' does not work: it is in use\n");

  Opts.Timer = TimerKind::Events;
  EXPECT_EQ(warningsOf(measure()), "");
}

// tile-ai/TileOPs#1792
TEST_F(BenchTest, ANamedTimerNeverFallsBack) {
  Dev.BrokenTimers = {TimerKind::CUPTI};
  Opts.Timer = TimerKind::CUPTI;
  EXPECT_EQ(errorText(create()), "timer 'cupti' does not work: it is in use");
  Opts.Timer = TimerKind::Host;
  EXPECT_EQ(errorText(create()), "it has no timer 'host'");
}

TEST_F(BenchTest, FailsIfNoTimerWorks) {
  Dev.BrokenTimers = {TimerKind::CUPTI, TimerKind::Events};
  EXPECT_EQ(errorText(create()), "timer 'events' does not work: it is in use");
}

// karpathy/llm.c#851
TEST_F(BenchTest, CatchesAnOutputThatTurnsWrongAfterTenCalls) {
  Dev.Kernels["kernel"] = [Calls = 0](const int *In, int *Out) mutable {
    copyAll(In, Out);
    Out[3] += ++Calls > 10;
  };
  EXPECT_THAT(fault(), StartsWith("after timing: y[3] is "));
  addReference();
  EXPECT_THAT(fault(), StartsWith("after timing: y[3] is "));
}

// gpu-mode/reference-kernels#162
TEST_F(BenchTest, CatchesAKernelThatReplaysItsFirstOutput) {
  addReference();
  std::vector<int> Saved;
  Dev.Kernels["kernel"] = [&](const int *In, int *Out) {
    if (Saved.empty())
      Saved.assign(In, In + Count);
    copyAll(Saved.data(), Out);
  };
  EXPECT_THAT(fault(), StartsWith("after timing, on new inputs: y[0] is "));
}

TEST_F(BenchTest, AReferenceOnTheHostSeesTheSameInputs) {
  addReference(BackendKind::Host);
  Host.Kernels.insert(Dev.Kernels.extract("reference"));
  EXPECT_EQ(measure().Context.text("verified"), "reference");
  Dev.Kernels["kernel"] = [](const int *, int *) {};
  EXPECT_THAT(fault(), StartsWith("y[0] is -1515870811 (unwritten), expected"));
}

TEST_F(BenchTest, WarnsOfOutputThatIsNotWritten) {
  Dev.Kernels["kernel"] = [](const int *In, int *Out) {
    std::copy_n(In, 5, Out);
  };
  EXPECT_EQ(warningsOf(measure()),
            "unwritten-output: 3 of the 8 elements of 'y' were not written, "
            "the first at index 5; if that is meant, add \"partial\": true to "
            "the argument\n");
}

TEST_F(BenchTest, RestoresAnInOutBufferBeforeEveryLaunch) {
  Copy.Case.Args[1].Use = Role::InOut;
  Copy.Case.Args[1].Init.Low = 7;
  std::vector<int> Seen;
  Dev.Kernels["kernel"] = [&](const int *, int *Out) {
    Seen.push_back(Out[0]++);
  };
  measure();
  EXPECT_GT(Seen.size(), 50u);
  EXPECT_EQ(Seen, std::vector<int>(Seen.size(), 7));
}

TEST_F(BenchTest, InterleavedTwinsShareTheirBuffers) {
  std::map<std::string, std::set<int *>> Addresses;
  for (const char *Name : {"kernel", "twin"})
    Dev.Kernels[Name] = [&, Name](const int *In, int *Out) {
      Addresses[Name].insert(Out);
      copyAll(In, Out);
    };
  addReference();
  CompiledCase Twin = Copy;
  Twin.Kernel.Symbol = "twin";
  EXPECT_EQ(unwrap(unwrap(create())->measure({Copy, Twin})).size(), 2u);
  EXPECT_EQ(Addresses["kernel"], Addresses["twin"]);
  // Their own memory, and each site.
  EXPECT_EQ(Addresses["twin"].size(), 1u + 16);
}

TEST_F(BenchTest, AnOutputMayHoldAnAddress) {
  Dev.Kernels["kernel"] =
      Dev.Kernels["reference"] = [](const int *In, int *Out) {
        copyAll(In, Out);
        std::memcpy(Out, static_cast<void *>(&In), sizeof(In));
      };
  addReference();
  EXPECT_EQ(fault(), "");
}

TEST_F(BenchTest, BuffersStayIfTheFlushWouldHaveNoRoom) {
  Dev.MostBytes = evictionBytes(Dev.info()) - 1;
  std::set<int *> Addresses;
  Dev.Kernels["kernel"] = [&](const int *In, int *Out) {
    Addresses.insert(Out);
    copyAll(In, Out);
  };
  EXPECT_EQ(fault(), "");
  EXPECT_EQ(Addresses.size(), 1u);
}

namespace {
/// Fails once it has been launched \p NumGood times.
struct Breakable final : Target {
  Breakable(StringRef Name, unsigned NumGood) : Name(Name), NumGood(NumGood) {}

  Error prepare() override {
    ++NumStarts;
    return Error::success();
  }
  TargetTraits traits() override { return {}; }
  Error launch(uint64_t) override {
    if (NumLaunches++ < NumGood)
      return Error::success();
    if (OwnsUp)
      Verdict.emplace().fail(ErrorKind::Crash, Name + " broke");
    return makeError(Name + " broke");
  }
  void annotate(Record &R) const override { R.Name = Name; }

  StringRef Name;
  unsigned NumGood, NumLaunches = 0, NumStarts = 0;
  bool OwnsUp = true;
};
} // namespace

static Expected<std::vector<Record>> measureTargets(ArrayRef<Target *> Group) {
  return Bench(std::make_unique<ScriptedTimer>(),
               {.Samples = 10, .WarmupMs = 0})
      .measure(Group);
}

TEST(Isolation, TheOtherSidesStartOverWithoutThoseThatFail) {
  Breakable Late("late", 12), Sound("sound", -1), Early("early", 3);
  std::vector<Record> Records = unwrap(measureTargets({&Late, &Sound, &Early}));
  ASSERT_EQ(Records.size(), 3u);
  EXPECT_EQ(Records[0].Reason->Message, "late broke");
  EXPECT_EQ(Records[1].Name, "sound");
  EXPECT_EQ(Records[1].primaryMetric()->N, 10);
  EXPECT_EQ(Records[2].Reason->Message, "early broke");
  EXPECT_EQ(Early.NumStarts, 1u);
  EXPECT_EQ(Sound.NumStarts, 3u);
}

TEST(Isolation, AnErrorThatNoSideOwnsEndsTheGroup) {
  Breakable Sound("sound", -1), Silent("silent", 3);
  Silent.OwnsUp = false;
  EXPECT_EQ(errorText(measureTargets({&Sound, &Silent})), "silent broke");
}
