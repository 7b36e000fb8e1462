//===- HostEpilogue.h - The entry point of host code ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The code that follows a user's source to export a HostEntryPoint.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_HOST_HOSTEPILOGUE_H
#define GPUBENCH_LIB_BACKEND_HOST_HOSTEPILOGUE_H

#include "gpubench/Kernel/Declarations.h"
#include "gpubench/Kernel/KernelCase.h"

namespace gpubench::host {

/// For C++11 and later. It instantiates gpubench_signature.
std::string makeCXXEpilogue(const CompileRequest &Request);

/// What C, which has no templates, must be told about a request's functions.
struct CParameters {
  std::vector<DeclaredParameter> Kernel, Setup;
  /// Of the preprocessed source.
  std::optional<Declarations> Source;
};

std::string makeCEpilogue(const CompileRequest &Request,
                          const CParameters &Parameters);

/// The types that the epilogue for \p Parameters has recorded in \p Image.
Expected<std::vector<std::string>>
findCParameterTypes(StringRef Image, const CompileRequest &Request,
                    const CParameters &Parameters);

} // namespace gpubench::host

#endif // GPUBENCH_LIB_BACKEND_HOST_HOSTEPILOGUE_H
