//===- CommandServer.cpp - Commands in a worker ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CommandServer.h"
#include "gpubench/Worker/Launcher.h"
#include <thread>

using namespace gpubench;

/// A scheduler that takes a job back signals its processes one by one. If the
/// command's turn came first, this waits for the worker's own, so that the case
/// is lost with its worker and not blamed. The command's status is no guide, as
/// a script whose child was signalled may exit with any.
static void awaitPreemption(const Completion &Done) {
  if (Done.Fault && Done.Fault->Kind == ErrorKind::Crash && !Done.WasLost)
    std::this_thread::sleep_for(std::chrono::seconds(1));
}

Expected<Completion> CommandServer::run(protocol::Run Request) {
  for (const auto &[Name, Value] : Variables)
    Request.Call.Environment.push_back((Name + Twine('=') + Value).str());
  WorkerContext Context{Directory, *this, Stop};
  Expected<Completion> Done =
      Launcher(Context, std::move(Request.Call), Request.Noun, Request.Mode)
          .run(Request.TimeoutSeconds);
  if (Done)
    awaitPreemption(*Done);
  return Done;
}
