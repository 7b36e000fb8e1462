//===- gpubench-worker-host.cpp - The host's worker -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Compiles or measures kernels for the host, at a tool's request.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Backend/Host.h"
#include "gpubench/Python/Harness.h"
#include "gpubench/Worker/Server.h"

using namespace gpubench;

static Expected<std::vector<std::unique_ptr<Device>>> findHost() {
  std::vector<std::unique_ptr<Device>> Devices;
  Devices.push_back(createHostDevice());
  return Devices;
}

int main(int Argc, char **Argv) {
  return runWorker(
      Argc, Argv,
      {createHostCompiler, findHost, nullptr, python::createHarness});
}
