//===- HIPRuntime.cpp - AMD GPUs ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HIPLibrary.h"
#include "HelperImage.h"
#include "Installation.h"
#include "gpubench/Backend/GPU.h"
#include "gpubench/Backend/HIP.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Error.h"
#include <cmath>

using namespace gpubench;
using gpu::Handle;
using hip::HIPLibrary;

#define CALL(Name, ...) HIP.check(HIP.Name(__VA_ARGS__), #Name)

namespace {
class HIPRuntime final : public gpu::Runtime {
public:
  HIPRuntime(const HIPLibrary &HIP, int Ordinal,
             const hipDeviceProp_t &Properties)
      : HIP(HIP), Ordinal(Ordinal), Properties(Properties),
        Info(HIP.describe(Ordinal, Properties)),
        WallClockKHz(HIP.wallClockKHz(Ordinal)) {}

  const DeviceInfo &info() const override { return Info; }
  /// The slowest wall clocks run at 25 MHz.
  double tickNs() const override {
    return WallClockKHz ? 1e6 / WallClockKHz : 40;
  }
  StringRef helperImage() const override { return HelperImage; }

  Error open() override;
  Expected<Handle> loadModule(StringRef Image) override;
  Expected<gpu::Function> findFunction(const Handle &Module, StringRef Name,
                                       const LaunchShape &Shape) override;
  void inspect(gpu::Function Kernel, const LaunchShape &Shape,
               Footprint &Uses) override;
  Error launch(gpu::Function Kernel, const LaunchShape &Shape,
               ArrayRef<void *> Args) override;
  Error synchronize() override { return CALL(hipStreamSynchronize, stream()); }
  Error synchronizeDevice() override { return CALL(hipDeviceSynchronize); }
  Error checkSeesAllWork() override {
    if (Error E = hip::checkOneRuntime())
      return makeCaseError(ErrorKind::Other, toString(std::move(E)));
    return Error::success();
  }
  void *nativeStream() const override { return Stream.get(); }

  Expected<DeviceMemory> allocate(uint64_t Bytes) override;
  Expected<DeviceMemory> allocateShared(uint64_t Bytes) override;
  Expected<std::string> exportMemory(void *Data) override;
  Expected<DeviceMemory> importMemory(StringRef Exported) override;
  Error transfer(void *To, const void *From, uint64_t Bytes) override;

  Expected<Handle> createEvent() override;
  Error record(const Handle &Event) override {
    return CALL(hipEventRecord, hipEvent_t(Event.get()), stream());
  }
  Expected<double> elapsedNs(const Handle &Start, const Handle &End) override;

  /// HIP has no way to mark lines as persisting.
  Error releasePersistingLines() override { return Error::success(); }
  bool hasTracer() const override { return false; }
  Expected<std::unique_ptr<gpu::Tracer>> createTracer() override {
    return makeError("the HIP backend cannot trace");
  }

private:
  hipStream_t stream() const { return hipStream_t(Stream.get()); }
  Error checkShape(const LaunchShape &Shape, int MaxThreads) const;

  HIPLibrary HIP;
  int Ordinal;
  hipDeviceProp_t Properties;
  DeviceInfo Info;
  int WallClockKHz;
  std::string HelperImage;
  Handle Stream;
};
} // namespace

template <typename T> static Handle own(T *Object, hipError_t (*Destroy)(T *)) {
  return {Object, [=](void *Raw) { (void)Destroy(static_cast<T *>(Raw)); }};
}

Error HIPRuntime::open() {
  if (Error E =
          hip::makeHelperImage(Info.Target, WallClockKHz).moveInto(HelperImage))
    return addContext("cannot compile the helper kernels", std::move(E));
  if (Error E = CALL(hipSetDevice, Ordinal))
    return E;
  hipStream_t Raw;
  if (Error E = CALL(hipStreamCreateWithFlags, &Raw, hipStreamNonBlocking))
    return E;
  Stream = own(Raw, HIP.hipStreamDestroy);
  return Error::success();
}

Expected<Handle> HIPRuntime::loadModule(StringRef Image) {
  // HIP does not promise to copy the image.
  auto Kept = std::make_shared<std::string>(Image);
  hipModule_t Module;
  if (Error E = CALL(hipModuleLoadData, &Module, Kept->data()))
    return E;
  return Handle(Module, [Kept, Unload = HIP.hipModuleUnload](void *Raw) {
    (void)Unload(hipModule_t(Raw));
  });
}

/// HIP answers most of these with a bare hipErrorInvalidValue.
Error HIPRuntime::checkShape(const LaunchShape &Shape, int MaxThreads) const {
  auto Refuse = [](const Twine &Why) {
    return makeCaseError(ErrorKind::Launch, Why);
  };
  auto [X, Y, Z] = Shape.Block;
  if (double(X) * Y * Z > MaxThreads)
    return Refuse("a block of " + Twine(X) + "x" + Twine(Y) + "x" + Twine(Z) +
                  " is too large: this kernel allows " + Twine(MaxThreads) +
                  " threads");
  for (unsigned Axis = 0; Axis != 3; ++Axis)
    if (uint64_t(Shape.Grid[Axis]) * Shape.Block[Axis] > UINT32_MAX)
      return Refuse("the grid is too large: HIP allows fewer than 2^32 threads "
                    "along an axis");
  if (Shape.SharedBytes > Properties.sharedMemPerBlock)
    return Refuse("cannot give the kernel " + Twine(Shape.SharedBytes) +
                  " bytes of dynamic shared memory: a block has " +
                  Twine(Properties.sharedMemPerBlock));
  if (Shape.Cluster)
    return Refuse("the HIP backend cannot launch clusters of blocks");
  if (Shape.Cooperative && !HIP.LaunchCooperative)
    return Refuse(Info.Runtime + " cannot launch this kernel cooperatively");
  return Error::success();
}

Expected<gpu::Function> HIPRuntime::findFunction(const Handle &Module,
                                                 StringRef Name,
                                                 const LaunchShape &Shape) {
  hipFunction_t Kernel;
  if (Error E = CALL(hipModuleGetFunction, &Kernel, hipModule_t(Module.get()),
                     Name.str().c_str()))
    return E;
  int MaxThreads = 0;
  if (Error E = CALL(hipFuncGetAttribute, &MaxThreads,
                     HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, Kernel))
    return E;
  if (Error E = checkShape(Shape, MaxThreads))
    return E;
  return Kernel;
}

void HIPRuntime::inspect(gpu::Function Kernel, const LaunchShape &Shape,
                         Footprint &Uses) {
  auto *Function = hipFunction_t(const_cast<void *>(Kernel));
  auto Ask = [&](hipFunction_attribute Attribute) -> std::optional<uint32_t> {
    int Value = 0;
    if (!HIP.succeeded(HIP.hipFuncGetAttribute(&Value, Attribute, Function)))
      return std::nullopt;
    return Value;
  };
  Uses.Registers = Ask(HIP_FUNC_ATTRIBUTE_NUM_REGS).value_or(0);
  Uses.LocalBytes = Ask(HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  Uses.SharedBytes += Ask(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES).value_or(0);
  if (int Resident = 0;
      HIP.succeeded(HIP.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
          &Resident, Function, Uses.Threads, Shape.SharedBytes)))
    Uses.ResidentBlocks = Resident;
}

Error HIPRuntime::launch(gpu::Function Kernel, const LaunchShape &Shape,
                         ArrayRef<void *> Args) {
  auto *Function = hipFunction_t(const_cast<void *>(Kernel));
  auto **Params = const_cast<void **>(Args.data());
  const Dim3 &G = Shape.Grid, &B = Shape.Block;
  if (Shape.Cooperative)
    return HIP.check(HIP.LaunchCooperative(Function, G[0], G[1], G[2], B[0],
                                           B[1], B[2], Shape.SharedBytes,
                                           stream(), Params),
                     "hipModuleLaunchCooperativeKernel");
  return CALL(hipModuleLaunchKernel, Function, G[0], G[1], G[2], B[0], B[1],
              B[2], Shape.SharedBytes, stream(), Params, nullptr);
}

Expected<DeviceMemory> HIPRuntime::allocate(uint64_t Bytes) {
  void *Data = nullptr;
  if (Error E = CALL(hipMalloc, &Data, Bytes))
    return E;
  return own(Data, HIP.hipFree);
}

Expected<DeviceMemory> HIPRuntime::allocateShared(uint64_t Bytes) {
  // Unless it is coherent, a running kernel does not see what the host writes.
  void *Data = nullptr;
  if (Error E = CALL(hipHostMalloc, &Data, Bytes,
                     hipHostMallocMapped | hipHostMallocCoherent))
    return E;
  return own(Data, HIP.hipHostFree);
}

Expected<std::string> HIPRuntime::exportMemory(void *Data) {
  hipIpcMemHandle_t Raw{};
  if (Error E = CALL(hipIpcGetMemHandle, &Raw, Data))
    return E;
  return std::string(Raw.reserved, sizeof(Raw.reserved));
}

Expected<DeviceMemory> HIPRuntime::importMemory(StringRef Exported) {
  hipIpcMemHandle_t Raw{};
  llvm::copy(Exported.take_front(sizeof(Raw.reserved)), Raw.reserved);
  void *Data = nullptr;
  // The only flag that HIP takes, hipIpcMemLazyEnablePeerAccess, was once 0.
  hipError_t Code = HIP.hipIpcOpenMemHandle(&Data, Raw, /*Flags=*/1);
  if (!HIP.succeeded(Code) && Code == hipErrorInvalidValue)
    Code = HIP.hipIpcOpenMemHandle(&Data, Raw, /*Flags=*/0);
  if (Error E = HIP.check(Code, "hipIpcOpenMemHandle"))
    return E;
  return own(Data, HIP.hipIpcCloseMemHandle);
}

Error HIPRuntime::transfer(void *To, const void *From, uint64_t Bytes) {
  if (Error E =
          CALL(hipMemcpyAsync, To, From, Bytes, hipMemcpyDefault, stream()))
    return E;
  return synchronize();
}

Expected<Handle> HIPRuntime::createEvent() {
  hipEvent_t Event;
  if (Error E = CALL(hipEventCreate, &Event))
    return E;
  return own(Event, HIP.hipEventDestroy);
}

Expected<double> HIPRuntime::elapsedNs(const Handle &Start, const Handle &End) {
  float Ms = 0;
  if (Error E = CALL(hipEventElapsedTime, &Ms, hipEvent_t(Start.get()),
                     hipEvent_t(End.get())))
    return E;
  return std::round(Ms * 1e6);
}

static Expected<std::unique_ptr<Device>> createDevice(const HIPLibrary &HIP,
                                                      int Ordinal) {
  hipDeviceProp_t Properties;
  if (Error E = CALL(hipGetDeviceProperties, &Properties, Ordinal))
    return E;
  return gpu::createDevice(
      std::make_unique<HIPRuntime>(HIP, Ordinal, Properties));
}

Expected<std::unique_ptr<Device>> gpubench::createHIPDevice(int Ordinal) {
  Expected<HIPLibrary> HIP = HIPLibrary::load();
  if (!HIP)
    return HIP.takeError();
  return createDevice(*HIP, Ordinal);
}

Expected<int> gpubench::currentHIPDevice() {
  HIPLibrary HIP;
  if (Error E = HIPLibrary::load().moveInto(HIP))
    return E;
  int Ordinal = 0;
  if (Error E = CALL(hipGetDevice, &Ordinal))
    return E;
  return Ordinal;
}

Expected<std::vector<std::unique_ptr<Device>>> gpubench::findHIPDevices() {
  Expected<HIPLibrary> HIP = HIPLibrary::load();
  if (!HIP)
    return HIP.takeError();
  std::vector<std::unique_ptr<Device>> Devices;
  for (int Ordinal = 0; Ordinal != HIP->NumDevices; ++Ordinal)
    if (Error E = createDevice(*HIP, Ordinal).moveInto(Devices.emplace_back()))
      return E;
  return Devices;
}
