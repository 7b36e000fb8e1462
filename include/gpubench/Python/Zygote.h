//===- Zygote.h - Quick, clean Python processes -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Importing PyTorch takes seconds, and a process that has used CUDA cannot
/// fork. So one interpreter imports the frameworks, runs nothing, and forks the
/// processes that run users' code.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_PYTHON_ZYGOTE_H
#define GPUBENCH_PYTHON_ZYGOTE_H

#include "gpubench/Support/Cancellation.h"
#include "gpubench/Support/Process.h"
#include <mutex>

namespace gpubench::python {

class Zygote;

/// How long a child may take over a request.
struct Patience {
  double Seconds = 0;
  /// How long in all, if it is seen to be compiling meanwhile.
  double CompilingSeconds = Seconds;
};

/// A fork of the zygote, with a socket to it. Destroying this kills it, and all
/// that it has started.
class Child {
public:
  ~Child() { stop(); }

  /// A child that is gone shows in the next receive().
  void send(StringRef Line);
  /// Its next line. If it ends or runs out of time, the CaseError says that it
  /// was \p Doing this, and where. \p OnWait is called now and then.
  Expected<std::string> receive(StringRef Doing, Patience Limit,
                                function_ref<void()> OnWait,
                                const Cancellation *Stop = nullptr);

  /// Lets it die in the background.
  void kill();
  /// Kills it, and waits until it has let go of the device.
  ExitStatus stop();

private:
  friend class Zygote;
  Child(Zygote &Parent, pid_t ID, FileDescriptor Socket, FileDescriptor Stacks)
      : Parent(Parent), ID(ID), Socket(std::move(Socket)),
        Stacks(std::move(Stacks)) {}

  Expected<std::optional<std::string>> readLine(double Seconds,
                                                const Cancellation *Stop);
  std::string sampleStack();
  std::string takeStack();

  Zygote &Parent;
  pid_t ID;
  FileDescriptor Socket;
  /// The file to which Python's faulthandler writes.
  FileDescriptor Stacks;
  off_t NumStackBytesRead = 0;
  std::string Unread;
  std::optional<ExitStatus> Status;
};

/// It starts at the first fork, and must outlive its children. Any thread may
/// use it.
class Zygote {
public:
  struct Options {
    std::string Interpreter;
    /// Holds gpubench's programs.
    std::string Directory;
    std::vector<std::pair<std::string, std::optional<std::string>>> Environment;
    bool HidesGPUs = false;
    /// Whether its children only compile. What they print is then dropped.
    bool Compiles = false;
  };

  explicit Zygote(Options Opts) : Opts(std::move(Opts)) {}
  ~Zygote() { stop(); }

  /// First imports the frameworks that the files \p Sources name.
  Expected<std::unique_ptr<Child>> fork(ArrayRef<std::string> Sources);

private:
  friend class Child;

  Error start();
  ExitStatus stop();
  Expected<int> ask(StringRef Request, ArrayRef<int> Descriptors = {});
  ExitStatus wait(pid_t ID);

  Options Opts;
  std::mutex Lock;
  pid_t Process = -1;
  FileDescriptor Control;
};

} // namespace gpubench::python

#endif // GPUBENCH_PYTHON_ZYGOTE_H
