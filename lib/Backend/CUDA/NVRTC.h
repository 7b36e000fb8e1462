//===- NVRTC.h - Compiling with NVRTC ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The fast compiler, which takes device code only.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_CUDA_NVRTC_H
#define GPUBENCH_LIB_BACKEND_CUDA_NVRTC_H

#include "gpubench/Compile/Compiler.h"
#include "gpubench/Support/SharedLibrary.h"

namespace gpubench::cuda {

/// The library is not loaded until there is something to compile.
class NVRTC {
public:
  /// NVRTC's refusal of a source or of its flags.
  struct Rejection {
    std::string Log;
  };
  using Outcome = std::variant<Compilation, Rejection>;

  static Expected<NVRTC> find();
  NVRTC(NVRTC &&) noexcept;
  ~NVRTC();

  std::string name() const;
  std::string fingerprint() const;
  void warmUp();
  Expected<Outcome> compile(const CompileRequest &Request,
                            const SourceScan &Sources);

private:
  struct API;
  class Program;

  explicit NVRTC(std::string Library);
  Error load();

  std::string Path;
  std::vector<std::string> IncludeDirs;
  /// The path of libnvrtc-builtins, or empty if it is not beside the library.
  std::string BuiltinsPath;
  std::unique_ptr<API> Calls;
};

} // namespace gpubench::cuda

#endif // GPUBENCH_LIB_BACKEND_CUDA_NVRTC_H
