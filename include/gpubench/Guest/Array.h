//===- Array.h - Arrays of any framework ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_GUEST_ARRAY_H
#define GPUBENCH_GUEST_ARRAY_H

#include "gpubench/Kernel/Elements.h"
#include "gpubench/Support/LLVM.h"
#include <array>
#include <string>
#include <vector>

namespace gpubench::python {

/// An array lies in the memory of the host or of the GPU, and indexes these by
/// Array::OnGPU.
template <typename T> using PerMemory = std::array<T, 2>;

/// An argument, a result, or a part of one. A scalar is an array of no
/// dimensions.
struct Array {
  /// As in a message, such as "result[1]".
  std::string Name;
  /// As NumPy and PyTorch call it, such as "float32".
  std::string TypeName;
  unsigned ItemBytes = 1;
  bool OnGPU = false;
  std::vector<uint64_t> Shape;
  /// In bytes. These two mean something only in its own process.
  std::vector<int64_t> Strides;
  uint64_t Address = 0;
  /// Whether the spec's "inout" names it.
  bool IsInOut = false;

  /// A complex number is two elements, and an unknown type is taken for bits.
  ElementType type() const;
  uint64_t count() const;
  /// Its elements, were they packed at \p Data.
  ElementSpan packedAt(void *Data) const { return {Data, count(), type()}; }
  /// Its elements where they are.
  Expected<StridedSpan> elements() const;
  /// The bytes from its lowest address to its highest.
  ElementSpan extent() const;

  bool hasFormOf(const Array &Other) const {
    return TypeName == Other.TypeName && OnGPU == Other.OnGPU &&
           Shape == Other.Shape;
  }
  /// Such as "float32[512, 8] on the GPU".
  std::string describeForm() const;
  /// Such as "result[3, 7]" for an index among its packed elements.
  std::string describeElement(uint64_t Index) const;
};

bool haveOneForm(ArrayRef<Array> A, ArrayRef<Array> B);

/// Where arrays lie when they are packed one after another.
struct Layout {
  explicit Layout(ArrayRef<Array> Arrays);

  std::vector<uint64_t> Offsets;
  PerMemory<uint64_t> Bytes = {};
};

} // namespace gpubench::python

#endif // GPUBENCH_GUEST_ARRAY_H
