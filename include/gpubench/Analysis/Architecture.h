//===- Architecture.h - What a kind of GPU can do ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The limits and the peak rates of one multiprocessor, by architecture.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_ANALYSIS_ARCHITECTURE_H
#define GPUBENCH_ANALYSIS_ARCHITECTURE_H

#include "gpubench/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace gpubench {

/// The types in which a kernel's 'flops' can be done, the narrowest first.
inline constexpr StringRef FlopsTypes[] = {"i8",   "f8e4m3", "f8e5m2", "f16",
                                           "bf16", "tf32",   "f32",    "f64"};

struct Architecture {
  /// Operations in a cycle, of which a multiply-add is two. The matrices are
  /// dense. 0 if there is no such unit, or its rate is not known.
  struct Rates {
    unsigned F64 = 0, F32 = 0, F16 = 0, BF16 = 0, F8 = 0, I8 = 0;
  };

  static constexpr unsigned WarpSize = 32, NumSchedulers = 4;
  static constexpr unsigned NumRegisters = 65536, MaxThreadRegisters = 255;
  /// A thread gets so many even if its code names fewer.
  static constexpr unsigned MinThreadRegisters = 16;

  /// Such as 90 for "sm_90".
  unsigned Number;
  unsigned MaxWarps, MaxBlocks, SharedKiB;
  /// On tensor cores, F32 is the rate of TF32.
  Rates Plain, Tensor;

  /// Takes a name such as "sm_90" or "sm_90a". Null if it is not in the table.
  static const Architecture *find(StringRef Name);

  /// What the driver takes of each block's shared memory.
  unsigned reservedSharedBytes() const { return Number >= 80 ? 1024 : 0; }
  /// Shared memory is handed out in multiples of this.
  unsigned sharedUnitBytes() const { return Number >= 80 ? 128 : 256; }

  /// \p Type is one of FlopsTypes.
  unsigned flopsPerCycle(StringRef Type, bool OnTensorCores) const;
};

} // namespace gpubench

#endif // GPUBENCH_ANALYSIS_ARCHITECTURE_H
