//===- Declarations.cpp - Finding functions in source text ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads the tokens before each brace at namespace scope. What does not look
/// like the head of a function or a structure is passed over.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Kernel/Declarations.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "gpubench/Kernel/TypeNames.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace gpubench;

using Tokens = ArrayRef<StringRef>;
using TokenList = SmallVector<StringRef, 8>;

static bool isOneOf(StringRef Token, std::initializer_list<StringRef> Words) {
  return llvm::is_contained(Words, Token);
}

/// The index of the first of \p Words outside all brackets, or the size.
static size_t findOutermost(Tokens List,
                            std::initializer_list<StringRef> Words) {
  size_t I = 0;
  while (I < List.size() && !isOneOf(List[I], Words))
    I += groupLength(List.drop_front(I));
  return I;
}

/// Removes from \p List what comes before its first outermost \p Separator, and
/// that too.
static Tokens takeItem(Tokens &List, StringRef Separator) {
  Tokens Item = List.take_front(findOutermost(List, {Separator}));
  List = List.drop_front(std::min(Item.size() + 1, List.size()));
  return Item;
}

/// What lies between the bracket that starts \p List and its partner.
static Tokens inside(Tokens List) {
  size_t Length = groupLength(List);
  return Length < 2 ? Tokens() : List.slice(1, Length - 2);
}

static std::string spell(Tokens List) {
  auto IsWord = [](StringRef T) {
    return isIdentifier(T) || llvm::isDigit(T[0]);
  };
  std::string Text;
  StringRef Previous = "(";
  for (StringRef Token : List) {
    bool EndsType = IsWord(Previous) || Previous == ">";
    if (Previous == "," ||
        (EndsType && (IsWord(Token) || isOneOf(Token, {"*", "&"}))))
      Text += ' ';
    Text += Token;
    Previous = Token;
  }
  return Text;
}

static TokenList withoutAttributes(Tokens List) {
  TokenList Kept;
  while (!List.empty()) {
    StringRef Next = List.size() > 1 ? List[1] : "";
    if (List[0] == "[" && Next == "[")
      List = List.drop_front(groupLength(List));
    else if (Next == "(" &&
             isOneOf(List[0], {"__attribute__", "__attribute", "__declspec",
                               "alignas", "_Alignas", "__align__", "_Pragma",
                               "__launch_bounds__", "__cluster_dims__",
                               "__maxnreg__", "noexcept", "throw", "requires"}))
      List = List.drop_front(1 + groupLength(List.drop_front()));
    else {
      if (!isOneOf(List[0], {"noexcept", "__extension__"}))
        Kept.push_back(List[0]);
      List = List.drop_front();
    }
  }
  return Kept;
}

static bool isQualifier(StringRef Token) {
  return isOneOf(Token, {"const", "volatile", "register", "restrict",
                         "__restrict", "__restrict__", "__grid_constant__",
                         "struct", "union", "enum"});
}

/// Whether the last token of a parameter is its name and not part of its type.
static bool endsWithName(Tokens List) {
  if (List.size() < 2 || !isIdentifier(List.back()) ||
      isQualifier(List.back()) ||
      isOneOf(List.back(), {"char", "short", "int", "long", "signed",
                            "unsigned", "float", "double"}))
    return false;
  Tokens Type = List.drop_back();
  return Type.back() != "::" && !llvm::all_of(Type, isQualifier);
}

/// Takes the name out of a declarator, which leaves the type.
static StringRef extractName(TokenList &List) {
  size_t Suffix = findOutermost(List, {"(", "["});
  if (Suffix == List.size())
    return endsWithName(List) ? List.pop_back_val() : "";

  Tokens Inner = inside(Tokens(List).drop_front(Suffix));
  StringRef Name;
  if (List[Suffix] == "[") {
    List.truncate(Suffix);
    Name = endsWithName(List) ? List.pop_back_val() : "";
  } else if (!Inner.empty() && isOneOf(Inner.front(), {"*", "&"})) {
    // "float (*A)[N]" or "void (*F)(int)".
    size_t After = Suffix + Inner.size() + 2;
    Name = endsWithName(Inner) ? Inner.back() : "";
    if (After < List.size() && List[After] == "(") {
      llvm::erase(List, Name);
      return Name;
    }
    List.truncate(Suffix);
  } else {
    return endsWithName(List) ? List.pop_back_val() : "";
  }
  List.push_back("*");
  return Name;
}

static std::optional<unsigned> findLaunchBound(Tokens Head) {
  Tokens Bound =
      Head.drop_until([](StringRef T) { return T == "__launch_bounds__"; });
  unsigned Threads = 0;
  if (Bound.size() < 4 || !isOneOf(Bound[3], {",", ")"}) ||
      Bound[2].getAsInteger(0, Threads) || Threads == 0)
    return std::nullopt;
  return Threads;
}

/// The index of the parenthesis that opens the parameters, or 0. It is the
/// last, because macros with arguments may come before the function.
static size_t findParameterList(Tokens Head) {
  size_t Open = 0, End = 0;
  for (size_t I = 0; I < Head.size(); I += groupLength(Head.drop_front(I))) {
    if (isOneOf(Head[I], {"=", ":", "operator"}))
      return 0;
    if (Open && isOneOf(Head[I], {"->", "requires", "try"}))
      return Open;
    if (Head[I] == "(") {
      Open = I;
      End = I + groupLength(Head.drop_front(I));
    }
  }
  return End == Head.size() ? Open : 0;
}

/// The qualified name in a type such as "const ns::Tile<4>". Empty for a
/// pointer.
static TokenList findTypeName(StringRef Type) {
  std::vector<StringRef> Storage = tokenize(Type);
  TokenList Names;
  StringRef Previous;
  for (Tokens Rest = Storage; !Rest.empty();
       Rest = Rest.drop_front(groupLength(Rest))) {
    if (isOneOf(Rest[0], {"*", "&"}))
      return {};
    if (isIdentifier(Rest[0]) && !isQualifier(Rest[0])) {
      if (Previous != "::")
        Names.clear();
      Names.push_back(Rest[0]);
    }
    Previous = Rest[0];
  }
  return Names;
}

/// The name and the type of a typedef or an alias. Otherwise the type is empty.
static std::pair<StringRef, Tokens> splitAlias(Tokens Statement) {
  if (Statement.size() < 3 ||
      findOutermost(Statement, {",", "(", "["}) != Statement.size())
    return {};
  if (Statement[0] == "typedef")
    return {Statement.back(), Statement.drop_front().drop_back()};
  if (Statement[0] == "using" && Statement[2] == "=")
    return {Statement[1], Statement.drop_front(3)};
  return {};
}

namespace {

class DeclarationFinder {
public:
  explicit DeclarationFinder(Declarations &Result) : Result(Result) {}

  void run(Tokens Rest);
  void readHeaders(StringRef Source, StringRef Path,
                   ArrayRef<std::string> IncludeDirs);

private:
  struct Scope {
    /// "a::b::" inside namespace b of namespace a.
    std::string Prefix;
    bool IsUnnamed = false;
  };

  bool enterScope(Tokens Head);
  void readAlias(Tokens Statement);
  void readFunction(Tokens RawHead, Tokens Body);
  void addSynonym(StringRef Name, std::string Type);
  std::string readStructure(Tokens RawHead, Tokens Body, unsigned Depth,
                            const DeclaredStructure &Holder);
  void inherit(Tokens Bases, DeclaredStructure &Structure) const;
  void readMembers(Tokens Body, unsigned Depth, DeclaredStructure &Structure);
  void readDeclarators(std::string Type, Tokens List,
                       DeclaredStructure &Structure) const;
  std::vector<DeclaredParameter> readParameters(Tokens List) const;
  TokenList expandAliases(Tokens Type) const;

  Declarations &Result;
  std::vector<Scope> Scopes = {{}};
  llvm::StringSet<> Namespaces;
  llvm::StringMap<TokenList> Aliases;
  /// The template parameters of the function in hand, which hide aliases.
  llvm::StringSet<> Hidden;
  unsigned NumUnnamed = 0;
  std::set<llvm::sys::fs::UniqueID> SeenFiles;
  /// The headers, into which Aliases point.
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Texts;
};

} // namespace

void DeclarationFinder::readHeaders(StringRef Source, StringRef Path,
                                    ArrayRef<std::string> IncludeDirs) {
  for (StringRef Line : llvm::split(Source, '\n')) {
    auto Consume = [&](StringRef Word) {
      return (Line = Line.ltrim()).consume_front(Word);
    };
    if (!Consume("#") || !Consume("include"))
      continue;
    SmallVector<StringRef> Dirs(IncludeDirs);
    if (Consume("\""))
      Dirs.insert(Dirs.begin(), llvm::sys::path::parent_path(Path));
    else if (!Consume("<"))
      continue;
    for (StringRef Dir : Dirs) {
      llvm::SmallString<128> Header(Dir);
      llvm::sys::path::append(Header,
                              Line.substr(0, Line.find_first_of("\">")));
      llvm::sys::fs::UniqueID ID;
      if (!llvm::sys::fs::is_regular_file(Header) ||
          llvm::sys::fs::getUniqueID(Header, ID))
        continue;
      if (!SeenFiles.insert(ID).second)
        break;
      if (auto Buffer = expectedToOptional(readFile(Header))) {
        StringRef Text = Texts.emplace_back(std::move(*Buffer))->getBuffer();
        readHeaders(Text, Header, IncludeDirs);
        run(tokenize(Text));
      }
      break;
    }
  }
}

void DeclarationFinder::run(Tokens Rest) {
  size_t I = 0;
  while (I < Rest.size()) {
    if (!isOneOf(Rest[I], {";", "{", "}"})) {
      I += Rest[I] == "(" ? groupLength(Rest.drop_front(I)) : 1;
      continue;
    }
    Tokens Head = Rest.take_front(I);
    Rest = Rest.drop_front(std::exchange(I, 0));
    size_t Length = 1;
    if (Rest.front() == ";") {
      readAlias(withoutAttributes(Head));
    } else if (Rest.front() == "}") {
      if (Scopes.size() > 1)
        Scopes.pop_back();
    } else if (!enterScope(withoutAttributes(Head))) {
      Length = groupLength(Rest);
      Tokens Body = Rest.take_front(Length), After = Rest.drop_front(Length);
      std::string Structure =
          readStructure(Head, Body, /*Depth=*/0, /*Holder=*/{});
      if (Structure.empty())
        readFunction(Head, Body);
      else if (llvm::is_contained(Head, "typedef"))
        if (TokenList Names = withoutAttributes(
                After.take_until([](StringRef T) { return T == ";"; }));
            !Names.empty())
          addSynonym(Names.front(), Structure);
    }
    Rest = Rest.drop_front(Length);
  }
}

bool DeclarationFinder::enterScope(Tokens Head) {
  Scope Inner = Scopes.back();
  Tokens Names = Head.drop_until([](StringRef T) { return T == "namespace"; });
  bool IsLinkage = Head.size() >= 2 && Head.drop_back().back() == "extern" &&
                   Head.back().starts_with("\"");
  if (Names.empty() && !IsLinkage)
    return false;
  Inner.IsUnnamed |= Names.size() == 1;
  for (StringRef Name : Names)
    if (!isOneOf(Name, {"namespace", "inline", "::"})) {
      Namespaces.insert(Name);
      Inner.Prefix += (Name + "::").str();
    }
  Scopes.push_back(std::move(Inner));
  return true;
}

void DeclarationFinder::addSynonym(StringRef Name, std::string Type) {
  // "typedef struct A A" says nothing new.
  if (findTypeName(Type) != TokenList{Name})
    Result.Types[Name].push_back({Scopes.back().Prefix, std::move(Type)});
}

void DeclarationFinder::readAlias(Tokens Statement) {
  auto [Name, Type] = splitAlias(Statement);
  // Well-known names such as size_t read better than what they stand for.
  if (Type.empty() || ParameterType::classify(Name).Element)
    return;
  TokenList Expanded = expandAliases(Type);
  ParameterType Meaning = ParameterType::classify(spell(Expanded));
  if (Meaning.Element || Meaning.IsPointer)
    Aliases[Name] = std::move(Expanded);
  else
    addSynonym(Name, spell(Expanded));
}

TokenList DeclarationFinder::expandAliases(Tokens Type) const {
  // Aliases inside template arguments could double in size at every step.
  if (llvm::is_contained(Type, "<") || llvm::is_contained(Type, "::"))
    return TokenList(Type);
  for (auto [I, Token] : llvm::enumerate(Type)) {
    auto Alias = Aliases.find(Token);
    if (Alias == Aliases.end() || Hidden.contains(Token))
      continue;
    // The qualifiers of an alias for a pointer are not the pointee's.
    bool IsPointer = llvm::is_contained(Alias->second, "*");
    TokenList Expanded(Type.take_front(IsPointer ? 0 : I));
    llvm::append_range(Expanded, Alias->second);
    llvm::append_range(Expanded, Type.drop_front(I + 1));
    return Expanded;
  }
  return TokenList(Type);
}

std::vector<DeclaredParameter>
DeclarationFinder::readParameters(Tokens List) const {
  std::vector<DeclaredParameter> Parameters;
  if (List.size() == 1 && List.front() == "void")
    return Parameters;
  while (!List.empty()) {
    Tokens Parameter = takeItem(List, ",");
    size_t Equals = findOutermost(Parameter, {"="});
    TokenList Type(Parameter.take_front(Equals));
    StringRef Name = extractName(Type);
    Parameters.push_back(
        {spell(expandAliases(Type)), Name.str(),
         spell(Parameter.drop_front(std::min(Equals + 1, Parameter.size())))});
  }
  return Parameters;
}

void DeclarationFinder::readFunction(Tokens RawHead, Tokens Body) {
  TokenList Storage = withoutAttributes(RawHead);
  Tokens Head = Storage;
  size_t Open = findParameterList(Head);
  if (Open < 2 || !isIdentifier(Head[Open - 1]))
    return;
  size_t Start = Open - 1;
  for (; Start >= 2 && Head[Start - 1] == "::"; Start -= 2)
    if (!Namespaces.contains(Head[Start - 2]))
      return; // A member of a class.

  DeclaredFunction &Function = Result.Functions.emplace_back();
  Tokens Specifiers = Head.take_front(Start);
  Function.Name = Scopes.back().Prefix + spell(Head.slice(Start, Open - Start));
  Function.IsKernel = llvm::is_contained(Specifiers, "__global__");
  Function.IsLocal =
      Scopes.back().IsUnnamed || llvm::is_contained(Specifiers, "static");
  Function.MaxThreads = findLaunchBound(RawHead);
  Function.Body.assign(Body.front().begin(), Body.back().end());

  size_t Template = findOutermost(Specifiers, {"template"});
  if (Template + 1 < Specifiers.size())
    Function.TemplateParameters =
        readParameters(inside(Specifiers.drop_front(Template + 1)));
  for (const DeclaredParameter &Parameter : Function.TemplateParameters)
    Hidden.insert(Parameter.Name);
  Function.Parameters = readParameters(inside(Head.drop_front(Open)));
  Hidden.clear();
}

void DeclarationFinder::inherit(Tokens Bases,
                                DeclaredStructure &Structure) const {
  // The lists could otherwise double at every step.
  constexpr unsigned MaxInherited = 1024;
  while (!Bases.empty()) {
    Tokens Base = takeItem(Bases, ",");
    const DeclaredStructure *Known =
        Result.findStructure(spell(Base), Scopes.back().Prefix);
    if (!Known)
      continue;
    Structure.MayVary |= Known->MayVary;
    llvm::append_range(Structure.Members,
                       ArrayRef(Known->Members).take_front(MaxInherited));
    llvm::append_range(Structure.Aliases,
                       ArrayRef(Known->Aliases).take_front(MaxInherited));
  }
}

/// Gives the name under which it has stored the structure or enumeration, or
/// nothing if \p RawHead does not start one.
std::string DeclarationFinder::readStructure(Tokens RawHead, Tokens Body,
                                             unsigned Depth,
                                             const DeclaredStructure &Holder) {
  constexpr unsigned MaxDepth = 16;
  TokenList Storage = withoutAttributes(RawHead);
  Tokens Head = Storage;
  size_t Key = findOutermost(Head, {"struct", "class", "union", "enum"});
  if (Key == Head.size() || Depth > MaxDepth ||
      findOutermost(Head, {"(", "="}) != Head.size())
    return "";

  Tokens Rest = Head.drop_front(Key + 1);
  Tokens Bases = Rest.drop_front(findOutermost(Rest, {":"}));
  Tokens Names = Rest.drop_back(Bases.size()).take_until([](StringRef T) {
    return T == "<" || T == "final";
  });
  std::string Name = Names.empty() ? "__unnamed" + std::to_string(NumUnnamed++)
                                   : Names.back().str();
  if (Head[Key] == "enum") {
    addSynonym(Name, Bases.size() > 1 ? spell(Bases.drop_front()) : "unsigned");
    return Name;
  }

  DeclaredStructure Structure{
      .IsUnion = Head[Key] == "union",
      .MayVary = StringRef(Body.front().begin(),
                           Body.back().end() - Body.front().begin())
                     .contains('#'),
      .TemplateParameters = Holder.TemplateParameters,
      .Aliases = Holder.Aliases};
  if (size_t Template = findOutermost(Head, {"template"}); Template + 1 < Key)
    Structure.TemplateParameters =
        readParameters(inside(Head.drop_front(Template + 1)));
  inherit(Bases, Structure);
  std::string Prefix = Scopes.back().Prefix;
  Scopes.push_back({Prefix + Name + "::"});
  readMembers(inside(Body), Depth, Structure);
  Scopes.pop_back();

  std::vector<Declarations::Definition> &Namesakes = Result.Types[Name];
  auto Earlier = llvm::find_if(
      Namesakes, [&](const auto &Other) { return Other.Scope == Prefix; });
  if (Earlier == Namesakes.end())
    Namesakes.push_back({Prefix, "", std::move(Structure)});
  else
    Earlier->Structure.MayVary = true;
  return Name;
}

void DeclarationFinder::readMembers(Tokens Body, unsigned Depth,
                                    DeclaredStructure &Structure) {
  while (!Body.empty()) {
    if (Body.size() > 1 &&
        isOneOf(Body[0], {"public", "protected", "private"})) {
      Body = Body.drop_front(2);
      continue;
    }
    size_t Length = findOutermost(Body, {";", "{"});
    Tokens RawHead = Body.take_front(Length);
    TokenList Head = withoutAttributes(RawHead);
    Body = Body.drop_front(Length);
    Tokens Braces = Body.empty() || Body[0] == ";"
                        ? Tokens()
                        : Body.take_front(groupLength(Body));
    Body = Body.drop_front(Braces.size());
    size_t Open = findOutermost(Head, {"(", "=", "operator"});
    // The braces of a constructor's initializers come before its body.
    bool IsFunction = (Open != Head.size() && Head[Open] != "=") ||
                      (!Braces.empty() && (Head.empty() || Head[0] == ","));
    // The body of a function needs no semicolon after it.
    if (IsFunction && !Braces.empty())
      continue;
    Tokens Tail = takeItem(Body, ";");

    std::string Type =
        Braces.empty() ? ""
                       : readStructure(RawHead, Braces, Depth + 1, Structure);
    if (auto [Name, Meaning] = splitAlias(Head);
        Braces.empty() && !Meaning.empty())
      Structure.Aliases.push_back({spell(expandAliases(Meaning)), Name.str()});
    if (IsFunction || Head.empty() ||
        findOutermost(Head, {"static", "using", "typedef", "friend",
                             "template"}) != Head.size())
      continue;
    if (Type.empty()) {
      llvm::append_range(Head, Tail);
      readDeclarators("", Head, Structure);
    } else if (!Tail.empty() || Head.size() > 1 || Head[0] == "enum") {
      readDeclarators(Type, withoutAttributes(Tail), Structure);
    } else {
      // The members of an anonymous structure or union are its owner's.
      const DeclaredStructure &Inner = Result.Types[Type].back().Structure;
      llvm::append_range(
          Structure.Members,
          ArrayRef(Inner.Members).take_front(Inner.IsUnion ? 1 : SIZE_MAX));
    }
  }
}

/// Reads a list such as "*A, B[2] = {}". Without a \p Type, it starts with one.
void DeclarationFinder::readDeclarators(std::string Type, Tokens List,
                                        DeclaredStructure &Structure) const {
  while (!List.empty()) {
    Tokens Item = takeItem(List, ",");
    Item = Item.take_front(findOutermost(Item, {"="}));
    size_t End = findOutermost(Item, {"[", ":"});
    if (End == 0)
      continue;
    Tokens Prefix = Item.take_front(End - 1), Suffix = Item.drop_front(End);
    bool IsBitField = !Suffix.empty() && Suffix[0] == ":";
    if (Type.empty()) {
      Tokens Base = Prefix.take_front(findOutermost(Prefix, {"*", "&"}));
      Prefix = Prefix.drop_front(Base.size());
      if (IsBitField && !endsWithName(Item.take_front(End))) {
        Type = spell(Item.take_front(End));
        continue;
      }
      if (Prefix.empty() && llvm::all_of(Base, [](StringRef T) {
            return isQualifier(T) || T == "class";
          }))
        return; // It only declares a type.
      Type = spell(expandAliases(Base));
    }
    if (!isIdentifier(Item[End - 1]))
      continue;
    DeclaredMember Member{Prefix.empty() ? Type : Type + " " + spell(Prefix),
                          Item[End - 1].str(),
                          {},
                          Scopes.back().Prefix,
                          IsBitField};
    for (; !IsBitField && !Suffix.empty();
         Suffix = Suffix.drop_front(groupLength(Suffix)))
      Member.Bounds.push_back(spell(inside(Suffix)));
    Structure.Members.push_back(std::move(Member));
  }
}

Declarations::Declarations(StringRef Source, StringRef Path,
                           ArrayRef<std::string> IncludeDirs) {
  DeclarationFinder Finder(*this);
  if (!Path.empty())
    Finder.readHeaders(Source, Path, IncludeDirs);
  for (DeclaredFunction &Function : Functions)
    Function.IsIncluded = true;
  Finder.run(tokenize(Source));
}

const Declarations::Definition *Declarations::lookUp(StringRef Type,
                                                     StringRef Scope) const {
  TokenList Names = findTypeName(Type);
  auto Namesakes =
      Names.empty() ? Types.end() : Types.find(Names.pop_back_val());
  if (Namesakes == Types.end())
    return nullptr;
  std::string Qualifier;
  for (StringRef Name : Names)
    Qualifier += (Name + "::").str();
  for (;; Scope = Scope.take_front(Scope.drop_back(2).rfind(':') + 1)) {
    for (const Definition &Candidate : Namesakes->second)
      if (Candidate.Scope == Scope.str() + Qualifier)
        return &Candidate;
    if (Scope.size() < 2)
      break;
  }
  // A using-directive or a base may have brought it in.
  return Namesakes->second.size() == 1 ? &Namesakes->second.front() : nullptr;
}

StringRef Declarations::resolve(StringRef Type, StringRef &Scope) const {
  // Synonyms may lead in a circle.
  constexpr unsigned MaxSteps = 8;
  for (unsigned Step = 0; Step != MaxSteps; ++Step) {
    const Definition *Alias = lookUp(Type, Scope);
    if (!Alias || Alias->Synonym.empty())
      break;
    Type = Alias->Synonym;
    Scope = Alias->Scope;
  }
  return Type;
}

const DeclaredStructure *Declarations::findStructure(StringRef Type,
                                                     StringRef Scope) const {
  Type = resolve(Type, Scope);
  const Definition *Meaning = lookUp(Type, Scope);
  return Meaning && Meaning->Synonym.empty() ? &Meaning->Structure : nullptr;
}
