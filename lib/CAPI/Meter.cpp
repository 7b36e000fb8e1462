//===- Meter.cpp - Measuring within another program -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Meter.h"
#include "DeviceHold.h"
#include "gpubench/Backend/Host.h"
#include "gpubench/Git/Git.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Record/Provenance.h"
#include "gpubench/Support/Error.h"
#include "llvm/Support/SaveAndRestore.h"
#include <deque>
#include <unistd.h>

using namespace gpubench;

namespace {
class CallableTarget final : public Target {
public:
  CallableTarget(const Callable &Code, bool IsInterleaved)
      : Code(Code), IsInterleaved(IsInterleaved) {}

  Error prepare() override {
    Error E = Code.Op.Reset ? reset() : Error::success();
    return E ? std::move(E) : launch(1);
  }
  TargetTraits traits() override {
    return {.Done = Code.Done,
            .IsOpaque = true,
            .NeedsReset = Code.Op.Reset != nullptr};
  }
  Error reset() override { return ownUp(Code.Op.Reset()); }
  Error launch(uint64_t Calls) override { return ownUp(Code.Op.Launch(Calls)); }

private:
  /// A callback's CaseError blames its own configuration, so others can go on.
  Error ownUp(Error E) {
    if (!IsInterleaved || !E.isA<CaseError>())
      return E;
    Failure Cause = takeFailure(std::move(E));
    Verdict.emplace().fail(Cause.Kind, Cause.Message);
    return makeError(Cause.Message);
  }

  const Callable &Code;
  bool IsInterleaved;
};
} // namespace

char AbandonedWait::ID;

void AbandonedWait::log(raw_ostream &OS) const {
  OS << "the wait for another measurement was given up";
}

std::error_code AbandonedWait::convertToErrorCode() const {
  return std::make_error_code(std::errc::interrupted);
}

Meter::Meter()
    : Process(getpid()), RunID(makeID()), Commit(describeCommit(".")),
      Host{createHostDevice()} {}

Meter &Meter::get() {
  static std::mutex Creating;
  static Meter *Only = nullptr;
  std::lock_guard Guard(Creating);
  // A forked child is another run, and cannot use its parent's devices.
  if (!Only || Only->Process != getpid())
    Only = new Meter;
  return *Only;
}

Expected<Meter::Station &> Meter::open(BackendKind Backend) {
  if (Backend == BackendKind::Host)
    return Host;
  Expected<GPUContext> Current = currentGPU(Backend);
  if (!Current)
    return Current.takeError();
  std::lock_guard Guard(Opening);
  if (auto Known = GPUs.find(*Current); Known != GPUs.end())
    return Known->second;
  Expected<std::unique_ptr<Device>> Dev = createGPU(Backend, Current->Ordinal);
  if (!Dev)
    return Dev.takeError();
  if (Error E = (*Dev)->open())
    return E;
  return GPUs.try_emplace(*Current, std::move(*Dev)).first->second;
}

Expected<SharedMemory> Meter::share(uint64_t Bytes, BackendKind Backend) {
  Expected<Station &> Place = open(Backend);
  if (!Place)
    return Place.takeError();
  return Place->Dev->share(Bytes);
}

static BackendKind chooseBackend(const gpubench_options &Opts) {
  if (Opts.Backend)
    return *Opts.Backend;
  GPUUse Use = probeGPU();
  TimerKind Wanted = Opts.Measure.Timer;
  // The host's clock must wait for a GPU that is in use, but need not start
  // one.
  if (Wanted == TimerKind::Host && !Use.IsStarted)
    return BackendKind::Host;
  // Opening a GPU then says why this timer cannot be had.
  if (Use.Backend == BackendKind::Host && Wanted != TimerKind::Auto)
    return BackendKind::CUDA;
  return Use.Backend;
}

Expected<Meter::Station &> Meter::chooseStation(const gpubench_options &Opts) {
  BackendKind Backend = chooseBackend(Opts);
  // To time a GPU's work without waiting for it would be no fallback.
  Expected<Station &> Place = open(Backend);
  if (!Place)
    return addContext("backend '" + toString(Backend) + "' is unavailable",
                      Place.takeError());
  return Place;
}

/// Locks \p Turn once other threads are done with it, and chooses the device.
Expected<Meter::Station &>
Meter::awaitStation(std::unique_lock<std::timed_mutex> &Turn,
                    const gpubench_options &Opts) {
  while (!Turn.try_lock_for(std::chrono::milliseconds(10)))
    if (Opts.givesUp())
      return llvm::make_error<AbandonedWait>();
  return chooseStation(Opts);
}

Expected<std::vector<Record>> Meter::sample(Station &Place,
                                            ArrayRef<Callable> Group,
                                            const gpubench_options &Opts,
                                            const Screening &Search) {
  DeviceHold Held;
  if (&Place != &Host)
    if (Error E = Held.take(Place.Dev->info(), Opts))
      return E;
  if (Error E = Place.Timing.configure(Opts.Measure, /*CanRotate=*/false))
    return E;
  std::deque<CallableTarget> Sides;
  SmallVector<Target *> Targets;
  for (const Callable &Member : Group) {
    if (Member.Op.Reset && Opts.Measure.isSustained())
      return makeError("a sustained load has no pause between calls, so there "
                       "can be no setup");
    Targets.push_back(&Sides.emplace_back(Member, Group.size() > 1));
  }
  Expected<std::vector<Record>> Records = Place.Timing.measure(Targets, Search);
  Place.Timing.stopTimer();
  if (!Records)
    return Records;

  ScalarMap Context{{"run", RunID}};
  Context.merge(describeDevice(Place.Dev->info()));
  Context.merge(Commit);
  Context.set("date", formatDate(std::time(nullptr)));
  if (Group.size() > 1)
    Context.set("pair", makeID());
  Context.merge(Opts.Import.Context);
  for (auto [Member, R] : llvm::zip_equal(Group, *Records)) {
    R.Name = Member.Name;
    R.Params = Member.Params;
    R.Context.merge(Context);
  }
  return Records;
}

static thread_local bool IsMeasuring = false;

Expected<ScalarMap> Meter::inspect(const gpubench_options &Opts) {
  if (IsMeasuring)
    return makeError("a tune cannot start within a measurement");
  std::unique_lock Turn(Lock, std::defer_lock);
  Expected<Station &> Place = awaitStation(Turn, Opts);
  if (!Place)
    return Place.takeError();
  if (Error E = Place->Dev->synchronize())
    return E;
  return describeDevice(Place->Dev->info());
}

Expected<std::vector<Record>> Meter::measure(ArrayRef<Callable> Group,
                                             const gpubench_options &Opts,
                                             const Screening &Search) {
  if (IsMeasuring)
    return makeError("a measurement cannot start within another");
  llvm::SaveAndRestore Busy(IsMeasuring, true);
  std::unique_lock Turn(Lock, std::defer_lock);
  Expected<Station &> Place = awaitStation(Turn, Opts);
  if (!Place)
    return Place.takeError();
  Expected<std::vector<Record>> Records = sample(*Place, Group, Opts, Search);
  if (!Records || &*Place != &Host || chooseBackend(Opts) == BackendKind::Host)
    return Records;

  // A callable has started a GPU, whose work the host did not wait for.
  Expected<Station &> GPU = chooseStation(Opts);
  if (!GPU)
    return GPU.takeError();
  return sample(*GPU, Group, Opts, Search);
}
