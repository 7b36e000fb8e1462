//===- GuestServer.h - A guest's native half --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times calls and moves their arrays, in the process that runs users' Python.
/// It keeps no expected output and reaches no verdict.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_GUEST_GUESTSERVER_H
#define GPUBENCH_GUEST_GUESTSERVER_H

#include "gpubench/Measure/Device.h"

namespace gpubench::python {

struct GuestHooks {
  /// Passes a request to the Python half. The reply lasts until the next call.
  const char *(*Ask)(const char *Request);
  /// Calls what \p Slot holds \p Calls times. If it does not return 0, the
  /// request "explain" gives the failure.
  int (*Call)(uint64_t Slot, uint64_t Calls);

  std::unique_ptr<Device> (*CreateHost)();
  Expected<std::unique_ptr<Device>> (*CreateGPU)(BackendKind, int Ordinal);
};

/// Answers the judge's requests on \p Socket until that is closed.
void serveJudge(int Socket, const GuestHooks &Hooks);

} // namespace gpubench::python

#endif // GPUBENCH_GUEST_GUESTSERVER_H
