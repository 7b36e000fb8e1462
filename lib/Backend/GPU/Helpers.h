//===- Helpers.h - Launching the helper kernels -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The host's side of HelperKernels.cu.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_GPU_HELPERS_H
#define GPUBENCH_LIB_BACKEND_GPU_HELPERS_H

#include "HelperKernels.h"
#include "gpubench/Backend/GPU.h"
#include <array>

namespace gpubench::gpu {

class Helpers {
public:
  /// \p Vendor must be open.
  static Expected<std::unique_ptr<Helpers>> create(Runtime &Vendor);

  Runtime &runtime() const { return Vendor; }

  Error copy(void *To, const void *From, uint64_t Bytes);
  Error repack(const Repacking &Work);
  Error fill(const ElementSpan &Span, const FillPattern &Pattern);
  Expected<ScanResult> scan(const ElementSpan &Span, const ElementTest &Test);

  /// Makes sure that flush() need not allocate for \p Cache.
  Error reserve(CacheMode Cache);
  /// These queue their kernel, unless there is nothing for it to do.
  Error flush(CacheMode Cache);
  Error rest(double Ns);

  /// Queues a marker, which measures the clock. The sample \p Slot of a batch
  /// has one before it and one after it.
  Error mark(unsigned Slot, bool IsEnd);
  /// Waits for a batch, and adds the clocks that its markers found.
  Error readClocks(MutableArrayRef<Sample> Samples);

  /// Work that is queued after closeGate() starts after openGate(), or when it
  /// has waited for \p LimitNs, in case queueing has to wait for the GPU.
  Error closeGate(double LimitNs);
  void openGate();

  /// Runs a kernel for some milliseconds, and returns how long it took by its
  /// own clock.
  Expected<uint64_t> watch();
  /// Whether the GPU gives time to another process. Takes milliseconds.
  Expected<bool> isShared();

private:
  enum Kernel : uint8_t {
    Flush,
    Marker,
    Gate,
    Watch,
    Copy,
    Repack,
    Fill,
    Scan,
    Count
  };

  explicit Helpers(Runtime &Vendor) : Vendor(Vendor) {}

  Mailbox *mailbox() const { return static_cast<Mailbox *>(Box.get()); }
  unsigned maxBlocks() const { return 8 * Vendor.info().NumMultiprocessors; }
  LaunchShape shapeFor(uint64_t NumItems) const;
  uint64_t ballastBytes() const { return evictionBytes(Vendor.info()); }

  template <typename... Ts>
  Error launch(Kernel Which, const LaunchShape &Shape, Ts... Args) {
    return Vendor.launch(Functions[Which], Shape, {&Args...});
  }

  Runtime &Vendor;
  Handle Module;
  std::array<Function, Count> Functions{};
  DeviceMemory Box, ScanResults, Clocks, Ballast;
};

} // namespace gpubench::gpu

#endif // GPUBENCH_LIB_BACKEND_GPU_HELPERS_H
