//===- NVCC.h - Compiling with nvcc -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The slow compiler, which takes whole programs.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_CUDA_NVCC_H
#define GPUBENCH_LIB_BACKEND_CUDA_NVCC_H

#include "gpubench/Compile/Compiler.h"
#include "gpubench/Compile/Wrapper.h"

namespace gpubench::cuda {

class NVCC {
public:
  explicit NVCC(std::string Path) : Path(std::move(Path)) {}

  std::string name() const;
  std::string fingerprint() const;
  Expected<Compilation> compile(const CompileRequest &Request,
                                const SourceScan &Sources) const;

  /// Whether the headers that nvcc includes unasked may declare \p Identifier.
  bool mayPredeclare(StringRef Identifier);

private:
  Expected<CompiledKernel> buildEntry(const CompileRequest &Request,
                                      const SourceScan &Sources,
                                      const Wrapper &Files,
                                      std::string &Log) const;
  std::string Path;
  /// Those headers, preprocessed. Empty if that failed.
  std::optional<std::string> Prelude;
};

} // namespace gpubench::cuda

#endif // GPUBENCH_LIB_BACKEND_CUDA_NVCC_H
