//===- Device.h - Something that runs kernels -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The interface that each backend implements.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_MEASURE_DEVICE_H
#define GPUBENCH_MEASURE_DEVICE_H

#include "gpubench/Kernel/CompiledKernel.h"
#include "gpubench/Kernel/Elements.h"
#include "gpubench/Sampling/DeviceInfo.h"
#include "gpubench/Sampling/Timer.h"
#include <memory>

namespace gpubench {

/// Owns memory of a device, aligned to 256 bytes.
using DeviceMemory = std::unique_ptr<void, std::function<void(void *)>>;

/// Memory that other processes of this machine can map too.
struct SharedMemory {
  DeviceMemory Memory;
  /// What they know it by, in any bytes.
  std::string Handle;
};

/// A kernel that is ready to launch. Its device must outlive it.
class LoadedKernel {
public:
  virtual ~LoadedKernel();

  /// \p Args holds a pointer to the value of each parameter.
  virtual Error launch(ArrayRef<void *> Args, uint64_t Calls) = 0;

  /// Does what must be done once, before the first launch with \p Args.
  virtual Error setUp(ArrayRef<void *> Args);

  /// Nothing unless it is one kernel on a GPU.
  virtual std::optional<Footprint> footprint() const { return std::nullopt; }
};

/// Work is done in the order in which it is given, but perhaps later. Failures
/// are CaseErrors.
class Device {
public:
  virtual ~Device();

  virtual const DeviceInfo &info() const = 0;

  /// Starts to use the device. All that follows needs it.
  virtual Error open() = 0;

  /// Fails if this device has no such timer or it does not work. \p Kind is not
  /// TimerKind::Auto.
  virtual Expected<std::unique_ptr<Timer>> createTimer(TimerKind Kind) = 0;
  /// The timers that it may have, the truest first.
  virtual SmallVector<TimerKind, 2> timers() const = 0;

  virtual Expected<std::unique_ptr<LoadedKernel>>
  load(const CompiledKernel &Code, const LaunchShape &Shape) = 0;

  /// Fails unless the device has such maps.
  virtual Expected<TensorMap::Encoded> encode(const TensorMap &Map, void *Data);

  virtual Expected<DeviceMemory> allocate(uint64_t Bytes) = 0;
  virtual Expected<SharedMemory> share(uint64_t Bytes) = 0;
  /// Maps what another process shares. It must be let go before that frees it.
  virtual Expected<DeviceMemory> attach(StringRef Handle, uint64_t Bytes) = 0;
  virtual Error upload(void *To, const void *From, uint64_t Bytes) = 0;
  virtual Error download(void *To, const void *From, uint64_t Bytes) = 0;
  /// Within the device, between addresses that are aligned as allocations are.
  /// Timers do not count it.
  virtual Error copy(void *To, const void *From, uint64_t Bytes) = 0;
  /// Timers do not count this either.
  virtual Error repack(const Repacking &Work) = 0;
  virtual Error fill(const ElementSpan &Span, const FillPattern &Pattern) = 0;
  virtual Expected<ScanResult> scan(const ElementSpan &Span,
                                    const ElementTest &Test) = 0;

  /// Waits for all work, on any stream, and reports its faults.
  virtual Error synchronize() = 0;
};

} // namespace gpubench

#endif // GPUBENCH_MEASURE_DEVICE_H
