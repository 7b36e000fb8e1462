//===- Compiler.h - Compiling kernels ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The interface to a backend's compiler, and the cache in front of it.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_COMPILE_COMPILER_H
#define GPUBENCH_COMPILE_COMPILER_H

#include "gpubench/Kernel/CompiledKernel.h"
#include <functional>
#include <memory>

namespace gpubench {

struct SourceScan;

/// Compiled code, and what it was made from.
struct Compilation {
  CompiledKernel Kernel;
  /// Every file that the compiler read, if it can tell.
  std::optional<std::vector<std::string>> Dependencies;
  /// What the compiler printed, or at least the remarks among that.
  std::string Log;
};

class Compiler {
public:
  virtual ~Compiler();

  /// Such as "NVRTC 13.0".
  virtual std::string name() const = 0;

  /// Every failure is the case's own: its message has the compiler's
  /// diagnostics, which point at the user's file and line. For a GPU, the
  /// request must name an architecture.
  Expected<CompiledKernel> compile(const CompileRequest &Request);

  /// Does the slow part of a first compilation, while there is nothing to do.
  virtual void prepare() {}

  /// Text that changes with anything, other than the request and its files,
  /// that affects the code.
  virtual std::string fingerprint() const = 0;

  /// The part of compile() that follows the scan. It need not set SourceHash.
  virtual Expected<Compilation> build(const CompileRequest &Request,
                                      const SourceScan &Sources) = 0;
};

/// Puts the cache under $GPUBENCH_CACHE_DIR, or the XDG cache, in front of
/// \p Inner. If the cache cannot be used, \p Warn is told why once and the code
/// is compiled all the same. It is also told the compiler's remarks on each
/// kernel, even if that comes from the cache.
std::unique_ptr<Compiler>
createCachingCompiler(std::unique_ptr<Compiler> Inner,
                      std::function<void(const Twine &)> Warn);

/// For a fingerprint: the real path, size and time of the file at \p Path.
std::string fingerprintFile(StringRef Path);

/// For a fingerprint: the variables that steer a C++ compiler's searches.
std::string fingerprintEnvironment();

} // namespace gpubench

#endif // GPUBENCH_COMPILE_COMPILER_H
