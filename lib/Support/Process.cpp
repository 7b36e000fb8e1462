//===- Process.cpp - Child processes --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Support/Process.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace gpubench;
using llvm::sys::RetryAfterSignal;

ExitStatus ExitStatus::decode(int Raw) {
  return WIFSIGNALED(Raw) ? ExitStatus{.Signal = WTERMSIG(Raw)}
                          : ExitStatus{.Code = WEXITSTATUS(Raw)};
}

std::string ExitStatus::describe() const {
  if (Signal == 0)
    return "exited with status " + std::to_string(Code);
  // Linux's, from 1 on. sigabbrev_np() came only in glibc 2.32.
  static constexpr const char *Names[] = {
      "HUP",  "INT",    "QUIT", "ILL",   "TRAP", "ABRT", "BUS",  "FPE",
      "KILL", "USR1",   "SEGV", "USR2",  "PIPE", "ALRM", "TERM", "STKFLT",
      "CHLD", "CONT",   "STOP", "TSTP",  "TTIN", "TTOU", "URG",  "XCPU",
      "XFSZ", "VTALRM", "PROF", "WINCH", "POLL", "PWR",  "SYS"};
  if (size_t(Signal) > std::size(Names))
    return "was killed by signal " + std::to_string(Signal);
  std::string Meaning = strsignal(Signal);
  if (llvm::isLower(Meaning[1]))
    Meaning[0] = llvm::toLower(Meaning[0]);
  return ("was killed by SIG" + Twine(Names[Signal - 1]) + " (" + Meaning + ")")
      .str();
}

bool ExitStatus::describesKilling(StringRef Message) {
  // A shell or a launcher reports its child's signal as a status.
  constexpr int SignalBase = 128;
  StringRef Line = Message.split('\n').first;
  return llvm::any_of(std::array{SIGKILL, SIGTERM, SIGHUP}, [&](int Signal) {
    return Line.contains(ExitStatus{0, Signal}.describe()) ||
           Line.contains(ExitStatus{SignalBase + Signal}.describe());
  });
}

static Error makePipe(FileDescriptor &Reader, FileDescriptor &Writer) {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return makeErrnoError("cannot create a pipe");
  Reader = FileDescriptor(Ends[0]);
  Writer = FileDescriptor(Ends[1]);
  return Error::success();
}

Expected<ChildProcess> ChildProcess::start(ProcessOptions Opts) {
  ChildProcess Child;
  std::array<FileDescriptor, 3> Streams;
  if (Error E = makePipe(Streams[STDIN_FILENO], Child.Input))
    return E;
  if (Error E = makePipe(Child.Output, Streams[STDOUT_FILENO]))
    return E;
  if (Error E = makePipe(Child.Errors, Streams[STDERR_FILENO]))
    return E;
  Opts.Descriptors.insert(Opts.Descriptors.begin(),
                          {{Streams[STDIN_FILENO].get(), STDIN_FILENO},
                           {Streams[STDOUT_FILENO].get(), STDOUT_FILENO},
                           {Streams[STDERR_FILENO].get(), STDERR_FILENO}});
  if (Error E = spawnProcess(Opts).moveInto(Child.ID))
    return E;
  Child.LeadsGroup = Opts.NewGroup;
  return Child;
}

ChildProcess::ChildProcess(ChildProcess &&Other) noexcept {
  *this = std::move(Other);
}

ChildProcess &ChildProcess::operator=(ChildProcess &&Other) noexcept {
  if (this == &Other)
    return *this;
  kill();
  wait();
  ID = std::exchange(Other.ID, -1);
  LeadsGroup = Other.LeadsGroup;
  Status = Other.Status;
  Input = FileDescriptor(std::move(Other.Input));
  Output = FileDescriptor(std::move(Other.Output));
  Errors = FileDescriptor(std::move(Other.Errors));
  return *this;
}

ChildProcess::~ChildProcess() {
  kill();
  wait();
}

void ChildProcess::terminate() {
  if (ID >= 0 && !Status)
    ::kill(LeadsGroup ? -ID : ID, SIGTERM);
}

void ChildProcess::kill() {
  if (ID < 0 || Status)
    return;
  if (LeadsGroup)
    ::kill(-ID, SIGKILL);
  // The child may have left its group.
  ::kill(ID, SIGKILL);
}

ExitStatus ChildProcess::wait() {
  if (Status)
    return *Status;
  int Raw = 0;
  if (ID < 0 || RetryAfterSignal(-1, waitpid, ID, &Raw, 0) < 0)
    return Status.emplace(ExitStatus{.Code = -1});
  return Status.emplace(ExitStatus::decode(Raw));
}

void gpubench::readReady(pollfd &Stream, std::string &Text) {
  int Size = 0;
  if (Stream.fd < 0 || ioctl(Stream.fd, FIONREAD, &Size) != 0 || Size == 0) {
    if (Stream.revents)
      Stream.fd = -1;
    return;
  }
  size_t Start = Text.size();
  Text.resize(Start + Size);
  Text.resize(Start +
              std::max<ssize_t>(0, ::read(Stream.fd, &Text[Start], Size)));
}

Expected<ProgramResult> gpubench::runProgram(const ProcessOptions &Opts) {
  constexpr size_t MaxErrorBytes = size_t(1) << 20;
  Expected<ChildProcess> Child = ChildProcess::start(Opts);
  if (!Child)
    return Child.takeError();
  Child->input().close();

  ProgramResult Result;
  pollfd Streams[] = {{Child->output().get(), POLLIN, 0},
                      {Child->errors().get(), POLLIN, 0}};
  while (Streams[0].fd >= 0 || Streams[1].fd >= 0) {
    if (RetryAfterSignal(-1, poll, &Streams[0], std::size(Streams), -1) < 0)
      return makeErrnoError("cannot wait for '" + Opts.Command.front() + "'");
    readReady(Streams[0], Result.Output);
    readReady(Streams[1], Result.Errors);
    Result.Errors.resize(std::min(Result.Errors.size(), MaxErrorBytes));
  }
  Result.Status = Child->wait();
  return Result;
}
