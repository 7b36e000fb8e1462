//===- ElementsTest.cpp - Tests of buffer elements ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks the narrow floats against LLVM's APFloat, and each kind of fill and
/// scan.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Kernel/Elements.h"
#include "llvm/ADT/APFloat.h"
#include <gtest/gtest.h>
#include <set>

using namespace gpubench;
using llvm::APFloat;
using enum ElementType;

static const std::pair<ElementType, const llvm::fltSemantics *> Narrow[] = {
    {F8E4M3, &APFloat::Float8E4M3FN()},
    {F8E5M2, &APFloat::Float8E5M2()},
    {F16, &APFloat::IEEEhalf()},
    {BF16, &APFloat::BFloat()}};

TEST(Elements, EveryNarrowFloatDecodesAndRoundTrips) {
  for (auto [Type, Semantics] : Narrow)
    for (ElementBits Bits = 0; Bits <= maskOf(Type); ++Bits) {
      APFloat Wanted(*Semantics, llvm::APInt(8 * sizeOf(Type), Bits));
      double Value = decodeFloat(Bits, Type);
      ASSERT_EQ(std::isnan(Value), Wanted.isNaN()) << Bits;
      if (!Wanted.isNaN()) {
        ASSERT_EQ(Value, Wanted.convertToDouble()) << Bits;
      }
      if (Wanted.isFinite()) {
        ASSERT_EQ(encodeFloat(Value, Type), Bits);
      }
    }
}

TEST(Elements, RoundsToNearestAndTiesToEven) {
  for (auto [Type, Semantics] : Narrow)
    for (ElementBits Bits = 0; Bits != NarrowFloat::of(Type).MaxFinite;
         ++Bits) {
      double Tie = (decodeFloat(Bits, Type) + decodeFloat(Bits + 1, Type)) / 2;
      ASSERT_EQ(encodeFloat(std::nextafter(Tie, 0), Type), Bits);
      ASSERT_EQ(encodeFloat(Tie, Type), Bits + Bits % 2);
      ASSERT_EQ(encodeFloat(std::nextafter(Tie, INFINITY), Type), Bits + 1);
    }
}

TEST(Elements, EncodesKnownValues) {
  EXPECT_EQ(encodeFloat(0.1, F16), 0x2e66u);
  EXPECT_EQ(encodeFloat(-1000.3, F16), 0xe3d1u);
  EXPECT_EQ(encodeFloat(1e-6, F16), 0x0011u);
  EXPECT_EQ(encodeFloat(1, BF16), 0x3f80u);
  EXPECT_EQ(encodeFloat(0.1, F32), 0x3dcccccdu);
  EXPECT_EQ(encodeFloat(-2, F64), 0xc000000000000000u);
}

TEST(Elements, NarrowFloatsSaturate) {
  EXPECT_EQ(decodeFloat(encodeFloat(480, F8E4M3), F8E4M3), 448);
  EXPECT_EQ(decodeFloat(encodeFloat(1e300, F8E5M2), F8E5M2), 57344);
  EXPECT_EQ(decodeFloat(encodeFloat(-65520, F16), F16), -65504);
  EXPECT_EQ(encodeFloat(1e-320, BF16), 0u);
}

TEST(Elements, StoresOnlyItsOwnBytes) {
  for (ElementType Type : {I8, U16, F32, F64}) {
    uint64_t Data[3] = {};
    storeElement(Data, Type, 1, ~ElementBits(0));
    EXPECT_EQ(loadElement(Data, Type, 0), 0u);
    EXPECT_EQ(loadElement(Data, Type, 1), maskOf(Type));
    EXPECT_EQ(loadElement(Data, Type, 2), 0u);
  }
}

TEST(FillPattern, ConstantAndIota) {
  EXPECT_EQ(FillPattern{.Bits = 7}.at(100, U8), 7u);
  FillPattern Iota{FillPattern::Kind::Iota};
  EXPECT_EQ(Iota.at(1ull << 40, I64), 1ull << 40);
  EXPECT_EQ(decodeFloat(Iota.at(300, F16), F16), 300);
}

TEST(FillPattern, RandomBitsAreSplitMix64) {
  EXPECT_EQ(randomBits(0, 0), 0xe220a8397b1dcdafu);
  EXPECT_EQ(randomBits(0, 1), 0x6e789e6aa1b965f4u);
  EXPECT_NE(randomBits(1, 0), randomBits(0, 0));
}

TEST(FillPattern, RandomIntegersIncludeBothEnds) {
  FillPattern Pattern{FillPattern::Kind::Random, ElementBits(-2), 4};
  std::set<int64_t> Seen;
  for (uint64_t I = 0; I != 200; ++I)
    Seen.insert(static_cast<int64_t>(Pattern.at(I, I64)));
  EXPECT_EQ(Seen, (std::set<int64_t>{-2, -1, 0, 1}));

  FillPattern Whole{FillPattern::Kind::Random};
  EXPECT_EQ(Whole.at(5, U64), randomBits(0, 5));
}

static double randomFloat(ElementType Type, double Low, double High,
                          uint64_t Index) {
  FillPattern Pattern{
      .Method = FillPattern::Kind::Random, .Low = Low, .High = High};
  return decodeFloat(Pattern.at(Index, Type), Type);
}

TEST(FillPattern, RandomFloatsKeepToTheirRangeAndCentre) {
  constexpr uint64_t Count = 20'000;
  const std::pair<double, double> Ranges[] = {
      {-1, 1}, {0.1, 0.9}, {1e-9, 0.25}, {-0.3, 0}};
  for (ElementType Type : {F8E4M3, F8E5M2, F16, BF16, F32, F64})
    for (auto [Low, High] : Ranges) {
      double Sum = 0;
      for (uint64_t I = 0; I != Count; ++I) {
        double Value = randomFloat(Type, Low, High, I);
        ASSERT_GE(Value, Low);
        ASSERT_LT(Value, High);
        Sum += Value;
      }
      EXPECT_NEAR(Sum / Count, (Low + High) / 2, 0.02 * (High - Low));
    }
}

TEST(FillPattern, ExtremeRangesGiveFiniteFloats) {
  for (uint64_t I = 0; I != 100; ++I) {
    EXPECT_EQ(randomFloat(F16, 2, 2, I), 2);
    EXPECT_EQ(randomFloat(F8E5M2, 1.01, 1.02, I), 1);
    EXPECT_TRUE(std::isfinite(randomFloat(F64, -1.7e308, 1.7e308, I)));
  }
}

template <typename T>
static ScanResult scan(std::vector<T> Values, ElementType Type,
                       const ElementTest &Test) {
  ScanResult Result;
  for (uint64_t I = 0; I != Values.size(); ++I)
    Test.apply({Values.data(), Values.size(), Type}, I, Result);
  return Result;
}

TEST(ElementTest, Changed) {
  ScanResult Found = scan<uint16_t>({9, 9, 1, 9, 2}, U16, {.Bits = 9});
  EXPECT_EQ(Found.Count, 2u);
  EXPECT_EQ(Found.First, 2u);
}

TEST(ElementTest, BothEqual) {
  const uint8_t Other[] = {0, 2, 2, 0};
  ScanResult Found = scan<uint8_t>({1, 0, 1, 0}, U8,
                                   {ElementTest::Kind::BothEqual, Other, 1, 2});
  EXPECT_EQ(Found.Count, 1u);
  EXPECT_EQ(Found.First, 2u);
}

TEST(ElementTest, NotFinite) {
  ElementTest NotFinite{ElementTest::Kind::NotFinite};
  ScanResult Found = scan<float>({3, NAN, -4, -INFINITY}, F32, NotFinite);
  EXPECT_EQ(Found.Count, 2u);
  EXPECT_EQ(Found.First, 1u);
  EXPECT_EQ(Found.SumOfSquares, 25);
  EXPECT_EQ(scan<int32_t>({-1}, I32, NotFinite).Count, 0u);
}

template <typename T> static bool differs(T Own, T Wanted, ElementType Type) {
  return scan<T>({Own}, Type,
                 {.What = ElementTest::Kind::Differs,
                  .Other = &Wanted,
                  .Rtol = 0.25,
                  .Atol = 1})
      .Count;
}

TEST(ElementTest, DiffersBeyondTheToleranceOfTheWantedValue) {
  EXPECT_FALSE(differs<float>(126, 100, F32));
  EXPECT_TRUE(differs<float>(126.5, 100, F32));
  EXPECT_TRUE(differs<float>(73.5, 100, F32));
  EXPECT_FALSE(differs<float>(-0.0, 0, F32));
  EXPECT_TRUE(differs<int32_t>(101, 100, I32));
  EXPECT_FALSE(differs<int32_t>(100, 100, I32));
}

// gpu-mode/pygpubench#7
TEST(ElementTest, WhatIsNotFiniteIsNoWildcard) {
  EXPECT_TRUE(differs<float>(1, NAN, F32));
  EXPECT_TRUE(differs<float>(NAN, 1, F32));
  EXPECT_TRUE(differs<float>(1, INFINITY, F32));
  EXPECT_TRUE(differs<float>(-INFINITY, INFINITY, F32));
  EXPECT_FALSE(differs<float>(INFINITY, INFINITY, F32));
}

TEST(ScanResult, MergesInAnyOrder) {
  ScanResult Total;
  for (ScanResult Part :
       {ScanResult{1, 70, 2, 1}, {}, {2, 30, 3, 9}, {1, 50, 0, 4}})
    Total.merge(Part);
  EXPECT_EQ(Total.Count, 4u);
  EXPECT_EQ(Total.First, 30u);
  EXPECT_EQ(Total.SumOfSquares, 5);
  EXPECT_EQ(Total.Largest, 9);
}

TEST(ElementTest, MeasuresDistancesInTolerances) {
  float Own[] = {100, 104, 60, -NAN}, Right[] = {100, 100, 100, NAN};
  ElementTest Test{.What = ElementTest::Kind::Deviates,
                   .Other = Right,
                   .Rtol = 0.05,
                   .Atol = 3};
  ScanResult Result;
  for (uint64_t I = 0; I != 4; ++I)
    Test.apply({Own, 4, F32}, I, Result);
  EXPECT_EQ(Result.Count, 1u);
  EXPECT_EQ(Result.First, 2u);
  EXPECT_DOUBLE_EQ(Result.Largest, 5);
  EXPECT_DOUBLE_EQ(Result.SumOfSquares, 25.25);
}

TEST(Variation, KeepsZerosAndSymmetryButNotSigns) {
  Variation Change{.Scale = 2, .MixesSigns = true, .JitterSeed = 5};
  auto Vary = [&](double Value) {
    return decodeFloat(Change.apply(encodeFloat(Value, F32), F32), F32);
  };
  unsigned NumNegative = 0;
  for (int I = 1; I != 101; ++I) {
    EXPECT_EQ(Vary(-I), -Vary(I));
    EXPECT_GE(std::abs(Vary(I)), 1.75 * I);
    EXPECT_LT(std::abs(Vary(I)), 2 * I);
    NumNegative += Vary(I) < 0;
  }
  EXPECT_NEAR(NumNegative, 50, 20);
  EXPECT_EQ(Vary(0), 0);
  EXPECT_EQ(Change.apply(7, I32), 7u);
}

TEST(Repacking, FollowsStridesOfEitherSign) {
  // The transpose of a matrix of 2 by 3, with its rows in reverse.
  std::array<int16_t, 6> Matrix = {0, 1, 2, 3, 4, 5}, Packed = {};
  Repacking Work{{{&Matrix[2], 6, I16}, 2, {2, 3}, {3, -1}}, Packed.data()};
  for (uint64_t I = 0; I != 6; ++I)
    Work.apply(I);
  EXPECT_EQ(Packed, (std::array<int16_t, 6>{2, 5, 1, 4, 0, 3}));

  Matrix = {};
  Work.FillsArray = true;
  for (uint64_t I = 0; I != 6; ++I)
    Work.apply(I);
  EXPECT_EQ(Matrix, (std::array<int16_t, 6>{0, 1, 2, 3, 4, 5}));
}
