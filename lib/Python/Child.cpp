//===- Child.cpp - A fork of the zygote -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Python/Zygote.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Number.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include <chrono>
#include <csignal>
#include <poll.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

using namespace gpubench;
using namespace gpubench::python;

void Child::send(StringRef Line) {
  while (!Line.empty()) {
    ssize_t Size = llvm::sys::RetryAfterSignal(
        -1, ::send, Socket.get(), Line.data(), Line.size(), MSG_NOSIGNAL);
    if (Size < 0)
      return;
    Line = Line.drop_front(Size);
  }
}

/// Nothing if none came in time. Fails with the way in which the child ended.
Expected<std::optional<std::string>> Child::readLine(double Seconds,
                                                     const Cancellation *Stop) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point Start = Clock::now();
  size_t End;
  while ((End = Unread.find('\n')) == std::string::npos) {
    std::chrono::duration<double> Waited = Clock::now() - Start;
    double WaitMs =
        std::clamp<double>((Seconds - Waited.count()) * 1000, 0, INT_MAX);
    pollfd Watched[] = {{Socket.get(), POLLIN, 0},
                        {Stop ? Stop->descriptor() : -1, POLLIN, 0}};
    poll(Watched, std::size(Watched), static_cast<int>(std::ceil(WaitMs)));
    if (!Watched[0].revents && (WaitMs == 0 || Watched[1].revents))
      return std::nullopt;
    readReady(Watched[0], Unread);
    if (Watched[0].fd < 0)
      return makeError("Python " + stop().describe());
  }
  std::string Line = Unread.substr(0, End);
  Unread.erase(0, End + 1);
  return Line;
}

std::string Child::sampleStack() {
  constexpr std::chrono::milliseconds TimeToWrite(100);
  takeStack();
  ::kill(ID, SIGUSR1);
  std::this_thread::sleep_for(TimeToWrite);
  return takeStack();
}

/// Where its main thread was when it last crashed, exited or was sampled.
std::string Child::takeStack() {
  std::string Text(size_t(1) << 20, '\0');
  Text.resize(std::max<ssize_t>(
      pread(Stacks.get(), Text.data(), Text.size(), NumStackBytesRead), 0));
  NumStackBytesRead += static_cast<off_t>(Text.size());

  // The main thread comes last, with its innermost call first.
  SmallVector<StringRef> Frames;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (Line.ends_with("(most recent call first):"))
      Frames.clear();
    else if (Line.starts_with("  File ") &&
             !Line.contains("/gpubench-worker-python/") &&
             !Line.contains("runpy"))
      Frames.push_back(Line);
  }
  if (Frames.empty())
    return "";
  return "Traceback (most recent call last):\n" +
         llvm::join(llvm::reverse(Frames), "\n");
}

/// Kernels are compiled within calls, and only the stack tells when.
static bool isCompiling(StringRef Stack) {
  static constexpr StringLiteral Compilers[] = {
      "/triton/compiler/",
      "/triton/backends/",
      "/triton/runtime/",
      "/torch/_inductor/",
      "/torch/_dynamo/convert_frame.py",
      "/torch/_dynamo/symbolic_convert.py",
      "/cpp_extension.py",
      "/jax/_src/compiler.py",
      "/jax/_src/interpreters/",
      "/cupy/cuda/compiler.py",
      "/numba/",
      "/subprocess.py",
      "<frozen importlib"};
  // Tuners and compiled graphs wait for kernels from within those same files.
  return !Stack.ends_with(" in synchronize") &&
         llvm::any_of(Compilers,
                      [&](StringRef Path) { return Stack.contains(Path); });
}

Expected<std::string> Child::receive(StringRef Doing, Patience Limit,
                                     function_ref<void()> OnWait,
                                     const Cancellation *Stop) {
  auto Fail = [&](ErrorKind Kind, const Twine &What, StringRef Stack) {
    return makeCaseError(Kind, What + " while " + Doing +
                                   (Stack.empty() ? "" : "\n") + Stack);
  };
  // It is looked at twice within its time, which starts again if it compiles.
  double Interval = Limit.Seconds / 2, Deadline = Limit.Seconds;
  for (unsigned NumLooks = 1;; ++NumLooks) {
    OnWait();
    Expected<std::optional<std::string>> Line = readLine(Interval, Stop);
    if (!Line)
      return Fail(ErrorKind::Crash, llvm::toString(Line.takeError()),
                  takeStack());
    if (*Line)
      return std::move(**Line);
    if (Stop && Stop->isRequested())
      return makeError("interrupted");

    double Waited = NumLooks * Interval;
    std::string Stack = sampleStack();
    if (isCompiling(Stack))
      Deadline = std::min(Waited + Limit.Seconds, Limit.CompilingSeconds);
    if (Waited >= Deadline)
      return Fail(ErrorKind::Timeout,
                  "timed out after " + formatNumber(Deadline) + " s", Stack);
  }
}

void Child::kill() {
  // The zygote does not reap it unasked, so the number is still its own.
  if (!Status)
    ::kill(-ID, SIGKILL);
}

ExitStatus Child::stop() {
  kill();
  if (!Status)
    Status = Parent.wait(ID);
  return *Status;
}
