//===- DeviceHold.h - A lease that a thread may take again ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The first call of a function that is being measured may tune a kernel, whose
/// reference may tune another. None of these must wait for the one around it.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_CAPI_DEVICEHOLD_H
#define GPUBENCH_LIB_CAPI_DEVICEHOLD_H

#include "Handles.h"
#include "gpubench/Lease/Lease.h"
#include "gpubench/Measure/Device.h"
#include <set>

namespace gpubench {

class DeviceHold {
public:
  DeviceHold() = default;
  DeviceHold(const DeviceHold &) = delete;
  ~DeviceHold() {
    if (Held)
      heldByThread().erase(ID);
  }

  /// Calls \p OnWait, and tells the caller's listener, if it has to wait.
  Error take(
      const DeviceInfo &Info, const gpubench_options &Opts,
      function_ref<void()> OnWait = [] {}) {
    ID = Info.Backend == BackendKind::Host ? "host" : Info.UUID;
    if (heldByThread().contains(ID))
      return Error::success();
    auto Tell = [&](StringRef Holder) {
      OnWait();
      Opts.tell("waiting for " + Info.Name + ", which is held by " + Holder);
    };
    if (Error E = Lease::acquireAny(ID, Tell, [&] {
                    return Opts.givesUp();
                  }).moveInto(Held))
      return E;
    heldByThread().insert(ID);
    return Error::success();
  }

private:
  static std::set<std::string> &heldByThread() {
    static thread_local std::set<std::string> IDs;
    return IDs;
  }

  std::string ID;
  std::optional<Lease> Held;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_CAPI_DEVICEHOLD_H
