//===- GPUDevice.cpp - A GPU as a device ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "GPUTimer.h"
#include "gpubench/Measure/HostCode.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Sampling/Explanation.h"

using namespace gpubench;
using namespace gpubench::gpu;

Profiler::~Profiler() = default;
Runtime::~Runtime() = default;

namespace {
class GPUKernel final : public LoadedKernel {
public:
  GPUKernel(Runtime &Vendor, Handle Module, Function Entry,
            const LaunchShape &Shape, const Footprint &Uses)
      : Vendor(Vendor), Module(std::move(Module)), Entry(Entry), Shape(Shape),
        Uses(Uses) {}

  std::optional<Footprint> footprint() const override {
    return Uses.Registers ? std::optional(Uses) : std::nullopt;
  }

  Error launch(ArrayRef<void *> Args, uint64_t Calls) override {
    for (; Calls; --Calls)
      if (Error E = Vendor.launch(Entry, Shape, Args))
        return E;
    return Error::success();
  }

private:
  Runtime &Vendor;
  Handle Module;
  Function Entry;
  LaunchShape Shape;
  Footprint Uses;
};

class GPUEntry final : public LoadedKernel {
public:
  GPUEntry(Runtime &Vendor, std::unique_ptr<LoadedKernel> Code)
      : Vendor(Vendor), Code(std::move(Code)) {}

  Error setUp(ArrayRef<void *> Args) override {
    return settle(Code->setUp(Args));
  }
  Error launch(ArrayRef<void *> Args, uint64_t Calls) override {
    return settle(Code->launch(Args, Calls));
  }

private:
  /// After a failure, waits for what the entry did start, before its code is
  /// unloaded. A fault of that work is the deeper cause.
  Error settle(Error Failed) {
    if (!Failed)
      return Error::success();
    if (Error Fault = Vendor.synchronizeDevice())
      return addCaseContext(takeFailure(std::move(Failed)).Message,
                            std::move(Fault));
    return Failed;
  }

  Runtime &Vendor;
  std::unique_ptr<LoadedKernel> Code;
};

class GPUDevice final : public Device {
public:
  explicit GPUDevice(std::unique_ptr<Runtime> Vendor)
      : Vendor(std::move(Vendor)) {}

  const DeviceInfo &info() const override { return Vendor->info(); }

  Error open() override {
    if (Error E = Vendor->open())
      return E;
    return Helpers::create(*Vendor).moveInto(Tools);
  }

  SmallVector<TimerKind, 2> timers() const override {
    if (Vendor->hasTracer())
      return {TimerKind::CUPTI, TimerKind::Events, TimerKind::Host};
    return {TimerKind::Events, TimerKind::Host};
  }

  Expected<std::unique_ptr<Timer>> createTimer(TimerKind Kind) override {
    if (Kind == TimerKind::Host)
      return createWallTimer(*Tools);
    return Kind == TimerKind::CUPTI ? createTraceTimer(*Tools)
                                    : createEventTimer(*Tools);
  }

  Expected<std::unique_ptr<LoadedKernel>>
  load(const CompiledKernel &Code, const LaunchShape &Shape) override {
    if (Code.IsEntry) {
      auto Loaded = loadHostCode(Code, Vendor->nativeStream());
      if (!Loaded)
        return Loaded.takeError();
      return std::make_unique<GPUEntry>(*Vendor, std::move(*Loaded));
    }
    Expected<Handle> Module = Vendor->loadModule(Code.Image);
    if (!Module)
      return Module.takeError();
    Expected<Function> Entry =
        Vendor->findFunction(*Module, Code.Symbol, Shape);
    if (!Entry)
      return Entry.takeError();
    Footprint Uses = findFootprint(Code, Shape);
    Vendor->inspect(*Entry, Shape, Uses);
    return std::make_unique<GPUKernel>(*Vendor, std::move(*Module), *Entry,
                                       Shape, Uses);
  }

  Expected<TensorMap::Encoded> encode(const TensorMap &Map,
                                      void *Data) override {
    auto Encoded = Vendor->encode(Map, Data);
    if (!Encoded)
      return Encoded.takeError();
    return *Encoded ? **Encoded : Device::encode(Map, Data);
  }

  Expected<DeviceMemory> allocate(uint64_t Bytes) override {
    return Vendor->allocate(Bytes);
  }
  Expected<SharedMemory> share(uint64_t Bytes) override {
    // Smaller allocations lie in one block, which would be shared whole.
    constexpr uint64_t BlockBytes = uint64_t(2) << 20;
    SharedMemory Shared;
    if (Error E =
            allocate(llvm::alignTo(Bytes, BlockBytes)).moveInto(Shared.Memory))
      return E;
    if (Error E =
            Vendor->exportMemory(Shared.Memory.get()).moveInto(Shared.Handle))
      return E;
    return Shared;
  }
  Expected<DeviceMemory> attach(StringRef Exported, uint64_t) override {
    return Vendor->importMemory(Exported);
  }
  Error upload(void *To, const void *From, uint64_t Bytes) override {
    return Vendor->transfer(To, From, Bytes);
  }
  Error download(void *To, const void *From, uint64_t Bytes) override {
    return Vendor->transfer(To, From, Bytes);
  }
  Error copy(void *To, const void *From, uint64_t Bytes) override {
    return Tools->copy(To, From, Bytes);
  }
  Error repack(const Repacking &Work) override { return Tools->repack(Work); }
  Error fill(const ElementSpan &Span, const FillPattern &Pattern) override {
    return Tools->fill(Span, Pattern);
  }
  Expected<ScanResult> scan(const ElementSpan &Span,
                            const ElementTest &Test) override {
    return Tools->scan(Span, Test);
  }
  Error synchronize() override { return Vendor->synchronizeDevice(); }

private:
  std::unique_ptr<Runtime> Vendor;
  std::unique_ptr<Helpers> Tools;
};
} // namespace

std::unique_ptr<Device> gpu::createDevice(std::unique_ptr<Runtime> Vendor) {
  return std::make_unique<GPUDevice>(std::move(Vendor));
}
