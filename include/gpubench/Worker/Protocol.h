//===- Protocol.h - Messages to and from workers ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A worker reads requests and writes replies, one JSON object a line. It opens
/// with a Greeting, answers each request with a result or a Failure, and exits
/// when its input ends. Steps, waits and notes may come before an answer.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_WORKER_PROTOCOL_H
#define GPUBENCH_WORKER_PROTOCOL_H

#include "gpubench/Measure/KernelHarness.h"
#include "gpubench/Measure/Replayer.h"
#include "gpubench/Support/InstalledPart.h"
#include "gpubench/Support/Process.h"
#include "gpubench/Worker/LauncherProtocol.h"
#include <variant>

namespace gpubench {

/// What came of one run of a command.
struct Completion {
  /// Absent if it succeeded. The message ends with the last of its errors.
  std::optional<Failure> Fault;
  launcher::Report Usage;
  std::string Output;
  /// The end of its standard error.
  std::string Errors;
  /// Whether the fault is that gpubench-launcher was killed.
  bool WasLost = false;

  /// \p Message, followed by the last lines of Errors.
  std::string explain(const Twine &Message) const;
};

} // namespace gpubench

namespace gpubench::protocol {

/// A tool and its workers must agree on it.
constexpr int64_t Version = 5;

/// Code travels in messages, so they can be far larger than records.
constexpr size_t MaxMessageBytes = size_t(512) << 20;

enum class WorkerRole : uint8_t { Compile, Measure, Survey };

/// A worker's one argument, for each role.
constexpr StringLiteral RoleNames[] = {"compile", "measure", "survey"};

struct Greeting {
  int64_t Version = protocol::Version;
  /// The name of a compiling worker's compiler.
  std::string Compiler;
  /// The devices that a measuring worker could open.
  std::vector<DeviceInfo> Devices;
  /// What a surveying worker has looked for. It then exits.
  std::vector<InstalledPart> Parts;
  /// Why the worker can do nothing, or empty.
  std::string Problem;
};

/// Comes once, before any Measure or Run. The answer is a DeviceInfo.
struct Open {
  /// An index into Greeting::Devices.
  unsigned Device = 0;
  bool TakeLease = true;
  MeasureOptions Opts;
  /// Whether a like device will do, if that one is leased to another.
  bool TakesAny = false;
};

/// Whether results from the two can be taken for one device's.
bool areAlike(const DeviceInfo &A, const DeviceInfo &B);

/// The answer is Measured.
struct Measure {
  std::vector<CompiledCase> Group;
  std::optional<Screening> Search;
  /// The limit for each step, if the user gave one. It is for cases in Python,
  /// whose worker keeps their limits itself.
  std::optional<double> TimeoutSeconds;
};

/// The answer is Measured too.
struct Replay {
  std::vector<CapturedLaunch> Group;
  Screening Search;
};

struct Measured {
  std::vector<Record> Records;
};

/// One run of a command, which sees only the worker's device. The answer is a
/// Completion.
struct Run {
  Invocation Call;
  /// Names the command in messages, as in "the check".
  std::string Noun;
  launcher::OutputMode Mode = launcher::OutputMode::Discard;
  std::optional<double> TimeoutSeconds;
};

/// The worker starts something that has a time limit of its own.
struct Step {
  std::string What;
};

/// The worker waits for a lease. There is no time limit until the next Step.
struct Waiting {
  std::string Holder;
};

/// Something for the user to know.
struct Note {
  std::string Text;
};

/// The answer to a CompileRequest is a CompiledKernel.
using Request = std::variant<CompileRequest, Open, Measure, Run, Replay>;
using Reply = std::variant<Greeting, Step, Waiting, Note, Failure,
                           CompiledKernel, DeviceInfo, Measured, Completion>;

/// One line, with its newline.
std::string encode(Request Message);
std::string encode(Reply Message);

Expected<Request> decodeRequest(StringRef Line);
Expected<Reply> decodeReply(StringRef Line);

} // namespace gpubench::protocol

#endif // GPUBENCH_WORKER_PROTOCOL_H
