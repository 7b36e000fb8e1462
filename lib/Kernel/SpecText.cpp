//===- SpecText.cpp - The text of the specs in a file ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Kernel/SpecText.h"
#include "gpubench/Kernel/PythonOutline.h"
#include "gpubench/Kernel/SourceLanguage.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "gpubench/Support/SourceText.h"
#include "llvm/Support/ConvertUTF.h"
#include <fcntl.h>

using namespace gpubench;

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
