//===- FakeProfiler.cpp - Counters without permission ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// CUPTI's range profiler as it answers a user who is no administrator.
///
//===----------------------------------------------------------------------===//

#include <cupti_result.h>

#define REFUSE(Name)                                                           \
  extern "C" CUptiResult cupti##Name(void *) {                                 \
    return CUPTI_ERROR_INSUFFICIENT_PRIVILEGES;                                \
  }

struct CUpti_Profiler_Initialize_Params;
extern "C" CUptiResult
cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params *) {
  return CUPTI_ERROR_INSUFFICIENT_PRIVILEGES;
}

// These only have to exist.
REFUSE(DeviceGetChipName)
REFUSE(ProfilerHostInitialize)
REFUSE(ProfilerHostDeinitialize)
REFUSE(ProfilerHostGetMetricProperties)
REFUSE(ProfilerHostConfigAddMetrics)
REFUSE(ProfilerHostGetConfigImageSize)
REFUSE(ProfilerHostGetConfigImage)
REFUSE(ProfilerHostEvaluateToGpuValues)
REFUSE(RangeProfilerEnable)
REFUSE(RangeProfilerDisable)
REFUSE(RangeProfilerGetCounterDataSize)
REFUSE(RangeProfilerCounterDataImageInitialize)
REFUSE(RangeProfilerSetConfig)
REFUSE(RangeProfilerStart)
REFUSE(RangeProfilerStop)
REFUSE(RangeProfilerDecodeData)
REFUSE(RangeProfilerGetCounterDataInfo)
