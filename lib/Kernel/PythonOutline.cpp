//===- PythonOutline.cpp - What a Python source defines -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Splits the source into logical lines of tokens, and reads each by its first
/// words. No expression is parsed.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Kernel/PythonOutline.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;

namespace {
struct Statement {
  bool IsTopLevel = false;
  SmallVector<StringRef, 8> Tokens;
};
} // namespace

static bool isWordByte(char C) {
  return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
}

static bool isQuote(char C) { return C == '"' || C == '\''; }

/// The quotes that open the string at the start of \p Text.
static StringRef openingQuotes(StringRef Text) {
  return Text.take_front(
      Text.starts_with(R"(""")") || Text.starts_with("'''") ? 3 : 1);
}

/// The length of the string at the start of \p Text. One that is never closed
/// ends with its line, or if it has triple quotes, with the text.
static size_t stringLength(StringRef Text) {
  StringRef Quotes = openingQuotes(Text);
  for (size_t I = Quotes.size(); I < Text.size(); ++I) {
    if (Text[I] == '\\')
      I += Text.substr(I + 1).starts_with("\r\n") ? 2 : 1;
    else if (Text.substr(I).starts_with(Quotes))
      return I + Quotes.size();
    else if (Text[I] == '\n' && Quotes.size() == 1)
      return I;
  }
  return Text.size();
}

/// A string includes its prefix, and an operator is one character.
static size_t pythonTokenLength(StringRef Text) {
  StringRef Word = Text.take_while(isWordByte);
  StringRef Rest = Text.drop_front(Word.size());
  if (!Rest.empty() && isQuote(Rest.front()) && Word.size() <= 2 &&
      Word.find_first_not_of("rRuUbBfF") == StringRef::npos)
    return Word.size() + stringLength(Rest);
  return std::max<size_t>(1, Word.size());
}

static int depthChange(StringRef Token) {
  return (Token == "(" || Token == "[" || Token == "{") -
         (Token == ")" || Token == "]" || Token == "}");
}

static std::vector<Statement> splitStatements(StringRef Source) {
  std::vector<Statement> Statements;
  bool IsOpen = false;
  int Depth = 0;
  for (StringRef Rest = Source; !Rest.empty();) {
    if (Rest.consume_front("\\\n") || Rest.consume_front("\\\r\n"))
      continue;
    char First = Rest.front();
    if (First == '#') {
      Rest = Rest.substr(Rest.find('\n'));
    } else if (llvm::isSpace(First) || First == ';') {
      IsOpen &= Depth > 0 || (First != '\n' && First != ';');
      Rest = Rest.drop_front();
    } else {
      if (!std::exchange(IsOpen, true))
        Statements.push_back(
            {Rest.size() == Source.size() || Rest.data()[-1] == '\n'});
      StringRef Token = Rest.take_front(pythonTokenLength(Rest));
      Statements.back().Tokens.push_back(Token);
      Depth = std::max(0, Depth + depthChange(Token));
      Rest = Rest.drop_front(Token.size());
    }
  }
  return Statements;
}

static void readString(StringRef Token, PythonOutline &Outline) {
  StringRef Prefix = Token.take_until(isQuote);
  StringRef Text = Token.drop_front(Prefix.size());
  StringRef Quotes = openingQuotes(Text);
  Text = Text.drop_front(Quotes.size());
  Text.consume_back(Quotes);

  StringRef Spec = Text.ltrim("\\ \t\r\n");
  bool IsMarked =
      !Prefix.contains_insensitive('f') && Spec.consume_front("gpubench");
  Spec.consume_front(":");
  Spec = Spec.trim();
  // "gpubench {}" and "gpubench {version}" are for str.format().
  if (IsMarked && Spec.starts_with("{") &&
      (Quotes.size() == 3 || Spec.contains('"')))
    Outline.Specs.push_back({Spec, Quotes == "\""});
  else
    Outline.Strings.push_back(Text);
}

std::string PythonOutline::Spec::json() const {
  std::string JSON = Text.str();
  bool IsInString = false;
  for (size_t At = 0;
       HasEscapedQuotes && (At = JSON.find("\\\"", At)) != std::string::npos;
       IsInString = !IsInString)
    JSON.replace(At, 2, IsInString ? "\" " : " \"");
  return JSON;
}

/// \p Tokens follow "def".
static PythonOutline::Function readFunction(ArrayRef<StringRef> Tokens) {
  PythonOutline::Function Function{Tokens.front()};
  Tokens = Tokens.drop_until([](StringRef Token) { return Token == "("; });
  int Depth = 0;
  StringRef Previous;
  for (StringRef Token : Tokens) {
    if (Depth == 1 && (Previous == "(" || Previous == ",") &&
        isWordByte(Token.front()))
      Function.Parameters.push_back({Token});
    if (Depth == 1 && Token == "=" && !Function.Parameters.empty())
      Function.Parameters.back().HasDefault = true;
    Depth += depthChange(Token);
    if (Depth == 0)
      break;
    Previous = Token;
  }
  return Function;
}

static void readImports(ArrayRef<StringRef> Tokens,
                        std::vector<std::string> &Imports) {
  ArrayRef<StringRef> Before =
      Tokens.take_until([](StringRef Token) { return Token == "import"; });
  if (Before.size() == Tokens.size())
    return;
  ArrayRef<StringRef> From =
      Before.drop_until([](StringRef Token) { return Token == "from"; });
  std::string Package = From.empty() ? "" : llvm::join(From.drop_front(), "");
  if (!Package.empty() && Package.back() != '.')
    Package += '.';

  bool IsAlias = false;
  Imports.push_back(Package);
  for (StringRef Token : Tokens.drop_front(Before.size() + 1)) {
    IsAlias = Token == "as" || (IsAlias && Token != ",");
    if (Token == ",")
      Imports.push_back(Package);
    else if (!IsAlias && depthChange(Token) == 0)
      Imports.back() += Token;
  }
}

static bool loadsDynamically(ArrayRef<StringRef> Tokens) {
  static constexpr StringLiteral Loaders[] = {
      "__import__", "exec",      "open",         "load",       "load_library",
      "loadtxt",    "fromfile",  "read_text",    "read_bytes", "memmap",
      "CDLL",       "RawModule", "import_module"};
  for (auto [Index, Token] : llvm::enumerate(Tokens)) {
    StringRef Owner =
        Index >= 2 && Tokens[Index - 1] == "." ? Tokens[Index - 2] : "";
    // Triton's tl.load() reads no file.
    if ((Owner == "sys" && Token == "path") ||
        (Owner != "tl" && llvm::is_contained(Loaders, Token)))
      return true;
  }
  return false;
}

static bool marksKernel(ArrayRef<StringRef> Decorator) {
  std::string Name = llvm::join(
      Decorator.take_until([](StringRef Token) { return Token == "("; }), "");
  return StringRef(Name).starts_with("@triton.") ||
         StringRef(Name).ends_with("cuda.jit") || Name == "@gpubench.autotune";
}

PythonOutline::PythonOutline(StringRef Source) {
  bool IsKernel = false;
  for (const auto &[IsTopLevel, Tokens] : splitStatements(Source)) {
    for (StringRef Token : Tokens)
      if (llvm::any_of(Token.take_front(3), isQuote))
        readString(Token, *this);
    readImports(Tokens, Imports);
    LoadsDynamically |= loadsDynamically(Tokens);
    if (!IsTopLevel || Tokens.size() < 2)
      continue;
    if (Tokens[0] == "class")
      Classes.push_back(Tokens[1]);
    if (Tokens[0] == "def")
      Functions.emplace_back(readFunction(ArrayRef(Tokens).drop_front()))
          .IsKernel = IsKernel;
    IsKernel = Tokens[0] == "@" && (IsKernel || marksKernel(Tokens));
  }
}

bool PythonOutline::isModelTask() const {
  auto Defines = [&](StringRef Name) {
    return llvm::any_of(Functions,
                        [&](const Function &F) { return F.Name == Name; });
  };
  // The class may be imported.
  return Defines("get_inputs") &&
         (Defines("get_init_inputs") || llvm::is_contained(Classes, "Model"));
}
