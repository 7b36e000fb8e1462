//===- HIPRTC.h - Compiling with hiprtc -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The fast compiler, which takes device code only.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_HIP_HIPRTC_H
#define GPUBENCH_LIB_BACKEND_HIP_HIPRTC_H

#include "gpubench/Support/LLVM.h"
#include "gpubench/Support/Process.h"

namespace gpubench::hip {

class HIPRTC {
public:
  static Expected<HIPRTC> find();

  /// Such as "hiprtc 5.2".
  std::string name() const;
  std::string fingerprint() const;

  /// Compiles the file \p Source in a child that runs in \p Directory. If that
  /// succeeds its output is the code object, and if not its errors are the log.
  /// Fails if hiprtc does not know \p Arch, or dies.
  Expected<ProgramResult> compile(StringRef Source, StringRef Arch,
                                  ArrayRef<std::string> Options,
                                  StringRef Directory = "") const;

private:
  HIPRTC() = default;

  std::string Library, Worker;
};

} // namespace gpubench::hip

#endif // GPUBENCH_LIB_BACKEND_HIP_HIPRTC_H
