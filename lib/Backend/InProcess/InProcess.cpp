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

// The vendors' own headers may be missing.
// NOLINTBEGIN(readability-identifier-naming)
enum cudaError_enum : unsigned;
enum hipError_t : unsigned;
// NOLINTEND(readability-identifier-naming)

/// Whether the process has loaded \p Library, and its function \p Name counts a
/// device. This needs no backend, so that a build without one refuses to
/// measure instead of timing the host.
template <typename Status>
static bool seesGPU(StringRef Library, const char *Name) {
  return llvm::any_of(SharedLibrary::listLoaded(Library), [&](auto &Path) {
    std::optional<SharedLibrary> Loaded = SharedLibrary::findLoaded(Path);
    Status (*Count)(int *) = nullptr;
    int NumDevices = 0;
    return Loaded && !llvm::errorToBool(Loaded->bind(Count, Name)) &&
           Count(&NumDevices) == 0 && NumDevices != 0;
  });
}

GPUUse gpubench::probeGPU() {
  GPUUse Use;
#if GPUBENCH_HAVE_CUDA
  if (CUDAState State = probeCUDA(); State != CUDAState::Absent)
    Use = {BackendKind::CUDA, State == CUDAState::InUse};
#else
  // The driver counts only once the process has started it.
  if (seesGPU<cudaError_enum>("libcuda.so", "cuDeviceGetCount"))
    Use = {BackendKind::CUDA, /*IsStarted=*/true};
#endif
  if (!Use.IsStarted &&
      seesGPU<hipError_t>(HIPRuntimeName, "hipGetDeviceCount"))
    Use = {BackendKind::HIP, /*IsStarted=*/true};
  return Use;
}

static Error makeNotBuiltError(BackendKind Backend) {
  return makeError("gpubench was built without the " +
                   toString(Backend).upper() +
                   " backend; code for the CPU can use the backend 'host'");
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
