//===- gpubench-worker-cuda.cpp - The CUDA worker -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Compiles or measures kernels for NVIDIA GPUs, at a tool's request.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Backend/CUDA.h"
#include "gpubench/Backend/Host.h"
#include "gpubench/Python/Harness.h"
#include "gpubench/Worker/Server.h"

using namespace gpubench;

int main(int Argc, char **Argv) {
  return runWorker(Argc, Argv,
                   {createCUDACompiler, findCUDADevices, createHostDevice,
                    python::createHarness, listCUDAParts});
}
