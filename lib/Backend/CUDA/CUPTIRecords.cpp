//===- CUPTIRecords.cpp - Reading CUPTI's records -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each structure here is one that CUDA 12.8 has, and that later versions of
/// the record begin with.
///
//===----------------------------------------------------------------------===//

#include "CUPTIRecords.h"
#include "CUPTI.h"

using namespace gpubench;
using gpu::Activity;

template <typename Record>
static Activity decodeCommon(const CUpti_Activity &Raw, StringRef Name) {
  const auto &Own = reinterpret_cast<const Record &>(Raw);
  return {.StartNs = Own.start,
          .EndNs = Own.end,
          .Order = Own.correlationId,
          .Device = Own.deviceId,
          .Peer = Own.deviceId,
          .IsInGraph = Own.graphId != 0,
          .Stream = Own.streamId,
          .Name = Name.str()};
}

std::optional<Activity> cuda::decodeActivity(const CUpti_Activity &Raw) {
  switch (Raw.kind) {
  case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: {
    const auto &Own = reinterpret_cast<const CUpti_ActivityKernel9 &>(Raw);
    Activity Kernel = decodeCommon<CUpti_ActivityKernel9>(Raw, Own.name);
    Kernel.What = Activity::classifyKernel(Own.name);
    Kernel.Uses = decodeFootprint(Own);
    Kernel.LocalPoolBytes = Own.localMemoryTotal_v2;
    return Kernel;
  }
  case CUPTI_ACTIVITY_KIND_MEMCPY:
    return decodeCommon<CUpti_ActivityMemcpy5>(Raw, "copy");
  case CUPTI_ACTIVITY_KIND_MEMCPY2: {
    const auto &Own = reinterpret_cast<const CUpti_ActivityMemcpyPtoP4 &>(Raw);
    Activity Copy = decodeCommon<CUpti_ActivityMemcpyPtoP4>(Raw, "copy");
    Copy.Device = Own.srcDeviceId;
    Copy.Peer = Own.dstDeviceId;
    return Copy;
  }
  case CUPTI_ACTIVITY_KIND_MEMSET:
    return decodeCommon<CUpti_ActivityMemset4>(Raw, "fill");
  default:
    return std::nullopt;
  }
}
