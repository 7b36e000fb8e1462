//===- Client.cpp - The tool's side of the pipe ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Worker/Client.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Number.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <cmath>
#include <csignal>
#include <poll.h>
#include <unistd.h>

using namespace gpubench;
using namespace gpubench::protocol;
using Clock = std::chrono::steady_clock;

static constexpr size_t MaxPrintedBytes = 2048;

WorkerObserver::~WorkerObserver() = default;

std::string WorkerContext::programFor(BackendKind Backend) const {
  return (Directory + "/gpubench-worker-" + toString(Backend)).str();
}

Expected<std::unique_ptr<WorkerClient>>
WorkerClient::start(const WorkerContext &Context, BackendKind Backend,
                    WorkerRole Role, ArrayRef<std::string> Launcher) {
  std::string Program = Context.programFor(Backend);
  if (!llvm::sys::fs::exists(Program))
    return makeError("gpubench was built without it");
  ProcessOptions Opts{.Command = Launcher, .NewGroup = true};
  Opts.Command.push_back(Program);
  Opts.Command.emplace_back(RoleNames[static_cast<size_t>(Role)]);
  Expected<ChildProcess> Process = ChildProcess::start(Opts);
  if (!Process)
    return Process.takeError();
  std::unique_ptr<WorkerClient> Client(
      new WorkerClient(Context, std::move(*Process)));
  Client->IsLaunching = !Launcher.empty();
  return Client;
}

WorkerClient::~WorkerClient() { stop(); }

ExitStatus WorkerClient::stop() {
  if (std::exchange(Alive, false)) {
    // A worker that is let go removes its files, and closes its end as it
    // exits.
    constexpr int GraceMs = 2000;
    hangUp();
    // A launcher that is still queued reads no input, and must be left the time
    // to withdraw its request.
    if (IsLaunching && !hasLeft())
      Process.terminate();
    pollfd Watched{Process.output().get(), 0, 0};
    poll(&Watched, 1, GraceMs);
    Process.kill();
  }
  return Process.wait();
}

bool WorkerClient::hasLeft() {
  pollfd Watched{Process.output().get(), 0, 0};
  return poll(&Watched, 1, 0) > 0;
}

void WorkerClient::send(Request Message) {
  (void)writeAll(Process.input().get(), encode(std::move(Message)));
}

/// Appends what one read gives. Returns false at the end.
static bool appendUnread(const FileDescriptor &From, std::string &To) {
  char Buffer[1 << 16];
  ssize_t Size = llvm::sys::RetryAfterSignal(-1, read, From.get(), +Buffer,
                                             sizeof(Buffer));
  if (Size > 0)
    To.append(Buffer, Size);
  return Size > 0;
}

bool WorkerClient::readPrinted() {
  size_t Before = PrintedTail.size();
  if (!appendUnread(Process.errors(), PrintedTail)) {
    Process.errors().close();
    return false;
  }
  NumPrinted += PrintedTail.size() - Before;
  PrintedHead.append(PrintedTail, Before, MaxPrintedBytes - PrintedHead.size());
  PrintedTail = StringRef(PrintedTail).take_back(MaxPrintedBytes).str();
  return true;
}

/// Reads what the pipe holds now, which is at most one buffer.
void WorkerClient::drainPrinted() {
  pollfd Watched{Process.errors().get(), POLLIN, 0};
  if (poll(&Watched, 1, 0) > 0)
    readPrinted();
}

void WorkerClient::passOnPrinted() {
  drainPrinted();
  if (NumPrinted)
    Context.Observer.printed(PrintedHead, NumPrinted == PrintedHead.size());
  PrintedHead.clear();
  PrintedTail.clear();
  NumPrinted = 0;
}

WorkerClient::Event WorkerClient::awaitLine(Deadline Limit, std::string &Line) {
  size_t End = Unread.find('\n');
  while (End == std::string::npos) {
    int64_t WaitMs = -1;
    if (Limit)
      WaitMs = std::clamp<int64_t>(
          std::chrono::ceil<std::chrono::milliseconds>(*Limit - Clock::now())
              .count(),
          0, INT_MAX);
    pollfd Watched[] = {{Process.output().get(), POLLIN, 0},
                        {Process.errors().get(), POLLIN, 0},
                        {Context.Stop.descriptor(), POLLIN, 0}};
    poll(Watched, std::size(Watched), WaitMs);
    if (Context.Stop.isRequested())
      return Event::Cancelled;
    if (Watched[1].revents)
      readPrinted();
    // A reply that is waiting outranks the deadline, as this process may have
    // been suspended.
    if (Watched[0].revents) {
      size_t Searched = Unread.size();
      if (!appendUnread(Process.output(), Unread))
        return Event::Closed;
      End = Unread.find('\n', Searched);
    } else if (WaitMs == 0) {
      return Event::TimedOut;
    }
  }
  Line = Unread.substr(0, End);
  Unread.erase(0, End + 1);
  return Event::Line;
}

Error WorkerClient::abandon(const Twine &Message, ErrorKind Kind) {
  stop();
  drainPrinted();
  StringRef Tail = StringRef(PrintedTail).trim();
  if (NumPrinted > MaxPrintedBytes && Tail.contains('\n'))
    Tail = Tail.split('\n').second;
  return makeCaseError(Kind, Message + (Tail.empty() ? "" : "\n") + Tail);
}

/// Whether a program ends so by a fault of its own. Launchers report a signal
/// as shells do.
static bool isFault(const ExitStatus &Status) {
  constexpr int SignalBase = 128;
  return llvm::is_contained(
      {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS},
      Status.Signal ? Status.Signal : Status.Code - SignalBase);
}

Error WorkerClient::explainDeath(StringRef Step) {
  ExitStatus Status = stop();
  Lost = !isFault(Status);
  return abandon("the worker " + Status.describe() + " while " + Step +
                     (Status.Signal == SIGKILL
                          ? "; the system may have run out of memory"
                          : ""),
                 ErrorKind::Crash);
}

/// Finds a greeting in \p Line, which may start with the end of a banner.
static std::optional<Reply> findGreeting(StringRef Line) {
  for (size_t At = Line.find('{'); At != StringRef::npos;
       At = Line.find('{', At + 1))
    if (auto Message = expectedToOptional(decodeReply(Line.substr(At)));
        Message && std::holds_alternative<Greeting>(*Message))
      return Message;
  return std::nullopt;
}

Expected<Reply> WorkerClient::receiveAnswer(std::string Step,
                                            double TimeoutSeconds) {
  constexpr double CenturySeconds = 3e9;
  auto Allowed = std::chrono::duration_cast<Clock::duration>(
      std::chrono::duration<double>(std::min(TimeoutSeconds, CenturySeconds)));
  Deadline Limit = Clock::now() + Allowed;
  for (std::string Line;;) {
    switch (awaitLine(Limit, Line)) {
    case Event::Cancelled:
      return abandon("interrupted");
    case Event::Closed:
      return explainDeath(Step);
    case Event::TimedOut:
      return abandon("timed out after " + formatNumber(TimeoutSeconds) +
                         " s while " + Step,
                     ErrorKind::Timeout);
    case Event::Line:
      break;
    }

    if (IsLaunching) {
      std::optional<Reply> Hello = findGreeting(Line);
      if (!Hello)
        continue;
      IsLaunching = false;
      passOnPrinted();
      return std::move(*Hello);
    }
    Expected<Reply> Message = decodeReply(Line);
    if (!Message)
      return abandon("the worker sent a damaged reply: " +
                         llvm::toString(Message.takeError()),
                     ErrorKind::Crash);
    if (auto *Begun = std::get_if<protocol::Step>(&*Message)) {
      Step = Begun->What;
      Limit = Clock::now() + Allowed;
    } else if (auto *Wait = std::get_if<Waiting>(&*Message)) {
      Context.Observer.note("waiting for the device, which is held by " +
                            Wait->Holder);
      Limit.reset();
    } else if (auto *Remark = std::get_if<Note>(&*Message)) {
      Context.Observer.note(Remark->Text);
    } else {
      passOnPrinted();
      if (auto *Failed = std::get_if<Failure>(&*Message))
        return makeCaseError(Failed->Kind, Failed->Message);
      return Message;
    }
  }
}

Expected<Greeting> WorkerClient::greet() {
  Expected<Greeting> Hello = receive<Greeting>(
      "starting", IsLaunching ? HUGE_VAL : DefaultTimeoutSeconds);
  if (Hello && Hello->Version != Version)
    return abandon("its worker speaks protocol " + Twine(Hello->Version) +
                   ", not " + Twine(Version) + "; rebuild gpubench");
  if (Hello && !Hello->Problem.empty())
    return abandon(Hello->Problem);
  return Hello;
}
