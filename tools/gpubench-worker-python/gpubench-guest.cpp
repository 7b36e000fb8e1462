//===- gpubench-guest.cpp - What a guest loads ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The one function that gpubench_worker/guest.py calls.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Backend/Host.h"
#include "gpubench/Backend/InProcess.h"
#include "gpubench/Guest/GuestServer.h"

using namespace gpubench;
using python::GuestHooks;

extern "C" [[gnu::visibility("default")]] void
// NOLINTNEXTLINE(readability-identifier-naming)
gpubench_serve_judge(int Socket, decltype(GuestHooks::Ask) Ask,
                     decltype(GuestHooks::Call) Call) {
  python::serveJudge(Socket, {Ask, Call, createHostDevice, createGPU});
}
