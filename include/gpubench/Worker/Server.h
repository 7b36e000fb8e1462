//===- Server.h - The worker's side of the pipe -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Makes a worker program of a backend.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_WORKER_SERVER_H
#define GPUBENCH_WORKER_SERVER_H

#include "gpubench/Compile/Compiler.h"
#include "gpubench/Worker/Protocol.h"

namespace gpubench {

/// The environment that shows a new process one device alone, and lets it share
/// the worker's lease.
using DeviceVariables = std::vector<std::pair<std::string, std::string>>;

/// What a worker has once it holds its device. The devices outlive its harness.
struct WorkerPlace {
  /// The two may be the same.
  Device &Dev, &Host;
  MeasureOptions Opts;
  Bench::StepCallback OnStep;
  /// Holds gpubench's programs.
  std::string Directory;
  DeviceVariables Variables;
};

/// Measures cases whose code runs in other processes than the worker.
class RemoteHarness {
public:
  virtual ~RemoteHarness() = default;
  /// A case at fault gets a failed record. An error ends the job.
  virtual Expected<std::vector<Record>>
  measure(const protocol::Measure &Request) = 0;
};

struct WorkerBackend {
  Expected<std::unique_ptr<Compiler>> (*CreateCompiler)();
  Expected<std::vector<std::unique_ptr<Device>>> (*FindDevices)();
  /// For references that are written for the host. Null if the devices that are
  /// found are the host.
  std::unique_ptr<Device> (*CreateHostDevice)();
  std::unique_ptr<RemoteHarness> (*CreatePythonHarness)(WorkerPlace);
  std::vector<InstalledPart> (*ListParts)() = [] {
    return std::vector<InstalledPart>();
  };
};

/// The whole of a worker's main(). Its one argument is "compile", "measure" or
/// "survey". It takes over the standard streams, and when its input is closed
/// it ends the process, and the process group if it leads one, whatever they
/// are doing.
int runWorker(int Argc, char **Argv, const WorkerBackend &Backend);

} // namespace gpubench

#endif // GPUBENCH_WORKER_SERVER_H
