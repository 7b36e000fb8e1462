//===- SpecFile.h - The text of a spec --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the text of a parsed spec for diagnostics.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_SPEC_SPECFILE_H
#define GPUBENCH_LIB_SPEC_SPECFILE_H

#include "gpubench/Kernel/SourceLanguage.h"
#include "gpubench/Kernel/SpecText.h"
#include "gpubench/Spec/SpecLoader.h"
#include "gpubench/Support/JSON.h"

namespace gpubench {

/// One parsed spec. Its nodes live as long as it does.
class SpecFile {
public:
  /// A file in the copy of \p Tree takes its place in the work tree.
  static Expected<std::shared_ptr<const SpecFile>>
  parse(StringRef Path, SpecText Spec, bool IsEmbedded,
        const TreeCopy &Tree = {});
  /// Text that a program made of its own objects. Any name and any value can be
  /// passed to a callback, so these are not checked.
  static Expected<std::shared_ptr<const SpecFile>>
  parseGenerated(StringRef Name, StringRef Text);

  /// As the user named it.
  StringRef path() const { return Path; }
  /// Absolute, with no symbolic links.
  StringRef directory() const { return Directory; }
  bool isEmbedded() const { return IsEmbedded; }
  bool isGenerated() const { return IsGenerated; }
  const SourceText &source() const { return Document->source(); }
  const json::Node &root() const { return Document->root(); }

  /// The absolute form of a path that the spec gives.
  std::string resolve(StringRef Relative) const;
  /// Where to read such a path: in the spec's own revision, if that has it.
  std::string locate(StringRef Absolute) const;
  /// The top of the work tree that holds the spec, or else its directory.
  std::string workTree() const;
  /// The offset in the file of byte \p Index of the string \p String.
  size_t offsetWithin(const json::Node &String, size_t Index) const;
  /// Gives the position or, as nobody sees generated text, the keys that lead
  /// there.
  Error error(size_t Offset, const Twine &Message) const;

private:
  std::string Path, Directory, Text;
  bool IsEmbedded = false, IsGenerated = false;
  TreeCopy Tree;
  std::optional<json::Document> Document;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_SPEC_SPECFILE_H
