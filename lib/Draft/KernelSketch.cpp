//===- KernelSketch.cpp - Guessing how a kernel is called -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The rules of thumb behind starter specs.
///
//===----------------------------------------------------------------------===//

#include "KernelSketch.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/bit.h"

using namespace gpubench;
using Tokens = ArrayRef<StringRef>;

static constexpr StringLiteral SizeValue = "\"n\"";

static bool mentions(StringRef Name, ArrayRef<StringRef> Words) {
  return llvm::any_of(
      Words, [&](StringRef Word) { return Name.contains_insensitive(Word); });
}

static bool hasSequence(Tokens Body, Tokens Wanted) {
  return std::search(Body.begin(), Body.end(), Wanted.begin(), Wanted.end()) !=
         Body.end();
}

static bool isLeadingDimension(StringRef Name) {
  return Name.starts_with_insensitive("ld") || mentions(Name, {"pitch"});
}

static bool isSizeName(StringRef Name) {
  if (Name.size() == 1)
    return StringRef("nmkwhdbctl").contains_insensitive(Name);
  // nx, n_items, nItems
  if (Name.starts_with_insensitive("n") &&
      (Name.size() == 2 || !llvm::isLower(Name[1])))
    return true;
  return isLeadingDimension(Name) ||
         mentions(Name, {"size", "len", "count", "num", "elem", "total", "row",
                         "col", "width", "height", "depth", "dim", "batch"});
}

static StringRef guessValue(StringRef Name, ElementType Type) {
  if (isFloat(Type) || sizeOf(Type) < 4 || mentions(Name, {"stride", "inc"}))
    return "1";
  if (mentions(Name, {"offset", "start", "begin", "first"}))
    return "0";
  return isSizeName(Name) ? StringRef(SizeValue) : "1";
}

/// An output is poisoned, so a buffer that is plainly read cannot be one.
static Role guessRole(StringRef Name, Tokens Body) {
  bool Reads = false, Writes = false;
  for (size_t End = 2; End + 1 < Body.size(); ++End) {
    if (Body[End] != Name)
      continue;
    // A member starts with the structures that hold it.
    size_t I = End;
    while (I >= 4 && Body[I - 1] == ".")
      I -= 2;
    bool IsAddress = Body[I - 1] == "&";
    bool IsAtomic = Body[I - 2 - (IsAddress && I > 2)].starts_with("atomic");
    Tokens After = Body.drop_front(End + 1);
    bool IsAccess = After.front() == "[" || Body[I - 1] == "*";
    while (After.size() > 2 && (After[0] == "[" || After[0] == "."))
      After = After.drop_front(After[0] == "." ? 2 : groupLength(After));
    if (After.size() < 2)
      break;
    bool Updates = StringRef("+-*/%|&^").contains(After[0]) &&
                   (After[1] == "=" || (After[1] == After[0] &&
                                        StringRef("+-").contains(After[0])));
    bool OnlyWrites = !IsAccess || IsAddress || After[0] == "=";
    Reads |= IsAtomic || !OnlyWrites;
    Writes |= OnlyWrites || Updates;
  }
  return !Reads ? Role::Out : Writes ? Role::InOut : Role::In;
}

/// The length of the first shared array, if that is a plain number.
static std::optional<unsigned> sharedLength(Tokens Body) {
  Tokens Rest =
      Body.drop_until([](StringRef T) { return T == "__shared__"; })
          .drop_until([](StringRef T) { return T == "[" || T == ";"; });
  unsigned Length = 0;
  if (Rest.size() < 3 || Rest[2] != "]" || Rest[1].getAsInteger(10, Length))
    return std::nullopt;
  return Length;
}

static SmallVector<unsigned, 3> guessBlock(const DeclaredFunction &Function,
                                           Tokens Body) {
  auto Uses = [&](StringRef Axis) {
    return hasSequence(Body, {"threadIdx", ".", Axis}) ||
           hasSequence(Body, {"blockIdx", ".", Axis});
  };
  SmallVector<unsigned, 3> Block = {256};
  if (Uses("z"))
    Block = {8, 8, 4};
  else if (Uses("y"))
    Block = {16, 16};
  else if (unsigned Length = sharedLength(Body).value_or(0); Length > 32)
    Block = {std::min(256u, llvm::bit_floor(Length))};
  for (unsigned Threads = Block.size() == 1 ? Block[0] : 256;
       Threads > std::max(1u, Function.MaxThreads.value_or(Threads));
       Threads /= 2)
    *llvm::max_element(Block) /= 2;
  return Block;
}

static std::string guessTemplateArgument(const DeclaredParameter &Parameter,
                                         ArrayRef<unsigned> Block) {
  if (!Parameter.Default.empty())
    return Parameter.Default;
  if (mentions(Parameter.Type, {"typename", "class"}))
    return mentions(Parameter.Name, {"index", "idx", "size", "offset"})
               ? "int"
               : "float";
  if (Parameter.Type == "bool")
    return "false";
  bool SizesBlock = mentions(Parameter.Name, {"block", "thread", "tile"}) &&
                    !mentions(Parameter.Name, {"per"});
  if (SizesBlock || Block.size() > 1)
    return std::to_string(Block.front());
  return "1";
}

static std::string replaceNames(StringRef Text,
                                const llvm::StringMap<std::string> &Bindings) {
  std::string Result;
  const char *Copied = Text.begin();
  for (StringRef Token : tokenize(Text)) {
    if (auto Binding = Bindings.find(Token); Binding != Bindings.end()) {
      Result.append(Copied, Token.begin()).append(Binding->second);
      Copied = Token.end();
    }
  }
  return Result.append(Copied, Text.end());
}

/// The value of a bound that is a number, or a name for one, or else 0.
static uint64_t findBound(StringRef Bound, StringRef Source) {
  uint64_t Value = 0;
  if (!Bound.getAsInteger(0, Value) || !isIdentifier(Bound))
    return Value;
  // The lexer would pass over a #define.
  for (StringRef Rest = Source; !Rest.empty();) {
    auto [Before, After] = Rest.split(Bound);
    Rest = After;
    bool IsMacro = Before.rtrim().ends_with("define");
    if (!Before.empty() && llvm::isSpace(Before.back()) &&
        (IsMacro ? After.consume_front(" ")
                 : (After = After.ltrim()).consume_front("=")) &&
        !SourceLexer(After).next().getAsInteger(0, Value))
      return Value;
  }
  return 0;
}

/// Gives the parameters of a template the arguments with which \p Type names
/// it. A structure inside a template shares the \p Outer ones.
static llvm::StringMap<std::string>
bindTemplate(ArrayRef<DeclaredParameter> Parameters, StringRef Type,
             const llvm::StringMap<std::string> &Outer) {
  std::vector<StringRef> Storage =
      tokenize(Type.split('<').second.rsplit('>').first);
  Tokens Rest = Storage;
  llvm::StringMap<std::string> Bindings;
  for (const DeclaredParameter &P : Parameters) {
    size_t Length = 0;
    while (Length < Rest.size() && Rest[Length] != ",")
      Length += groupLength(Rest.drop_front(Length));
    if (Length)
      Bindings[P.Name] = llvm::join(Rest.take_front(Length), " ");
    else if (Storage.empty() && Outer.contains(P.Name))
      Bindings[P.Name] = Outer.lookup(P.Name);
    else if (!P.Default.empty())
      Bindings[P.Name] = P.Default;
    Rest = Rest.drop_front(std::min(Length + 1, Rest.size()));
  }
  return Bindings;
}

namespace {

/// Guesses the argument for a parameter or a member.
class ParameterSketcher {
public:
  ParameterSketcher(const Declarations &Known, StringRef Source, Tokens Body)
      : Known(Known), Source(Source), Body(Body) {}

  KernelSketch::Parameter sketch(const DeclaredMember &Declared,
                                 const llvm::StringMap<std::string> &Bindings);

private:
  void addFields(KernelSketch::Parameter &P, StringRef Type, StringRef Scope,
                 const llvm::StringMap<std::string> &Outer);

  const Declarations &Known;
  StringRef Source;
  Tokens Body;
  /// A structure may seem to hold itself, as a specialized template does.
  unsigned NumStructuresLeft = 64;
};

} // namespace

void ParameterSketcher::addFields(KernelSketch::Parameter &P, StringRef Type,
                                  StringRef Scope,
                                  const llvm::StringMap<std::string> &Outer) {
  P.IsStructure = true;
  const DeclaredStructure *Structure = Known.findStructure(Type, Scope);
  if (!Structure || NumStructuresLeft == 0) {
    P.Doubt = "Add its members, which this file does not show.";
    return;
  }
  --NumStructuresLeft;
  auto Bindings = bindTemplate(Structure->TemplateParameters, Type, Outer);
  if (Bindings.size() < Structure->TemplateParameters.size())
    P.Doubt = "A guess: its type depends on a template's arguments.";
  // Aliases of aliases could double in size at every step.
  constexpr size_t MaxAliasSize = 1024;
  for (const DeclaredMember &Alias : Structure->Aliases)
    if (std::string Meaning = replaceNames(Alias.Type, Bindings);
        Meaning.size() <= MaxAliasSize)
      Bindings[Alias.Name] = std::move(Meaning);
  for (const DeclaredMember &Member :
       ArrayRef(Structure->Members)
           .take_front(Structure->IsUnion ? 1 : SIZE_MAX))
    if (Member.IsBitField)
      P.Doubt = "Add an integer named '#bits' in the place of its bit-fields.";
    else
      P.Fields.push_back(sketch(Member, Bindings));
}

KernelSketch::Parameter
ParameterSketcher::sketch(const DeclaredMember &Declared,
                          const llvm::StringMap<std::string> &Bindings) {
  StringRef Scope = Declared.Scope;
  std::string Type =
      Known.resolve(replaceNames(Declared.Type, Bindings), Scope).str();
  KernelSketch::Parameter P{Declared.Name, ParameterType::classify(Type)};
  if (P.Type.IsPointer) {
    P.Use = P.Type.IsReadOnly ? Role::In : guessRole(P.Name, Body);
    if (StringRef(Type).count('*') > 1 || P.Type.IsTensorMap)
      P.Doubt = "A guess: a pointer must lead to a flat buffer.";
  } else if (P.Type.IsTensorMap) {
    P.Use = mentions(P.Name, {"out", "dst", "dest", "store"}) ? Role::Out
                                                              : Role::In;
  } else if (P.Type.Element) {
    P.Value = guessValue(P.Name, *P.Type.Element);
    P.Length = P.Type.Lanes == 1 ? 0 : P.Type.Lanes;
  } else {
    addFields(P, Type, Scope, Bindings);
  }
  for (const std::string &Bound : Declared.Bounds) {
    uint64_t Length = findBound(replaceNames(Bound, Bindings), Source);
    if (Length == 0)
      P.Doubt = "Its length is a guess.";
    P.Length = std::max<uint64_t>(P.Length, 1) * std::max<uint64_t>(Length, 1);
  }
  return P;
}

bool KernelSketch::Parameter::any(
    function_ref<bool(const Parameter &)> Test) const {
  return Test(*this) || llvm::any_of(Fields, [&](const Parameter &Field) {
           return Field.any(Test);
         });
}

/// The names of the scalars that seem to be sizes.
static void findSizes(ArrayRef<KernelSketch::Parameter> Parameters,
                      SmallVectorImpl<StringRef> &Names) {
  for (const KernelSketch::Parameter &P : Parameters) {
    if (P.Value == SizeValue)
      Names.push_back(P.Name);
    findSizes(P.Fields, Names);
  }
}

/// The highest power of n that an index is likely to reach.
static unsigned guessRank(ArrayRef<KernelSketch::Parameter> Parameters,
                          Tokens Body) {
  unsigned NumSizes = 0, Rank = 1;
  bool IsMatrixProduct = true;
  SmallVector<StringRef> Sizes;
  findSizes(Parameters, Sizes);
  for (StringRef Name : Sizes) {
    if (hasSequence(Body, {Name, "*", Name}))
      Rank = 3;
    else if (hasSequence(Body, {"*", Name}) || hasSequence(Body, {Name, "*"}))
      Rank = std::max(Rank, 2u);
    if (isLeadingDimension(Name))
      continue;
    ++NumSizes;
    IsMatrixProduct &= StringRef("m n k").contains_insensitive(Name);
  }
  return std::max(Rank, IsMatrixProduct ? std::min(NumSizes, 2u) : NumSizes);
}

KernelSketch::KernelSketch(const DeclaredFunction &Function,
                           const Declarations &Known, StringRef Source)
    : Kernel(Function.Name) {
  std::vector<StringRef> Body = tokenize(Function.Body);
  Block = guessBlock(Function, Body);
  HasDynamicShared = hasSequence(Body, {"extern", "__shared__"});

  llvm::StringMap<std::string> Bindings;
  std::vector<std::string> Arguments;
  for (const DeclaredParameter &P : Function.TemplateParameters) {
    Arguments.push_back(
        replaceNames(guessTemplateArgument(P, Block), Bindings));
    Bindings[P.Name] = Arguments.back();
  }
  if (!Arguments.empty())
    Kernel += "<" + llvm::join(Arguments, ", ") + ">";

  ParameterSketcher Sketcher(Known, Source, Body);
  std::string Scope = Function.Name.substr(0, Function.Name.rfind(':') + 1);
  for (auto [Index, Declared] : llvm::enumerate(Function.Parameters))
    Parameters.push_back(Sketcher.sketch(
        {Declared.Type,
         Declared.Name.empty() ? "arg" + std::to_string(Index + 1)
                               : Declared.Name,
         {},
         Scope},
        Bindings));
  Rank = std::max<unsigned>(guessRank(Parameters, Body), Block.size());
  // The map that a draft has is of a matrix.
  if (any([](const Parameter &P) { return P.Type.IsTensorMap; }))
    Rank = std::max(Rank, 2u);
}

bool KernelSketch::any(function_ref<bool(const Parameter &)> Test) const {
  return llvm::any_of(Parameters,
                      [&](const Parameter &P) { return P.any(Test); });
}

bool KernelSketch::isSupported() const {
  return !any([](const Parameter &P) { return !P.Doubt.empty(); });
}

bool KernelSketch::usesSize() const {
  return any([](const Parameter &P) {
    return P.Use != Role::Value || P.Value == SizeValue;
  });
}
