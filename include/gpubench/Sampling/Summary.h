//===- Summary.h - From samples to a record ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Derives a record's metrics from samples, and audits them.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SAMPLING_SUMMARY_H
#define GPUBENCH_SAMPLING_SUMMARY_H

#include "gpubench/Record/Record.h"
#include "gpubench/Sampling/DeviceInfo.h"
#include "gpubench/Sampling/Measurement.h"

namespace gpubench {

/// How a measurement was made.
struct Setup {
  const DeviceInfo &Info;
  const MeasureOptions &Opts;
  TimerTraits Traits;
  CacheMode Cache;
};

/// What one launch does, as far as it is known.
struct Work {
  std::optional<double> Bytes, Flops;
  /// The size of all its buffers, and of those that it writes.
  std::optional<uint64_t> WorkingSetBytes, WrittenBytes;
  /// The type of its Flops, as the user states it, as its inputs suggest, and
  /// as CompiledKernel::MatrixType. Each may be empty.
  std::string FlopsType, InputType, MatrixType;
};

/// No cache is more than so many times as fast as its memory.
constexpr double MaxCacheGain = 10;

/// The median of \p Samples, with their spread and themselves.
Metric summarizeSamples(StringRef Name, StringRef Unit, Better Direction,
                        ArrayRef<double> Samples, ArrayRef<double> Levels);

/// A record of one side of \p Taken, without a name or parameters. It is a
/// failed one if too few samples were usable.
Record summarize(const Measurement &Taken, size_t Side, const Work &Done,
                 const Setup &Method);

/// Says that \p R was cut short for taking longer than \p LimitNs.
void markPruned(Record &R, double LimitNs);

} // namespace gpubench

#endif // GPUBENCH_SAMPLING_SUMMARY_H
