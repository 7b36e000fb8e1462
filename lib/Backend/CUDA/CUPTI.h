//===- CUPTI.h - CUPTI's functions ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loads CUPTI at run time, for the timer and for the tracing library.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_CUDA_CUPTI_H
#define GPUBENCH_LIB_BACKEND_CUDA_CUPTI_H

#include "gpubench/Analysis/Footprint.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/SharedLibrary.h"
#include <cupti.h>

namespace gpubench::cuda {

struct CUPTI {
  decltype(cuptiActivityDisable) *Disable;
  decltype(cuptiActivityEnable) *Enable;
  decltype(cuptiActivityEnableAndDump) *EnableAndDump;
  decltype(cuptiActivityFlushAll) *FlushAll;
  decltype(cuptiActivityGetNextRecord) *GetNextRecord;
  decltype(cuptiActivityGetNumDroppedRecords) *GetNumDroppedRecords;
  decltype(cuptiActivityRegisterCallbacks) *RegisterCallbacks;
  decltype(cuptiEnableCallback) *EnableCallback;
  decltype(cuptiGetResultString) *GetResultString;
  decltype(cuptiGetTimestamp) *GetTimestamp;
  decltype(cuptiSubscribe) *Subscribe;
  decltype(cuptiUnsubscribe) *Unsubscribe;

  /// Binds the functions above. The library stays loaded.
  Expected<SharedLibrary> load();
  Error check(CUptiResult Result, StringRef Call) const;
  /// Claims CUPTI. Only this reveals that another profiler has it, and tells
  /// later ones that it is taken.
  Expected<CUpti_SubscriberHandle>
  subscribe(CUpti_CallbackFunc Callback = [](void *, CUpti_CallbackDomain,
                                             CUpti_CallbackId,
                                             const void *) {}) const;
};

/// From any version of a kernel's record. Its figure for a thread's local
/// memory is always 0, so that is left out.
Footprint decodeFootprint(const auto &Kernel) {
  return {.Registers = Kernel.registersPerThread,
          .SharedBytes =
              uint32_t(Kernel.staticSharedMemory + Kernel.dynamicSharedMemory),
          .Threads = uint32_t(Kernel.blockX * Kernel.blockY * Kernel.blockZ),
          .Blocks = uint64_t(Kernel.gridX) * Kernel.gridY * Kernel.gridZ,
          .SharedCapacity = Kernel.isSharedMemoryCarveoutRequested
                                ? Kernel.sharedMemoryExecuted
                                : 0};
}

} // namespace gpubench::cuda

#endif // GPUBENCH_LIB_BACKEND_CUDA_CUPTI_H
