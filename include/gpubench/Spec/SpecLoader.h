//===- SpecLoader.h - Finding and reading specs -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads specs from JSON files, source files and directories.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SPEC_SPECLOADER_H
#define GPUBENCH_SPEC_SPECLOADER_H

#include "gpubench/Spec/Benchmark.h"

namespace gpubench {

/// A work tree, and a copy of another revision of its files.
struct TreeCopy {
  /// Absolute, with no symbolic links. Both are empty if there is no copy.
  std::string Top, Copy;
};

/// A source file that was named directly and holds no spec.
class MissingSpecError : public llvm::ErrorInfo<MissingSpecError> {
public:
  static char ID;

  MissingSpecError(StringRef Path, std::string Starter)
      : Path(Path), Starter(std::move(Starter)) {}

  /// A spec to start from, to paste into the source. Empty if the source
  /// defines no kernel.
  StringRef starter() const;

  void log(raw_ostream &OS) const override;
  std::error_code convertToErrorCode() const override;

private:
  std::string Path, Starter;
};

/// Reads the benchmarks of a spec file, of a source file with an embedded
/// spec, or of all the specs beneath a directory, in a stable order.
Expected<std::vector<Benchmark>> loadSpecs(StringRef Path,
                                           const LoadOptions &Opts);

/// Reads the benchmarks at \p Path within the copy of \p Tree, of which there
/// may be none. Their cases have the paths that they would have in the work
/// tree. A file with a fault is passed over, and its error given to \p OnFault.
std::vector<Benchmark> loadCopiedSpecs(StringRef Path, const LoadOptions &Opts,
                                       const TreeCopy &Tree,
                                       function_ref<void(Error)> OnFault);

/// Reads the argument of -a, such as "n=1,2". What a number would not preserve,
/// such as 3.10, stays text until Benchmark::overrideParameter().
Expected<std::pair<std::string, std::vector<Scalar>>>
parseAxisOverride(StringRef Text);

} // namespace gpubench

#endif // GPUBENCH_SPEC_SPECLOADER_H
