//===- ArgumentBlock.h - The bytes that a launch passes ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Holds the values of a kernel's parameters, and keeps those that depend on a
/// buffer's address up to date.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_MEASURE_ARGUMENTBLOCK_H
#define GPUBENCH_LIB_MEASURE_ARGUMENTBLOCK_H

#include "Workspace.h"
#include "gpubench/Kernel/Signature.h"

namespace gpubench {

class ArgumentBlock {
public:
  /// Points to the buffers of \p Space, which must suit \p Args.
  static Expected<ArgumentBlock> create(const CompiledKernel &Code,
                                        ArrayRef<Argument> Args,
                                        const Workspace &Space);

  /// Rewrites each pointer and tensor map. \p AddressOf is given the index of a
  /// buffer in the workspace.
  Error pointTo(function_ref<void *(size_t)> AddressOf);
  Error pointTo(const Workspace &Space) {
    return pointTo(
        [&](size_t Index) { return Space.buffers()[Index].Elements.Data; });
  }

  /// A pointer to the value of each parameter.
  ArrayRef<void *> parameters() const { return Parameters; }

private:
  /// A value that depends on where a buffer lies.
  struct BufferUse {
    char *Value;
    size_t Buffer;
    /// Absent for a pointer.
    std::optional<TensorMap> Map;
    std::string Name;
  };

  explicit ArgumentBlock(Device &Dev) : Dev(&Dev) {}

  Device *Dev;
  /// The members below point into it, and a move keeps it in place.
  std::unique_ptr<char[]> Storage;
  std::vector<void *> Parameters;
  std::vector<BufferUse> Uses;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_MEASURE_ARGUMENTBLOCK_H
