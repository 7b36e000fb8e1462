//===- Array.cpp - Arrays of any framework --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Guest/Array.h"
#include "gpubench/Record/CaseError.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace gpubench;
using namespace gpubench::python;

static ElementType bitsOfSize(uint64_t Bytes) {
  for (ElementType Type :
       {ElementType::U64, ElementType::U32, ElementType::U16})
    if (Bytes % sizeOf(Type) == 0)
      return Type;
  return ElementType::U8;
}

static void *pointerTo(uint64_t Address) {
  return llvm::bit_cast<void *>(Address);
}

ElementType Array::type() const {
  return llvm::StringSwitch<ElementType>(TypeName)
      .Cases("float64", "complex128", "float", ElementType::F64)
      .Cases("float32", "complex64", ElementType::F32)
      .Cases("float16", "complex32", ElementType::F16)
      .Case("bfloat16", ElementType::BF16)
      .Case("float8_e4m3fn", ElementType::F8E4M3)
      .Case("float8_e5m2", ElementType::F8E5M2)
      .Case("int64", ElementType::I64)
      .Case("int32", ElementType::I32)
      .Case("int16", ElementType::I16)
      .Case("int8", ElementType::I8)
      .Default(bitsOfSize(ItemBytes));
}

uint64_t Array::count() const {
  uint64_t Count = ItemBytes / sizeOf(type());
  for (uint64_t Extent : Shape)
    Count *= Extent;
  return Count;
}

Expected<StridedSpan> Array::elements() const {
  StridedSpan Span{packedAt(pointerTo(Address))};
  int64_t Size = sizeOf(type());
  auto Add = [&](uint64_t Extent, int64_t StrideBytes) {
    if (Extent == 1)
      return true;
    if (StrideBytes % Size != 0)
      return false;
    // A dimension that goes on where the one before ends is one with that.
    if (unsigned Last = Span.Rank - 1;
        Span.Rank && StrideBytes / Size ==
                         Span.Strides[Last] * int64_t(Span.Extents[Last])) {
      Span.Extents[Last] *= Extent;
      return true;
    }
    if (Span.Rank == StridedSpan::MaxRank)
      return false;
    Span.Extents[Span.Rank] = Extent;
    Span.Strides[Span.Rank++] = StrideBytes / Size;
    return true;
  };
  bool IsReadable = Strides.size() == Shape.size() && Address % Size == 0 &&
                    Add(ItemBytes / Size, Size);
  for (size_t D = Shape.size(); IsReadable && D--;)
    IsReadable = Add(Shape[D], Strides[D]);
  if (!IsReadable)
    return makeCaseError(ErrorKind::Launch,
                         "the layout of '" + Name +
                             "' cannot be read; make it contiguous");
  return Span;
}

ElementSpan Array::extent() const {
  if (count() == 0)
    return {};
  uint64_t Lowest = Address, End = Address + ItemBytes;
  for (auto [Extent, Stride] : llvm::zip(Shape, Strides))
    (Stride < 0 ? Lowest : End) += (Extent - 1) * Stride;
  ElementType Word = bitsOfSize(Lowest | End);
  return {pointerTo(Lowest), (End - Lowest) / sizeOf(Word), Word};
}

static std::string formatList(ArrayRef<uint64_t> Numbers) {
  auto Format = [](uint64_t Number) { return llvm::utostr(Number); };
  return Numbers.empty()
             ? ""
             : "[" + llvm::join(llvm::map_range(Numbers, Format), ", ") + "]";
}

std::string Array::describeForm() const {
  return TypeName + formatList(Shape) +
         (OnGPU ? " on the GPU" : " on the host");
}

std::string Array::describeElement(uint64_t Index) const {
  Index /= ItemBytes / sizeOf(type());
  std::vector<uint64_t> Place = Shape;
  for (uint64_t &Extent : llvm::reverse(Place))
    std::tie(Extent, Index) = std::pair(Index % Extent, Index / Extent);
  return Name + formatList(Place);
}

bool python::haveOneForm(ArrayRef<Array> A, ArrayRef<Array> B) {
  return std::ranges::equal(A, B, std::mem_fn(&Array::hasFormOf));
}

Layout::Layout(ArrayRef<Array> Arrays) {
  constexpr uint64_t Alignment = 256;
  for (const Array &A : Arrays) {
    Offsets.push_back(Bytes[A.OnGPU]);
    Bytes[A.OnGPU] += llvm::alignTo(A.packedAt(nullptr).sizeBytes(), Alignment);
  }
}
