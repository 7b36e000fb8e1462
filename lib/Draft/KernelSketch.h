//===- KernelSketch.h - Guessing how a kernel is called ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Infers arguments and a launch shape from a kernel's signature and body.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_DRAFT_KERNELSKETCH_H
#define GPUBENCH_LIB_DRAFT_KERNELSKETCH_H

#include "gpubench/Kernel/Declarations.h"
#include "gpubench/Kernel/KernelCase.h"
#include "gpubench/Kernel/TypeNames.h"

namespace gpubench {

/// A call in terms of one size, n. Where in doubt it makes buffers too long
/// rather than too short.
struct KernelSketch {
  /// A parameter, or a member of one.
  struct Parameter {
    std::string Name;
    ParameterType Type;
    Role Use = Role::Value;
    /// A scalar's value as JSON.
    StringRef Value;
    /// Of an array, the number of its innermost elements. Otherwise 0.
    uint64_t Length = 0;
    bool IsStructure = false;
    std::vector<Parameter> Fields;
    /// What the source does not tell, or a spec cannot pass. Empty if all is
    /// well.
    StringRef Doubt;

    /// Whether \p Test holds for it, or for a field at any depth.
    bool any(function_ref<bool(const Parameter &)> Test) const;
  };

  /// With template arguments.
  std::string Kernel;
  std::vector<Parameter> Parameters;
  /// A buffer has n to this power elements.
  unsigned Rank = 1;
  /// The block's extent in each dimension of the grid.
  SmallVector<unsigned, 3> Block;
  bool HasDynamicShared = false;

  /// \p Function is among the \p Known declarations of \p Source.
  KernelSketch(const DeclaredFunction &Function, const Declarations &Known,
               StringRef Source);

  bool isSupported() const;
  bool usesSize() const;

private:
  bool any(function_ref<bool(const Parameter &)> Test) const;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_DRAFT_KERNELSKETCH_H
