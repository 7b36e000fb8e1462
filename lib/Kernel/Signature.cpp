//===- Signature.cpp - Arguments against parameters -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A field lies where the compiler put the member of that name. One whose name
/// is not an identifier follows the field before it, by the rules of C. Either
/// way, the fields must account for every byte that is not padding.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Kernel/Signature.h"
#include "gpubench/Kernel/Declarations.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "gpubench/Kernel/TypeNames.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Spelling.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace gpubench;

static constexpr StringLiteral PartPrefix = "gpubench_part<";

std::string PartLayout::spell() const {
  return llvm::formatv("{0}{1}, {2}, {3}, {4}, {5}>", PartPrefix, Type, Offset,
                       Size, Alignment, HasMore);
}

std::optional<PartLayout> PartLayout::parse(StringRef Spelling) {
  if (!Spelling.consume_front(PartPrefix) || !Spelling.consume_back(">"))
    return std::nullopt;
  auto TakeLast = [&] {
    auto [Rest, Last] = Spelling.rsplit(", ");
    Spelling = Rest;
    return Last;
  };
  PartLayout Part{.HasMore = TakeLast() == "true"};
  if (TakeLast().getAsInteger(10, Part.Alignment) ||
      TakeLast().getAsInteger(10, Part.Size) ||
      TakeLast().getAsInteger(10, Part.Offset) ||
      !llvm::isPowerOf2_64(Part.Alignment))
    return std::nullopt;
  Part.Type = Spelling;
  return Part;
}

std::vector<std::string> gpubench::listParts(ArrayRef<Argument> Args) {
  std::vector<std::string> Parts;
  llvm::StringSet<> Seen;
  for (const Argument &Arg : Args)
    if (!Arg.Part.empty() && Seen.insert(Arg.Part).second)
      Parts.push_back(Arg.Part);
  return Parts;
}

size_t gpubench::countMembers(ArrayRef<std::string> Parts, StringRef Whole) {
  return llvm::count_if(Parts, [&](StringRef Part) {
    return Part.contains('.') && Part.rsplit('.').first == Whole;
  });
}

/// Whether \p Spelling names a byte whose sign people do not think about.
static bool isPlainByte(StringRef Spelling) {
  std::vector<StringRef> Tokens = tokenize(Spelling);
  auto Has = [&](StringRef Word) { return llvm::is_contained(Tokens, Word); };
  return Has("bool") || Has("_Bool") || Has("byte") ||
         (Has("char") && !Has("signed") && !Has("unsigned"));
}

/// Whether a value of type \p Given may stand where \p Wanted is declared.
static bool isCompatible(ElementType Given, ElementType Wanted,
                         StringRef Spelling) {
  if (Given == Wanted)
    return true;
  if (sizeOf(Given) != sizeOf(Wanted))
    return false;
  if (isPlainByte(Spelling))
    return true;
  // Small floats are often stored in unsigned integers.
  return isFloat(Given) && sizeOf(Given) <= 2 && !isFloat(Wanted) &&
         !isSignedInteger(Wanted);
}

/// Unlike "float (*) [8]", which is a pointer.
static bool isArray(StringRef Spelling) {
  return Spelling.ends_with("]") && !Spelling.contains("(*)");
}

static std::optional<std::string> findTypeRemedy(const Argument &Arg,
                                                 StringRef Spelling) {
  std::optional<ElementType> Wanted = ParameterType::classify(Spelling).Element;
  if (!Wanted || isCompatible(Arg.Type, *Wanted, Spelling))
    return std::nullopt;
  return ((Arg.Map ? "its buffer's" : "its") + Twine(" type should be '") +
          toString(*Wanted) + "'")
      .str();
}

static bool isNull(const Argument &Arg) {
  return Arg.isScalar() && Arg.Type == ElementType::U64 &&
         Arg.Value.getNumber() == 0;
}

/// An identifier, ElementPart, or the position of the field.
static StringRef memberName(const Argument &Field) {
  return StringRef(Field.Part).rsplit('.').second;
}

/// What to do about \p Arg, or nothing if it suits \p Part. Of a group, only
/// the kind is checked.
static std::optional<std::string> findRemedy(const PartLayout &Part,
                                             const Argument &Arg) {
  StringRef Spelling = Part.Type;
  if (Spelling.ends_with("&") || Spelling.contains("(&)"))
    return "a reference cannot be passed, so take a pointer or a value";
  if (isArray(Spelling)) {
    if (Arg.IsGroup)
      return std::nullopt;
    return "an array needs a 'length', a list as its 'value', or 'fields'";
  }
  ParameterType Type = ParameterType::classify(Spelling);
  if (Type.IsPointer && isNull(Arg) && !Spelling.contains("::*"))
    return std::nullopt;
  if (Spelling.contains("(*)(") || Spelling.contains("::*"))
    return "a pointer to a function or a member cannot be passed";
  if (Type.IsPointer && Arg.Map && !Type.Element)
    return "take a 'const __grid_constant__ CUtensorMap', or a pointer to the "
           "elements of its buffer";
  if (Type.IsPointer)
    return Arg.isBuffer() || Arg.Map
               ? findTypeRemedy(Arg, Spelling)
               : "a pointer needs a buffer, which has a 'count', or a 'u64' of "
                 "value 0 for null";
  if (Type.Element && Type.Lanes == 1)
    return Arg.isScalar() ? findTypeRemedy(Arg, Spelling)
                          : "a number needs a scalar, which has a 'value'";

  // Sources that do without cuda.h have a tensor map of another name.
  if (Arg.Map && Part.Size == sizeof(TensorMap::Encoded))
    return std::nullopt;
  if (Type.IsTensorMap)
    return "a tensor map needs a 'tensor_map'";
  if (Arg.IsGroup)
    return std::nullopt;
  if (Type.Element)
    return "a vector needs a list as its 'value'";
  // As for an enumeration.
  if (Arg.isScalar() && Part.Size == sizeOf(Arg.Type))
    return std::nullopt;
  if (Arg.isScalar() && Part.Size)
    return "it has " + std::to_string(Part.Size) +
           " bytes, and needs 'fields' or a type of that size";
  return "a structure needs 'fields', and an enumeration a list of one 'value'";
}

static std::string describe(const Argument &Arg) {
  if (Arg.IsGroup)
    return "a structure or an array";
  if (Arg.Map)
    return "a tensor map";
  return ((Arg.isBuffer() ? "a buffer of " : "a scalar of ") +
          toString(Arg.Type))
      .str();
}

namespace {

/// Visits the arguments once, in order.
class LayoutBuilder {
public:
  LayoutBuilder(ArrayRef<Argument> Args, SourceReader ReadSource)
      : Args(Args), ReadSource(ReadSource) {}

  Expected<ArgumentLayout> run(ArrayRef<std::string> Types);

private:
  /// The bytes that an argument takes in the group that holds it.
  struct Extent {
    const Argument *Arg;
    uint64_t Size, Alignment, Offset = 0;
    /// Whether the compiler has told the offset.
    bool IsNamed = false;

    uint64_t end() const { return Offset + Size; }
  };

  Error checkCount(ArrayRef<std::string> Types) const;
  /// Adds the slots of the next argument as if it were at offset 0. \p Part is
  /// null if the compiler knows nothing of it.
  Expected<Extent> place(const PartLayout *Part);
  Expected<Extent> placeFields(const Argument &Group, const PartLayout *Part);
  Error checkCover(const Argument &Group, const PartLayout &Part,
                   MutableArrayRef<Extent> Fields) const;
  Error checkUnknownField(const Argument &Field, const PartLayout *Whole) const;
  const DeclaredStructure *findStructure(const PartLayout &Part) const;
  StringRef findOmittedMember(const PartLayout &Part,
                              ArrayRef<Extent> Fields) const;
  void moveSlots(size_t First, uint64_t Offset);
  const PartLayout *findPart(const Argument &Arg) const;
  Error fail(const Argument &Arg, const Twine &Problem) const;
  Error failType(const Argument &Arg, StringRef Type, StringRef Remedy) const;

  ArrayRef<Argument> Args;
  SourceReader ReadSource;
  size_t Next = 0;
  llvm::StringMap<PartLayout> Parts;
  ArgumentLayout Layout;
};

} // namespace

Error LayoutBuilder::fail(const Argument &Arg, const Twine &Problem) const {
  return makeError(
      (Arg.Depth ? "the field '" + Arg.Name + "' of " : "") + "argument " +
      Twine(Layout.ParameterOffsets.size() + 1) +
      (Arg.Depth || Arg.Name.empty() ? "" : " ('" + Arg.Name + "')") + " " +
      Problem);
}

Error LayoutBuilder::failType(const Argument &Arg, StringRef Type,
                              StringRef Remedy) const {
  return fail(Arg, "is " + describe(Arg) + ", but the kernel takes '" + Type +
                       "': " + Remedy);
}

const PartLayout *LayoutBuilder::findPart(const Argument &Arg) const {
  auto Part = Parts.find(Arg.Part);
  return Part == Parts.end() || !Part->second.Size ? nullptr : &Part->second;
}

const DeclaredStructure *
LayoutBuilder::findStructure(const PartLayout &Part) const {
  return ReadSource ? ReadSource().findStructure(Part.Type) : nullptr;
}

/// A field that the compiler knows nothing of must ask to be placed by the
/// rules of C.
Error LayoutBuilder::checkUnknownField(const Argument &Field,
                                       const PartLayout *Whole) const {
  StringRef Name = memberName(Field);
  if (!isIdentifier(Name))
    return Error::success();
  SmallVector<StringRef> Names;
  if (const auto *Structure = Whole ? findStructure(*Whole) : nullptr)
    for (const DeclaredMember &Member : Structure->Members)
      if (!Member.IsBitField)
        Names.push_back(Member.Name);
  // A name that is far from every member's is no misspelling.
  StringRef Nearest = nearestWord(Name, Names);
  bool IsMisspelled =
      !Nearest.empty() && Nearest != Name &&
      Nearest.edit_distance_insensitive(Name) <= Name.size() / 2;
  return fail(Field, "names no public member" +
                         (Whole ? " of '" + Whole->Type + "'" : "") +
                         (IsMisspelled ? didYouMean(Name, Nearest)
                                       : "; to place a private member or "
                                         "bit-fields by position, name it '#" +
                                             Name.str() + "'"));
}

/// The first member in the source's text that is not among the named \p Fields.
/// Empty if there is none, or the text may not be what the compiler saw.
StringRef LayoutBuilder::findOmittedMember(const PartLayout &Part,
                                           ArrayRef<Extent> Fields) const {
  const DeclaredStructure *Structure = findStructure(Part);
  if (!Structure || Structure->IsUnion || Structure->MayVary)
    return "";
  llvm::StringSet<> Given;
  for (const Extent &Field : Fields)
    Given.insert(memberName(*Field.Arg));
  StringRef Omitted;
  for (const DeclaredMember &Member : Structure->Members)
    if (!Given.erase(Member.Name) && Omitted.empty() &&
        !llvm::is_contained(Member.Bounds, ""))
      Omitted = Member.Name;
  return Given.empty() ? Omitted : "";
}

void LayoutBuilder::moveSlots(size_t First, uint64_t Offset) {
  for (ArgumentLayout::Slot &S : llvm::drop_begin(Layout.Slots, First))
    S.Offset += Offset;
}

Expected<LayoutBuilder::Extent> LayoutBuilder::place(const PartLayout *Part) {
  size_t Index = Next++;
  const Argument &Arg = Args[Index];
  if (auto Remedy = Part ? findRemedy(*Part, Arg) : std::nullopt)
    return failType(Arg, Part->Type, *Remedy);
  if (Arg.IsGroup)
    return placeFields(Arg, Part);

  // A map's own buffer takes no room.
  if (Next != Args.size() && Args[Next].Depth > Arg.Depth)
    ++Next;
  bool IsAddress =
      Arg.isBuffer() || (Part && ParameterType::classify(Part->Type).IsPointer);
  Layout.Slots.push_back({Index, 0, IsAddress});
  uint64_t Size = IsAddress ? sizeof(void *)
                  : Arg.Map ? sizeof(TensorMap::Encoded)
                            : sizeOf(Arg.Type);
  return Extent{&Arg, Size, Size};
}

Expected<LayoutBuilder::Extent>
LayoutBuilder::placeFields(const Argument &Group, const PartLayout *Part) {
  // The name of a vector tells the type of its lanes.
  bool IsVector = Part && !isArray(Part->Type) &&
                  ParameterType::classify(Part->Type).Element;
  SmallVector<Extent> Fields;
  uint64_t End = 0, Alignment = 1;
  while (Next != Args.size() && Args[Next].Depth > Group.Depth) {
    const Argument &Arg = Args[Next];
    if (auto Remedy = IsVector ? findTypeRemedy(Arg, Part->Type) : std::nullopt)
      return failType(Arg, Part->Type, *Remedy);
    const PartLayout *Member = findPart(Arg);
    if (!Member)
      if (Error E = checkUnknownField(Arg, Part))
        return E;
    // Nothing would check the types. One value may be that of an enumeration.
    if (Part && !Member && !IsVector && memberName(Arg) == ElementPart &&
        !(Arg.isScalar() && sizeOf(Arg.Type) == Part->Size &&
          !findStructure(*Part)))
      return fail(Group,
                  "is an array, but the kernel takes '" + Part->Type +
                      "': a structure with no 'value_type' needs 'fields'");
    size_t FirstSlot = Layout.Slots.size();
    Expected<Extent> Field = place(Member);
    if (!Field)
      return Field;
    // A packed structure is less aligned than its members would be.
    if (Part)
      Field->Alignment = std::min(Field->Alignment, Part->Alignment);
    Field->IsNamed = Member && Member->Offset >= 0;
    Field->Offset =
        Field->IsNamed ? Member->Offset : llvm::alignTo(End, Field->Alignment);
    moveSlots(FirstSlot, Field->Offset);
    End = Field->end();
    Alignment = std::max(Alignment, Field->Alignment);
    Fields.push_back(*Field);
  }
  if (!Part)
    return Extent{&Group, llvm::alignTo(End, Alignment), Alignment};
  if (Error E = checkCover(Group, *Part, Fields))
    return E;
  return Extent{&Group, Part->Size, Part->Alignment};
}

Error LayoutBuilder::checkCover(const Argument &Group, const PartLayout &Part,
                                MutableArrayRef<Extent> Fields) const {
  if (isArray(Part.Type)) {
    if (!Fields.empty() && Fields.back().end() == Part.Size)
      return Error::success();
    return fail(Group, "has a length of " + Twine(Fields.size()) +
                           ", but the kernel takes '" + Part.Type + "'");
  }

  auto Fail = [&](const Twine &Problem) {
    return fail(Group, "does not match '" + Part.Type + "', which has " +
                           Twine(Part.Size) + " bytes: " + Problem);
  };

  llvm::stable_sort(Fields, [](const Extent &A, const Extent &B) {
    return A.Offset < B.Offset;
  });
  uint64_t End = 0, Covered = 0;
  const Argument *Previous = nullptr;
  for (const Extent &Field : Fields) {
    if (Field.Size == 0)
      continue;
    if (Field.Offset < End)
      return Fail("'" + Field.Arg->Name + "' overlaps '" + Previous->Name +
                  "'");
    // An alignas may have caused any gap that some alignment explains.
    if (Field.Offset - End >= llvm::MinAlign(Field.Offset, Part.Alignment))
      return Fail("a field is missing before '" + Field.Arg->Name + "'");
    End = Field.end();
    Covered += Field.Size;
    Previous = Field.Arg;
  }
  // An empty class has one byte.
  if (std::max<uint64_t>(llvm::alignTo(End, Part.Alignment), 1) != Part.Size)
    return Fail("the fields end at byte " + Twine(End));
  // A field that is placed by position may stand for any number of members.
  if (!llvm::all_of(Fields, std::mem_fn(&Extent::IsNamed)))
    return Error::success();
  // What looks like padding may be a member.
  if (StringRef Name =
          Covered < Part.Size ? findOmittedMember(Part, Fields) : "";
      !Name.empty())
    return Fail("no field is named '" + Name + "'");
  if (Part.HasMore)
    return Fail("it has more members than the spec has fields");
  return Error::success();
}

Error LayoutBuilder::checkCount(ArrayRef<std::string> Types) const {
  size_t Count = Types.size();
  size_t Given =
      llvm::count_if(Args, [](const Argument &Arg) { return Arg.Depth == 0; });
  if (Count == Given)
    return Error::success();
  bool MayBeUnpassed =
      Given > Count && llvm::any_of(Args, [](const Argument &Arg) {
        return Arg.Map.has_value();
      });
  return makeError("the kernel takes " + Twine(Count) +
                   (Count == 1 ? " argument" : " arguments") +
                   (Count == 0 ? "" : " (" + llvm::join(Types, ", ") + ")") +
                   ", but the spec gives " + Twine(Given) +
                   (MayBeUnpassed
                        ? "; a buffer that only a tensor map reaches belongs "
                          "inside that map's 'of'"
                        : ""));
}

Expected<ArgumentLayout> LayoutBuilder::run(ArrayRef<std::string> Types) {
  for (const std::string &Name : listParts(Args)) {
    auto Part = Types.empty() ? std::nullopt : PartLayout::parse(Types.front());
    if (!Part)
      return makeError("cannot find the layout of the kernel's parameters in "
                       "its compiled code");
    Parts[Name] = std::move(*Part);
    Types = Types.drop_front();
  }
  if (Error E = checkCount(Types))
    return E;
  for (const std::string &Type : Types) {
    const PartLayout *Known = findPart(Args[Next]);
    PartLayout Part = Known ? *Known : PartLayout();
    Part.Type = Type;
    size_t FirstSlot = Layout.Slots.size();
    Expected<Extent> Parameter = place(&Part);
    if (!Parameter)
      return Parameter.takeError();
    uint64_t Offset = llvm::alignTo(Layout.Size, Parameter->Alignment);
    moveSlots(FirstSlot, Offset);
    Layout.ParameterOffsets.push_back(Offset);
    Layout.Size = Offset + Parameter->Size;
    Layout.Alignment = std::max(Layout.Alignment, Parameter->Alignment);
  }
  return std::move(Layout);
}

Expected<ArgumentLayout>
gpubench::layOutArguments(ArrayRef<std::string> ParameterTypes,
                          ArrayRef<Argument> Args) {
  return LayoutBuilder(Args, /*ReadSource=*/{}).run(ParameterTypes);
}

Error gpubench::checkSignature(ArrayRef<std::string> ParameterTypes,
                               ArrayRef<Argument> Args,
                               SourceReader ReadSource) {
  return LayoutBuilder(Args, ReadSource).run(ParameterTypes).takeError();
}

Error gpubench::checkGridConstants(StringRef Kernel, ArrayRef<Argument> Args,
                                   SourceReader ReadSource) {
  StringRef Name = Kernel.split('<').first.trim();
  size_t Number = 0;
  for (const Argument &Arg : Args) {
    Number += Arg.Depth == 0;
    if (Arg.Depth != 0 || !Arg.Map)
      continue;
    auto Definitions = llvm::make_filter_range(
        ReadSource().Functions, [&](const DeclaredFunction &F) {
          return F.IsKernel && F.Name == Name;
        });
    // Any other word may be a macro for the attribute.
    auto IsPlain = [&](const DeclaredFunction &F) {
      return Number <= F.Parameters.size() &&
             llvm::is_contained<StringRef>(
                 {"CUtensorMap", "const CUtensorMap", "CUtensorMap const"},
                 F.Parameters[Number - 1].Type);
    };
    if (!Definitions.empty() && llvm::all_of(Definitions, IsPlain))
      return makeError(
          "argument " + Twine(Number) + " ('" + Arg.Name +
          "') is a tensor map, which TMA cannot read from a thread's copy: "
          "declare it 'const __grid_constant__ CUtensorMap'");
  }
  return Error::success();
}
