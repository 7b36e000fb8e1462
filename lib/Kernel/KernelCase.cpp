//===- KernelCase.cpp - One kernel case, fully evaluated ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Names the backends, and numbers the types of tensor maps.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Kernel/KernelCase.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

StringRef gpubench::toString(BackendKind Kind) {
  switch (Kind) {
  case BackendKind::Host:
    return "host";
  case BackendKind::CUDA:
    return "cuda";
  case BackendKind::HIP:
    return "hip";
  }
  llvm_unreachable("unknown backend");
}

unsigned TensorMap::dataTypeOf(ElementType Type) {
  using enum ElementType;
  // In the order of CUtensorMapDataType.
  constexpr ElementType Known[] = {U8,  U16, U32, I32, U64,
                                   I64, F16, F32, F64, BF16};
  const ElementType *Match = llvm::find(Known, Type);
  if (Match == std::end(Known))
    Match = llvm::find(Known, sizeOf(Type) == 1 ? U8 : U16);
  return Match - Known;
}
