//===- gpubench-worker-hip.cpp - The HIP worker ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Compiles or measures kernels for AMD GPUs, at a tool's request.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Backend/HIP.h"
#include "gpubench/Backend/Host.h"
#include "gpubench/Python/Harness.h"
#include "gpubench/Worker/Server.h"

using namespace gpubench;

int main(int Argc, char **Argv) {
  if (Argc > 1 && Argv[1] == HIPRTCRole)
    return runHIPRTC({Argv + 2, Argv + Argc});
  return runWorker(Argc, Argv,
                   {createHIPCompiler, findHIPDevices, createHostDevice,
                    python::createHarness});
}
