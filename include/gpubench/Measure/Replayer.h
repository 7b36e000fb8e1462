//===- Replayer.h - Launches that a program has captured --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A program that tunes a kernel of its own copies the arguments of one call
/// into shared memory. A worker then launches each configuration on those
/// copies, so that none can harm the program.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_MEASURE_REPLAYER_H
#define GPUBENCH_MEASURE_REPLAYER_H

#include "gpubench/Measure/Bench.h"
#include <map>

namespace gpubench {

/// Memory that the program shares, or none if it has no handle.
struct SharedBlock {
  std::string Handle;
  uint64_t Bytes = 0;
};

/// An allocation of the program's, in which any number of arguments lie.
struct CapturedBuffer {
  std::string Name;
  /// What it holds before a launch.
  SharedBlock First;
  /// One that is written gets a copy in the worker. One that is also read gets
  /// its first contents again before each launch.
  bool IsWritten = false, IsRead = true;
  /// What it should hold afterwards, if it has outputs.
  SharedBlock Right;
};

/// Elements of a buffer that are verified.
struct CapturedOutput {
  std::string Name;
  unsigned Buffer = 0;
  uint64_t OffsetBytes = 0, Count = 0;
  /// As a spec spells it.
  std::string TypeName;
  /// The size of a typical right value. By default, their root mean square.
  std::optional<double> Scale;
};

struct CapturedParameter {
  /// Its bytes, if it is none of the following.
  std::string Value;
  /// An address in a buffer, or with a map, the array at that address.
  std::optional<unsigned> Buffer;
  uint64_t OffsetBytes = 0;
  std::optional<TensorMap> Map;
  /// The address of so much memory, which holds nothing at first.
  uint64_t ScratchBytes = 0;
};

/// All launches of one call have the same buffers, in the same order.
struct CapturedLaunch {
  std::string ImagePath, Symbol;
  LaunchShape Shape;
  std::vector<CapturedBuffer> Buffers;
  std::vector<CapturedOutput> Outputs;
  std::vector<CapturedParameter> Parameters;
  Tolerance Limits;
  /// The narrowest float that the kernel uses, whose rounding an output of any
  /// type may show.
  std::string PrecisionName;
  /// Whether it updates memory in an order that differs between launches.
  bool HasAtomics = false;
  /// Whether to take its outputs for the right ones.
  bool SetsRight = false;
  /// Where the right ones come from, as a record's context.verified.
  std::string Authority;
};

class Replayer {
public:
  Replayer(Device &Dev, Bench &Timing, Bench::StepCallback OnStep)
      : Dev(Dev), Timing(Timing), OnStep(std::move(OnStep)) {}

  /// As Bench::measure(). The program's memory stays mapped until a group is
  /// empty.
  Expected<std::vector<Record>> measure(ArrayRef<CapturedLaunch> Group,
                                        const Screening &Search);

private:
  class LaunchTarget;

  struct Mapping {
    DeviceMemory Memory;
    /// That of an input, before any launch.
    std::optional<uint64_t> Checksum;
  };

  Expected<Mapping &> map(const SharedBlock &Block);

  Device &Dev;
  Bench &Timing;
  Bench::StepCallback OnStep;
  std::map<std::string, Mapping> Mapped;
  /// The copies of the buffers that are written, by their indices. Launches
  /// share them, since where a buffer lies changes its speed.
  std::map<size_t, DeviceMemory> Copies;
};

} // namespace gpubench

#endif // GPUBENCH_MEASURE_REPLAYER_H
