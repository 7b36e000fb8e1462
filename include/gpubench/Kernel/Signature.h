//===- Signature.h - Arguments against parameters ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks that a spec's arguments are what a compiled kernel takes, and finds
/// where each of their values goes.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_KERNEL_SIGNATURE_H
#define GPUBENCH_KERNEL_SIGNATURE_H

#include "gpubench/Kernel/KernelCase.h"
#include "llvm/Support/Error.h"

namespace gpubench {

struct Declarations;

/// The last name in the Argument::Part of what a list or a 'length' gives.
inline constexpr StringLiteral ElementPart = "[]";

/// What the compiler says of a parameter, or of a member at any depth.
struct PartLayout {
  std::string Type;
  /// From the start of what holds it. Negative for an element of an array.
  int64_t Offset = -1;
  /// 0 if there is no such part, or it is private or a bit-field.
  uint64_t Size = 0;
  uint64_t Alignment = 1;
  /// Whether it is known to have more members than were asked about.
  bool HasMore = false;

  /// As a demangler spells gpubench_part<Type, Offset, Size, ...>.
  std::string spell() const;
  static std::optional<PartLayout> parse(StringRef Spelling);
};

/// Each distinct Argument::Part. A part comes after the one that holds it.
std::vector<std::string> listParts(ArrayRef<Argument> Args);

/// The number of \p Parts that lie directly in \p Whole.
size_t countMembers(ArrayRef<std::string> Parts, StringRef Whole);

/// Places the values of all parameters in one block of bytes.
struct ArgumentLayout {
  struct Slot {
    /// The index of a scalar, a buffer or a tensor map.
    size_t Arg;
    uint64_t Offset;
    /// Whether it holds the address of the buffer, or of the map's buffer.
    bool IsAddress;
  };

  std::vector<Slot> Slots;
  std::vector<uint64_t> ParameterOffsets;
  uint64_t Size = 0, Alignment = 1;
};

/// Fails, naming the argument or field and both types, unless \p Args suit a
/// kernel with these CompiledKernel::ParameterTypes.
Expected<ArgumentLayout> layOutArguments(ArrayRef<std::string> ParameterTypes,
                                         ArrayRef<Argument> Args);

/// Gives the declarations of a kernel's source. It is called only when needed.
using SourceReader = function_ref<const Declarations &()>;

/// Likewise, for a caller that launches nothing. A compiler cannot list the
/// members of a structure, so \p ReadSource helps to find one that is left out
/// or misspelled.
Error checkSignature(ArrayRef<std::string> ParameterTypes,
                     ArrayRef<Argument> Args, SourceReader ReadSource = {});

/// Fails if the GPU kernel \p Kernel takes a tensor map, and its source leaves
/// no doubt that the parameter lacks __grid_constant__. Types do not show that.
Error checkGridConstants(StringRef Kernel, ArrayRef<Argument> Args,
                         SourceReader ReadSource);

} // namespace gpubench

#endif // GPUBENCH_KERNEL_SIGNATURE_H
