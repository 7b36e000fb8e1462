//===- CompiledKernel.h - A kernel as code ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a compiler makes of a CompileRequest, and what a device loads.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_KERNEL_COMPILEDKERNEL_H
#define GPUBENCH_KERNEL_COMPILEDKERNEL_H

#include "gpubench/Kernel/KernelCase.h"
#include "gpubench/Support/Fields.h"

namespace gpubench {

/// The function that host code exports. It calls the kernel \p Repeats times.
/// Args[I] points to the value of the kernel's Ith parameter: to a scalar of
/// its own type, or to a pointer. It stops at the first status other than 0
/// that an entry returns, and returns that.
using HostEntryPoint = int(void *const *Args, uint64_t Repeats);

/// Exported beside a GPU's entry. It clears the last error of the runtime that
/// the entry is linked with, and returns its name or null.
using RuntimeErrorQuery = const char *();

struct CompiledKernel {
  static constexpr StringLiteral NoMatrices = "none";

  /// A cubin for a CUDA kernel; a shared library for the host or for an entry.
  std::string Image;
  /// The kernel's symbol in a cubin; that of a HostEntryPoint in a library.
  std::string Symbol;
  /// The types of the kernel's parameters, as a demangler spells them.
  /// An entry's stream is not among them. Before them comes a spelled
  /// PartLayout for each of the request's Parts.
  std::vector<std::string> ParameterTypes;
  /// Such as "NVRTC 13.0", "nvcc 13.0" or "g++ 12.2.0".
  std::string Compiler;
  /// Stands for the source and the user's headers that it includes.
  std::string SourceHash;
  /// Whether the code can mark lines of the L2 cache as persisting.
  bool MayPersistInCache = false;
  bool IsEntry = false;
  /// The type that it multiplies on tensor cores, such as "tf32", or
  /// NoMatrices. Empty if that is not known.
  std::string MatrixType;

  bool operator==(const CompiledKernel &) const = default;
};

/// Stored artifacts hold these fields in this order, so a change needs a new
/// Artifact::FormatVersion.
void mapFields(auto &IO, CompiledKernel &V) {
  IO.field("symbol", V.Symbol);
  IO.field("parameter_types", V.ParameterTypes);
  IO.field("compiler", V.Compiler);
  IO.field("source_hash", V.SourceHash);
  IO.field("may_persist", V.MayPersistInCache);
  IO.field("is_entry", V.IsEntry);
  IO.field("image", Binary{V.Image});
  IO.field("matrix_type", V.MatrixType);
}

} // namespace gpubench

#endif // GPUBENCH_KERNEL_COMPILEDKERNEL_H
