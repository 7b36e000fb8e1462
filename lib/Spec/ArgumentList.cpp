//===- ArgumentList.cpp - The "args" of a spec ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ArgumentList.h"
#include "gpubench/Kernel/Signature.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "gpubench/Support/Spelling.h"
#include "llvm/ADT/StringSet.h"

using namespace gpubench;
using json::Node;

/// A kernel's parameters have at most 32,764 bytes.
static constexpr size_t MaxValues = 32768;
static constexpr unsigned MaxDepth = 16;

bool ArgumentList::Item::holdsBuffer() const {
  return Leaf ? Leaf->isBuffer()
              : llvm::any_of(Children, std::mem_fn(&Item::holdsBuffer));
}

class ArgumentList::Parser {
public:
  Parser(SpecReader &Reader, const ParameterSpace &Space)
      : Reader(Reader), Space(Space) {}

  std::vector<Item> readList(ArrayRef<Node> Entries, unsigned Depth);

private:
  Item readItem(const Node &Entry, unsigned Depth);
  void readMap(const Node &Value, unsigned Depth, Item &Map);

  SpecReader &Reader;
  const ParameterSpace &Space;
};

std::vector<ArgumentList::Item>
ArgumentList::Parser::readList(ArrayRef<Node> Entries, unsigned Depth) {
  std::vector<Item> List;
  llvm::StringSet<> Names;
  auto Claim = [&](const Item &I) {
    if (!Names.insert(I.Name).second)
      Reader.fail(*I.At, Twine(Depth ? "two fields" : "two arguments") +
                             " are named '" + I.Name + "'");
  };
  for (const Node &Entry : Entries) {
    const Item &I = List.emplace_back(readItem(Entry, Depth));
    Claim(I);
    if (I.Map)
      llvm::for_each(I.Children, Claim);
  }
  return List;
}

ArgumentList::Item ArgumentList::Parser::readItem(const Node &Entry,
                                                  unsigned Depth) {
  SmallVector<StringRef> Known = {"name", "length", "fields", "tensor_map"};
  llvm::append_range(Known, ArgumentTemplate::Keys);
  SpecObject Keys = Reader.object(Entry, Known);
  Item I{&Entry, Reader.string(Reader.require(Keys, "name")),
         Reader.formula(Keys, "length")};
  if (Depth > MaxDepth) {
    Reader.fail(Entry, "arguments may nest at most 16 deep");
  } else if (const Node *Map = Keys.find("tensor_map")) {
    Reader.refuse(Keys, ArgumentTemplate::Keys,
                  "belongs to the buffer of a tensor map, in its 'of'");
    Reader.refuse(Keys, {"fields"}, "cannot stand beside 'tensor_map'");
    readMap(*Map, Depth, I);
  } else if (Keys.find("fields")) {
    Reader.refuse(Keys, ArgumentTemplate::Keys, "cannot stand beside 'fields'");
    I.Children = readList(Reader.elements(Keys, "fields"), Depth + 1);
  } else if (I.Leaf.emplace(Reader, Keys, I.Name, Space).listLength()) {
    Reader.refuse(Keys, {"length"}, "cannot stand beside a list of values");
  }
  for (const ParameterSpace::Tunable &T : Space.tunables())
    if (I.Length && I.Length->uses(T.Name) && I.holdsBuffer())
      Reader.fail(*I.Length->At, "the number of buffers in '" + I.Name +
                                     "' depends on the 'tune' parameter '" +
                                     T.Name + "'");
  return I;
}

void ArgumentList::Parser::readMap(const Node &Value, unsigned Depth,
                                   Item &Map) {
  SpecObject Keys =
      Reader.object(Value, {"of", "shape", "strides", "box", "swizzle"});
  const Node &Of = Reader.require(Keys, "of");
  Map.Map.emplace(Reader, Keys);
  if (Of.getString()) {
    Map.Of = Reader.pattern(Of);
    return;
  }
  const Item &Buffer = Map.Children.emplace_back(readItem(Of, Depth + 1));
  if (!Buffer.Leaf || !Buffer.Leaf->isBuffer() || Buffer.Length)
    Reader.fail(Of, "'of' needs one buffer, or the name of one");
  Map.Of = {Buffer.Name.str(), &Of};
}

class ArgumentList::Flattener {
public:
  explicit Flattener(CaseEvaluator &Eval) : Eval(Eval) {}

  std::vector<Argument> run(ArrayRef<Item> Items);

private:
  /// Where an item stands. Its full name is Scope, its own, and Subscript.
  struct Place {
    std::string Scope, Subscript, Part;
    unsigned Depth = 0;
  };
  struct PendingMap {
    size_t Index;
    const Item *Source;
    Place Where;
  };

  void add(const Item &I, const Place &Where);
  void addOne(const Item &I, const Place &Where, size_t Element);
  Argument &append(const Item &I, const Place &Where, Argument Arg);
  const Argument *findBuffer(const PendingMap &Map);

  CaseEvaluator &Eval;
  std::vector<Argument> Args;
  /// A map may name a buffer that comes after it.
  std::vector<PendingMap> Maps;
};

Argument &ArgumentList::Flattener::append(const Item &I, const Place &Where,
                                          Argument Arg) {
  if (Args.size() == MaxValues)
    Eval.fail(*I.At, "the arguments hold more than 32768 values");
  Arg.Name = Where.Scope + I.Name.str() + Where.Subscript;
  Arg.Depth = Where.Depth;
  if (Where.Depth != 0 || !I.Leaf || Arg.IsGroup)
    Arg.Part = Where.Part;
  return Args.emplace_back(std::move(Arg));
}

void ArgumentList::Flattener::add(const Item &I, const Place &Where) {
  size_t Length = I.Leaf ? I.Leaf->listLength() : 0;
  if (I.Length)
    Length =
        Eval.integer(*I.Length, "the length of '" + I.Name + "'", 1, MaxValues);
  if (Length == 0)
    return addOne(I, Where, 0);
  append(I, Where, {.Use = Role::Value, .IsGroup = true});
  for (size_t Index = 0; Index != Length && !Eval.failed(); ++Index)
    addOne(I,
           {Where.Scope, "[" + std::to_string(Index) + "]",
            Where.Part + "." + ElementPart.str(), Where.Depth + 1},
           Index);
}

void ArgumentList::Flattener::addOne(const Item &I, const Place &Where,
                                     size_t Element) {
  if (I.Leaf) {
    append(I, Where, I.Leaf->instantiate(Eval, Element));
    return;
  }
  std::string Name =
      append(I, Where, {.Use = Role::Value, .IsGroup = !I.Map}).Name;
  if (I.Map)
    Maps.push_back({Args.size() - 1, &I, Where});
  for (auto [Index, Child] : llvm::enumerate(I.Children)) {
    std::string Member =
        isIdentifier(Child.Name) ? Child.Name.str() : std::to_string(Index);
    // A map's own buffer is named as its neighbours are, and is no part.
    add(Child, I.Map ? Place{Where.Scope, Where.Subscript, "", Where.Depth + 1}
                     : Place{Name + ".", "", Where.Part + "." + Member,
                             Where.Depth + 1});
  }
}

/// Looks in the map's own structure, and then in each one around that. In an
/// array of maps, an array of buffers gives each its own.
const Argument *ArgumentList::Flattener::findBuffer(const PendingMap &Map) {
  std::string Name = Eval.text(Map.Source->Of);
  auto Buffers =
      llvm::make_filter_range(Args, std::mem_fn(&Argument::isBuffer));
  for (StringRef Scope = Map.Where.Scope;;
       Scope = Scope.take_front(Scope.drop_back().rfind('.') + 1)) {
    for (const Argument &Buffer : Buffers)
      if (StringRef Rest = Buffer.Name;
          Rest.consume_front(Scope) && Rest.consume_front(Name) &&
          (Rest.empty() || Rest == Map.Where.Subscript))
        return &Buffer;
    if (Scope.empty())
      break;
  }
  SmallVector<StringRef> Names;
  for (const Argument &Buffer : Buffers)
    Names.push_back(Buffer.Name);
  Eval.fail(*Map.Source->Of.At,
            "no buffer is named '" + Name + "'" + didYouMean(Name, Names));
  return nullptr;
}

std::vector<Argument> ArgumentList::Flattener::run(ArrayRef<Item> Items) {
  for (auto [Index, I] : llvm::enumerate(Items))
    add(I, {.Part = std::to_string(Index)});
  for (const PendingMap &Map : Maps) {
    const Argument *Buffer = Eval.failed() ? nullptr : findBuffer(Map);
    if (!Buffer)
      break;
    Argument &Arg = Args[Map.Index];
    Arg.Type = Buffer->Type;
    Arg.MapOf = Buffer->Name;
    Arg.Map = Map.Source->Map->instantiate(Eval, *Buffer);
  }
  return std::move(Args);
}

ArgumentList::ArgumentList(SpecReader &Reader, ArrayRef<Node> Entries,
                           const ParameterSpace &Space)
    : Items(Parser(Reader, Space).readList(Entries, /*Depth=*/0)) {}

std::vector<Argument> ArgumentList::instantiate(CaseEvaluator &Eval) const {
  return Flattener(Eval).run(Items);
}
