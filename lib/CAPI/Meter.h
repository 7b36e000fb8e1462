//===- Meter.h - Measuring within another program ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times callables on the device that their process is using.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_CAPI_METER_H
#define GPUBENCH_LIB_CAPI_METER_H

#include "Handles.h"
#include "gpubench/Backend/InProcess.h"
#include "gpubench/Measure/Bench.h"
#include <map>
#include <mutex>

namespace gpubench {

struct Callable {
  std::string Name;
  ScalarMap Params;
  Work Done;
  Operation Op;
};

/// It holds a copy of \p Case.
Callable toCallable(const gpubench_case &Case);

/// The caller gave up on another thread, which says nothing about the device.
class AbandonedWait : public llvm::ErrorInfo<AbandonedWait> {
public:
  static char ID;
  void log(raw_ostream &OS) const override;
  std::error_code convertToErrorCode() const override;
};

/// Keeps what is slow to make: each device's helper kernels and flush buffer.
/// The lease and CUPTI are held only during a measurement, so that other jobs
/// and other profilers can have them in between.
class Meter {
public:
  /// The one for this process. It is never destroyed, since the vendor's
  /// runtime may be gone by then.
  static Meter &get();

  /// As Bench::measure(), but the records are complete.
  Expected<std::vector<Record>>
  measure(ArrayRef<Callable> Group, const gpubench_options &Opts,
          const Screening &Search = {.IsFinal = true});

  /// Waits for the device that measure() would use, and describes it. Fails if
  /// a fault has left it unusable.
  Expected<ScalarMap> inspect(const gpubench_options &Opts);

  /// Memory of the host, or of the calling thread's GPU. It does not wait for a
  /// measurement, which may be the caller.
  Expected<SharedMemory> share(uint64_t Bytes, BackendKind Backend);

private:
  struct Station {
    explicit Station(std::unique_ptr<Device> Dev) : Dev(std::move(Dev)) {}

    std::unique_ptr<Device> Dev;
    Bench Timing{*Dev};
  };

  Meter();
  Expected<Station &> awaitStation(std::unique_lock<std::timed_mutex> &Turn,
                                   const gpubench_options &Opts);
  Expected<Station &> chooseStation(const gpubench_options &Opts);
  Expected<Station &> open(BackendKind Backend);
  Expected<std::vector<Record>> sample(Station &Place, ArrayRef<Callable> Group,
                                       const gpubench_options &Opts,
                                       const Screening &Search);

  pid_t Process;
  std::string RunID;
  /// That of the working directory.
  ScalarMap Commit;
  std::timed_mutex Lock;
  /// Guards GPUs.
  std::mutex Opening;
  Station Host;
  std::map<GPUContext, Station> GPUs;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_CAPI_METER_H
