//===- TensorMapTemplate.cpp - A "tensor_map" without a case --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TensorMapTemplate.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

using namespace gpubench;
using json::Node;

static constexpr size_t MaxRank = 5;
static constexpr int64_t MaxExtent = int64_t(1) << 32, MaxBox = 256;
static constexpr int64_t MaxStride = (int64_t(1) << 40) - 1;
/// Of strides, and of the rows of a box.
static constexpr uint64_t GranuleBytes = 16;
/// The most shared memory that any GPU gives a block.
static constexpr uint64_t MaxBoxBytes = uint64_t(227) << 10;

/// In the order of CUtensorMapSwizzle.
static constexpr StringRef SwizzleNames[] = {"none", "32B", "64B", "128B"};
static constexpr int64_t SwizzleBytes[] = {0, 32, 64, 128};

TensorMapTemplate::TensorMapTemplate(SpecReader &Reader,
                                     const SpecObject &Keys) {
  auto Read = [&](StringRef Key, std::vector<Formula> &List) {
    for (const Node &Value : Keys.list(Key))
      List.push_back(Reader.formula(Value));
  };
  Read("shape", Shape);
  Read("strides", Strides);
  Read("box", Box);
  size_t Rank = Shape.size();
  if (Rank == 0 || Rank > MaxRank)
    Reader.fail(Reader.require(Keys, "shape"),
                "'shape' needs 1 to 5 dimensions, found " + Twine(Rank));
  if (Box.size() != Rank)
    Reader.fail(Reader.require(Keys, "box"),
                "'box' needs as many dimensions as 'shape', which has " +
                    Twine(Rank));
  if (const Node *List = Keys.find("strides");
      List && Strides.size() + 1 != Rank)
    Reader.fail(*List, "'strides' needs one for each dimension but the first, "
                       "which makes " +
                           Twine(Rank - 1));
  if (const Node *Value = Keys.find("swizzle"))
    Swizzle = llvm::is_contained(SwizzleNames, Value->getString())
                  ? Formula{Expr::constant(*Value->getScalar()), Value}
                  : Reader.formula(*Value);
}

void TensorMapTemplate::addStrides(CaseEvaluator &Eval, const Argument &Buffer,
                                   TensorMap &Map) const {
  uint64_t Stride = sizeOf(Buffer.Type), Span = Map.Shape[0] * Stride;
  for (size_t I = 1; I != Shape.size(); ++I) {
    bool IsDense = Strides.empty();
    const Formula &Cause = (IsDense ? Shape : Strides)[I - 1];
    Stride = IsDense ? llvm::SaturatingMultiply(Stride, Map.Shape[I - 1])
                     : Eval.integer(Cause, "a stride", 0, MaxStride);
    if (Stride % GranuleBytes != 0)
      Eval.fail(*Cause.At,
                "a stride must be a multiple of 16 bytes, found " +
                    Twine(Stride) +
                    (IsDense ? "; pad the rows, and give 'strides'" : ""));
    Map.StridesBytes.push_back(Stride);
  }
  // The dimensions may lie in memory in any order, and a stride of 0 repeats
  // the data. Any other overlap is likely a stride in elements.
  auto Order = llvm::to_vector(llvm::seq(Map.StridesBytes.size()));
  llvm::stable_sort(Order, [&](size_t A, size_t B) {
    return Map.StridesBytes[A] < Map.StridesBytes[B];
  });
  for (size_t I : Order) {
    uint64_t Step = Map.StridesBytes[I], NumSteps = Map.Shape[I + 1] - 1;
    if (!Strides.empty() && NumSteps != 0 && Step != 0 && Step < Span)
      Eval.fail(*Strides[I].At,
                "a stride is in bytes, and must be at least the " +
                    Twine(Span) + " that it steps over, found " + Twine(Step));
    Span = llvm::SaturatingMultiplyAdd(Step, NumSteps, Span);
  }
  if (Span > Buffer.sizeBytes())
    Eval.fail(*Shape[0].At, "the tensor map spans " + Twine(Span) +
                                " bytes, but '" + Buffer.Name + "' has " +
                                Twine(Buffer.sizeBytes()));
}

void TensorMapTemplate::addBox(CaseEvaluator &Eval, const Argument &Buffer,
                               TensorMap &Map) const {
  uint64_t BoxBytes = sizeOf(Buffer.Type);
  for (const Formula &Side : Box) {
    Map.Box.push_back(Eval.integer(Side, "a side of the box", 1, MaxBox));
    BoxBytes *= Map.Box.back();
  }
  if (BoxBytes > MaxBoxBytes)
    Eval.fail(*Box[0].At,
              "the box has " + Twine(BoxBytes) +
                  " bytes, but a block's shared memory has at most " +
                  Twine(MaxBoxBytes));
  int64_t RowBytes = Map.Box[0] * int64_t(sizeOf(Buffer.Type));
  auto FailRow = [&](const Twine &Rule) {
    Eval.fail(*Box[0].At, "the first side of the box has " + Twine(RowBytes) +
                              " bytes, but must " + Rule);
  };
  if (RowBytes % GranuleBytes != 0)
    FailRow("have a multiple of 16");
  if (!Swizzle)
    return;

  Scalar Choice = Eval.value(*Swizzle);
  for (auto [Index, Name, Bytes] :
       llvm::enumerate(SwizzleNames, SwizzleBytes)) {
    if (Choice.getString() != Name && Choice.getInt() != Bytes)
      continue;
    Map.Swizzle = Index;
    if (Bytes != 0 && RowBytes > Bytes)
      FailRow("fit the swizzle's " + Twine(Bytes));
    return;
  }
  Eval.fail(*Swizzle->At,
            "'swizzle' must be 0, 32, 64 or 128, found " + Choice.str());
}

TensorMap TensorMapTemplate::instantiate(CaseEvaluator &Eval,
                                         const Argument &Buffer) const {
  TensorMap Map{.DataType = TensorMap::dataTypeOf(Buffer.Type)};
  for (const Formula &Extent : Shape)
    Map.Shape.push_back(Eval.integer(Extent, "a dimension", 1, MaxExtent));
  addStrides(Eval, Buffer, Map);
  addBox(Eval, Buffer, Map);
  return Map;
}
