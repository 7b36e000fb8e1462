//===- DeviceSession.cpp - Measuring through a worker ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Worker/DeviceSession.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Record/Provenance.h"
#include "gpubench/Support/Error.h"

using namespace gpubench;

static Error unavailable(BackendKind Backend, Error Cause) {
  return addContext("backend '" + toString(Backend) + "' is unavailable",
                    std::move(Cause));
}

/// Starts \p Client, and returns its devices, of which it needs \p NumNeeded.
static Expected<std::vector<DeviceInfo>>
startWorker(const WorkerContext &Context, BackendKind Backend,
            ArrayRef<std::string> Launcher, size_t NumNeeded,
            std::unique_ptr<WorkerClient> &Client) {
  if (Error E = WorkerClient::start(Context, Backend,
                                    protocol::WorkerRole::Measure, Launcher)
                    .moveInto(Client))
    return E;
  Expected<protocol::Greeting> Hello = Client->greet();
  if (!Hello)
    return Hello.takeError();
  if (Hello->Devices.size() < NumNeeded)
    return makeError("no device found");
  return std::move(Hello->Devices);
}

Expected<std::vector<DeviceInfo>>
gpubench::findDevices(const WorkerContext &Context, BackendKind Backend) {
  std::unique_ptr<WorkerClient> Client;
  auto Devices = startWorker(Context, Backend, {}, /*NumNeeded=*/1, Client);
  if (!Devices)
    return unavailable(Backend, Devices.takeError());
  return Devices;
}

Error DeviceSession::connect() {
  // No case is to blame for a worker that was ended between two of them.
  if (Client && !(IsOpen && Client->hasLeft()))
    return Error::success();
  Lost = false;
  if (Error E =
          startWorker(Context, Backend, Launcher, Setup.Device + 1, Client)
              .moveInto(Devices)) {
    close();
    return Launcher.empty() ? unavailable(Backend, std::move(E))
                            : addContext("cannot start a worker through '" +
                                             Launcher.front() + "'",
                                         std::move(E));
  }

  Client->send(Setup);
  IsOpen = false;
  Info = Devices[Setup.Device];
  RunID = makeID();
  return Error::success();
}

Error DeviceSession::open() {
  if (Error E = connect(); E || IsOpen)
    return E;
  if (Error E =
          Client
              ->receive<DeviceInfo>("opening the device", DefaultTimeoutSeconds)
              .moveInto(Info)) {
    close();
    return addContext("cannot measure on backend '" + toString(Backend) + "'",
                      std::move(E));
  }
  IsOpen = true;
  // A local session keeps to the device that it was given.
  if (Launcher.empty() && std::exchange(Setup.TakesAny, false))
    for (auto [Index, Device] : llvm::enumerate(Devices))
      if (Device.UUID == Info.UUID)
        Setup.Device = Index;
  return Error::success();
}

Expected<std::vector<Record>> DeviceSession::measure(protocol::Request Request,
                                                     double TimeoutSeconds) {
  assert(Client && IsOpen && "the session is not open");
  Client->send(std::move(Request));
  Expected<protocol::Measured> Result =
      Client->receive<protocol::Measured>("receiving the case", TimeoutSeconds);
  if (Result)
    return std::move(Result->Records);

  Lost = Client->wasLost();
  // Only after these is the worker known to be sound.
  Failure Cause = takeFailure(Result.takeError());
  if (Cause.Kind != ErrorKind::WrongResult && Cause.Kind != ErrorKind::Launch &&
      Cause.Kind != ErrorKind::OutOfMemory)
    close();
  return makeCaseError(Cause.Kind, Cause.Message);
}

Expected<Completion> DeviceSession::run(protocol::Run Request) {
  assert(isOpen() && "the session is not open");
  std::string Step = "running " + Request.Noun;
  Client->send(std::move(Request));
  // The worker keeps the command's time limit.
  Expected<Completion> Done = Client->receive<Completion>(Step, HUGE_VAL);
  if (Done && !Done->WasLost)
    return Done;
  Lost = true;
  close();
  return makeError(Done ? Done->Fault->Message
                        : llvm::toString(Done.takeError()));
}
