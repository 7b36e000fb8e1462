//===- CommandServer.h - Commands in a worker -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One process both holds the device and starts the commands, so that a cluster
/// gives the two one place.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_WORKER_COMMANDSERVER_H
#define GPUBENCH_LIB_WORKER_COMMANDSERVER_H

#include "gpubench/Worker/Client.h"
#include "gpubench/Worker/Server.h"

namespace gpubench {

class CommandServer final : private WorkerObserver {
public:
  /// \p Directory holds gpubench's programs, and the commands get \p Variables.
  CommandServer(StringRef Directory, DeviceVariables Variables)
      : Directory(Directory), Variables(std::move(Variables)) {}

  Expected<Completion> run(protocol::Run Request);

private:
  // A launcher has nothing to tell the user.
  void note(const Twine &) override {}
  void printed(StringRef, bool) override {}

  std::string Directory;
  DeviceVariables Variables;
  /// Never requested: a worker is killed instead, which ends its command.
  Cancellation Stop;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_WORKER_COMMANDSERVER_H
