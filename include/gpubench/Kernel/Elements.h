//===- Elements.h - Elements of buffers -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Encodes, generates and tests the elements of buffers. The host and the GPUs
/// compile this same code, so that they agree on every value.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_KERNEL_ELEMENTS_H
#define GPUBENCH_KERNEL_ELEMENTS_H

#include "gpubench/Kernel/ElementType.h"
#include <cmath>
#include <cstring>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define GPUBENCH_PORTABLE __host__ __device__ inline
#else
#define GPUBENCH_PORTABLE inline
#endif

namespace gpubench {

/// The representation of one element, in the low bytes.
using ElementBits = uint64_t;

GPUBENCH_PORTABLE ElementBits maskOf(ElementType Type) {
  return ~ElementBits(0) >> (64 - 8 * sizeOf(Type));
}

GPUBENCH_PORTABLE ElementBits loadElement(const void *Data, ElementType Type,
                                          uint64_t Index) {
  switch (sizeOf(Type)) {
  case 1:
    return static_cast<const uint8_t *>(Data)[Index];
  case 2:
    return static_cast<const uint16_t *>(Data)[Index];
  case 4:
    return static_cast<const uint32_t *>(Data)[Index];
  default:
    return static_cast<const uint64_t *>(Data)[Index];
  }
}

GPUBENCH_PORTABLE void storeElement(void *Data, ElementType Type,
                                    uint64_t Index, ElementBits Bits) {
  switch (sizeOf(Type)) {
  case 1:
    static_cast<uint8_t *>(Data)[Index] = static_cast<uint8_t>(Bits);
    break;
  case 2:
    static_cast<uint16_t *>(Data)[Index] = static_cast<uint16_t>(Bits);
    break;
  case 4:
    static_cast<uint32_t *>(Data)[Index] = static_cast<uint32_t>(Bits);
    break;
  default:
    static_cast<uint64_t *>(Data)[Index] = Bits;
  }
}

/// A floating-point format that is narrower than float.
struct NarrowFloat {
  int MantissaBits;
  int Bias;
  ElementBits SignBit;
  ElementBits MaxFinite;
  bool HasInfinity;

  GPUBENCH_PORTABLE static NarrowFloat of(ElementType Type) {
    switch (Type) {
    case ElementType::F8E4M3:
      return {3, 7, 0x80, 0x7e, false};
    case ElementType::F8E5M2:
      return {2, 15, 0x80, 0x7b, true};
    case ElementType::F16:
      return {10, 15, 0x8000, 0x7bff, true};
    default:
      return {7, 127, 0x8000, 0x7f7f, true};
    }
  }

  GPUBENCH_PORTABLE double decode(ElementBits Bits) const {
    ElementBits Magnitude = Bits & (SignBit - 1);
    double Sign = Bits & SignBit ? -1 : 1;
    if (Magnitude > MaxFinite)
      return HasInfinity && Magnitude == MaxFinite + 1 ? Sign * INFINITY : NAN;
    // Subnormal numbers share the exponent of the smallest normal ones.
    int Exponent = static_cast<int>(Magnitude >> MantissaBits);
    Exponent += Exponent == 0;
    auto Significand = static_cast<double>(
        Magnitude - (ElementBits(Exponent - 1) << MantissaBits));
    return Sign * ldexp(Significand, Exponent - Bias - MantissaBits);
  }

  /// Rounds a finite number to the nearest finite one, and a tie to even.
  GPUBENCH_PORTABLE ElementBits encode(double Value) const {
    int Exponent = Value == 0 ? 1 : ilogb(Value) + Bias;
    Exponent = Exponent < 1 ? 1 : Exponent;
    double Significand =
        rint(ldexp(fabs(Value), MantissaBits + Bias - Exponent));
    ElementBits Magnitude = (ElementBits(Exponent - 1) << MantissaBits) +
                            static_cast<ElementBits>(Significand);
    return (copysign(1.0, Value) < 0 ? SignBit : 0) |
           (Magnitude < MaxFinite ? Magnitude : MaxFinite);
  }
};

template <typename To, typename From>
GPUBENCH_PORTABLE To castBits(From Value) {
  To Result;
  memcpy(&Result, &Value, sizeof(Result));
  return Result;
}

/// \p Type is a floating-point type.
GPUBENCH_PORTABLE double decodeFloat(ElementBits Bits, ElementType Type) {
  if (Type == ElementType::F32)
    return castBits<float>(static_cast<uint32_t>(Bits));
  if (Type == ElementType::F64)
    return castBits<double>(Bits);
  return NarrowFloat::of(Type).decode(Bits);
}

/// \p Type is a floating-point type, and \p Value is finite.
GPUBENCH_PORTABLE ElementBits encodeFloat(double Value, ElementType Type) {
  if (Type == ElementType::F32)
    return castBits<uint32_t>(static_cast<float>(Value));
  if (Type == ElementType::F64)
    return castBits<uint64_t>(Value);
  return NarrowFloat::of(Type).encode(Value);
}

/// The float of \p Type that comes next above or below \p Bits.
GPUBENCH_PORTABLE ElementBits adjacentFloat(ElementBits Bits, ElementType Type,
                                            bool Above) {
  ElementBits SignBit = maskOf(Type) / 2 + 1;
  if ((Bits & ~SignBit) == 0)
    return Above ? 1 : SignBit | 1;
  return (Bits < SignBit) == Above ? Bits + 1 : Bits - 1;
}

/// The SplitMix64 generator, which can start anywhere in its sequence.
GPUBENCH_PORTABLE uint64_t randomBits(uint64_t Seed, uint64_t Index) {
  uint64_t X = Seed + (Index + 1) * 0x9e3779b97f4a7c15;
  X = (X ^ (X >> 30)) * 0xbf58476d1ce4e5b9;
  X = (X ^ (X >> 27)) * 0x94d049bb133111eb;
  return X ^ (X >> 31);
}

/// Elements in the memory of some device.
struct ElementSpan {
  void *Data = nullptr;
  uint64_t Count = 0;
  ElementType Type = ElementType::U8;

  uint64_t sizeBytes() const { return Count * sizeOf(Type); }
};

/// The elements of an array that need not lie in order.
struct StridedSpan {
  static constexpr unsigned MaxRank = 12;

  /// Its data is the address of the first element.
  ElementSpan Elements;
  /// The fastest dimension comes first, and strides count elements.
  unsigned Rank = 0;
  uint64_t Extents[MaxRank] = {};
  int64_t Strides[MaxRank] = {};

  GPUBENCH_PORTABLE bool isPacked() const {
    return Rank == 0 || (Rank == 1 && Strides[0] == 1);
  }

  GPUBENCH_PORTABLE int64_t offsetOf(uint64_t Index) const {
    int64_t Offset = 0;
    for (unsigned D = 0; D != Rank; ++D) {
      // The last dimension needs no division, which is slow on a GPU.
      uint64_t Rest = D + 1 == Rank ? 0 : Index / Extents[D];
      Offset += static_cast<int64_t>(Index - Rest * Extents[D]) * Strides[D];
      Index = Rest;
    }
    return Offset;
  }
};

/// Makes other floats of the given ones. Equal values stay equal and zeros stay
/// zeros, so a symmetric or triangular matrix remains one.
struct Variation {
  double Scale = 1;
  bool MixesSigns = false;
  /// Unless it is 0, it chooses for each value how far it shrinks, by at most
  /// an eighth.
  uint64_t JitterSeed = 0;

  GPUBENCH_PORTABLE bool isIdentity() const {
    return Scale == 1 && !MixesSigns && JitterSeed == 0;
  }

  GPUBENCH_PORTABLE ElementBits apply(ElementBits Bits,
                                      ElementType Type) const {
    if (isIdentity() || !isFloat(Type))
      return Bits;
    double Value = decodeFloat(Bits, Type);
    if (Value == 0 || !std::isfinite(Value))
      return Bits;
    uint64_t Random = randomBits(JitterSeed, Bits & (maskOf(Type) >> 1));
    if (JitterSeed)
      Value *= 1 - static_cast<double>(Random >> 11) * 0x1p-56;
    return encodeFloat(Value * (MixesSigns && Random & 1 ? -Scale : Scale),
                       Type);
  }
};

/// Copies the elements of an array to or from a packed list of them.
struct Repacking {
  StridedSpan Array;
  void *Packed = nullptr;
  bool FillsArray = false;
  Variation Change;

  /// Whether it is a mere copy of bytes.
  bool isPlain() const { return Array.isPacked() && Change.isIdentity(); }
  void *source() const { return FillsArray ? Packed : Array.Elements.Data; }
  void *destination() const {
    return FillsArray ? Array.Elements.Data : Packed;
  }

  GPUBENCH_PORTABLE void apply(uint64_t Index) const {
    ElementType Type = Array.Elements.Type;
    char *Own = static_cast<char *>(Array.Elements.Data) +
                Array.offsetOf(Index) * int64_t(sizeOf(Type));
    char *Other = static_cast<char *>(Packed) + Index * sizeOf(Type);
    storeElement(
        FillsArray ? Own : Other, Type, 0,
        Change.apply(loadElement(FillsArray ? Other : Own, Type, 0), Type));
  }
};

/// What to write to each element of a span.
struct FillPattern {
  enum class Kind : uint8_t { Constant, Iota, Random };

  Kind Method = Kind::Constant;
  /// The constant, or the least random integer.
  ElementBits Bits = 0;
  /// How many random integers there are. 0 stands for 2^64.
  uint64_t NumChoices = 0;
  /// Random floats lie in [Low, High).
  double Low = 0, High = 0;
  uint64_t Seed = 0;

  GPUBENCH_PORTABLE ElementBits at(uint64_t Index, ElementType Type) const {
    if (Method == Kind::Constant)
      return Bits;
    if (Method == Kind::Iota)
      return isFloat(Type) ? encodeFloat(static_cast<double>(Index), Type)
                           : Index;
    uint64_t Random = randomBits(Seed, Index);
    if (!isFloat(Type))
      return Bits + (NumChoices ? Random % NumChoices : Random);
    double Share = static_cast<double>(Random >> 11) * 0x1p-53;
    return roundIntoRange(Low * (1 - Share) + High * Share, Type);
  }

private:
  /// The nearest float of \p Type in [Low, High), or if there is none, the
  /// nearest of all.
  GPUBENCH_PORTABLE ElementBits roundIntoRange(double Value,
                                               ElementType Type) const {
    ElementBits Nearest = encodeFloat(Value, Type);
    double Rounded = decodeFloat(Nearest, Type);
    if (Low <= Rounded && Rounded < High)
      return Nearest;
    ElementBits Next = adjacentFloat(Nearest, Type, /*Above=*/Rounded < Low);
    Rounded = decodeFloat(Next, Type);
    return Low <= Rounded && Rounded < High ? Next : Nearest;
  }
};

struct ScanResult {
  /// How many elements met the test, and the index of the first.
  uint64_t Count = 0;
  uint64_t First = ~uint64_t(0);
  /// Of the finite elements under ElementTest::Kind::NotFinite, of those that
  /// are Small, and of the distances under Deviates.
  double SumOfSquares = 0;
  /// Of those distances.
  double Largest = 0;
  /// Of all elements and their places, under ElementTest::Kind::Checksum.
  uint64_t Checksum = 0;

  GPUBENCH_PORTABLE void merge(const ScanResult &Other) {
    Count += Other.Count;
    First = Other.First < First ? Other.First : First;
    SumOfSquares += Other.SumOfSquares;
    Largest = Other.Largest > Largest ? Other.Largest : Largest;
    Checksum += Other.Checksum;
  }
};

/// A question to ask of each element of a span.
struct ElementTest {
  enum class Kind : uint8_t {
    /// Is it other than Bits?
    Changed,
    /// Is it Bits, while its counterpart in Other is OtherBits?
    BothEqual,
    /// Is it a NaN or infinite?
    NotFinite,
    /// Is it further than Atol + Rtol * |y| from its counterpart y in Other?
    /// Integers must be equal, and so must the bits of what is not finite.
    Differs,
    /// The same, but all NaNs are equal. It also measures the distances of
    /// floats, in multiples of that tolerance.
    Deviates,
    /// Is it a finite float, but not a whole number?
    HasFraction,
    /// Is it a float that is not 0, but nearer to 0 than Atol?
    Small,
    /// No element meets this.
    Checksum,
  };

  Kind What = Kind::Changed;
  const void *Other = nullptr;
  ElementBits Bits = 0, OtherBits = 0;
  double Rtol = 0, Atol = 0;

  /// Adds the answer for one element to \p Result.
  GPUBENCH_PORTABLE void apply(const ElementSpan &Span, uint64_t Index,
                               ScanResult &Result) const {
    ElementBits Own = loadElement(Span.Data, Span.Type, Index);
    bool Met = false;
    if (What == Kind::Changed) {
      Met = Own != Bits;
    } else if (What == Kind::BothEqual) {
      Met = Own == Bits && loadElement(Other, Span.Type, Index) == OtherBits;
    } else if (What == Kind::Differs) {
      Met = differs(Own, loadElement(Other, Span.Type, Index), Span.Type);
    } else if (What == Kind::Deviates) {
      double Distance =
          distance(Own, loadElement(Other, Span.Type, Index), Span.Type);
      Met = Distance > 1;
      Result.SumOfSquares += Distance * Distance;
      Result.Largest = Distance > Result.Largest ? Distance : Result.Largest;
    } else if (What == Kind::Checksum) {
      Result.Checksum += randomBits(Own, Index);
    } else if (What == Kind::Small) {
      double Value = decodeFloat(Own, Span.Type);
      Met = Value != 0 && fabs(Value) < Atol;
      Result.SumOfSquares += Met ? Value * Value : 0;
    } else if (isFloat(Span.Type)) {
      double Value = decodeFloat(Own, Span.Type);
      bool IsFinite = std::isfinite(Value);
      Met = What == Kind::NotFinite ? !IsFinite
                                    : IsFinite && Value != floor(Value);
      Result.SumOfSquares += IsFinite ? Value * Value : 0;
    }
    if (Met && Result.Count++ == 0)
      Result.First = Index;
  }

private:
  GPUBENCH_PORTABLE double distance(ElementBits Own, ElementBits Wanted,
                                    ElementType Type) const {
    if (Own == Wanted || !isFloat(Type))
      return Own == Wanted ? 0 : INFINITY;
    double X = decodeFloat(Own, Type), Y = decodeFloat(Wanted, Type);
    if (X == Y || (std::isnan(X) && std::isnan(Y)))
      return 0;
    return std::isfinite(X) && std::isfinite(Y)
               ? fabs(X - Y) / (Atol + Rtol * fabs(Y))
               : INFINITY;
  }

  GPUBENCH_PORTABLE bool differs(ElementBits Own, ElementBits Wanted,
                                 ElementType Type) const {
    if (Own == Wanted || !isFloat(Type))
      return Own != Wanted;
    double X = decodeFloat(Own, Type), Y = decodeFloat(Wanted, Type);
    return !std::isfinite(X) || !std::isfinite(Y) ||
           fabs(X - Y) > Atol + Rtol * fabs(Y);
  }
};

} // namespace gpubench

#endif // GPUBENCH_KERNEL_ELEMENTS_H
