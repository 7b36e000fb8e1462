//===- FakeRuntime.h - A GPU that only keeps time ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A vendor's runtime whose kernels do nothing but fill a timeline.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_UNITTESTS_BACKEND_FAKERUNTIME_H
#define GPUBENCH_UNITTESTS_BACKEND_FAKERUNTIME_H

#include "Backend/GPU/HelperKernels.h"
#include "gpubench/Backend/GPU.h"
#include "gpubench/Support/Error.h"
#include <map>
#include <utility>

namespace gpubench::gpu {

class FakeRuntime final : public Runtime, private Profiler {
public:
  /// How long kernels take, by name. Any other takes a microsecond.
  std::map<std::string, uint64_t> DurationsNs = {
      {"gpubench_helper_marker", MarkerNs + 700}};
  std::map<std::string, uint64_t> LocalBytes;
  /// How many of the tracer's units make a nanosecond.
  uint64_t TraceRate = 1;
  /// The names of kernels, and of the other calls that matter, in order.
  std::vector<std::string> Log;
  /// What the tracer has yet to report.
  std::vector<Activity> Trace;
  uint64_t NowNs = 1'000'000;
  bool TracerIsBlind = false;
  bool OrdersStreams = true;
  std::function<float()> ClockMHz = [] { return 1980; };
  /// That of the latest gate.
  uint64_t GateLimitNs = 0;
  Conditions State;
  /// If not negative, how many more calls succeed before one fails.
  int CallsUntilFault = -1;
  /// If set, it stands for the host's wait in synchronize().
  std::function<void()> Wait;

  bool gateIsClosed() const { return Gate && !Gate->GateIsOpen; }

  const DeviceInfo &info() const override { return Info; }
  double tickNs() const override { return 32; }
  Error open() override { return Error::success(); }
  StringRef helperImage() const override { return "helpers"; }
  Expected<Handle> loadModule(StringRef) override { return allocate(1); }

  Expected<Function> findFunction(const Handle &, StringRef Name,
                                  const LaunchShape &) override {
    return &DurationsNs.try_emplace(Name.str(), 1000).first->first;
  }

  void inspect(Function, const LaunchShape &, Footprint &) override {}

  Error launch(Function Kernel, const LaunchShape &,
               ArrayRef<void *> Args) override {
    if (Error E = call())
      return E;
    const auto &Name = *static_cast<const std::string *>(Kernel);
    Log.push_back(Name);
    if (Name == "gpubench_helper_gate") {
      const Mailbox *Box = *static_cast<Mailbox **>(Args[0]);
      uint64_t LimitNs = *static_cast<uint64_t *>(Args[1]);
      if (Box)
        std::tie(Gate, GateLimitNs) = std::pair(Box, LimitNs);
      else
        Log.back() = "rest " + std::to_string(LimitNs);
    }
    if (Name == "gpubench_helper_marker" && !*static_cast<bool *>(Args[1]))
      (*static_cast<ClockReading **>(Args[0]))->MHz = ClockMHz();
    uint64_t StartNs = NowNs;
    NowNs += DurationsNs[Name];
    if (Name == "gpubench_helper_watch")
      (*static_cast<Mailbox **>(Args[0]))->WatchedNs = NowNs - StartNs;
    if (!TracerIsBlind) {
      trace(Activity::classifyKernel(Name), StartNs, NowNs);
      Trace.back().Uses.emplace();
      Trace.back().LocalPoolBytes = 200 * (576 + LocalBytes[Name]);
    }
    return Error::success();
  }

  void trace(Activity::Kind What, uint64_t StartNs, uint64_t EndNs) {
    Trace.push_back(
        {What, StartNs * TraceRate, EndNs * TraceRate, ++NumLaunched});
  }

  bool canOrderStreams() const override { return OrdersStreams; }
  Error holdOtherStreams() override {
    Log.emplace_back("hold");
    return call();
  }
  Error awaitOtherStreams() override {
    Log.emplace_back("await");
    return call();
  }

  void *nativeStream() const override { return nullptr; }

  Error synchronizeDevice() override {
    Error E = synchronize();
    Log.back() = "synchronize device";
    return E;
  }

  Error synchronize() override {
    Log.emplace_back("synchronize");
    // A batch's gate gives way only after so long that no one should wait.
    if (gateIsClosed() && GateLimitNs > 100'000'000)
      return makeError("waited behind a closed gate");
    Gate = nullptr;
    if (Wait)
      Wait();
    return call();
  }

  Expected<DeviceMemory> allocate(uint64_t Bytes) override {
    return DeviceMemory(std::calloc(Bytes, 1), [](void *P) { std::free(P); });
  }
  Expected<DeviceMemory> allocateShared(uint64_t Bytes) override {
    return allocate(Bytes);
  }
  Expected<std::string> exportMemory(void *) override {
    return makeError("no other process can map it");
  }
  Expected<DeviceMemory> importMemory(StringRef) override {
    return makeError("there is no other process");
  }
  Error transfer(void *To, const void *From, uint64_t Bytes) override {
    std::memcpy(To, From, Bytes);
    trace(Activity::Kind::Work, NowNs, NowNs + 700);
    NowNs += 700;
    return synchronize();
  }

  Expected<Handle> createEvent() override { return allocate(sizeof(NowNs)); }
  Error record(const Handle &Event) override {
    timeOf(Event) = NowNs;
    return call();
  }
  Expected<double> elapsedNs(const Handle &Start, const Handle &End) override {
    return timeOf(End) - timeOf(Start);
  }

  Error releasePersistingLines() override {
    if (gateIsClosed())
      return makeError("the GPU is not idle");
    Log.emplace_back("release");
    return call();
  }

  bool hasTracer() const override { return true; }
  Expected<std::unique_ptr<Tracer>> createTracer() override {
    return std::make_unique<FakeTracer>(*this);
  }
  Conditions readConditions() override { return State; }
  Profiler *profiler() override { return this; }

private:
  /// It takes two passes.
  Expected<Counts> count(ArrayRef<std::string>, Step Prepare,
                         Step Launch) override {
    for (Step Work : {Prepare, Launch, Prepare, Launch})
      if (Error E = Work())
        return E;
    return Counts();
  }
  void release() override {}

  class FakeTracer final : public Tracer {
  public:
    explicit FakeTracer(FakeRuntime &GPU) : GPU(GPU) {}

    Expected<std::vector<Activity>> collect() override {
      return std::exchange(GPU.Trace, {});
    }
    Error setPaused(bool IsPaused) override {
      GPU.Log.emplace_back(IsPaused ? "pause" : "resume");
      return Error::success();
    }

  private:
    FakeRuntime &GPU;
  };

  static uint64_t &timeOf(const Handle &Event) {
    return *static_cast<uint64_t *>(Event.get());
  }

  Error call() {
    return CallsUntilFault-- == 0 ? makeError("fault") : Error::success();
  }

  DeviceInfo Info = {.Backend = BackendKind::CUDA,
                     .CacheBytes = 4096,
                     .NumMultiprocessors = 2,
                     .MultiprocessorThreads = 100};
  uint32_t NumLaunched = 0;
  /// Set while a gate kernel is queued.
  const Mailbox *Gate = nullptr;
};

} // namespace gpubench::gpu

#endif // GPUBENCH_UNITTESTS_BACKEND_FAKERUNTIME_H
