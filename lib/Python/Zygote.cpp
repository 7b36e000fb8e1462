//===- Zygote.cpp - Quick, clean Python processes -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The zygote has a socket on descriptor 3. Each packet to it is a JSON object,
/// and is answered by a number. zygote.py is the other end.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Python/Zygote.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/JSONWriter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace gpubench;
using namespace gpubench::python;

/// No end has the number of a descriptor that a new process is given.
static Error makeSockets(int Type, FileDescriptor &Ours,
                         FileDescriptor &Theirs) {
  constexpr int Lowest = 4;
  int Ends[2];
  if (socketpair(AF_UNIX, Type | SOCK_CLOEXEC, 0, Ends) != 0)
    return makeErrnoError("cannot make a socket");
  for (auto [Raw, End] : llvm::zip_equal(Ends, std::array{&Ours, &Theirs}))
    *End = FileDescriptor(
        fcntl(FileDescriptor(Raw).get(), F_DUPFD_CLOEXEC, Lowest));
  return Error::success();
}

Error Zygote::start() {
  constexpr int ControlDescriptor = 3;
  FileDescriptor Theirs, Null(::open("/dev/null", O_RDWR | O_CLOEXEC));
  if (Error E = makeSockets(SOCK_SEQPACKET, Control, Theirs))
    return E;
  // It has a group of its own, so that it lives to end its children when ours
  // is killed.
  ProcessOptions Start{
      .Command = {Opts.Interpreter, "-B", "-u",
                  Opts.Directory +
                      "/../libexec/gpubench/gpubench-worker-python",
                  Opts.Compiles ? "compile" : "measure"},
      .Environment = Opts.Environment,
      .NewGroup = true,
      .Descriptors = {{Null.get(), STDIN_FILENO}}};
  if (Opts.HidesGPUs) {
    Start.Environment.emplace_back("CUDA_VISIBLE_DEVICES", "");
    // Some versions of HIP take an empty mask for no mask.
    Start.Environment.emplace_back("HIP_VISIBLE_DEVICES", "-1");
  }
  if (Opts.Compiles)
    for (int Stream : {STDOUT_FILENO, STDERR_FILENO})
      Start.Descriptors.emplace_back(Null.get(), Stream);
  Start.Descriptors.emplace_back(Theirs.get(), ControlDescriptor);
  return spawnProcess(Start).moveInto(Process);
}

ExitStatus Zygote::stop() {
  int Raw = 0;
  if (Process > 0) {
    kill(Process, SIGKILL);
    llvm::sys::RetryAfterSignal(-1, waitpid, std::exchange(Process, -1), &Raw,
                                0);
  }
  return ExitStatus::decode(Raw);
}

Expected<int> Zygote::ask(StringRef Request, ArrayRef<int> Descriptors) {
  iovec Text{const_cast<char *>(Request.data()), Request.size()};
  msghdr Packet{.msg_iov = &Text, .msg_iovlen = 1};
  size_t Size = Descriptors.size() * sizeof(int);
  std::vector<char> Rights(CMSG_SPACE(Size));
  if (Size) {
    Packet.msg_control = Rights.data();
    Packet.msg_controllen = Rights.size();
    cmsghdr *Header = CMSG_FIRSTHDR(&Packet);
    Header->cmsg_len = CMSG_LEN(Size);
    Header->cmsg_level = SOL_SOCKET;
    Header->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(Header), Descriptors.data(), Size);
  }
  int Answer = 0;
  using llvm::sys::RetryAfterSignal;
  if (RetryAfterSignal(-1, sendmsg, Control.get(), &Packet, MSG_NOSIGNAL) < 0 ||
      RetryAfterSignal(-1, read, Control.get(), &Answer, sizeof(Answer)) <= 0)
    return makeError("the interpreter '" + Opts.Interpreter + "' " +
                     stop().describe() + "; it must be Python 3.9 or later");
  return Answer;
}

Expected<std::unique_ptr<Child>> Zygote::fork(ArrayRef<std::string> Sources) {
  std::lock_guard Guard(Lock);
  if (Error E = Process < 0 ? start() : Error::success())
    return E;
  FileDescriptor Ours, Theirs, Stacks(memfd_create("stacks", MFD_CLOEXEC));
  if (!Stacks)
    return makeErrnoError("cannot make a file in memory");
  if (Error E = makeSockets(SOCK_STREAM, Ours, Theirs))
    return E;

  std::string Request;
  json::Writer W(Request);
  W.beginObject();
  W.key("fork");
  W.beginArray();
  for (const std::string &Source : Sources)
    W.string(Source);
  W.endArray();
  W.endObject();
  Expected<int> ID = ask(Request, {Theirs.get(), Stacks.get()});
  if (!ID)
    return ID.takeError();
  return std::unique_ptr<Child>(
      new Child(*this, *ID, std::move(Ours), std::move(Stacks)));
}

ExitStatus Zygote::wait(pid_t ID) {
  std::lock_guard Guard(Lock);
  // Children die with the zygote.
  return ExitStatus::decode(
      expectedToOptional(ask((R"({"wait":)" + Twine(ID) + "}").str()))
          .value_or(SIGKILL));
}
