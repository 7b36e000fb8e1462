//===- PTX.cpp - What PTX tells of a kernel -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PTX.h"
#include "gpubench/Kernel/CompiledKernel.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;

/// The instructions of \p Code that multiply matrices, without their operands.
static SmallVector<StringRef> findProducts(StringRef Code) {
  SmallVector<StringRef> Products;
  for (StringRef Stem : {"mma.sync", "mma.sp", "mma_async", "tcgen05.mma"})
    for (size_t At = Code.find(Stem); At != StringRef::npos;
         At = Code.find(Stem, At + 1))
      Products.push_back(Code.substr(At).take_until(llvm::isSpace));
  return Products;
}

StringRef cuda::findMatrixType(StringRef PTX, StringRef Symbol) {
  StringRef Body = PTX.split((".entry " + Symbol + "(").str()).second;
  Body = Body.split(".entry ").first.split(".func ").first;
  SmallVector<StringRef> Products = findProducts(Body);
  if (Products.empty())
    return Body.contains("call.uni") && !findProducts(PTX).empty()
               ? ""
               : CompiledKernel::NoMatrices;

  // The narrowest comes first. Sparse matrices and fewer than 8 bits have no
  // peak in the table, and wmma does not spell "f16" out.
  static constexpr std::pair<StringLiteral, StringLiteral> Marks[] = {
      {".sp", "other"},   {".b1", "other"},    {".s4", "other"},
      {".u4", "other"},   {"mxf4", "other"},   {".s8", "i8"},
      {".u8", "i8"},      {"::i8", "i8"},      {".e4m3", "f8e4m3"},
      {"f8f6", "f8e4m3"}, {".e5m2", "f8e5m2"}, {"bf16", "bf16"},
      {"f16", "f16"},     {"tf32", "tf32"},    {".f64", "f64"}};
  for (auto [Mark, Type] : Marks)
    if (llvm::any_of(Products, [&](StringRef P) { return P.contains(Mark); }))
      return Type;
  return "f16";
}
