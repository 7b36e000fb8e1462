//===- DeviceSession.h - Measuring through a worker -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps a measuring worker going for one device, whatever its cases do to it.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_WORKER_DEVICESESSION_H
#define GPUBENCH_WORKER_DEVICESESSION_H

#include "gpubench/Worker/Client.h"

namespace gpubench {

/// Asks a local worker. There is at least one, or else an error.
Expected<std::vector<DeviceInfo>> findDevices(const WorkerContext &Context,
                                              BackendKind Backend);

class DeviceSession {
public:
  DeviceSession(const WorkerContext &Context, BackendKind Backend,
                protocol::Open Setup, std::vector<std::string> Launcher = {})
      : Context(Context), Backend(Backend), Setup(std::move(Setup)),
        Launcher(std::move(Launcher)) {}

  /// Starts a worker unless there is one, and waits only until it has said what
  /// its device is. Meanwhile it goes on to open that.
  Error connect();
  /// Connects, and waits until the worker holds the device. A failure of either
  /// is the end of the job.
  Error open();
  /// Ends the worker, so that the next one is a fresh process.
  void close() { Client.reset(); }

  bool isOpen() const { return Client && IsOpen; }
  /// Whether the latest worker was lost while it measured.
  bool wasLost() const { return Lost; }

  /// Known once connected.
  const DeviceInfo &info() const { return Info; }
  /// Names the latest worker process.
  StringRef runID() const { return RunID; }

  /// As Bench::measure(). The session must be open, and may not be afterwards.
  Expected<std::vector<Record>> measure(protocol::Request Request,
                                        double TimeoutSeconds);

  /// As Launcher::run(). If it fails, the worker was lost.
  Expected<Completion> run(protocol::Run Request);

private:
  const WorkerContext &Context;
  BackendKind Backend;
  protocol::Open Setup;
  std::vector<std::string> Launcher;
  std::unique_ptr<WorkerClient> Client;
  bool IsOpen = false, Lost = false;
  std::vector<DeviceInfo> Devices;
  DeviceInfo Info;
  std::string RunID;
};

} // namespace gpubench

#endif // GPUBENCH_WORKER_DEVICESESSION_H
