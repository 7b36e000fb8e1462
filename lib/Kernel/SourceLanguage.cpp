//===- SourceLanguage.cpp - What a file's name says it holds --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Kernel/SourceLanguage.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace gpubench;
namespace path = llvm::sys::path;

std::optional<BackendKind> gpubench::backendOfSource(StringRef Path) {
  return llvm::StringSwitch<std::optional<BackendKind>>(
             path::extension(Path).lower())
      .Cases(".cu", ".cuh", BackendKind::CUDA)
      .Case(".hip", BackendKind::HIP)
      .Cases(".c", ".cc", ".cpp", ".cxx", BackendKind::Host)
      .Default(std::nullopt);
}
