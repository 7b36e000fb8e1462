//===- TypeNames.h - Names of element types ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Spells element types as specs do, and recognises them in C++ types.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_KERNEL_TYPENAMES_H
#define GPUBENCH_KERNEL_TYPENAMES_H

#include "gpubench/Kernel/ElementType.h"
#include "gpubench/Support/LLVM.h"
#include <optional>

namespace gpubench {

/// The spelling in a spec, such as "f32".
StringRef toString(ElementType Type);
std::optional<ElementType> parseElementType(StringRef Text);
/// Every spelling that parseElementType() knows.
ArrayRef<StringRef> elementTypeNames();

/// What the C, C++ or CUDA type of a kernel's parameter says of its argument.
struct ParameterType {
  /// A pointer or a reference.
  bool IsPointer = false;
  /// A pointer to const.
  bool IsReadOnly = false;
  /// The type of the value or of the pointee; for a vector type such as
  /// float4, that of a component. Absent for void and for unknown types.
  std::optional<ElementType> Element;
  /// The number of components of a vector type.
  unsigned Lanes = 1;
  /// Whether the value or the pointee is a CUtensorMap.
  bool IsTensorMap = false;

  /// Reads a type as source code or a demangler spells it, such as
  /// "const float4 *__restrict__", "size_t" or "unsigned long const*".
  /// Plain char is i8 and bool is u8.
  static ParameterType classify(StringRef Spelling);
};

} // namespace gpubench

#endif // GPUBENCH_KERNEL_TYPENAMES_H
