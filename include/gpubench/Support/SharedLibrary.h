//===- SharedLibrary.h - Libraries loaded at run time -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loads a shared library without adding its symbols to the global scope.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SUPPORT_SHAREDLIBRARY_H
#define GPUBENCH_SUPPORT_SHAREDLIBRARY_H

#include "gpubench/Support/LLVM.h"
#include <string>
#include <utility>
#include <vector>

namespace gpubench {

class SharedLibrary {
public:
  /// Opens the first of \p Candidates, which are sonames or paths, that can be
  /// loaded. One that the process has loaded already is preferred. All symbols
  /// are bound at once.
  static Expected<SharedLibrary> open(ArrayRef<std::string> Candidates);
  /// Loads \p Path for good if it can, so that a library which asks for it by
  /// name alone finds it.
  static void preload(const Twine &Path);
  /// The first of \p Candidates that the process has loaded already.
  static std::optional<SharedLibrary>
  findLoaded(ArrayRef<std::string> Candidates);
  /// The paths of the loaded libraries whose file names start with \p Prefix.
  static std::vector<std::string> listLoaded(StringRef Prefix);

  SharedLibrary(SharedLibrary &&Other) noexcept
      : Handle(std::exchange(Other.Handle, nullptr)) {}
  ~SharedLibrary();

  /// Null if there is no such symbol.
  void *find(const char *Name) const;

  /// Points \p Function at the symbol \p Name, or fails naming it.
  template <typename T> Error bind(T *&Function, const char *Name) const {
    Function = reinterpret_cast<T *>(find(Name));
    return Function ? Error::success() : missingSymbol(Name);
  }

  /// The file that was loaded.
  std::string path() const;

  /// Leaves the library loaded until the process ends.
  void keepLoaded();

private:
  explicit SharedLibrary(void *Handle) : Handle(Handle) {}
  Error missingSymbol(const char *Name) const;

  void *Handle;
};

} // namespace gpubench

#endif // GPUBENCH_SUPPORT_SHAREDLIBRARY_H
