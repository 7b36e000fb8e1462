//===- GPUTimer.cpp - Timing on a GPU -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A sample is a rest, a flush, a marker, the operation and another marker. The
/// timers differ in how they learn when the operation started and ended.
///
//===----------------------------------------------------------------------===//

#include "GPUTimer.h"
#include "EnergyPoller.h"
#include "gpubench/Record/CaseError.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include <cmath>
#include <map>

using namespace gpubench;
using namespace gpubench::gpu;

namespace {
class GPUTimer : public Timer {
public:
  GPUTimer(Helpers &Tools, TimerKind Kind, unsigned BatchSize,
           std::optional<NoiseFloor> Floor)
      : Tools(Tools), Vendor(Tools.runtime()), BatchSize(BatchSize),
        Traits{.Kind = Kind,
               .TickNs = Kind == TimerKind::Host ? 1 : Vendor.tickNs(),
               .PeakClockHz = Vendor.info().PeakClockHz,
               .CanQueueOpaque =
                   Kind != TimerKind::Host && Vendor.canOrderStreams(),
               .Floor = Floor} {}

  ~GPUTimer() override { GPUTimer::releaseCounters(); }

  TimerTraits traits() const final { return Traits; }
  Expected<Batch> take(ArrayRef<const Operation *> Order,
                       const BatchPlan &Plan) final;
  Expected<Counts> count(const Operation &Op, CacheMode Cache,
                         ArrayRef<std::string> Names) override;
  void releaseCounters() final {
    if (Profiler *Counters = Vendor.profiler())
      Counters->release();
  }
  Expected<Batch> rest(double Seconds) final;
  double readPowerShare() final { return Vendor.readPowerShare(); }
  std::unique_ptr<PowerMeter> startPowerMeter() final {
    return startEnergyPoller([this] { return Vendor.readEnergy(); });
  }
  /// The case's first call may have loaded a framework.
  Error beginCase() override { return Vendor.checkSeesAllWork(); }

protected:
  /// Whether it sees each piece of work, on every stream.
  virtual bool isTraced() const { return false; }
  /// These queue whatever marks the start and the end of the timed part. The
  /// end may have to await work on other streams.
  virtual Error start() { return Error::success(); }
  virtual Error stop(bool /*AwaitsOthers*/) { return Error::success(); }
  /// Adds the device's times to the samples of a batch that has finished.
  virtual Error read(ArrayRef<const Operation *> Order,
                     MutableArrayRef<Sample> Samples, bool WereQueued) = 0;

  Helpers &Tools;
  Runtime &Vendor;

private:
  Error queueKernels(ArrayRef<const Operation *> Order, const BatchPlan &Plan);
  Error queueOpaque(const Operation &Op, unsigned Slot, Sample &Host);
  Error launchOnIdle(const Operation &Op, unsigned Slot, Sample &Host);
  Error call(const Operation &Op, Sample &Host);
  Error finish(const Operation &Op, unsigned Slot);
  Error takeBatch(ArrayRef<const Operation *> Order, const BatchPlan &Plan,
                  MutableArrayRef<Sample> Samples);

  unsigned BatchSize;
  TimerTraits Traits;
  /// Whether the present operations are treated as opaque.
  bool IsOpaque = false;
  bool IsShared = false;
  double NextWatchSeconds = 0;
};

class TraceTimer final : public GPUTimer {
public:
  TraceTimer(Helpers &Tools, std::unique_ptr<Tracer> Source, double UnitNs)
      : GPUTimer(Tools, TimerKind::CUPTI, MaxBatchSamples, CUPTIFloor),
        Source(std::move(Source)), UnitNs(UnitNs) {}

  Error beginCase() override {
    LeadingGapsNs.clear();
    return GPUTimer::beginCase();
  }
  Expected<Counts> count(const Operation &Op, CacheMode Cache,
                         ArrayRef<std::string> Names) override;

private:
  bool isTraced() const override { return true; }
  void log(const TracedSample &Times, KernelLog &Kernels) const;
  Error read(ArrayRef<const Operation *> Order, MutableArrayRef<Sample> Samples,
             bool WereQueued) override;

  std::unique_ptr<Tracer> Source;
  double UnitNs;
  /// That of the latest queued sample of each operation.
  std::map<const Operation *, uint64_t> LeadingGapsNs;
};

/// Takes one sample at a time: with more queued behind it, each pair of events
/// reads about 0.7 µs longer.
class EventTimer final : public GPUTimer {
public:
  EventTimer(Helpers &Tools, Handle Start, Handle End)
      : GPUTimer(Tools, TimerKind::Events, /*BatchSize=*/1, EventsFloor),
        Start(std::move(Start)), End(std::move(End)) {}

private:
  Error start() override { return Vendor.record(Start); }

  Error stop(bool AwaitsOthers) override {
    // Where no event can wait for streams that we do not know, the host must.
    if (AwaitsOthers)
      if (Error E = Vendor.canOrderStreams() ? Vendor.awaitOtherStreams()
                                             : Vendor.synchronizeDevice())
        return E;
    return Vendor.record(End);
  }

  Error read(ArrayRef<const Operation *>, MutableArrayRef<Sample> Samples,
             bool) override {
    double Ns = 0;
    Error E = Vendor.elapsedNs(Start, End).moveInto(Ns);
    Samples.front().setTimes(Ns, Ns);
    return E;
  }

  Handle Start, End;
};

class WallTimer final : public GPUTimer {
public:
  explicit WallTimer(Helpers &Tools)
      : GPUTimer(Tools, TimerKind::Host, /*BatchSize=*/1, std::nullopt) {}

private:
  Error read(ArrayRef<const Operation *>, MutableArrayRef<Sample> Samples,
             bool) override {
    for (Sample &S : Samples)
      S.setTimes(S[quantity::Latency], S[quantity::Latency]);
    return Error::success();
  }
};
} // namespace

void TraceTimer::log(const TracedSample &Times, KernelLog &Kernels) const {
  const DeviceInfo &Info = Vendor.info();
  uint64_t Threads =
      uint64_t(Info.NumMultiprocessors) * Info.MultiprocessorThreads;
  double SumNs = 0;
  for (const Activity &Part : Times.Parts)
    SumNs += Part.EndNs - Part.StartNs;
  for (const Activity &Part : Times.Parts) {
    KernelRuns Run{Part.Name, Part.Uses, (Part.EndNs - Part.StartNs) * UnitNs};
    if (Run.Uses && Threads)
      Run.Uses->LocalBytes = Part.LocalPoolBytes / Threads;
    if (SumNs > Times.BusyNs)
      Run.OverlapNs = Run.TotalNs * (1 - Times.BusyNs / SumNs);
    Kernels.add(Run);
  }
}

/// Tracing adds instructions to a kernel, which would be counted.
Expected<Counts> TraceTimer::count(const Operation &Op, CacheMode Cache,
                                   ArrayRef<std::string> Names) {
  if (Error E = Vendor.synchronizeDevice())
    return E;
  if (Error E = Source->setPaused(true))
    return E;
  Counts Result;
  Error Failed = GPUTimer::count(Op, Cache, Names).moveInto(Result);
  if (Error E = llvm::joinErrors(std::move(Failed), Source->setPaused(false)))
    return E;
  return Result;
}

Error TraceTimer::read(ArrayRef<const Operation *> Order,
                       MutableArrayRef<Sample> Samples, bool WereQueued) {
  Expected<std::vector<Activity>> Trace = Source->collect();
  if (!Trace)
    return Trace.takeError();
  Expected<std::vector<TracedSample>> Traced =
      samplesFromTrace(std::move(*Trace), Samples.size(), UnitNs);
  if (!Traced)
    return Traced.takeError();

  for (auto [Op, S, Times] : llvm::zip_equal(Order, Samples, *Traced)) {
    if (Op->Kernels)
      log(Times, *Op->Kernels);
    // As launched, a gap may also be the host's, so it counts only as far as it
    // was there with the work queued.
    if (WereQueued)
      LeadingGapsNs[Op] = Times.LeadingGapNs;
    uint64_t HiddenNs = std::min(Times.LeadingGapNs, LeadingGapsNs[Op]);
    S.set(quantity::Time, std::round((Times.TimeNs + HiddenNs) * UnitNs));
    // The host cannot have caused a gap if its call was over by then.
    if (S[quantity::CallTime] < Op->DelayNs + Times.InnerGapsNs * UnitNs / 2)
      HiddenNs += Times.InnerGapsNs;
    S.set(quantity::BusyTime, std::round((Times.BusyNs + HiddenNs) * UnitNs));
  }
  return Error::success();
}

/// Behind the gate no sample waits for the host, or is disturbed by it.
Error GPUTimer::queueKernels(ArrayRef<const Operation *> Order,
                             const BatchPlan &Plan) {
  constexpr double GateLimitNs = 200e6;
  if (Error E = Tools.closeGate(GateLimitNs))
    return E;
  auto Open = llvm::make_scope_exit([&] { Tools.openGate(); });
  for (auto [Slot, Op] : llvm::enumerate(Order)) {
    if (Error E = Tools.rest(Plan.RestNs))
      return E;
    if (Error E = Op->Reset ? Op->Reset() : Error::success())
      return E;
    if (Error E = Tools.flush(Plan.Cache))
      return E;
    if (Error E = Tools.mark(Slot, /*IsEnd=*/false))
      return E;
    if (Error E = start())
      return E;
    if (Error E = Op->Launch(Op->CallsPerSample))
      return E;
    if (Error E = stop(/*AwaitsOthers=*/false))
      return E;
    if (Error E = Tools.mark(Slot, /*IsEnd=*/true))
      return E;
  }
  return Error::success();
}

Error GPUTimer::call(const Operation &Op, Sample &Host) {
  double Start = nowSeconds();
  Error E = Op.Launch(Op.CallsPerSample);
  Host.set(quantity::CallTime, std::round((nowSeconds() - Start) * 1e9));
  return E;
}

/// Ends the sample of an operation whose work has ended or is awaited.
Error GPUTimer::finish(const Operation &Op, unsigned Slot) {
  if (Op.Collect) {
    Tools.openGate();
    if (Error E = Vendor.synchronize())
      return E;
    if (Error E = Op.Collect())
      return E;
    // A trace has only the work that has ended.
    if (Error E = Vendor.synchronizeDevice())
      return E;
  }
  return Tools.mark(Slot, /*IsEnd=*/true);
}

/// Holds every stream until the call has returned or its delay has run out.
Error GPUTimer::queueOpaque(const Operation &Op, unsigned Slot, Sample &Host) {
  if (Error E = Tools.closeGate(Op.DelayNs))
    return E;
  auto Open = llvm::make_scope_exit([&] { Tools.openGate(); });
  if (Error E = Tools.mark(Slot, /*IsEnd=*/false))
    return E;
  if (Error E = start())
    return E;
  if (Error E = Vendor.holdOtherStreams())
    return E;
  if (Error E = call(Op, Host))
    return E;
  // A trace needs no stream to wait on the GPU beside the work that is timed.
  if (isTraced())
    Tools.openGate();
  if (Error E =
          isTraced() ? Vendor.synchronizeDevice() : Vendor.awaitOtherStreams())
    return E;
  if (Error E = stop(/*AwaitsOthers=*/false))
    return E;
  return finish(Op, Slot);
}

Error GPUTimer::launchOnIdle(const Operation &Op, unsigned Slot, Sample &Host) {
  if (Error E = Tools.mark(Slot, /*IsEnd=*/false))
    return E;
  if (Error E = Vendor.synchronize())
    return E;
  if (Error E = start())
    return E;
  double Start = nowSeconds();
  if (Error E = call(Op, Host))
    return E;
  if (Error E = stop(IsOpaque))
    return E;
  if (Error E = IsOpaque ? Vendor.synchronizeDevice() : Vendor.synchronize())
    return E;
  Host.set(quantity::Latency, std::round((nowSeconds() - Start) * 1e9));
  return finish(Op, Slot);
}

Error GPUTimer::takeBatch(ArrayRef<const Operation *> Order,
                          const BatchPlan &Plan,
                          MutableArrayRef<Sample> Samples) {
  bool QueuesAhead =
      !Plan.AsLaunched &&
      (IsOpaque ? Traits.CanQueueOpaque : Traits.Kind != TimerKind::Host);
  if (QueuesAhead && !IsOpaque) {
    if (Error E = queueKernels(Order, Plan))
      return E;
  } else {
    for (auto [Slot, Op, Host] : llvm::enumerate(Order, Samples)) {
      if (Error E = Op->Reset ? Op->Reset() : Error::success())
        return E;
      // Earlier work, on whichever stream, must end before the flush.
      if (Error E = Op->Reset || Slot == 0 ? Vendor.synchronizeDevice()
                                           : Error::success())
        return E;
      if (Error E = Tools.rest(Plan.RestNs))
        return E;
      if (Error E = Tools.flush(Plan.Cache))
        return E;
      if (Error E = QueuesAhead ? queueOpaque(*Op, Slot, Host)
                                : launchOnIdle(*Op, Slot, Host))
        return E;
      // The next sample closes the same gate.
      if (Error E = QueuesAhead ? Vendor.synchronize() : Error::success())
        return E;
    }
  }
  if (Error E = Vendor.synchronize())
    return E;
  if (Error E = read(Order, Samples, QueuesAhead))
    return E;
  // A call that outlasted its delay has waited for the device, which may then
  // have waited for the host. Only a trace shows for how long at most.
  for (auto [Op, S] : llvm::zip_equal(Order, Samples))
    if (QueuesAhead && IsOpaque && S[quantity::CallTime] >= Op->DelayNs)
      S.set(quantity::WaitTime,
            S[quantity::Time] - (isTraced() ? S[quantity::BusyTime] : 0));
  return Tools.readClocks(Samples);
}

Expected<Batch> GPUTimer::take(ArrayRef<const Operation *> Order,
                               const BatchPlan &Plan) {
  if (Error E = Tools.reserve(Plan.Cache))
    return E;
  // Sides that are compared must be treated alike.
  IsOpaque = llvm::any_of(Order, std::mem_fn(&Operation::IsOpaque));
  // Only the host can release persisting lines, so it must step in each time.
  bool MustRelease =
      Plan.Cache != CacheMode::Warm &&
      llvm::any_of(Order, std::mem_fn(&Operation::MayPersistInCache));
  Batch Result{std::vector<Sample>(Order.size())};
  for (size_t Done = 0; Done != Order.size();) {
    if (MustRelease)
      if (Error E = Vendor.releasePersistingLines())
        return E;
    auto Part = Order.drop_front(Done).take_front(MustRelease ? 1 : BatchSize);
    if (Error E =
            takeBatch(Part, Plan,
                      MutableArrayRef(Result.Samples).slice(Done, Part.size())))
      return E;
    Done += Part.size();
  }

  Result.State = Vendor.readConditions();
  if (nowSeconds() >= NextWatchSeconds) {
    // Watching leaves the device idle for 3 ms, which a burst must be spared.
    bool IsBurst = Order.front()->CallsPerSample > 1;
    if (Error E = Tools.isShared().moveInto(IsShared))
      return E;
    NextWatchSeconds = nowSeconds() + (IsBurst ? 2 : 0.1);
  }
  Result.State.Contended = IsShared;
  return Result;
}

Expected<Counts> GPUTimer::count(const Operation &Op, CacheMode Cache,
                                 ArrayRef<std::string> Names) {
  Profiler *Counters = Vendor.profiler();
  if (!Counters)
    return Timer::count(Op, Cache, Names);
  if (Error E = Tools.reserve(Cache))
    return E;
  auto Finish = [&](Error E) {
    return E ? std::move(E) : Vendor.synchronizeDevice();
  };
  auto Prepare = [&]() -> Error {
    if (Error E = Finish(Op.Reset ? Op.Reset() : Error::success()))
      return E;
    if (Op.MayPersistInCache && Cache != CacheMode::Warm)
      if (Error E = Vendor.releasePersistingLines())
        return E;
    return Finish(Tools.flush(Cache));
  };
  return Counters->count(Names, Prepare, [&] { return Finish(Op.Launch(1)); });
}

Expected<Batch> GPUTimer::rest(double Seconds) {
  // Work that the caller has left running would heat the device again.
  if (Error E = Vendor.synchronizeDevice())
    return E;
  if (Error E = Tools.rest(Seconds * 1e9))
    return E;
  Batch Result{std::vector<Sample>(1)};
  if (Error E = Tools.mark(0, /*IsEnd=*/false))
    return E;
  if (Error E = Tools.readClocks(Result.Samples))
    return E;
  Result.State = Vendor.readConditions();
  return Result;
}

/// How long the latest kernel of the kind \p What took, in the tracer's unit.
static Expected<double> traceDuration(Tracer &Source, Activity::Kind What) {
  Expected<std::vector<Activity>> Trace = Source.collect();
  if (!Trace)
    return Trace.takeError();
  for (const Activity &A : llvm::reverse(*Trace))
    if (A.What == What && A.EndNs > A.StartNs)
      return A.EndNs - A.StartNs;
  return makeCaseError(ErrorKind::Other, "it did not see a trial kernel");
}

/// The nanoseconds in the tracer's unit. A profiler that ran earlier in this
/// process may have left it counting CPU cycles. A tracer can also start
/// without complaint and then report nothing.
static Expected<double> findTraceUnit(Helpers &Tools, Tracer &Source) {
  if (Error E = Tools.mark(0, /*IsEnd=*/false))
    return E;
  if (Error E = Tools.runtime().synchronize())
    return E;
  Expected<double> Marker = traceDuration(Source, Activity::Kind::Marker);
  if (!Marker)
    return Marker.takeError();
  if (*Marker >= MarkerNs && *Marker <= 1.25 * MarkerNs)
    return 1;

  Expected<uint64_t> TrueNs = Tools.watch();
  if (!TrueNs)
    return TrueNs.takeError();
  Expected<double> Reported = traceDuration(Source, Activity::Kind::Helper);
  if (!Reported)
    return Reported.takeError();
  double UnitNs = *TrueNs / *Reported;
  return std::abs(UnitNs - 1) < 0.02 ? 1 : UnitNs;
}

Expected<std::unique_ptr<Timer>> gpu::createTraceTimer(Helpers &Tools) {
  Expected<std::unique_ptr<Tracer>> Source = Tools.runtime().createTracer();
  if (!Source)
    return Source.takeError();
  Expected<double> UnitNs = findTraceUnit(Tools, **Source);
  if (!UnitNs)
    return UnitNs.takeError();
  return std::make_unique<TraceTimer>(Tools, std::move(*Source), *UnitNs);
}

Expected<std::unique_ptr<Timer>> gpu::createEventTimer(Helpers &Tools) {
  Handle Start, End;
  for (Handle *Event : {&Start, &End})
    if (Error E = Tools.runtime().createEvent().moveInto(*Event))
      return E;
  return std::make_unique<EventTimer>(Tools, std::move(Start), std::move(End));
}

std::unique_ptr<Timer> gpu::createWallTimer(Helpers &Tools) {
  return std::make_unique<WallTimer>(Tools);
}
