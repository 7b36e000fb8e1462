//===- Server.cpp - The worker's side of the pipe -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Answers requests to compile, to measure and to run commands.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Worker/Server.h"
#include "Channel.h"
#include "CommandServer.h"
#include "gpubench/Lease/Lease.h"
#include "gpubench/Lease/VisibleDevices.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace gpubench;
using namespace gpubench::protocol;

/// Answers requests until the input ends.
static Error serve(Channel &Tool, ErrorKind DefaultKind,
                   function_ref<Expected<Reply>(Request &)> Answer) {
  for (;;) {
    std::optional<Request> Asked;
    if (Error E = Tool.receive().moveInto(Asked); E || !Asked)
      return E;
    Expected<Reply> Result = Answer(*Asked);
    Tool.send(Result ? std::move(*Result)
                     : takeFailure(Result.takeError(), DefaultKind));
  }
}

static Error declineWork(Channel &Tool, Error Problem) {
  Tool.send(Greeting{.Problem = llvm::toString(std::move(Problem))});
  return Error::success();
}

static Error serveCompiler(Channel &Tool, const WorkerBackend &Backend) {
  // Whatever a compiler leaves behind when it is killed is removed with this.
  Expected<TemporaryDirectory> Scratch = TemporaryDirectory::create("gpubench");
  if (!Scratch)
    return declineWork(Tool, Scratch.takeError());
  setenv("TMPDIR", Scratch->path().str().c_str(), /*overwrite=*/1);
  // NVRTC would otherwise start the driver, and keep a cache of its own.
  setenv("CUDA_VISIBLE_DEVICES", "", /*overwrite=*/1);
  setenv("CUDA_CACHE_DISABLE", "1", /*overwrite=*/1);
  Tool.exitOnHangUp(Scratch->path().str());

  Expected<std::unique_ptr<Compiler>> Inner = Backend.CreateCompiler();
  if (!Inner)
    return declineWork(Tool, Inner.takeError());
  std::unique_ptr<Compiler> Cached =
      createCachingCompiler(std::move(*Inner), [&](const Twine &Text) {
        Tool.send(Note{Text.str()});
      });
  Tool.send(Greeting{.Compiler = Cached->name()});
  Cached->prepare();

  return serve(Tool, ErrorKind::Compile,
               [&](Request &Asked) -> Expected<Reply> {
                 if (auto *Code = std::get_if<CompileRequest>(&Asked))
                   return Cached->compile(*Code);
                 return makeError("this worker only compiles");
               });
}

namespace {
class MeasureServer {
public:
  MeasureServer(Channel &Tool, const WorkerBackend &Backend,
                std::vector<std::unique_ptr<Device>> Devices,
                StringRef Directory)
      : Tool(Tool), Backend(Backend), Directory(Directory),
        Devices(std::move(Devices)),
        Host(Backend.CreateHostDevice ? Backend.CreateHostDevice() : nullptr) {}

  Expected<Reply> answer(Request &Asked);

private:
  Expected<Device *> lease(const Open &Wanted);
  Expected<Reply> open(const Open &Wanted);
  Expected<DeviceVariables> findVariables() const;
  Expected<Reply> run(Run Request);
  Expected<std::vector<Record>> measurePython(const Measure &Request);

  Channel &Tool;
  const WorkerBackend &Backend;
  StringRef Directory;
  std::optional<Lease> Held;
  std::vector<std::unique_ptr<Device>> Devices;
  std::unique_ptr<Device> Host;
  std::unique_ptr<KernelHarness> Opened;
  std::optional<WorkerPlace> Place;
  std::optional<CommandServer> Commands;
  std::unique_ptr<RemoteHarness> Python;
  std::optional<Replayer> Launches;
};
} // namespace

/// Waits for the first to be free of the devices that will do.
Expected<Device *> MeasureServer::lease(const Open &Wanted) {
  SmallVector<Device *> Choices;
  SmallVector<std::string> IDs;
  for (auto [Index, Dev] : llvm::enumerate(Devices)) {
    const DeviceInfo &Info = Dev->info();
    std::string ID(Info.UUID.empty() ? toString(Info.Backend)
                                     : StringRef(Info.UUID));
    bool WillDo =
        Index == Wanted.Device ||
        (Wanted.TakesAny && areAlike(Info, Devices[Wanted.Device]->info()));
    if (WillDo && !llvm::is_contained(IDs, ID)) {
      Choices.push_back(Dev.get());
      IDs.push_back(std::move(ID));
    }
  }
  auto OnWait = [&](StringRef Holder) { Tool.send(Waiting{Holder.str()}); };
  Expected<Lease> Taken = Lease::acquireAny(IDs, OnWait);
  if (!Taken)
    return Taken.takeError();
  return Choices[Held.emplace(std::move(*Taken)).index()];
}

Expected<Reply> MeasureServer::open(const Open &Wanted) {
  if (Wanted.Device >= Devices.size())
    return makeError("there is no device " + Twine(Wanted.Device));
  Expected<Device *> Chosen =
      Wanted.TakeLease ? lease(Wanted) : Devices[Wanted.Device].get();
  if (!Chosen)
    return Chosen.takeError();
  Device &Dev = **Chosen;
  Tool.announce("opening the device");
  Place.emplace(
      Dev, Host ? *Host : Dev, Wanted.Opts,
      [this](StringRef Step) { Tool.announce(Step); }, Directory.str());
  if (Error E =
          KernelHarness::create(Dev, Place->Host, Wanted.Opts, Place->OnStep)
              .moveInto(Opened))
    return E;
  Launches.emplace(Dev, Opened->bench(), Place->OnStep);
  return Dev.info();
}

Expected<DeviceVariables> MeasureServer::findVariables() const {
  const DeviceInfo &Info = Place->Dev.info();
  Expected<std::vector<VisibleDevice>> Visible =
      findVisibleDevices({.Backend = std::string(toString(Info.Backend)),
                          .WorkerDirectory = Directory.str()});
  if (!Visible)
    return Visible.takeError();
  auto Own = llvm::find_if(*Visible, [&](const VisibleDevice &Other) {
    return Other.ID == Info.UUID || Other.ID == Other.Backend;
  });
  if (Own == Visible->end())
    return makeError("device '" + Info.UUID +
                     "' is not among the visible ones");
  if (Held)
    Own->Environment.emplace_back(Lease::TokenVariable, Held->token());
  return Own->Environment;
}

Expected<Reply> MeasureServer::run(Run Request) {
  if (Request.Call.Words.empty())
    return makeError("the request lacks a command");
  if (!Commands) {
    Expected<DeviceVariables> Variables = findVariables();
    if (!Variables)
      return Variables.takeError();
    Commands.emplace(Directory, std::move(*Variables));
  }
  return Commands->run(std::move(Request));
}

Expected<std::vector<Record>>
MeasureServer::measurePython(const Measure &Request) {
  Opened->bench().releaseCounters();
  if (!Python) {
    if (Error E = findVariables().moveInto(Place->Variables))
      return E;
    Python = Backend.CreatePythonHarness(*Place);
  }
  // A tracer would pile up records that nobody reads.
  Opened->bench().stopTimer();
  return Python->measure(Request);
}

Expected<Reply> MeasureServer::answer(Request &Asked) {
  if (auto *Wanted = std::get_if<Open>(&Asked); Wanted && !Opened)
    return open(*Wanted);
  if (auto *Wanted = std::get_if<Run>(&Asked); Wanted && Opened)
    return run(std::move(*Wanted));
  Measured Result;
  if (auto *Wanted = std::get_if<Replay>(&Asked); Wanted && Launches) {
    if (Error E = Launches->measure(Wanted->Group, Wanted->Search)
                      .moveInto(Result.Records))
      return E;
    return Result;
  }
  auto *Wanted = std::get_if<Measure>(&Asked);
  if (!Wanted || !Opened)
    return makeError("this worker opens one device and then measures");
  if (Wanted->Group.empty() ||
      llvm::any_of(Wanted->Group, [](const CompiledCase &C) {
        return C.Case.Reference && !C.Reference;
      }))
    return makeError("the request lacks a case or its code");
  if (Error E = (Wanted->Group.front().Case.Python
                     ? measurePython(*Wanted)
                     : Opened->measure(Wanted->Group, Wanted->Search))
                    .moveInto(Result.Records))
    return E;
  return Result;
}

static Error serveDevices(Channel &Tool, const WorkerBackend &Backend,
                          StringRef Directory) {
  Tool.exitOnHangUp(/*Scratch=*/{});
  Expected<std::vector<std::unique_ptr<Device>>> Devices =
      Backend.FindDevices();
  if (!Devices)
    return declineWork(Tool, Devices.takeError());
  Greeting Hello;
  for (const std::unique_ptr<Device> &Dev : *Devices)
    Hello.Devices.push_back(Dev->info());
  Tool.send(std::move(Hello));

  MeasureServer Server(Tool, Backend, std::move(*Devices), Directory);
  return serve(Tool, ErrorKind::Other,
               [&](Request &Asked) { return Server.answer(Asked); });
}

int gpubench::runWorker(int Argc, char **Argv, const WorkerBackend &Backend) {
  const auto *Name = llvm::find(RoleNames, Argc == 2 ? Argv[1] : "");
  if (Name == std::end(RoleNames)) {
    llvm::errs()
        << "usage: " << Argv[0] << ' ' << llvm::join(ArrayRef(RoleNames), "|")
        << "\nThe gpubench tools start this program when they need it.\n";
    return 1;
  }
  auto Role = static_cast<WorkerRole>(Name - RoleNames);
  Channel Tool;
  if (Role == WorkerRole::Survey) {
    Tool.send(Greeting{.Parts = Backend.ListParts()});
    return 0;
  }
  Error E =
      Role == WorkerRole::Compile
          ? serveCompiler(Tool, Backend)
          : serveDevices(Tool, Backend, llvm::sys::path::parent_path(Argv[0]));
  if (!E)
    return 0;
  llvm::errs() << Argv[0] << ": error: " << llvm::toString(std::move(E))
               << '\n';
  return 1;
}
