//===- Diagnostics.h - Compilers' messages ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns the log of a failed compilation into an error for the user.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_COMPILE_DIAGNOSTICS_H
#define GPUBENCH_COMPILE_DIAGNOSTICS_H

#include "gpubench/Compile/SourceScan.h"
#include "gpubench/Kernel/CompiledKernel.h"
#include "gpubench/Support/Process.h"

namespace gpubench {

/// The first line of \p Log that reports an error, or nothing.
StringRef findFirstError(StringRef Log);

/// Whether \p Line of a log is about code that the user did not write.
bool isAboutWrapper(StringRef Line);

/// The first errors in \p Log, without warnings and without what concerns the
/// Wrapper. If only that is at fault, says what is wrong with the kernel's
/// name.
Error explainFailure(StringRef Log, const CompileRequest &Request,
                     const SourceScan &Sources);

/// The lines of \p Log that tell how \p Kernel was compiled, such as those of
/// "-Xptxas -v". Warnings about the source are left out.
std::string findRemarks(StringRef Log, const CompiledKernel &Kernel);

/// Says that the source lacks the request's kernel, and names the nearest one.
Error makeNoKernelError(const CompileRequest &Request,
                        const SourceScan &Sources);

/// Runs \p Command in the request's directory, and gives what it printed or
/// explains its failure.
Expected<ProgramResult> runCompiler(std::vector<std::string> Command,
                                    const CompileRequest &Request,
                                    const SourceScan &Sources);

/// The same, but gives the contents of the file at \p Path, which it writes.
/// Its messages go to \p Log.
Expected<std::string> compileToFile(std::vector<std::string> Command,
                                    StringRef Path,
                                    const CompileRequest &Request,
                                    const SourceScan &Sources,
                                    std::string &Log);

} // namespace gpubench

#endif // GPUBENCH_COMPILE_DIAGNOSTICS_H
