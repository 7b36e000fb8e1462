//===- InProcess.cpp - The GPU of another program -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Backend/InProcess.h"
#include "gpubench/Backend/CUDA.h"
#include "gpubench/Backend/HIP.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/SharedLibrary.h"

using namespace gpubench;

/// HIP's own header may be missing.
enum hipError_t : unsigned; // NOLINT(readability-identifier-naming)

/// This needs no HIP backend, so that a build without one refuses to measure
/// instead of timing the host. The call is the same in every version.
static bool seesAMDGPU(const std::string &RuntimePath) {
  std::optional<SharedLibrary> Runtime = SharedLibrary::findLoaded(RuntimePath);
  hipError_t (*CountDevices)(int *) = nullptr;
  if (!Runtime ||
      llvm::errorToBool(Runtime->bind(CountDevices, "hipGetDeviceCount")))
    return false;
  int NumDevices = 0;
  return CountDevices(&NumDevices) == 0 && NumDevices != 0;
}

GPUUse gpubench::probeGPU() {
  GPUUse Use;
#if GPUBENCH_HAVE_CUDA
  if (CUDAState State = probeCUDA(); State != CUDAState::Absent)
    Use = {BackendKind::CUDA, State == CUDAState::InUse};
#endif
  if (!Use.IsStarted &&
      llvm::any_of(SharedLibrary::listLoaded(HIPRuntimeName), seesAMDGPU))
    Use = {BackendKind::HIP, /*IsStarted=*/true};
  return Use;
}

static Error makeNotBuiltError(BackendKind Backend) {
  return makeError("gpubench was built without the " +
                   toString(Backend).upper() + " backend");
}

Expected<GPUContext> gpubench::currentGPU(BackendKind Backend) {
#if GPUBENCH_HAVE_CUDA
  if (Backend == BackendKind::CUDA) {
    Expected<CUDAContext> Current = currentCUDAContext();
    if (!Current)
      return Current.takeError();
    return GPUContext{Backend, Current->Ordinal, Current->ID};
  }
#endif
#if GPUBENCH_HAVE_HIP
  if (Backend == BackendKind::HIP) {
    Expected<int> Ordinal = currentHIPDevice();
    if (!Ordinal)
      return Ordinal.takeError();
    return GPUContext{Backend, *Ordinal};
  }
#endif
  return makeNotBuiltError(Backend);
}

Expected<std::unique_ptr<Device>>
gpubench::createGPU(BackendKind Backend, [[maybe_unused]] int Ordinal) {
#if GPUBENCH_HAVE_CUDA
  if (Backend == BackendKind::CUDA)
    return createCUDADevice(Ordinal);
#endif
#if GPUBENCH_HAVE_HIP
  if (Backend == BackendKind::HIP)
    return createHIPDevice(Ordinal);
#endif
  return makeNotBuiltError(Backend);
}
