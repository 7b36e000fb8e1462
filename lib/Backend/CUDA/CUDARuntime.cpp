//===- CUDARuntime.cpp - An NVIDIA GPU ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CUPTITracer.h"
#include "HelperImage.h"
#include "NVML.h"
#include "RangeProfiler.h"
#include "UUID.h"
#include "gpubench/Backend/CUDA.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Error.h"
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <future>
#include <sys/utsname.h>

using namespace gpubench;
using gpu::Handle;

/// Which codes ruin a context varies with the release, so this tries it.
static ErrorKind kindOf(cudaError_t Code) {
  if (Code == cudaErrorLaunchTimeout)
    return ErrorKind::Timeout;
  if (cudaDeviceSynchronize() != cudaSuccess)
    return ErrorKind::Crash;
  return Code == cudaErrorMemoryAllocation ? ErrorKind::OutOfMemory
                                           : ErrorKind::Launch;
}

static Error check(cudaError_t Code, const Twine &Call) {
  if (Code == cudaSuccess)
    return Error::success();
  return makeCaseError(kindOf(Code), Twine(cudaGetErrorString(Code)) + " (" +
                                         cudaGetErrorName(Code) + " from " +
                                         Call + ")");
}

/// The runtime has the driver's numbers for its errors.
static Error check(CUresult Code, const Twine &Call) {
  return check(static_cast<cudaError_t>(Code), Call);
}

static std::string formatVersion(int Version) {
  return (Twine(Version / 1000) + "." + Twine(Version % 1000 / 10)).str();
}

static std::string formatDim(const Dim3 &D) {
  return (Twine(D[0]) + "x" + Twine(D[1]) + "x" + Twine(D[2])).str();
}

namespace {
class CUDARuntime final : public gpu::Runtime {
public:
  CUDARuntime(int Ordinal, const cudaDeviceProp &Properties);

  const DeviceInfo &info() const override { return Info; }
  double tickNs() const override { return 32; }
  StringRef helperImage() const override { return cuda::helperImage(); }

  Error open() override;
  Expected<Handle> loadModule(StringRef Image) override;
  Expected<gpu::Function> findFunction(const Handle &Module, StringRef Name,
                                       const LaunchShape &Shape) override;
  void inspect(gpu::Function Kernel, const LaunchShape &Shape,
               Footprint &Uses) override;
  Error launch(gpu::Function Kernel, const LaunchShape &Shape,
               ArrayRef<void *> Args) override;
  Expected<std::optional<TensorMap::Encoded>> encode(const TensorMap &Map,
                                                     void *Data) override;
  Error synchronize() override {
    return check(cudaStreamSynchronize(stream()), "cudaStreamSynchronize");
  }

  Error synchronizeDevice() override {
    return check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  }
  bool canOrderStreams() const override { return Context != nullptr; }
  Error holdOtherStreams() override;
  Error awaitOtherStreams() override;
  void *nativeStream() const override { return Stream.get(); }
  Expected<DeviceMemory> allocate(uint64_t Bytes) override;
  Expected<DeviceMemory> allocateShared(uint64_t Bytes) override;
  Expected<std::string> exportMemory(void *Data) override;
  Expected<DeviceMemory> importMemory(StringRef Exported) override;
  Error transfer(void *To, const void *From, uint64_t Bytes) override;

  Expected<Handle> createEvent() override;
  Error record(const Handle &Event) override {
    return check(cudaEventRecord(cudaEvent_t(Event.get()), stream()),
                 "cudaEventRecord");
  }
  Expected<double> elapsedNs(const Handle &Start, const Handle &End) override;

  Error releasePersistingLines() override {
    return check(cudaCtxResetPersistingL2Cache(),
                 "cudaCtxResetPersistingL2Cache");
  }
  bool hasTracer() const override { return true; }
  Expected<std::unique_ptr<gpu::Tracer>> createTracer() override {
    return cuda::createCUPTITracer();
  }
  gpu::Profiler *profiler() override { return Counters.get(); }
  Conditions readConditions() override { return Monitor->readConditions(); }
  double readPowerShare() override { return Monitor->readPowerShare(); }
  std::optional<double> readEnergy() override { return Monitor->readEnergy(); }

private:
  cudaStream_t stream() const { return cudaStream_t(Stream.get()); }
  Error prepareOrdering();

  int Ordinal;
  DeviceInfo Info;
  Handle Stream;
  /// Null if the driver cannot order a whole context, which came in CUDA 12.5.
  CUcontext Context = nullptr;
  CUresult (*ContextWaitEvent)(CUcontext, CUevent) = nullptr;
  CUresult (*ContextRecordEvent)(CUcontext, CUevent) = nullptr;
  Handle OrderingEvent;
  decltype(cuTensorMapEncodeTiled) *EncodeTiled = nullptr;
  std::optional<cuda::NVMLDevice> Monitor;
  std::unique_ptr<gpu::Profiler> Counters;
};
} // namespace

CUDARuntime::CUDARuntime(int Ordinal, const cudaDeviceProp &Properties)
    : Ordinal(Ordinal) {
  auto Hertz = [&](cudaDeviceAttr Attribute) {
    int KHz = 0;
    return cudaDeviceGetAttribute(&KHz, Attribute, Ordinal) ? 0 : KHz * 1e3;
  };
  Info.Backend = BackendKind::CUDA;
  Info.Name = Properties.name;
  Info.UUID = cuda::formatUUID(Properties.uuid.bytes);
  Info.Arch = "sm_" + std::to_string(10 * Properties.major + Properties.minor);
  Info.Target = Info.Arch + (Properties.major >= 9 ? "a" : "");
  Info.MemoryBytes = Properties.totalGlobalMem;
  Info.CacheBytes = Properties.l2CacheSize;
  Info.NumMultiprocessors = Properties.multiProcessorCount;
  Info.MultiprocessorThreads = Properties.maxThreadsPerMultiProcessor;
  Info.PeakClockHz = Hertz(cudaDevAttrClockRate);
  // The memory transfers on both edges of its clock.
  Info.PeakBytesPerSecond =
      2 * Hertz(cudaDevAttrMemoryClockRate) * Properties.memoryBusWidth / 8;
  Info.Runtime = "CUDA " + formatVersion(CUDART_VERSION);
  if (int Version = 0; cudaDriverGetVersion(&Version) == cudaSuccess)
    Info.Driver = "CUDA " + formatVersion(Version);
  if (utsname System; uname(&System) == 0)
    Info.Machine = System.nodename;
}

Error CUDARuntime::open() {
  // NVML takes about as long to start as a context does.
  auto Starting = std::async(std::launch::async,
                             [this] { return cuda::NVMLDevice(Info.UUID); });
  // A program that we are a guest in may have a context of its own making.
  if (int Current = 0; cudaGetDevice(&Current) || Current != Ordinal)
    if (Error E = check(cudaSetDevice(Ordinal), "cudaSetDevice"))
      return E;
  cudaStream_t Raw;
  if (Error E = check(cudaStreamCreateWithFlags(&Raw, cudaStreamNonBlocking),
                      "cudaStreamCreateWithFlags"))
    return E;
  Stream = Handle(Raw, [](void *S) { cudaStreamDestroy(cudaStream_t(S)); });
  Monitor.emplace(Starting.get());
  if (!Monitor->driverVersion().empty())
    Info.Driver = Monitor->driverVersion();
  if (Error E = prepareOrdering())
    return E;
  Counters = cuda::createRangeProfiler(Ordinal, Context);
  return Error::success();
}

static Handle ownEvent(cudaEvent_t Event) {
  return Handle(Event, [](void *Raw) { cudaEventDestroy(cudaEvent_t(Raw)); });
}

/// The driver's library is not linked, as a machine may lack it. A driver
/// refuses a \p Version that is later than its own.
static bool bindDriver(auto *&Function, const char *Name,
                       unsigned Version = 12000) {
  return cudaGetDriverEntryPointByVersion(
             Name, reinterpret_cast<void **>(&Function), Version,
             cudaEnableDefault, nullptr) == cudaSuccess &&
         Function;
}

Error CUDARuntime::prepareOrdering() {
  constexpr unsigned Since = 12050;
  CUresult (*GetCurrent)(CUcontext *) = nullptr;
  if (!bindDriver(GetCurrent, "cuCtxGetCurrent") ||
      !bindDriver(ContextWaitEvent, "cuCtxWaitEvent", Since) ||
      !bindDriver(ContextRecordEvent, "cuCtxRecordEvent", Since))
    return Error::success();
  cudaEvent_t Event;
  if (Error E = check(cudaEventCreateWithFlags(&Event, cudaEventDisableTiming),
                      "cudaEventCreateWithFlags"))
    return E;
  OrderingEvent = ownEvent(Event);
  return check(GetCurrent(&Context), "cuCtxGetCurrent");
}

Error CUDARuntime::holdOtherStreams() {
  if (Error E = record(OrderingEvent))
    return E;
  return check(ContextWaitEvent(Context, CUevent(OrderingEvent.get())),
               "cuCtxWaitEvent");
}

Error CUDARuntime::awaitOtherStreams() {
  auto *Event = CUevent(OrderingEvent.get());
  if (Error E = check(ContextRecordEvent(Context, Event), "cuCtxRecordEvent"))
    return E;
  return check(cudaStreamWaitEvent(stream(), Event), "cudaStreamWaitEvent");
}

Expected<Handle> CUDARuntime::loadModule(StringRef Image) {
  cudaLibrary_t Library;
  if (Error E = check(cudaLibraryLoadData(&Library, Image.data(), nullptr,
                                          nullptr, 0, nullptr, nullptr, 0),
                      "cudaLibraryLoadData"))
    return E;
  return Handle(Library, [](void *L) { cudaLibraryUnload(cudaLibrary_t(L)); });
}

Expected<gpu::Function> CUDARuntime::findFunction(const Handle &Module,
                                                  StringRef Name,
                                                  const LaunchShape &Shape) {
  cudaKernel_t Kernel;
  if (Error E = check(cudaLibraryGetKernel(&Kernel, cudaLibrary_t(Module.get()),
                                           Name.str().c_str()),
                      "cudaLibraryGetKernel"))
    return E;
  // Asking for its attributes loads a kernel that would load lazily.
  cudaFuncAttributes Limits;
  if (Error E = check(cudaFuncGetAttributes(&Limits, Kernel),
                      "cudaFuncGetAttributes"))
    return E;
  if (double(Shape.Block[0]) * Shape.Block[1] * Shape.Block[2] >
      Limits.maxThreadsPerBlock)
    return makeCaseError(ErrorKind::Launch,
                         "a block of " + formatDim(Shape.Block) +
                             " is too large: this kernel allows " +
                             Twine(Limits.maxThreadsPerBlock) + " threads");

  if (Shape.SharedBytes > unsigned(Limits.maxDynamicSharedSizeBytes))
    if (Error E = check(cudaFuncSetAttribute(
                            Kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                            Shape.SharedBytes),
                        "cudaFuncSetAttribute"))
      return addCaseContext("cannot give the kernel " +
                                Twine(Shape.SharedBytes) +
                                " bytes of dynamic shared memory",
                            std::move(E));
  constexpr unsigned PortableClusterSize = 8;
  if (const auto &Size = Shape.Cluster;
      Size && (*Size)[0] * (*Size)[1] * (*Size)[2] > PortableClusterSize)
    if (Error E = check(
            cudaFuncSetAttribute(
                Kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1),
            "cudaFuncSetAttribute"))
      return E;
  return Kernel;
}

void CUDARuntime::inspect(gpu::Function Kernel, const LaunchShape &Shape,
                          Footprint &Uses) {
  cudaFuncAttributes Own;
  int Resident = 0;
  if (cudaFuncGetAttributes(&Own, Kernel) ||
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(
          &Resident, Kernel, Uses.Threads, Shape.SharedBytes))
    return;
  Uses.Registers = Own.numRegs;
  Uses.LocalBytes = Own.localSizeBytes;
  Uses.SharedBytes = Own.sharedSizeBytes + Shape.SharedBytes;
  Uses.ResidentBlocks = Resident;
}

Error CUDARuntime::launch(gpu::Function Kernel, const LaunchShape &Shape,
                          ArrayRef<void *> Args) {
  SmallVector<cudaLaunchAttribute, 2> Attributes;
  if (const auto &Size = Shape.Cluster) {
    cudaLaunchAttribute &Cluster = Attributes.emplace_back();
    Cluster.id = cudaLaunchAttributeClusterDimension;
    Cluster.val.clusterDim = {(*Size)[0], (*Size)[1], (*Size)[2]};
  }
  if (Shape.Cooperative) {
    cudaLaunchAttribute &Cooperative = Attributes.emplace_back();
    Cooperative.id = cudaLaunchAttributeCooperative;
    Cooperative.val.cooperative = 1;
  }
  cudaLaunchConfig_t Config{{Shape.Grid[0], Shape.Grid[1], Shape.Grid[2]},
                            {Shape.Block[0], Shape.Block[1], Shape.Block[2]},
                            Shape.SharedBytes,
                            stream(),
                            Attributes.data(),
                            unsigned(Attributes.size())};
  cudaError_t Code =
      cudaLaunchKernelExC(&Config, Kernel, const_cast<void **>(Args.data()));
  // A crash is the fault of earlier work, and not of this shape.
  if (Code == cudaSuccess || kindOf(Code) != ErrorKind::Launch)
    return check(Code, "cudaLaunchKernelExC");
  return addCaseContext("cannot launch a grid of " + formatDim(Shape.Grid) +
                            " blocks of " + formatDim(Shape.Block),
                        check(Code, "cudaLaunchKernelExC"));
}

Expected<std::optional<TensorMap::Encoded>>
CUDARuntime::encode(const TensorMap &Map, void *Data) {
  if (!EncodeTiled && !bindDriver(EncodeTiled, "cuTensorMapEncodeTiled"))
    return std::nullopt;
  size_t Rank = Map.Shape.size();
  // The driver reads as many of each as the rank says, and refuses a null list.
  std::vector<cuuint64_t> Strides = Map.StridesBytes;
  std::vector<cuuint32_t> Box = Map.Box, Steps(Rank, 1);
  Strides.resize(Rank);
  Box.resize(Rank);
  CUtensorMap Result;
  if (Error E = check(
          EncodeTiled(&Result, CUtensorMapDataType(Map.DataType), Rank, Data,
                      Map.Shape.data(), Strides.data(), Box.data(),
                      Steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
                      CUtensorMapSwizzle(Map.Swizzle),
                      CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                      Map.PadsWithNaN
                          ? CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
                          : CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE),
          "cuTensorMapEncodeTiled"))
    return E;
  return llvm::bit_cast<TensorMap::Encoded>(Result);
}

Expected<DeviceMemory> CUDARuntime::allocate(uint64_t Bytes) {
  void *Data = nullptr;
  if (Error E = check(cudaMalloc(&Data, Bytes), "cudaMalloc"))
    return E;
  return DeviceMemory(Data, cudaFree);
}

Expected<DeviceMemory> CUDARuntime::allocateShared(uint64_t Bytes) {
  void *Data = nullptr;
  if (Error E = check(cudaHostAlloc(&Data, Bytes, cudaHostAllocMapped),
                      "cudaHostAlloc"))
    return E;
  return DeviceMemory(Data, cudaFreeHost);
}

Expected<std::string> CUDARuntime::exportMemory(void *Data) {
  cudaIpcMemHandle_t Raw;
  if (Error E = check(cudaIpcGetMemHandle(&Raw, Data), "cudaIpcGetMemHandle"))
    return E;
  return std::string(Raw.reserved, sizeof(Raw.reserved));
}

Expected<DeviceMemory> CUDARuntime::importMemory(StringRef Exported) {
  cudaIpcMemHandle_t Raw{};
  llvm::copy(Exported.take_front(sizeof(Raw.reserved)), Raw.reserved);
  void *Data = nullptr;
  if (Error E = check(
          cudaIpcOpenMemHandle(&Data, Raw, cudaIpcMemLazyEnablePeerAccess),
          "cudaIpcOpenMemHandle"))
    return E;
  return DeviceMemory(Data, cudaIpcCloseMemHandle);
}

Error CUDARuntime::transfer(void *To, const void *From, uint64_t Bytes) {
  if (Error E =
          check(cudaMemcpyAsync(To, From, Bytes, cudaMemcpyDefault, stream()),
                "cudaMemcpyAsync"))
    return E;
  return synchronize();
}

Expected<Handle> CUDARuntime::createEvent() {
  cudaEvent_t Event;
  if (Error E = check(cudaEventCreate(&Event), "cudaEventCreate"))
    return E;
  return ownEvent(Event);
}

Expected<double> CUDARuntime::elapsedNs(const Handle &Start,
                                        const Handle &End) {
  float Ms = 0;
  if (Error E = check(cudaEventElapsedTime(&Ms, cudaEvent_t(Start.get()),
                                           cudaEvent_t(End.get())),
                      "cudaEventElapsedTime"))
    return E;
  return std::round(Ms * 1e6);
}

Expected<std::unique_ptr<Device>> gpubench::createCUDADevice(int Ordinal) {
  cudaDeviceProp Properties;
  if (Error E = check(cudaGetDeviceProperties(&Properties, Ordinal),
                      "cudaGetDeviceProperties"))
    return E;
  return gpu::createDevice(std::make_unique<CUDARuntime>(Ordinal, Properties));
}

Expected<CUDAContext> gpubench::currentCUDAContext() {
  if (probeCUDA() == CUDAState::Absent)
    return makeError("no NVIDIA GPU was found");
  CUDAContext Current;
  if (Error E = check(cudaGetDevice(&Current.Ordinal), "cudaGetDevice"))
    return E;
  // Each context has a default stream, whose identifier is never used again.
  unsigned long long ID = 0;
  if (Error E =
          check(cudaStreamGetId(cudaStreamLegacy, &ID), "cudaStreamGetId"))
    return E;
  Current.ID = ID;
  return Current;
}

Expected<std::vector<std::unique_ptr<Device>>> gpubench::findCUDADevices() {
  if (int Version = 0; cudaDriverGetVersion(&Version) || Version == 0)
    return makeError("no NVIDIA driver was found");
  int NumDevices = 0;
  if (Error E = check(cudaGetDeviceCount(&NumDevices), "cudaGetDeviceCount"))
    return E;
  std::vector<std::unique_ptr<Device>> Devices;
  for (int Ordinal = 0; Ordinal != NumDevices; ++Ordinal)
    if (Error E = createCUDADevice(Ordinal).moveInto(Devices.emplace_back()))
      return E;
  return Devices;
}
