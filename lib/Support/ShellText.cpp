//===- ShellText.cpp - Values in a shell's script -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A value that the shell could interpret goes into a variable, whose expansion
/// is never parsed. So even where the quoting around it is misjudged, a value
/// cannot become a command.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Support/ShellText.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <deque>

using namespace gpubench;

static bool isPlain(StringRef Text) {
  return !Text.empty() && llvm::all_of(Text, [](char C) {
    return llvm::isAlnum(C) || StringRef("_-+./:").contains(C);
  });
}

std::string gpubench::quoteForShell(StringRef Text) {
  if (isPlain(Text))
    return Text.str();
  return "'" + llvm::join(llvm::split(Text, '\''), "'\\''") + "'";
}

static bool namesShell(StringRef Word) {
  return Word.contains("SHELL") ||
         llvm::is_contained<StringRef>(
             {"sh", "ash", "bash", "dash", "ksh", "zsh"},
             llvm::sys::path::filename(Word));
}

/// Any variable may hold a shell, but "$CC -c FILE" is more common.
static bool isShellVariable(StringRef Word) {
  return Word.starts_with("$") && !Word.contains("CC") && !Word.contains("CXX");
}

static bool isScriptOption(StringRef Word) {
  return Word == "--command" || (Word.starts_with("-") &&
                                 !Word.starts_with("--") && Word.contains('c'));
}

bool gpubench::expectsScript(ArrayRef<std::string> Words) {
  // Options, and the values of -o and -O, may follow -c.
  bool HasScriptOption = false;
  for (; Words.size() > 1; Words = Words.drop_back()) {
    StringRef Word = Words.back(), Before = Words[Words.size() - 2];
    bool IsValue =
        Before.find_first_of("-+") == 0 && Before.ends_with_insensitive("o");
    if (Word.find_first_of("-+") != 0 && !IsValue)
      break;
    HasScriptOption |= isScriptOption(Word);
  }
  return HasScriptOption &&
         (namesShell(Words.back()) || isShellVariable(Words.back()) ||
          llvm::any_of(Words, [](StringRef Word) {
            return llvm::is_contained<StringRef>(
                {"flock", "runuser", "script", "sg", "su"},
                llvm::sys::path::filename(Word));
          }));
}

/// Whether the command \p Words hands its further words to a shell, or does
/// arithmetic on them, in which bash expands subscripts.
static bool evaluatesWords(ArrayRef<std::string> Words) {
  return llvm::any_of(Words, [](StringRef Word) {
    return llvm::is_contained<StringRef>(
        {"eval", "let", "ssh", "su", "trap", "watch"},
        Word.substr(Word.rfind(')') + 1));
  });
}

/// Whether any text of \p Script may end up as code, wherever it stands.
static bool evaluatesAnything(StringRef Script) {
  static const std::string Shell =
      R"((([^ |;&]*/)?(a|ba|da|k|z)?sh|"?\$\{?SHELL[^ ]*))";
  static const llvm::Regex Patterns[] = {
      // A shell with no script of its own, after a pipe or before a
      // here-string.
      llvm::Regex(R"((^|[^|])\|&?[[:space:]({]*([^|;&]* )?)" + Shell +
                  R"(( +-[a-bd-z]*)*( +-s .*| *($|[;&|)>`[:cntrl:]]|[0-9]>)))"),
      llvm::Regex("(^|[^[:alnum:]_.])(" + Shell +
                  R"(|source|\.)( +-[a-z]+)* *(<<<|<? *<\())"),
      // A variable that takes a value into another shell's script.
      llvm::Regex(R"(=["']?\{[^}]+\}.*[;&[:cntrl:]].*(eval |sh -[a-z]*c "))"),
      // Arithmetic, in which bash expands subscripts.
      llvm::Regex(
          R"(\[\[ .* -(eq|ne|lt|le|gt|ge) |\$\[|(declare|local|typeset) -i)"
          R"(|\$\{[[:alnum:]_]+(\[|:)[^-=?+}]*\{)")};
  return llvm::any_of(Patterns, [&](const llvm::Regex &Pattern) {
    return Pattern.match(Script);
  });
}

namespace {

/// A part of a script in which text is read by one set of rules.
struct Scope {
  enum class Kind : uint8_t {
    Commands,
    Single,
    Double,
    Arithmetic,
    Document,
    LiteralDocument
  };

  Kind What = Kind::Commands;
  /// What ends it. For a here-document that is a line.
  std::string Closer;
  /// Whether another shell will run its text.
  bool IsCode = false;
  /// Of the present command, without their quotes. The last is unfinished.
  std::vector<std::string> Words = {""};

  bool isDocument() const {
    return What == Kind::Document || What == Kind::LiteralDocument;
  }
};

/// Follows the quotes, substitutions and here-documents of a script.
class Quoting {
public:
  /// Passes over the next piece of \p Script at \p Offset, and returns its
  /// size.
  size_t advance(StringRef Script, size_t Offset);
  /// What stands for exactly \p Value at this point, given that \p Variable
  /// holds it. Nothing if no text can.
  std::optional<std::string> spell(const std::string &Variable,
                                   StringRef Value) const;
  /// Adds \p Text to the present word.
  void extendWord(StringRef Text);

private:
  using Kind = Scope::Kind;

  size_t open(Kind What, StringRef Closer, size_t Size);
  size_t readDelimiter(StringRef Rest);
  size_t advanceInCommands(StringRef Rest);
  size_t startLine(StringRef Rest);
  bool isCode() const;

  std::vector<Scope> Scopes = {{}};
  /// Those whose text starts on the next line.
  std::deque<Scope> Documents;
};

} // namespace

bool Quoting::isCode() const {
  const Scope &Inner = Scopes.back();
  ArrayRef<std::string> Before = ArrayRef(Inner.Words).drop_back();
  return Inner.IsCode || expectsScript(Before) || evaluatesWords(Before);
}

size_t Quoting::open(Kind What, StringRef Closer, size_t Size) {
  Scopes.push_back({What, Closer.str(), isCode()});
  return Size;
}

void Quoting::extendWord(StringRef Text) {
  llvm::find_if(llvm::reverse(Scopes), [](const Scope &S) {
    return S.What == Kind::Commands;
  })->Words.back() += Text;
}

/// \p Rest starts with "<<".
size_t Quoting::readDelimiter(StringRef Rest) {
  StringRef Word = Rest.drop_front(2).ltrim("- \t").take_until(
      [](char C) { return StringRef(" \t\n;|&<>()").contains(C); });
  std::string Closer = Word.str();
  llvm::erase_if(Closer, [](char C) { return StringRef("'\"\\").contains(C); });
  ArrayRef<std::string> Words = Scopes.back().Words;
  // "<<<" is followed by a word instead.
  if (!Word.empty())
    Documents.push_back(
        {Closer == Word ? Kind::Document : Kind::LiteralDocument, Closer,
         isCode() || llvm::any_of(Words, namesShell)});
  return Word.empty() ? 3 : Word.end() - Rest.begin();
}

/// Starts and ends here-documents after the newline at which \p Rest starts.
size_t Quoting::startLine(StringRef Rest) {
  if (!Scopes.back().isDocument() && !Documents.empty()) {
    Scopes.push_back(std::move(Documents.front()));
    Documents.pop_front();
  }
  StringRef Line = Rest.drop_front().split('\n').first;
  if (!Scopes.back().isDocument() || Line.ltrim('\t') != Scopes.back().Closer)
    return 1;
  Scopes.pop_back();
  return 1 + Line.size();
}

size_t Quoting::advanceInCommands(StringRef Rest) {
  char C = Rest.front();
  std::vector<std::string> &Words = Scopes.back().Words;
  if (C == '#' && Words.back().empty())
    return std::min(Rest.find('\n'), Rest.size());
  if (C == '\'' || C == '"')
    return open(C == '"' ? Kind::Double : Kind::Single, Rest.take_front(), 1);
  if (Rest.starts_with("(("))
    return open(Kind::Arithmetic, "))", 2);
  if (C == '(')
    return open(Kind::Commands, ")", 1);
  if (Rest.starts_with("<<"))
    return readDelimiter(Rest);
  if (StringRef(";|&\n").contains(C))
    Words = {""};
  else if (!llvm::isSpace(C))
    Words.back() += C;
  else if (!Words.back().empty())
    Words.emplace_back();
  return C == '\n' ? startLine(Rest) : 1;
}

size_t Quoting::advance(StringRef Script, size_t Offset) {
  StringRef Rest = Script.drop_front(Offset);
  Scope &Inner = Scopes.back();
  if (Inner.isDocument() && Rest.front() == '\n')
    return startLine(Rest);
  if (!Inner.isDocument() && !Inner.Closer.empty() &&
      Rest.starts_with(Inner.Closer)) {
    size_t Size = Inner.Closer.size();
    Scopes.pop_back();
    return Size;
  }
  if (Inner.What != Kind::Single && Inner.What != Kind::LiteralDocument) {
    if (Rest.starts_with("\\\n"))
      return 2;
    if (Rest.front() == '\\' || Rest.starts_with("${")) {
      extendWord(Rest.take_front(2));
      return 2;
    }
    if (Rest.starts_with("$(("))
      return open(Kind::Arithmetic, "))", 3);
    if (Rest.starts_with("$("))
      return open(Kind::Commands, ")", 2);
    if (Rest.front() == '`')
      return open(Kind::Commands, "`", 1);
  }
  if (Inner.What == Kind::Commands)
    return advanceInCommands(Rest);
  if (Inner.What == Kind::Arithmetic && Rest.front() == '(')
    return open(Kind::Arithmetic, ")", 1);
  if (!Inner.isDocument())
    extendWord(Rest.take_front());
  return 1;
}

std::optional<std::string> Quoting::spell(const std::string &Variable,
                                          StringRef Value) const {
  const Scope &Inner = Scopes.back();
  std::string Expansion = "${" + Variable + "}";
  if (isCode())
    return std::nullopt;
  switch (Inner.What) {
  case Kind::Commands:
    return '"' + Expansion + '"';
  case Kind::Single:
    return "'\"" + Expansion + "\"'";
  case Kind::Double:
  case Kind::Document:
    return Expansion;
  case Kind::LiteralDocument:
    if (!Value.contains('\n') && Value.ltrim('\t') != Inner.Closer)
      return Value.str();
    return std::nullopt;
  case Kind::Arithmetic:
    return std::nullopt;
  }
  llvm_unreachable("unknown scope");
}

Expected<std::string> gpubench::substituteInScript(StringRef Script,
                                                   ValueFinder Find) {
  std::string Assignments, Body;
  Quoting State;
  bool IsAllCode = evaluatesAnything(Script);
  for (size_t Offset = 0; Offset < Script.size();) {
    size_t Close =
        Script[Offset] == '{' ? Script.find('}', Offset) : StringRef::npos;
    StringRef Name = Script.slice(Offset + 1, Close);
    std::optional<std::string> Value =
        Close == StringRef::npos ? std::nullopt : Find(Name);
    if (!Value) {
      size_t Size = State.advance(Script, Offset);
      Body += Script.substr(Offset, Size);
      Offset += Size;
      continue;
    }
    Offset = Close + 1;
    std::string Variable = "gpubench_" + Name.str();
    std::optional<std::string> Text = isPlain(*Value) ? Value
                                      : IsAllCode
                                          ? std::nullopt
                                          : State.spell(Variable, *Value);
    if (!Text)
      return makeError("a shell would read the value " + quoteForShell(*Value) +
                       " of {" + Name +
                       R"(} as code; pass it with "env": {"VALUE": "{)" + Name +
                       R"(}"}, and let that shell expand "$VALUE")");
    if (*Text != *Value)
      Assignments += Variable + "=" + quoteForShell(*Value) + "; ";
    Body += *Text;
    State.extendWord(*Value);
  }
  return Assignments + Body;
}
