//===- TensorMap.h - An array for the copy engine ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What CUDA's driver needs to make a CUtensorMap, apart from an address.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_KERNEL_TENSORMAP_H
#define GPUBENCH_KERNEL_TENSORMAP_H

#include "gpubench/Kernel/ElementType.h"
#include <array>
#include <vector>

namespace gpubench {

/// Describes an array to the copy engine of NVIDIA's GPUs. Each list has the
/// fastest dimension first, and the numbers of choices are the driver's.
struct TensorMap {
  /// What a kernel is given for it.
  using Encoded = std::array<char, 128>;

  unsigned DataType = 0, Swizzle = 0;
  std::vector<uint64_t> Shape;
  /// Of all dimensions but the first.
  std::vector<uint64_t> StridesBytes;
  std::vector<uint32_t> Box;
  /// Whether what lies outside the array reads as NaN, and not as 0.
  bool PadsWithNaN = false;

  /// A type that the driver lacks is copied as unsigned integers of its size.
  static unsigned dataTypeOf(ElementType Type);

  bool operator==(const TensorMap &) const = default;
};

} // namespace gpubench

#endif // GPUBENCH_KERNEL_TENSORMAP_H
