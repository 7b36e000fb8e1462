//===- Tolerance.cpp - How far outputs may differ -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Measure/Tolerance.h"
#include "gpubench/Support/Number.h"
#include "llvm/Support/MathExtras.h"
#include <charconv>

using namespace gpubench;

double gpubench::defaultRtol(ElementType Type) {
  switch (Type) {
  case ElementType::F64:
    return 1e-9;
  case ElementType::F32:
    return 1e-4;
  case ElementType::F16:
    return 1e-2;
  case ElementType::BF16:
    return 5e-2;
  default:
    return 0.25;
  }
}

double gpubench::rootMeanSquare(const ScanResult &NotFinite, uint64_t Count) {
  return std::sqrt(NotFinite.SumOfSquares /
                   std::max<double>(1, Count - NotFinite.Count));
}

ElementTest gpubench::toleranceTest(const Tolerance &Limits, ElementType Type,
                                    const void *Right, double Scale) {
  double Rtol = Limits.Rtol.value_or(defaultRtol(Type));
  // Squares of huge doubles overflow, which must not excuse every error.
  double Atol = Limits.Atol.value_or(std::isfinite(Scale) ? Rtol * Scale : 0);
  return {.What = ElementTest::Kind::Differs,
          .Other = Right,
          .Rtol = Rtol,
          .Atol = Atol};
}

Expected<ElementBits>
gpubench::readElement(Device &Dev, const ElementSpan &Span, uint64_t Index) {
  unsigned Size = sizeOf(Span.Type);
  ElementBits Bits = 0;
  if (Error E = Dev.download(
          &Bits, static_cast<const char *>(Span.Data) + Index * Size, Size))
    return E;
  return Bits;
}

std::string gpubench::formatElement(ElementBits Bits, ElementType Type) {
  if (isSignedInteger(Type))
    return std::to_string(llvm::SignExtend64(Bits, 8 * sizeOf(Type)));
  if (!isFloat(Type))
    return std::to_string(Bits);
  double Value = decodeFloat(Bits, Type);
  if (std::isnan(Value))
    return "NaN";
  char Text[MaxNumberLength];
  // A float is shown with the digits that it has, not with those of a double.
  std::to_chars_result End =
      Type == ElementType::F64
          ? std::to_chars(Text, std::end(Text), Value)
          : std::to_chars(Text, std::end(Text), static_cast<float>(Value));
  return {Text, End.ptr};
}
