//===- Store.h - Arrays in shared memory ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PYTHON_STORE_H
#define GPUBENCH_LIB_PYTHON_STORE_H

#include "gpubench/Guest/Messages.h"
#include "gpubench/Measure/Device.h"

namespace gpubench::python {

/// Memory of the judge's that holds a list of arrays, packed, and that guests
/// can be told to read or write.
class Store {
public:
  explicit Store(PerMemory<Device *> Devices) : Devices(Devices) {}

  /// Makes room for \p Contents, and takes them for its own. Returns whether
  /// it has moved, and so is empty.
  Expected<bool> hold(ArrayRef<Array> Contents);

  const PerMemory<Area> &areas() const { return Areas; }
  ArrayRef<Array> arrays() const { return Arrays; }
  Device &deviceOf(size_t Index) const { return *Devices[Arrays[Index].OnGPU]; }
  ElementSpan operator[](size_t Index) const;

  Expected<ScanResult> scan(size_t Index, const ElementTest &Test) const {
    return deviceOf(Index).scan((*this)[Index], Test);
  }
  /// Gives an array the values of \p From, which has the same form.
  Error assign(size_t Index, const ElementSpan &From,
               const Variation &Change = {});
  /// Likewise for all.
  Error assign(const Store &From);

private:
  PerMemory<Device *> Devices;
  std::vector<Array> Arrays;
  std::vector<uint64_t> Offsets;
  PerMemory<Area> Areas;
  PerMemory<DeviceMemory> Memory;
  /// Guests may still have these mapped.
  std::vector<DeviceMemory> Outgrown;
};

} // namespace gpubench::python

#endif // GPUBENCH_LIB_PYTHON_STORE_H
