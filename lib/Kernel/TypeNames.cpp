//===- TypeNames.cpp - Names of element types -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Holds the spellings of the arithmetic types of C, C++, CUDA and HIP.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Kernel/TypeNames.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace gpubench;
using enum ElementType;

static constexpr StringRef Names[] = {"i8",  "i16",  "i32", "i64",    "u8",
                                      "u16", "u32",  "u64", "f8e4m3", "f8e5m2",
                                      "f16", "bf16", "f32", "f64"};
static_assert(std::size(Names) == static_cast<size_t>(F64) + 1);

ArrayRef<StringRef> gpubench::elementTypeNames() { return Names; }

StringRef gpubench::toString(ElementType Type) {
  return Names[static_cast<size_t>(Type)];
}

std::optional<ElementType> gpubench::parseElementType(StringRef Text) {
  const StringRef *Found = llvm::find(Names, Text);
  if (Found == std::end(Names))
    return std::nullopt;
  return static_cast<ElementType>(Found - Names);
}

namespace {

/// A type that is not a pointer.
struct ValueType {
  std::optional<ElementType> Element;
  unsigned Lanes = 1;
};

} // namespace

/// Looks up a name that has lost its vendor's prefix.
static std::optional<ElementType> findScalar(StringRef Name) {
  return llvm::StringSwitch<std::optional<ElementType>>(Name)
      .Cases("char", "int8_t", "int_least8_t", "int_fast8_t", I8)
      .Cases("short", "int16_t", "int_least16_t", I16)
      .Cases("int", "int32_t", "int_least32_t", I32)
      .Cases("long", "longlong", "int64_t", "int_least64_t", "int_fast64_t",
             I64)
      .Cases("ssize_t", "ptrdiff_t", "intptr_t", "intmax_t", "off_t", I64)
      .Cases("uchar", "uint8_t", "uint_least8_t", "uint_fast8_t", U8)
      .Cases("bool", "_Bool", "byte", "char8_t", U8)
      .Cases("ushort", "uint16_t", "uint_least16_t", "char16_t", U16)
      .Cases("uint", "uint32_t", "uint_least32_t", "char32_t", U32)
      .Cases("ulong", "ulonglong", "uint64_t", "uint_least64_t", U64)
      .Cases("uint_fast64_t", "size_t", "uintptr_t", "uintmax_t", U64)
      .Cases("fp8_e4m3", "float_e4m3_t", F8E4M3)
      .Cases("fp8_e5m2", "float_e5m2_t", F8E5M2)
      .Cases("half", "half_t", "_Float16", "fp16", "float16_t", F16)
      .Cases("bfloat16", "bfloat16_t", "bf16", BF16)
      .Cases("float", "_Float32", "float32_t", F32)
      .Cases("double", "_Float64", "float64_t", F64)
      .Default(std::nullopt);
}

static ValueType classifyName(StringRef Name) {
  Name.consume_front("__");
  for (StringRef Vendor : {"nv_", "hip_"})
    Name.consume_front(Vendor);
  if (std::optional<ElementType> Element = findScalar(Name))
    return {Element};
  if (Name == "dim3")
    return {U32, 3};
  if (Name.consume_front("cu") || Name.consume_front("hip")) {
    if (Name == "Complex" || Name == "FloatComplex")
      return {F32, 2};
    return Name == "DoubleComplex" ? ValueType{F64, 2} : ValueType{};
  }
  // fp8x4_e4m3
  if (unsigned Lanes = 0;
      Name.consume_front("fp8x") && !Name.consumeInteger(10, Lanes))
    return {findScalar(("fp8" + Name).str()), Lanes};
  // float4, bfloat162, double4_32a
  for (StringRef Alignment : {"_16a", "_32a"})
    Name.consume_back(Alignment);
  if (Name.empty() || Name.back() < '1' || Name.back() > '4')
    return {};
  return {findScalar(Name.drop_back()), llvm::hexDigitValue(Name.back())};
}

/// Reads a type made of keywords in any order, such as "long unsigned int".
static ValueType classifyKeywords(ArrayRef<StringRef> Words) {
  auto Has = [&](StringRef Word) { return llvm::is_contained(Words, Word); };
  for (StringRef Word : Words)
    if (!llvm::is_contained<StringRef>(
            {"signed", "unsigned", "char", "short", "int", "long"}, Word))
      return {};
  bool IsUnsigned = Has("unsigned");
  if (Has("char"))
    return {IsUnsigned ? U8 : I8};
  if (Has("short"))
    return {IsUnsigned ? U16 : I16};
  if (Has("long"))
    return {IsUnsigned ? U64 : I64};
  return {IsUnsigned ? U32 : I32};
}

static ValueType classifyWords(ArrayRef<StringRef> Words) {
  if (Words.empty())
    return {};
  ValueType Type = classifyKeywords(Words);
  return Type.Element || Words.size() > 1 ? Type : classifyName(Words.front());
}

/// Reads a type that has no qualifiers or namespaces.
static ValueType classifyValue(ArrayRef<StringRef> Tokens) {
  if (Tokens.size() < 2)
    return classifyWords(Tokens);
  auto IsComplex = [](StringRef T) {
    return T == "complex" || T == "_Complex";
  };
  if (IsComplex(Tokens.back()))
    return {classifyWords(Tokens.drop_back()).Element, 2};
  if (Tokens[1] != "<" || Tokens.back() != ">")
    return IsComplex(Tokens.front())
               ? ValueType{classifyWords(Tokens.drop_front()).Element, 2}
               : classifyWords(Tokens);

  ArrayRef<StringRef> Arguments = Tokens.drop_front(2).drop_back();
  if (IsComplex(Tokens.front()))
    return {classifyWords(Arguments).Element, 2};
  // HIP_vector_type<float, 4u>
  unsigned Lanes = 0;
  if (Tokens.front() != "HIP_vector_type" || Arguments.size() < 3 ||
      Arguments.back().rtrim("uU").getAsInteger(10, Lanes))
    return {};
  return {classifyWords(Arguments.drop_back(2)).Element, Lanes};
}

static bool isIgnoredQualifier(StringRef Token) {
  return llvm::is_contained<StringRef>({"volatile", "restrict", "__restrict",
                                        "__restrict__", "register", "struct",
                                        "__grid_constant__"},
                                       Token);
}

ParameterType ParameterType::classify(StringRef Spelling) {
  ParameterType Result;
  SmallVector<StringRef> Value;
  bool IsConst = false, PointsToValues = true;
  std::vector<StringRef> Tokens = tokenize(Spelling);
  for (ArrayRef<StringRef> Rest = Tokens; !Rest.empty();) {
    ArrayRef<StringRef> Group = Rest.take_front(
        Rest.front() == "<" || Rest.front() == "[" ? groupLength(Rest) : 1);
    Rest = Rest.drop_front(Group.size());
    StringRef Token = Group.front();
    if (Token == "*" || Token == "&") {
      PointsToValues &= !Result.IsPointer;
      Result.IsPointer = true;
      Result.IsReadOnly = std::exchange(IsConst, false);
    } else if (Token == "const") {
      IsConst = true;
    } else if (Token == "::") {
      Value.clear();
    } else if (Token == "(" && Result.IsPointer) {
      // A pointer to a function, unlike "float (*) [8]".
      PointsToValues = false;
      break;
    } else if (!Result.IsPointer && Token != "(" &&
               !isIgnoredQualifier(Token)) {
      llvm::append_range(Value, Group);
    }
  }
  if (ValueType Type = classifyValue(Value); Type.Element && PointsToValues) {
    Result.Element = Type.Element;
    Result.Lanes = Type.Lanes;
  }
  Result.IsTensorMap = Value.size() == 1 && (Value[0] == "CUtensorMap" ||
                                             Value[0] == "CUtensorMap_st");
  return Result;
}
