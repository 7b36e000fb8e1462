//===- GuestServer.cpp - A guest's native half ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Guest/GuestServer.h"
#include "gpubench/Guest/MessageFields.h"
#include "gpubench/Support/Files.h"
#include "gpubench/Support/LineReader.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringSwitch.h"
#include <chrono>
#include <malloc.h>
#include <map>

using namespace gpubench;
using namespace gpubench::python;

namespace {
// These requests go only to the Python half, and so does Load, StopMoving,
// Weights or Forget as it came.

/// Drops the latest result and sets the seeds. The answer has the arguments as
/// they are now, and if it poisons, the memory that is free.
struct Prepare {
  static constexpr StringLiteral Op = "prepare";
  struct Answer {
    std::vector<Array> Inputs, Free;
  };
  SlotID Slot = 0;
  std::optional<uint32_t> Seed;
  bool Poisons = false, Restores = false;
};

/// A call may have put other arrays in the place of its arguments.
struct Aftermath {
  std::vector<Array> Inputs;
  Outcome Result;
};

/// Asks one thing of a slot.
template <typename T> struct Query {
  std::string Op;
  SlotID Slot = 0;
  std::optional<uint32_t> Seed;
};

void mapFields(auto &IO, Prepare &V) {
  IO.field("slot", V.Slot);
  IO.field("seed", V.Seed);
  IO.field("poison", V.Poisons);
  IO.field("restore", V.Restores);
}

void mapFields(auto &IO, Prepare::Answer &V) {
  IO.field("inputs", V.Inputs);
  IO.field("free", V.Free);
}

void mapFields(auto &IO, Aftermath &V) {
  IO.field("inputs", V.Inputs);
  mapFields(IO, V.Result);
}

template <typename T> void mapFields(auto &IO, Query<T> &V) {
  IO.field("op", V.Op);
  IO.field("slot", V.Slot);
  IO.field("seed", V.Seed);
}

class GuestServer {
public:
  explicit GuestServer(const GuestHooks &Hooks) : Hooks(Hooks) {}

  std::string answer(StringRef Line);

private:
  struct Slot {
    Loaded First;
    /// Of the arguments' arrays before the latest call.
    std::vector<uint64_t> Checksums;
    /// A timer knows it by its address.
    Operation Timed;
  };

  Expected<Nothing> handle(const Open &Asked);
  Expected<Loaded> handle(const Load &Asked);
  Expected<Drawn> handle(const Draw &Asked);
  Expected<Outcome> handle(const Call &Asked);
  Expected<TimerTraits> handle(const StartTimer &Asked);
  Expected<Taken> handle(const Take &Asked);
  Expected<Nothing> handle(const StopMoving &Asked) { return forward(Asked); }
  Expected<Digests> handle(const Weights &Asked) { return forward(Asked); }
  Expected<Nothing> handle(const Forget &Asked);
  template <typename R> std::string serve(StringRef Line);

  template <typename R> Expected<typename R::Answer> forward(const R &Asked) {
    return decodeReply<typename R::Answer>(
               Hooks.Ask(encodeLine(Request<R>{Asked}).c_str()))
        .take();
  }
  template <typename T> Expected<T> query(Query<T> Asked) {
    return decodeReply<T>(Hooks.Ask(encodeLine(std::move(Asked)).c_str()))
        .take();
  }

  Error openGPU();
  Expected<Device &> deviceOf(const Array &A);
  Error synchronize();
  Fault explain(Error Cause);
  Error checkLayouts(ArrayRef<Array> Now, ArrayRef<Array> First);
  Error repack(ArrayRef<Array> Arrays, const PerMemory<Area> &Areas,
               const Feed *From);
  Expected<std::vector<uint64_t>> checksum(ArrayRef<Array> Arrays);
  Error prepare(SlotID ID, const std::optional<Feed> &From, bool Seals);
  Error launch(SlotID ID, uint64_t Calls);
  Expected<Outcome> collect(SlotID ID, const std::optional<Outlet> &To);

  const GuestHooks &Hooks;
  BackendKind Backend = BackendKind::Host;
  PerMemory<std::unique_ptr<Device>> Devices;
  std::map<std::string, DeviceMemory> Mapped;
  std::map<SlotID, Slot> Slots;
  /// Cases share their arguments.
  bool AreArgumentsSpoilt = false;
  StartTimer ClockKind;
  std::unique_ptr<Timer> Clock;
};
} // namespace

Expected<Device &> GuestServer::deviceOf(const Array &A) {
  if (!Devices[A.OnGPU])
    return makeCaseError(ErrorKind::Launch,
                         "'" + A.Name +
                             "' is on a GPU, but the backend is 'host'");
  return *Devices[A.OnGPU];
}

Error GuestServer::synchronize() {
  return Devices.back() ? Devices.back()->synchronize() : Error::success();
}

Fault GuestServer::explain(Error Cause) {
  // An exception may have left the GPU unusable, which only the GPU can tell.
  bool IsBroken = Cause.isA<CaseError>() && llvm::errorToBool(synchronize());
  Fault Result = Fault::of(std::move(Cause));
  if (IsBroken)
    Result.Kind = toString(ErrorKind::Crash);
  // A process that ran out of memory keeps what it has from the others.
  Result.SpoilsGuest = AreArgumentsSpoilt ||
                       Result.Kind == toString(ErrorKind::Crash) ||
                       Result.Kind == toString(ErrorKind::OutOfMemory);
  return Result;
}

/// Fills \p Arrays from \p Areas as \p From says, or without that the reverse.
Error GuestServer::repack(ArrayRef<Array> Arrays, const PerMemory<Area> &Areas,
                          const Feed *From) {
  Layout Places(Arrays);
  for (auto [Index, A, Offset] : llvm::enumerate(Arrays, Places.Offsets)) {
    if (A.count() == 0)
      continue;
    Expected<Device &> Dev = deviceOf(A);
    if (!Dev)
      return Dev.takeError();
    const Area &Shared = Areas[A.OnGPU];
    DeviceMemory &Memory = Mapped[Shared.Handle];
    if (!Memory)
      if (Error E = Dev->attach(Shared.Handle, Shared.Bytes).moveInto(Memory))
        return E;
    Repacking Work{.Packed = static_cast<char *>(Memory.get()) + Offset,
                   .FillsArray = From != nullptr};
    if (From)
      Work.Change = From->Changes[Index];
    if (Error E = A.elements().moveInto(Work.Array))
      return E;
    if (Error E = Dev->repack(Work))
      return E;
  }
  return synchronize();
}

Expected<std::vector<uint64_t>> GuestServer::checksum(ArrayRef<Array> Arrays) {
  std::vector<uint64_t> Sums;
  for (const Array &A : Arrays) {
    Expected<Device &> Dev = deviceOf(A);
    if (!Dev)
      return Dev.takeError();
    Expected<ScanResult> Scan =
        Dev->scan(A.extent(), {ElementTest::Kind::Checksum});
    if (!Scan)
      return Scan.takeError();
    Sums.push_back(Scan->Checksum);
  }
  return Sums;
}

/// New values would be written to a layout that the callee has chosen, untimed.
Error GuestServer::checkLayouts(ArrayRef<Array> Now, ArrayRef<Array> First) {
  auto [Changed, Own] =
      std::ranges::mismatch(First, Now, [](const Array &A, const Array &B) {
        return A.hasFormOf(B) && A.Strides == B.Strides;
      });
  if (Changed == First.end() && Own == Now.end())
    return Error::success();
  AreArgumentsSpoilt = true;
  return makeCaseError(ErrorKind::WrongResult,
                       "it changes the shape, type or strides of '" +
                           (Changed == First.end() ? Own : Changed)->Name +
                           "'");
}

/// If it \p Seals, collect() will tell which arguments have changed since.
Error GuestServer::prepare(SlotID ID, const std::optional<Feed> &From,
                           bool Seals) {
  Prepare Asked{ID};
  if (From)
    Asked = {ID, From->Seed, From->Poisons, From->Restores};
  Expected<Prepare::Answer> Ready = forward(Asked);
  if (!Ready)
    return Ready.takeError();
  Slot &Own = Slots[ID];
  if (Error E = checkLayouts(Ready->Inputs, Own.First.Inputs))
    return E;
  if (Error E = synchronize())
    return E;
  for (const Array &Block : Ready->Free)
    if (Error E = Devices[Block.OnGPU]->fill(Block.extent(),
                                             {.Bits = ~ElementBits(0)}))
      return E;
  if (Error E =
          From ? repack(Ready->Inputs, From->Inputs, &*From) : Error::success())
    return E;
  return Seals ? checksum(Ready->Inputs).moveInto(Own.Checksums)
               : Error::success();
}

Error GuestServer::launch(SlotID ID, uint64_t Calls) {
  if (Hooks.Call(ID, Calls) == 0)
    return Error::success();
  return query<Nothing>({"explain"}).takeError();
}

static double secondsSince(std::chrono::steady_clock::time_point Start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
      .count();
}

Expected<Outcome> GuestServer::collect(SlotID ID,
                                       const std::optional<Outlet> &To) {
  auto Start = std::chrono::steady_clock::now();
  Expected<Aftermath> Listed = query<Aftermath>({"results", ID});
  if (!Listed)
    return Listed.takeError();
  auto &[Inputs, Result] = *Listed;
  Result.ListingSeconds = secondsSince(Start);
  const Slot &Own = Slots[ID];
  if (Error E = checkLayouts(Inputs, Own.First.Inputs))
    return E;
  // A sparse result is being made dense, on a stream that is not ours.
  if (Error E = synchronize())
    return E;

  if (To) {
    std::vector<Array> Outputs;
    for (unsigned Index : To->Args)
      Outputs.push_back(Inputs[Index]);
    llvm::append_range(Outputs, Result.Results);
    Layout Needed(Outputs);
    // Results that do not fit are not the right ones, or not needed.
    if (Needed.Bytes[0] > To->Outputs[0].Bytes ||
        Needed.Bytes[1] > To->Outputs[1].Bytes)
      Outputs.resize(To->Args.size());
    if (Error E = repack(Outputs, To->Outputs, /*From=*/nullptr))
      return E;
  }
  Expected<std::vector<uint64_t>> Sums = checksum(Inputs);
  if (!Sums)
    return Sums.takeError();
  for (auto [Index, Now, Before] : llvm::enumerate(*Sums, Own.Checksums))
    if (Now != Before)
      Result.Changed.push_back(Index);
  return std::move(Result);
}

Error GuestServer::openGPU() {
  if (Backend == BackendKind::Host || Devices.back())
    return Error::success();
  // The masks leave only the judge's device.
  std::unique_ptr<Device> GPU;
  if (Error E = Hooks.CreateGPU(Backend, /*Ordinal=*/0).moveInto(GPU))
    return E;
  if (Error E = GPU->open())
    return E;
  Devices.back() = std::move(GPU);
  return Error::success();
}

Expected<Nothing> GuestServer::handle(const Open &Asked) {
  Devices.front() = Hooks.CreateHost();
  Backend = Asked.Backend;
  // Work can be awaited only through the copy of HIP's runtime that launched
  // it, and the user's code has yet to load its copy.
  if (Backend != BackendKind::HIP)
    if (Error E = openGPU())
      return E;
  return Nothing();
}

Expected<Loaded> GuestServer::handle(const Load &Asked) {
  // The C library raises these limits as it sees large blocks freed. A
  // reference also draws the inputs, and would so fault fewer pages than its
  // candidate.
  if (Asked.What.IsInTask) {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
  }
  Expected<Loaded> Result = forward(Asked);
  if (!Result)
    return Result;
  if (Error E = openGPU())
    return E;
  Slots[Asked.Slot].First = *Result;
  return Result;
}

Expected<Drawn> GuestServer::handle(const Draw &Asked) {
  const Loaded &First = Slots[Asked.Slot].First;
  Expected<Loaded> New = query<Loaded>({"draw", Asked.Slot, Asked.Seed});
  if (!New)
    return New.takeError();
  if (!haveOneForm(New->Inputs, First.Inputs) ||
      New->Settings != First.Settings)
    return Drawn{false};
  if (Error E = synchronize())
    return E;
  if (Error E = repack(New->Inputs, Asked.Inputs, /*From=*/nullptr))
    return E;
  return Drawn{true};
}

Expected<Outcome> GuestServer::handle(const Call &Asked) {
  if (Asked.Mode == CallMode::Recall)
    return collect(Asked.Slot, Asked.To);
  if (Error E = prepare(Asked.Slot, Asked.From, /*Seals=*/true))
    return E;

  auto Start = std::chrono::steady_clock::now();
  {
    // The C library then fills what it allocates with the complement of 0x00.
    constexpr int PoisonAllocations = 0x100;
    mallopt(M_PERTURB,
            Asked.From && Asked.From->Poisons ? PoisonAllocations : 0);
    auto Restore = llvm::make_scope_exit([] { mallopt(M_PERTURB, 0); });
    const char *Op = Asked.Mode == CallMode::InDoubles ? "call_in_doubles"
                                                       : "call_without_tf32";
    if (Error E = Asked.Mode == CallMode::Plain
                      ? launch(Asked.Slot, 1)
                      : query<Nothing>({Op, Asked.Slot}).takeError())
      return E;
  }
  if (Error E = synchronize())
    return E;
  double Seconds = secondsSince(Start);
  Expected<Outcome> Result = collect(Asked.Slot, Asked.To);
  if (Result)
    Result->Seconds = Seconds;
  return Result;
}

Expected<TimerTraits> GuestServer::handle(const StartTimer &Asked) {
  if (!Clock || ClockKind != Asked) {
    Clock.reset();
    if (Error E = Devices[Asked.OnGPU]->createTimer(Asked.Kind).moveInto(Clock))
      return makeCaseError(ErrorKind::Other, llvm::toString(std::move(E)));
    ClockKind = Asked;
  }
  return Clock->traits();
}

Expected<Taken> GuestServer::handle(const Take &Asked) {
  if (Error E = handle(Asked.Clock).takeError())
    return E;
  if (Error E = Asked.BeginsCase ? Clock->beginCase() : Error::success())
    return E;

  Taken Result;
  KernelLog Kernels;
  Operation &Op = Slots[Asked.Slot].Timed;
  Op = {.Launch = [&](uint64_t Calls) { return launch(Asked.Slot, Calls); },
        .IsOpaque = true,
        .Kernels = &Kernels,
        .CallsPerSample = Asked.CallsPerSample,
        .DelayNs = Asked.DelayNs};
  if (Asked.Moves || Asked.From)
    Op.Reset = [&]() -> Error {
      // Users' code could run in a move, and must not see the new inputs there.
      if (Asked.Moves)
        if (Error E = query<Nothing>({"move", Asked.Slot}).takeError())
          return E;
      return Asked.From ? prepare(Asked.Slot, Asked.From, Asked.To.has_value())
                        : Error::success();
    };
  if (Asked.To)
    Op.Collect = [&] {
      return collect(Asked.Slot, Asked.To).moveInto(Result.Result);
    };
  if (!Asked.Counters.empty()) {
    Error E = Clock->count(Op, Asked.Plan.Cache, Asked.Counters)
                  .moveInto(Result.Counted);
    // The next case may be another guest's.
    Clock->releaseCounters();
    if (E)
      return E;
    return Result;
  }

  std::vector<const Operation *> Order(Asked.NumSamples, &Op);
  if (Error E = Clock->take(Order, Asked.Plan).moveInto(Result.Samples)) {
    if (!Result.Result)
      return E;
    Result.Untimed = Fault::of(std::move(E));
  }
  Result.Kernels = Kernels.entries();
  return Result;
}

Expected<Nothing> GuestServer::handle(const Forget &Asked) {
  Mapped.clear();
  std::erase_if(Slots, [&](const auto &Entry) {
    return !llvm::is_contained(Asked.Kept, Entry.first);
  });
  return forward(Asked);
}

template <typename R> std::string GuestServer::serve(StringRef Line) {
  Reply<typename R::Answer> Result;
  Expected<R> Asked = decodeLine<R>(Line);
  if (Error E =
          Asked ? handle(*Asked).moveInto(Result.Answer) : Asked.takeError())
    Result.Failed = explain(std::move(E));
  return encodeLine(std::move(Result));
}

std::string GuestServer::answer(StringRef Line) {
  // The judge writes the kind first.
  StringRef Op = Line.split(':').second.drop_front().split('"').first;
  using Handler = std::string (GuestServer::*)(StringRef);
  Handler Serve = llvm::StringSwitch<Handler>(Op)
                      .Case(Open::Op, &GuestServer::serve<Open>)
                      .Case(Load::Op, &GuestServer::serve<Load>)
                      .Case(Draw::Op, &GuestServer::serve<Draw>)
                      .Case(Call::Op, &GuestServer::serve<Call>)
                      .Case(StartTimer::Op, &GuestServer::serve<StartTimer>)
                      .Case(Take::Op, &GuestServer::serve<Take>)
                      .Case(StopMoving::Op, &GuestServer::serve<StopMoving>)
                      .Case(Weights::Op, &GuestServer::serve<Weights>)
                      .Case(Forget::Op, &GuestServer::serve<Forget>);
  return (this->*Serve)(Line);
}

void python::serveJudge(int Socket, const GuestHooks &Hooks) {
  GuestServer Server(Hooks);
  LineReader Lines(
      "<requests>",
      [&](MutableArrayRef<char> Buffer) {
        return readSome(Socket, "<requests>", Buffer);
      },
      protocol::MaxMessageBytes);
  while (auto Line = expectedToOptional(Lines.next()).value_or(std::nullopt))
    if (writeAll(Socket, Server.answer(Line->Text)))
      return;
}
