//===- SpecFile.cpp - The text of a spec ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Decodes files, recognises specs in them and resolves their paths.
///
//===----------------------------------------------------------------------===//

#include "SpecFile.h"
#include "gpubench/Kernel/PythonOutline.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>

using namespace gpubench;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Reads to the end of a file or pipe, or to a little past \p Limit bytes.
static Expected<std::string> readStart(StringRef Path, size_t Limit) {
  FileDescriptor File(::open(Path.str().c_str(), O_RDONLY | O_CLOEXEC));
  if (!File)
    return makeErrnoError("cannot read '" + Path + "'");
  std::string Bytes;
  char Buffer[1 << 16];
  for (size_t Size = 1; Size != 0 && Bytes.size() <= Limit;) {
    if (Error E = readSome(File.get(), Path, Buffer).moveInto(Size))
      return E;
    Bytes.append(Buffer, Size);
  }
  return Bytes;
}

Expected<FileText> FileText::read(StringRef Path) {
  Expected<std::string> Start = readStart(Path, MaxMiB << 20);
  if (!Start)
    return Start.takeError();
  FileText Result;
  Result.IsCut = Start->size() > MaxMiB << 20;
  StringRef Bytes = *Start;
  Bytes.consume_front(ByteOrderMark);
  ArrayRef<char> Units(Bytes.data(), Bytes.size());
  Result.WasUTF16 = llvm::hasUTF16ByteOrderMark(Units) &&
                    Bytes.size() % 2 == 0 &&
                    llvm::convertUTF16ToUTF8String(Units, Result.Text);
  if (!Result.WasUTF16)
    Result.Text = Bytes.str();
  // Where lines end in a lone CR, a comment would run to the end of the file.
  if (!StringRef(Result.Text).contains('\n'))
    std::replace(Result.Text.begin(), Result.Text.end(), '\r', '\n');
  return Result;
}

static bool saysWhatToRun(StringRef Key, StringRef Value) {
  if (Key == "source")
    return backendOfSource(Value.trim('"')).has_value();
  if (Key == "command" && Value == "[")
    return true;
  return (Key == "kernel" || Key == "command") && Value.starts_with("\"");
}

bool gpubench::looksLikeSpec(StringRef Text) {
  SourceLexer Lexer(Text);
  if (Lexer.next() != "{")
    return false;
  StringRef Key, Previous, Section;
  // Either of these alone is common in other programs' files.
  bool HasEntry = false, HasPython = false;
  for (size_t Depth = 1; Depth > 0;) {
    StringRef Token = Lexer.next();
    if (Token.empty())
      break;
    if (Token == ":") {
      Key = Previous.trim("\"'");
      Section = Depth == 1 ? Key : Section;
    }
    bool InBenchmark = Depth == 1 || (Depth == 3 && Section == "benchmarks");
    if (Previous == ":" && InBenchmark) {
      HasEntry |= Key == "entry";
      HasPython |= Key == "source" && isPythonSource(Token.trim('"'));
      if (saysWhatToRun(Key, Token) || (HasEntry && HasPython))
        return true;
    }
    Depth += Token == "{" || Token == "[";
    Depth -= Token == "}" || Token == "]";
    Previous = Token;
  }
  return false;
}

/// The part of \p Comment that is a spec, or nothing.
static StringRef specOfComment(StringRef Comment) {
  constexpr StringLiteral Margin = "* \t\r\n";
  if (!Comment.consume_front("/*"))
    return {};
  Comment.consume_back("*/");
  Comment = Comment.ltrim(Margin);
  if (!Comment.consume_front("gpubench"))
    return {};
  Comment.consume_front(":");
  Comment = Comment.trim(Margin);
  return Comment.starts_with("{") ? Comment : StringRef();
}

/// Editors start each line of a comment with a star.
static std::string blankMargins(StringRef Spec) {
  std::string Text;
  bool InMargin = false;
  for (char C : Spec) {
    Text += InMargin && C == '*' ? ' ' : C;
    InMargin = C == '\n' || (InMargin && (C == ' ' || C == '\t'));
  }
  return Text;
}

std::vector<SpecText> gpubench::extractEmbeddedSpecs(StringRef Source,
                                                     bool IsPython) {
  std::vector<SpecText> Specs;
  size_t Line = 1, LineStart = 0;
  auto Add = [&](StringRef Spec, const std::string &JSON) {
    StringRef Before = Source.slice(LineStart, Spec.begin() - Source.begin());
    Line += Before.count('\n');
    Before = Before.substr(Before.rfind('\n') + 1);
    LineStart = Before.begin() - Source.begin();
    Specs.push_back({std::string(Before.size(), ' ') + JSON, Line});
  };
  if (IsPython) {
    for (const PythonOutline::Spec &Spec : PythonOutline(Source).Specs)
      Add(Spec.Text, Spec.json());
    return Specs;
  }
  SourceLexer Lexer(Source);
  for (StringRef Token = Lexer.nextWithComments(); !Token.empty();
       Token = Lexer.nextWithComments())
    if (StringRef Spec = specOfComment(Token); !Spec.empty())
      Add(Spec, blankMargins(Spec));
  return Specs;
}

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
