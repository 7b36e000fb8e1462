//===- ActivityLog.h - A process's kernels from CUPTI -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Feeds CUPTI's activity records into a ProcessTrace.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_CUDA_INJECTION_ACTIVITYLOG_H
#define GPUBENCH_LIB_BACKEND_CUDA_INJECTION_ACTIVITYLOG_H

#include "../CUPTI.h"
#include "gpubench/TraceData/ProcessTrace.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringMap.h"
#include <chrono>
#include <mutex>
#include <optional>

namespace gpubench::cuda {

/// CUPTI calls back from any thread and with no pointer of ours, so there is
/// one log, which is never destroyed. Failures end up in the trace.
class ActivityLog {
public:
  static ActivityLog &get();

  /// Returns whether launches are now being logged.
  bool start();
  /// Takes in what CUPTI has completed.
  void poll();
  /// Takes in all that CUPTI has, and marks the trace as finished.
  void finish();
  /// The encoded trace, if it has changed since the last call.
  std::optional<std::string> takeChanges();

private:
  Error enable();
  bool isAnswered();
  void addKernel(const CUpti_ActivityKernel4 &Kernel, uint64_t NowNs);
  void addRecords(uint8_t *Buffer, size_t Size);
  void reportProblem(const Twine &Text);
  static void CUPTIAPI receiveModule(void *, CUpti_CallbackDomain,
                                     CUpti_CallbackId, const void *Data);
  static void CUPTIAPI provideBuffer(uint8_t **Buffer, size_t *Size,
                                     size_t *MaxRecords);
  static void CUPTIAPI receiveBuffer(CUcontext Context, uint32_t Stream,
                                     uint8_t *Buffer, size_t Size,
                                     size_t ValidSize);

  CUPTI API = {};
  /// One moment by CUPTI's clock and by ours.
  uint64_t OriginNs = 0;
  std::chrono::steady_clock::time_point Origin;

  /// Guards what follows. It is not held over a call that may call back.
  std::mutex Lock;
  trace::ProcessTrace Trace;
  /// What the loaded code says of such kernels, by their symbols and then their
  /// registers, since Triton gives all variants of a kernel one name.
  llvm::StringMap<std::map<uint32_t, Footprint>> WithLocalMemory;
  llvm::SmallPtrSet<uint8_t *, 8> LentBuffers;
  /// Whether CUPTI has asked for a buffer since the last poll.
  bool WasAsked = false;
  bool HasChanged = true;
};

} // namespace gpubench::cuda

#endif // GPUBENCH_LIB_BACKEND_CUDA_INJECTION_ACTIVITYLOG_H
