//===- Epilogue.h - Exporting host functions --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the compilers that make a shared library have in common: the code that
/// follows a user's source to export a HostEntryPoint, and the linker's script.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_COMPILE_EPILOGUE_H
#define GPUBENCH_COMPILE_EPILOGUE_H

#include "gpubench/Compile/Wrapper.h"
#include "gpubench/Kernel/CompiledKernel.h"

namespace gpubench {

inline constexpr StringLiteral EntrySymbol = "gpubench_entry";

/// A version script. Nothing else is exported, so no symbol is STB_GNU_UNIQUE,
/// which would keep the library and its static variables from being unloaded.
inline constexpr StringLiteral LibraryExports =
    "{ global: gpubench_entry; gpubench_setup; gpubench_take_error;\n"
    "  *gpubench_signature*; local: *; };\n";

/// The messages of an epilogue's static assertions, as string literals.
inline constexpr StringLiteral MustReturnStatus =
    R"("gpubench: it must return an int, which is 0 for success")";
inline constexpr StringLiteral MustSuitEntry =
    R"("gpubench: it must take what the entry takes, only the stream, or nothing")";

/// For C++11 and later. It instantiates gpubench_signature.
std::string makeCXXEpilogue(const CompileRequest &Request);

/// Code for any epilogue in C++, by which the compiler reports the layout of
/// the request's Parts. Empty if there are none.
std::string makePartQueries(const CompileRequest &Request);

/// Reads CompiledKernel::ParameterTypes from mangled names: that of an
/// epilogue's gpubench_signature<void (*)(Types...)> somewhere in \p Signature,
/// and that of the answers to makePartQueries() somewhere in \p Code.
Expected<std::vector<std::string>> findParameterTypes(StringRef Signature,
                                                      StringRef Code);
inline Expected<std::vector<std::string>> findParameterTypes(StringRef Code) {
  return findParameterTypes(Code, Code);
}

/// Marks \p Code as an entry, and removes the stream from its parameters. Fails
/// if the last of them is not one.
Error finishEntry(CompiledKernel &Code, const CompileRequest &Request);

/// Builds the entry of a GPU backend. \p ErrorQuery is the code that exports
/// gpubench_take_error(). \p Link is given the path of the version script, and
/// returns the shared library that it has made of \p Files. The result does not
/// name its compiler yet.
Expected<CompiledKernel>
buildGPUEntry(const CompileRequest &Request, const Wrapper &Files,
              StringRef ErrorQuery,
              function_ref<Expected<std::string>(const std::string &)> Link);

} // namespace gpubench

#endif // GPUBENCH_COMPILE_EPILOGUE_H
