//===- GPU.h - What all GPUs share ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The thin layer that a vendor's backend provides, and the device that is
/// built on it.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_BACKEND_GPU_H
#define GPUBENCH_BACKEND_GPU_H

#include "gpubench/Measure/Device.h"

namespace gpubench::gpu {

/// Owns an event, a module or the like.
using Handle = std::unique_ptr<void, std::function<void(void *)>>;

/// A kernel of a module that is loaded.
using Function = const void *;

/// A stretch of work on the GPU, by the GPU's own clock.
struct Activity {
  enum class Kind : uint8_t {
    /// A kernel, copy or fill of the operation that is timed.
    Work,
    /// The helper kernel that comes before each sample, and again after it.
    Marker,
    /// Any other helper kernel.
    Helper,
  };

  Kind What = Kind::Work;
  /// The start is 0 if the GPU's timestamps were lost.
  uint64_t StartNs = 0, EndNs = 0;
  /// Rises, and may wrap, with the order in which the host launched the work.
  uint32_t Order = 0;
  /// The tracer's numbers for the GPUs that took part. They differ only for a
  /// copy from one to another.
  uint32_t Device = 0, Peer = 0;
  /// Whether it is a node of a graph.
  bool IsInGraph = false;
  /// The tracer's number for its stream.
  uint32_t Stream = 0;
  /// A kernel's symbol, or "copy" or "fill".
  std::string Name;
  /// A kernel's, without its local memory.
  std::optional<Footprint> Uses;
  /// What is set aside as local memory for all the threads that the GPU can
  /// hold. Even a kernel that uses none has some.
  uint64_t LocalPoolBytes = 0;

  static Kind classifyKernel(StringRef Name);
};

/// Reports when each piece of work started and ended.
class Tracer {
public:
  virtual ~Tracer();

  /// The finished work that has not been reported yet, in any order.
  virtual Expected<std::vector<Activity>> collect() = 0;
  /// While it is paused, kernels run without its instrumentation.
  virtual Error setPaused(bool) { return Error::success(); }
};

/// Reads a GPU's counters.
class Profiler {
public:
  using Step = function_ref<Error()>;

  virtual ~Profiler();

  /// Calls \p Prepare and \p Launch for each pass, and counts the kernels of
  /// the latter. Both must wait for their work. It fails only if they do.
  virtual Expected<Counts> count(ArrayRef<std::string> Names, Step Prepare,
                                 Step Launch) = 0;
  /// As Timer::releaseCounters().
  virtual void release() = 0;
};

/// One GPU through its vendor's runtime. All work goes to one stream. Failures
/// are CaseErrors that name the call and the vendor's code.
class Runtime {
public:
  virtual ~Runtime();

  virtual const DeviceInfo &info() const = 0;
  /// The resolution of the GPU's timestamps.
  virtual double tickNs() const = 0;

  virtual Error open() = 0;

  /// HelperKernels.cu, compiled for this vendor.
  virtual StringRef helperImage() const = 0;
  /// \p Image need not outlive the call.
  virtual Expected<Handle> loadModule(StringRef Image) = 0;
  /// Finds a kernel and makes it ready for launches of \p Shape, so that none
  /// has to wait for it to be loaded.
  virtual Expected<Function> findFunction(const Handle &Module, StringRef Name,
                                          const LaunchShape &Shape) = 0;
  /// Corrects \p Uses by what the runtime says of such a launch.
  virtual void inspect(Function Kernel, const LaunchShape &Shape,
                       Footprint &Uses) = 0;
  virtual Error launch(Function Kernel, const LaunchShape &Shape,
                       ArrayRef<void *> Args) = 0;
  /// Nothing if the vendor has no such maps.
  virtual Expected<std::optional<TensorMap::Encoded>> encode(const TensorMap &,
                                                             void * /*Data*/) {
    return std::nullopt;
  }
  virtual Error synchronize() = 0;
  /// Waits for every stream, not only our own.
  virtual Error synchronizeDevice() = 0;
  /// Fails if the process can launch work for which that does not wait.
  virtual Error checkSeesAllWork() { return Error::success(); }
  /// Whether the next two calls work.
  virtual bool canOrderStreams() const { return false; }
  /// Makes later work on any stream wait for what is now in ours.
  virtual Error holdOtherStreams() { return Error::success(); }
  /// Makes later work in our stream wait for what is now in any other.
  virtual Error awaitOtherStreams() { return Error::success(); }
  /// The vendor's handle of our stream.
  virtual void *nativeStream() const = 0;

  virtual Expected<DeviceMemory> allocate(uint64_t Bytes) = 0;
  /// Memory of the host that kernels can use at the same address.
  virtual Expected<DeviceMemory> allocateShared(uint64_t Bytes) = 0;
  /// A handle by which another process can map the allocation \p Data.
  virtual Expected<std::string> exportMemory(void *Data) = 0;
  virtual Expected<DeviceMemory> importMemory(StringRef Handle) = 0;
  /// Copies in either direction after all earlier work, and waits.
  virtual Error transfer(void *To, const void *From, uint64_t Bytes) = 0;

  virtual Expected<Handle> createEvent() = 0;
  virtual Error record(const Handle &Event) = 0;
  virtual Expected<double> elapsedNs(const Handle &Start,
                                     const Handle &End) = 0;

  /// Lets cache lines that were marked as persisting be evicted. The GPU must
  /// be idle.
  virtual Error releasePersistingLines() = 0;

  /// Whether createTracer() could work.
  virtual bool hasTracer() const = 0;
  virtual Expected<std::unique_ptr<Tracer>> createTracer() = 0;
  /// Null if the vendor has none.
  virtual Profiler *profiler() { return nullptr; }

  /// What the vendor's management library says of throttling and power.
  virtual Conditions readConditions() { return {}; }
  /// As Timer::readPowerShare().
  virtual double readPowerShare() { return 0; }
  /// The joules that the GPU has used since some start, if it tells them. They
  /// rise in steps. Any thread may ask.
  virtual std::optional<double> readEnergy() { return std::nullopt; }
};

std::unique_ptr<Device> createDevice(std::unique_ptr<Runtime> Vendor);

struct TracedSample {
  /// Both are 0 if some of the work has no timestamps.
  uint64_t TimeNs = 0, BusyNs = 0;
  /// The gap before the first work, if that is a graph and may have hidden work
  /// there. The times do not include it.
  uint64_t LeadingGapNs = 0;
  /// The sum of such gaps within TimeNs, which BusyNs does not include.
  uint64_t InnerGapsNs = 0;
  /// Each piece of work. Its pool is what it has beyond a marker's.
  std::vector<Activity> Parts;
};

/// Divides \p Trace among the last \p NumSamples pairs of markers. A sample has
/// the work that was launched between its markers, on any stream of their GPU.
/// Fails if markers are missing or a sample has no work. The trace counts time
/// in units of \p UnitNs, and so does the result.
Expected<std::vector<TracedSample>>
samplesFromTrace(std::vector<Activity> Trace, size_t NumSamples,
                 double UnitNs = 1);

} // namespace gpubench::gpu

#endif // GPUBENCH_BACKEND_GPU_H
