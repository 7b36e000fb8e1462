//===- Messages.h - Between the judge and a guest ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The judge is the measuring worker, and a guest is a Python process that runs
/// users' code for it. Each request is a line of JSON whose "op" names its
/// kind, and is answered by a line with either a "failure" or an "answer". A
/// guest passes requests of the same form on to its Python half.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_GUEST_MESSAGES_H
#define GPUBENCH_GUEST_MESSAGES_H

#include "gpubench/Guest/Array.h"
#include "gpubench/Guest/Definition.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Sampling/Timer.h"
#include "gpubench/Worker/Mapping.h"

namespace gpubench::python {

/// The judge's number for something that a guest has loaded.
using SlotID = uint64_t;

/// Memory that the judge shares. It has no handle if it is not needed.
struct Area {
  std::string Handle;
  uint64_t Bytes = 0;

  bool operator==(const Area &) const = default;
};

/// What a call starts from.
struct Feed {
  /// Holds the values of all the arguments' arrays.
  PerMemory<Area> Inputs;
  /// One for each of them.
  std::vector<Variation> Changes;
  /// For the frameworks' random numbers.
  uint32_t Seed = 0;
  /// Whether memory that the call allocates is to hold poison.
  bool Poisons = false;
  /// Whether models get back the state that they had when they were made.
  bool Restores = false;
};

/// Where the outputs of a call go, if they fit: first the arrays of the
/// arguments that count as outputs, and then those of the result.
struct Outlet {
  PerMemory<Area> Outputs;
  std::vector<unsigned> Args;

  bool operator==(const Outlet &) const = default;
};

struct Nothing {};

/// An error that is not a CaseError has no kind.
struct Fault {
  std::string Kind, Message;
  /// Whether later cases would suffer from what it has left in the guest.
  bool SpoilsGuest = false;

  static Fault of(Error E) {
    bool HasKind = E.isA<CaseError>();
    Failure Cause = takeFailure(std::move(E));
    return {HasKind ? Cause.kindName().str() : "", Cause.Message};
  }
  Error toError() const {
    std::optional<ErrorKind> Known = parseErrorKind(Kind);
    return Known ? makeCaseError(*Known, Message) : makeError(Message);
  }
};

struct Outcome {
  std::vector<Array> Results;
  /// The first part of the result that is no array or number, or empty.
  std::string Unread;
  /// The arrays of the arguments that have changed since they were fed.
  std::vector<unsigned> Changed;
  /// Whether restoring its models has ever had something to undo.
  bool ChangesState = false;
  /// What an untimed call took, and what Python then took to list its results.
  double Seconds = 0, ListingSeconds = 0;
};

/// Opens the devices, which takes long enough to be worth doing ahead.
struct Open {
  static constexpr StringLiteral Op = "open";
  using Answer = Nothing;
  BackendKind Backend = BackendKind::Host;
};

struct Loaded {
  std::vector<Array> Inputs;
  /// Text for the arguments that are not arrays.
  std::string Settings;
  /// Equal for definitions that come to the same calls.
  std::string Key;
};

struct Load {
  static constexpr StringLiteral Op = "load";
  using Answer = Loaded;
  SlotID Slot = 0;
  Definition What;
};

struct Drawn {
  /// If not, the area is as it was.
  bool HasSameForm = false;
};

/// Makes new arguments from a seed and writes their values to an area. With no
/// seed it writes those that were made at loading.
struct Draw {
  static constexpr StringLiteral Op = "draw";
  using Answer = Drawn;
  SlotID Slot = 0;
  std::optional<uint32_t> Seed;
  PerMemory<Area> Inputs;
};

enum class CallMode : uint8_t {
  Plain,
  /// No call, only the outcome of the latest.
  Recall,
  /// These give truer results, by which a reference's own error is known.
  WithoutTF32,
  InDoubles,
};

constexpr auto lastOf(CallMode) { return CallMode::InDoubles; }

/// A call that is not timed.
struct Call {
  static constexpr StringLiteral Op = "call";
  using Answer = Outcome;
  SlotID Slot = 0;
  CallMode Mode = CallMode::Plain;
  std::optional<Feed> From;
  std::optional<Outlet> To;
};

struct StartTimer {
  static constexpr StringLiteral Op = "start_timer";
  using Answer = TimerTraits;
  TimerKind Kind = TimerKind::Host;
  bool OnGPU = false;

  bool operator==(const StartTimer &) const = default;
};

struct Taken {
  Batch Samples;
  std::vector<KernelRuns> Kernels;
  std::optional<Counts> Counted;
  /// That of the last sample, if there was an outlet.
  std::optional<Outcome> Result;
  /// Why that call, although it ended, gave no sample.
  std::optional<Fault> Untimed;
};

/// Timed calls. Each is fed, and its outputs are taken, if these are given.
struct Take {
  static constexpr StringLiteral Op = "take";
  using Answer = Taken;
  SlotID Slot = 0;
  StartTimer Clock;
  bool BeginsCase = false;
  /// Whether each call gets other addresses for what it allocates.
  bool Moves = false;
  BatchPlan Plan;
  unsigned NumSamples = 1;
  uint64_t CallsPerSample = 1;
  double DelayNs = 0;
  std::optional<Feed> From;
  std::optional<Outlet> To;
  /// If there are any, it reads these counters in place of taking samples.
  std::vector<std::string> Counters;
};

/// Lets calls have their former addresses again.
struct StopMoving {
  static constexpr StringLiteral Op = "stop_moving";
  using Answer = Nothing;
};

struct Digests {
  std::string Text;
};

/// A step in giving a model the weights of another. "list" gives digests of its
/// weights. "save" takes such digests, writes its namesakes that differ to the
/// path, and gives their names. "load" reads them.
struct Weights {
  static constexpr StringLiteral Op = "weights";
  using Answer = Digests;
  SlotID Slot = 0;
  std::string Step, Text, Path;
};

/// Lets go of all shared memory, and of all slots but some.
struct Forget {
  static constexpr StringLiteral Op = "forget";
  using Answer = Nothing;
  std::vector<SlotID> Kept;
};

template <typename T> struct Reply {
  std::optional<Fault> Failed;
  std::optional<T> Answer;

  /// It must have one of the two.
  Expected<T> take() {
    if (Answer && !Failed)
      return std::move(*Answer);
    return Failed.value_or(Fault()).toError();
  }
};

template <typename R> struct Request {
  R Body;
};

template <typename T> std::string encodeLine(T Message) {
  std::string Line;
  protocol::Encoder(Line).write(Message);
  return Line + '\n';
}

template <typename T> Expected<T> decodeLine(StringRef Line) {
  Expected<json::Document> Doc = json::Document::parse({"message", Line});
  if (!Doc)
    return Doc.takeError();
  T Message;
  protocol::Decoder IO(Doc->source());
  IO.read(Doc->root(), Message);
  if (Error E = IO.takeError())
    return E;
  return Message;
}

/// A reply that cannot be read counts as a crash.
template <typename T> Reply<T> decodeReply(StringRef Line) {
  Reply<T> Message =
      expectedToOptional(decodeLine<Reply<T>>(Line)).value_or(Reply<T>());
  if (!Message.Failed && !Message.Answer)
    Message.Failed = {"crash", "Python sent a damaged reply",
                      /*SpoilsGuest=*/true};
  return Message;
}

} // namespace gpubench::python

#endif // GPUBENCH_GUEST_MESSAGES_H
