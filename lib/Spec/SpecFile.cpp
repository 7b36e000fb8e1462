//===- SpecFile.cpp - The text of a spec ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Parses a spec, and resolves its paths.
///
//===----------------------------------------------------------------------===//

#include "SpecFile.h"
#include "gpubench/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace gpubench;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

Expected<std::shared_ptr<const SpecFile>>
SpecFile::parse(StringRef Path, SpecText Spec, bool IsEmbedded,
                const TreeCopy &Tree) {
  auto File = std::make_shared<SpecFile>();
  File->Path = Path.str();
  File->Text = std::move(Spec.Text);
  File->IsEmbedded = IsEmbedded;

  // A spec that comes through a pipe has no directory of its own.
  StringRef Parent = fs::is_regular_file(Path) ? path::parent_path(Path) : "";
  llvm::SmallString<128> Directory;
  if (auto Code = fs::real_path(Parent.empty() ? "." : Parent, Directory))
    return makeError("cannot find the directory of '" + Path + "'", Code);
  if (!Tree.Copy.empty() &&
      path::replace_path_prefix(Directory, Tree.Copy, Tree.Top)) {
    File->Path = (Directory + "/" + path::filename(Path)).str();
    File->Tree = Tree;
  }
  File->Directory = Directory.str();

  if (Error E = json::Document::parse({File->Path, File->Text, Spec.FirstLine},
                                      {/*Relaxed=*/true})
                    .moveInto(File->Document))
    return E;
  return File;
}

Expected<std::shared_ptr<const SpecFile>>
SpecFile::parseGenerated(StringRef Name, StringRef Text) {
  auto File = std::make_shared<SpecFile>();
  File->Path = Name;
  File->Text = Text;
  File->IsGenerated = true;
  if (Error E = json::Document::parse({File->Path, File->Text})
                    .moveInto(File->Document))
    return E;
  return File;
}

std::string SpecFile::resolve(StringRef Relative) const {
  llvm::SmallString<128> Result(Relative);
  fs::make_absolute(Directory, Result);
  path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

std::string SpecFile::locate(StringRef Absolute) const {
  StringRef Rest = Absolute;
  bool IsCopied = !Tree.Copy.empty() && Rest.consume_front(Tree.Top + "/") &&
                  fs::exists(Tree.Copy + "/" + Rest);
  return IsCopied ? (Tree.Copy + "/" + Rest).str() : Absolute.str();
}

std::string SpecFile::workTree() const {
  for (StringRef Top = Directory; !Top.empty(); Top = path::parent_path(Top))
    if (fs::exists(Top + "/.git"))
      return Top.str();
  return Directory;
}

size_t SpecFile::offsetWithin(const json::Node &String, size_t Index) const {
  size_t Start = String.offset() + 1;
  // After an escape, the value and its spelling no longer line up.
  if (!String.getString() ||
      StringRef(Text).substr(Start, Index).contains('\\'))
    return String.offset();
  return Start + Index;
}

/// Such as "tune: n: " for \p Offset within the value of that key.
static std::string describePlace(const json::Node &Value, size_t Offset) {
  for (const json::Member &Member : llvm::reverse(Value.members()))
    if (Member.Key.offset() <= Offset)
      return Offset < Member.Value.offset()
                 ? ""
                 : Member.key().str() + ": " +
                       describePlace(Member.Value, Offset);
  for (const json::Node &Element : llvm::reverse(Value.elements()))
    if (Element.offset() <= Offset)
      return describePlace(Element, Offset);
  return Value.getString() ? ("'" + *Value.getString() + "': ").str() : "";
}

Error SpecFile::error(size_t Offset, const Twine &Message) const {
  return IsGenerated ? makeError(describePlace(root(), Offset) + Message)
                     : source().error(Offset, Message);
}
