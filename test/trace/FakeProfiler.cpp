//===- FakeProfiler.cpp - Counters without a GPU --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// CUPTI's range profiler. It answers as to a user who is no administrator,
/// until a test says how many kernels a pass has. Each counts 100 of anything.
///
//===----------------------------------------------------------------------===//

#include <algorithm>
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

static size_t NumKernels, NumLost, MaxRanges;

extern "C" void fakeSetKernels(size_t Launched, size_t Lost) {
  NumKernels = Launched;
  NumLost = Lost;
}

static size_t numKept() { return std::min(NumKernels - NumLost, MaxRanges); }

#define DEFINE(Name, Params, ...)                                              \
  CUptiResult cupti##Name([[maybe_unused]] CUpti_##Params##_Params *P) {       \
    __VA_ARGS__;                                                               \
    return NumKernels ? CUPTI_SUCCESS : CUPTI_ERROR_INSUFFICIENT_PRIVILEGES;   \
  }

DEFINE(DeviceGetChipName, Device_GetChipName, P->pChipName = "GH100")
DEFINE(ProfilerInitialize, Profiler_Initialize)
DEFINE(ProfilerHostInitialize, Profiler_Host_Initialize)
DEFINE(ProfilerHostDeinitialize, Profiler_Host_Deinitialize)
DEFINE(ProfilerHostGetMetricProperties, Profiler_Host_GetMetricProperties)
DEFINE(ProfilerHostConfigAddMetrics, Profiler_Host_ConfigAddMetrics)
DEFINE(ProfilerHostGetConfigImageSize, Profiler_Host_GetConfigImageSize)
DEFINE(ProfilerHostGetConfigImage, Profiler_Host_GetConfigImage)
DEFINE(ProfilerHostEvaluateToGpuValues, Profiler_Host_EvaluateToGpuValues,
       std::fill_n(P->pMetricValues, P->numMetrics, 100))
DEFINE(RangeProfilerEnable, RangeProfiler_Enable)
DEFINE(RangeProfilerDisable, RangeProfiler_Disable)
DEFINE(RangeProfilerGetCounterDataSize, RangeProfiler_GetCounterDataSize)
DEFINE(RangeProfilerCounterDataImageInitialize,
       RangeProfiler_CounterDataImage_Initialize)
DEFINE(RangeProfilerSetConfig, RangeProfiler_SetConfig,
       MaxRanges = P->maxRangesPerPass)
DEFINE(RangeProfilerStart, RangeProfiler_Start)
DEFINE(RangeProfilerStop, RangeProfiler_Stop, P->isAllPassSubmitted = true)
DEFINE(RangeProfilerDecodeData, RangeProfiler_DecodeData,
       P->numOfRangeDropped = NumKernels - numKept())
DEFINE(RangeProfilerGetCounterDataInfo, RangeProfiler_GetCounterDataInfo,
       P->numTotalRanges = numKept())
