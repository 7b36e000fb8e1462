//===- SpecText.h - The text of the specs in a file -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Decodes a file, and finds the specs in it without parsing them.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_KERNEL_SPECTEXT_H
#define GPUBENCH_KERNEL_SPECTEXT_H

#include "gpubench/Support/LLVM.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace gpubench {

/// The contents of a file as UTF-8, without a byte order mark.
struct FileText {
  std::string Text;
  bool WasUTF16 = false;
  /// The file is over the limit for a spec, and Text is only its start.
  bool IsCut = false;

  static constexpr size_t MaxMiB = 16;

  static Expected<FileText> read(StringRef Path);
};

/// Whether JSON text, well formed or not, is meant as a spec rather than as
/// results or another program's settings.
bool looksLikeSpec(StringRef Text);

/// The JSON of one spec, after the spaces that keep it in its column.
struct SpecText {
  std::string Text;
  size_t FirstLine = 1;
};

/// The spec of each "gpubench" comment in \p Source, or of each such string.
std::vector<SpecText> extractEmbeddedSpecs(StringRef Source, bool IsPython);

} // namespace gpubench

#endif // GPUBENCH_KERNEL_SPECTEXT_H
