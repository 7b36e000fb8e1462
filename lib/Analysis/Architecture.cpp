//===- Architecture.cpp - What a kind of GPU can do -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The limits are those of the CUDA programming guide. The rates are those of
/// NVIDIA's data sheets over the multiprocessors and the clock, for the fastest
/// product of each architecture.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Analysis/Architecture.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace gpubench;

static constexpr Architecture Table[] = {
    {70, 64, 32, 96, {64, 128, 256}, {0, 0, 1024}},
    {75, 32, 16, 64, {4, 128, 256}, {0, 0, 1024, 0, 0, 2048}},
    {80, 64, 32, 164, {64, 128, 512, 256}, {128, 1024, 2048, 2048, 0, 4096}},
    {86, 48, 16, 100, {4, 256, 256, 256}, {0, 512, 1024, 1024, 0, 2048}},
    {87, 48, 16, 164, {4, 256}, {0, 1024, 2048, 2048, 0, 4096}},
    {89, 48, 24, 100, {4, 256, 256, 256}, {0, 512, 1024, 1024, 2048, 2048}},
    {90,
     64,
     32,
     228,
     {128, 256, 512, 512},
     {256, 2048, 4096, 4096, 8192, 8192}},
    {100, 64, 32, 228, {128, 256}, {128, 4096, 8192, 8192, 16384, 16384}},
    {103, 64, 32, 228, {4, 256}, {0, 4096, 8192, 8192, 16384}},
    {110, 48, 24, 228, {}, {}},
    {120, 48, 24, 100, {4, 256, 256, 256}, {0, 512, 1024, 1024, 2048, 2048}},
    {121, 48, 24, 100, {4, 256}, {}}};

const Architecture *Architecture::find(StringRef Name) {
  unsigned Number = 0;
  if (!Name.consume_front("sm_") || Name.consumeInteger(10, Number))
    return nullptr;
  const Architecture *Match = llvm::find_if(
      Table, [&](const Architecture &Row) { return Row.Number == Number; });
  return Match == std::end(Table) ? nullptr : Match;
}

unsigned Architecture::flopsPerCycle(StringRef Type, bool OnTensorCores) const {
  const Rates &Unit = OnTensorCores ? Tensor : Plain;
  return llvm::StringSwitch<unsigned>(Type)
      .Case("f64", Unit.F64)
      .Case("f32", Plain.F32)
      .Case("tf32", Tensor.F32)
      .Case("f16", Unit.F16)
      .Case("bf16", Unit.BF16)
      .StartsWith("f8", Unit.F8)
      .Case("i8", Unit.I8)
      .Default(0);
}
