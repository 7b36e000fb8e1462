//===- CacheEntry.h - One file of the compile cache -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Encodes compiled code with the files that it depends on.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_COMPILE_CACHEENTRY_H
#define GPUBENCH_LIB_COMPILE_CACHEENTRY_H

#include "gpubench/Kernel/CompiledKernel.h"

namespace gpubench {

struct CacheEntry {
  /// Raise it when the encoding, the default flags or the code put around a
  /// kernel change.
  static constexpr StringLiteral FormatVersion = "7";

  CompiledKernel Kernel;
  std::vector<std::string> Dependencies;
  /// Stands for the contents of the dependencies.
  std::string DependencyHash;
  std::string Remarks;

  std::string encode(StringRef Key) const;
  /// Gives nothing unless \p Bytes are just what encode() gave for \p Key.
  static std::optional<CacheEntry> decode(StringRef Bytes, StringRef Key);
};

} // namespace gpubench

#endif // GPUBENCH_LIB_COMPILE_CACHEENTRY_H
