//===- SignatureTest.cpp - Tests of the signature check -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks which arguments suit which parameters.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Kernel/Signature.h"
#include "TestSupport.h"

using namespace gpubench;
using enum ElementType;
using testing::HasSubstr;

static std::string check(const std::string &Parameter, ElementType Type,
                         Role Use) {
  return errorText(checkSignature(Parameter, Argument{"x", Type, Use}));
}

TEST(Signature, CountsArguments) {
  EXPECT_EQ(errorText(checkSignature({}, {})), "");
  EXPECT_EQ(errorText(checkSignature({"float*", "int"}, Argument{})),
            "the kernel takes 2 arguments (float*, int), but the spec gives 1");
}

TEST(Signature, IsStrictAboutNumbers) {
  EXPECT_EQ(check("long long", I64, Role::Value), "");
  EXPECT_EQ(check("unsigned long", I32, Role::Value),
            "argument 1 ('x') is a scalar of i32, but the kernel takes "
            "'unsigned long': its type should be 'u64'");
  EXPECT_NE(check("unsigned int", I32, Role::Value), "");
  EXPECT_NE(check("unsigned int*", F32, Role::In), "");
  EXPECT_NE(check("__half*", BF16, Role::In), "");
  EXPECT_NE(check("unsigned char*", I8, Role::In), "");
  EXPECT_NE(check("short*", F16, Role::In), "");
}

TEST(Signature, AllowsStorageTypes) {
  EXPECT_EQ(check("char const*", U8, Role::In), "");
  EXPECT_EQ(check("bool", I8, Role::Value), "");
  EXPECT_EQ(check("unsigned short*", BF16, Role::In), "");
  EXPECT_EQ(check("unsigned char*", F8E4M3, Role::In), "");
  EXPECT_EQ(check("float4 const*", F32, Role::In), "");
  EXPECT_EQ(check("void*", F64, Role::Out), "");
  EXPECT_EQ(check("Particle*", F32, Role::InOut), "");
}

TEST(Signature, RefusesWhatCannotBePassed) {
  EXPECT_THAT(check("float*", F32, Role::Value), HasSubstr("needs a buffer"));
  EXPECT_THAT(check("float", F32, Role::In), HasSubstr("needs a scalar"));
  EXPECT_THAT(check("float const&", F32, Role::In), HasSubstr("a reference"));
  EXPECT_THAT(check("void (*)(int)", F32, Role::In), HasSubstr("a function"));
  EXPECT_THAT(check("Params", I32, Role::Value), HasSubstr("needs 'fields'"));
  EXPECT_THAT(check("float2", F32, Role::Value),
              HasSubstr("a vector needs a list as its 'value'"));
  EXPECT_THAT(check("CUtensorMap_st", I32, Role::Value),
              HasSubstr("a tensor map needs a 'tensor_map'"));
}

static const Argument Group{
    .Name = "p", .Use = Role::Value, .IsGroup = true, .Part = "0"};
static const Argument Map{
    .Name = "m", .Use = Role::Value, .Part = "0", .Map = TensorMap()};

static Argument field(const std::string &Name, ElementType Type) {
  return {.Name = "p." + Name,
          .Type = Type,
          .Use = Role::Value,
          .Depth = 1,
          .Part = "0." + Name};
}

/// For a kernel whose only parameter is the first of \p Parts.
static Expected<ArgumentLayout> layOut(ArrayRef<PartLayout> Parts,
                                       ArrayRef<Argument> Args) {
  std::vector<std::string> Types;
  for (const PartLayout &Part : Parts)
    Types.push_back(Part.spell());
  Types.push_back(Parts.front().Type);
  return layOutArguments(Types, Args);
}

static std::string faultOf(ArrayRef<PartLayout> Parts,
                           ArrayRef<Argument> Args) {
  return errorText(layOut(Parts, Args).takeError());
}

TEST(Signature, PlacesUnknownFieldsAfterKnownOnes) {
  Argument Inner = Map;
  Inner.Depth = 1;
  Inner.Part = "0.3";
  ArgumentLayout Layout = unwrap(
      layOut({{"P<1, 2>", -1, 192, 64}, {}, {"int", 16, 4, 4}, {}, {}},
             {Group, field("0", I8), field("b", I32), field("2", F64), Inner}));
  std::vector<uint64_t> Offsets;
  for (const ArgumentLayout::Slot &Slot : Layout.Slots)
    Offsets.push_back(Slot.Offset);
  EXPECT_THAT(Offsets, testing::ElementsAre(0, 16, 24, 64));
  EXPECT_EQ(Layout.Alignment, 64u);
}

TEST(Signature, ChecksFields) {
  EXPECT_THAT(faultOf({{"P", -1, 4, 4}}, Group),
              HasSubstr("the fields end at byte 0"));
  EXPECT_EQ(faultOf({{"P", -1, 8, 8}, {}, {"int", 4, 4, 4}},
                    {Group, field("0", F64), field("b", I32)}),
            "argument 1 ('p') does not match 'P', which has 8 bytes: 'p.b' "
            "overlaps 'p.0'");
  EXPECT_THAT(
      faultOf({{"P", -1, 8, 4}, {"int [2]", 0, 8, 4}},
              {Group, field("a", I32)}),
      HasSubstr(
          "an array needs a 'length', a list as its 'value', or 'fields'"));
  EXPECT_THAT(
      faultOf({{"P", -1, 8, 4}, {"Mode", 0, 8, 4}}, {Group, field("a", I32)}),
      HasSubstr("it has 8 bytes, and needs 'fields' or a type of that size"));
  EXPECT_THAT(faultOf({{"int2", -1, 8, 8}, {}}, {Group, field("0", F32)}),
              HasSubstr("takes 'int2': its type should be 'i32'"));
  EXPECT_EQ(
      errorText(checkSignature({"P"}, Group)),
      "cannot find the layout of the kernel's parameters in its compiled code");
}

TEST(Signature, ChecksTensorMaps) {
  EXPECT_EQ(faultOf({{"OwnDescriptor", -1, 128, 64}}, Map), "");
  EXPECT_EQ(faultOf({{"double*", -1, 8, 8}}, Map),
            "argument 1 ('m') is a tensor map, but the kernel takes 'double*': "
            "its buffer's type should be 'f64'");
  EXPECT_THAT(faultOf({{"CUtensorMap_st const*", -1, 8, 8}}, Map),
              HasSubstr("take a 'const __grid_constant__ CUtensorMap', or a "
                        "pointer to the elements of its buffer"));
  EXPECT_THAT(faultOf({{"CUtensorMap_st", -1, 128, 64}}, {Map, Argument{"x"}}),
              HasSubstr("gives 2; a buffer that only a tensor map reaches "
                        "belongs inside that map's 'of'"));
}
