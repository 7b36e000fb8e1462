//===- Target.h - Something to measure --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A kernel, an entry, a command and a callback of the C interface are all
/// targets. A Bench calls their functions in the order of their declarations.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_MEASURE_TARGET_H
#define GPUBENCH_MEASURE_TARGET_H

#include "gpubench/Sampling/Summary.h"

namespace gpubench {

/// What a Bench needs to see that timed launches do all their work, rightly.
class OutputChecks {
public:
  virtual ~OutputChecks() = default;

  /// Readies a launch that no earlier one can help: it has inputs that it has
  /// never had, and no right output is in place.
  virtual Error renew() = 0;
  /// Readies a launch like the one before, with the traffic to memory that
  /// renew() makes.
  virtual Error repeat() = 0;
  /// Brings back the inputs that were timed.
  virtual Error rewind() = 0;

  /// Checks what the timed launches must have left alone, and if \p
  /// WithOutputs, what the last of them left.
  virtual Error checkTimedLaunch(bool WithOutputs) = 0;
  /// Launches once more, on new inputs if there is a reference for them.
  virtual Error checkAfterTiming() = 0;
};

struct TargetTraits {
  Work Done;
  /// These are as in an Operation.
  bool IsOpaque = false, MayPersistInCache = false;
  SmallVector<Probe *, 1> Probes;
  /// Whether reset() does anything. Under a sustained load, that means that a
  /// launch changes what the next one starts from.
  bool NeedsReset = false;
  /// Whether another target of its group writes the same outputs.
  bool SharesOutputs = false;
  /// Whether each timed launch gets new inputs from the start.
  bool NeedsNewInputs = false;
  /// Present if it is one kernel on a GPU.
  std::optional<Footprint> Kernel;
};

class Target {
public:
  virtual ~Target() = default;

  /// Does what must come before any sample, such as loading, a first launch and
  /// its checks. It is called again if the group has to start over.
  virtual Error prepare() = 0;
  virtual TargetTraits traits() = 0;
  /// What checks its outputs on the device. Null if a Bench cannot see them.
  virtual OutputChecks *outputs() { return nullptr; }

  /// Until endSampling(), launches may use other copies of its code or data.
  virtual Error beginSampling() { return Error::success(); }
  /// Readies a launch. It is not timed, and a sustained load leaves it out.
  virtual Error reset() { return Error::success(); }
  /// Starts the work \p Calls times. It may return before the work is done.
  virtual Error launch(uint64_t Calls) = 0;
  virtual Error endSampling() { return Error::success(); }

  /// Holds its outputs against those of its group. Gives the reason if that
  /// makes them wrong, and otherwise nothing.
  virtual Expected<std::string> compareOutputs() { return ""; }
  /// Adds what only it knows to its record.
  virtual void annotate(Record &) const {}

  /// A target that returns an error which is surely its own sets this first. It
  /// becomes the target's record, and the rest of the group goes on.
  std::optional<Record> Verdict;
};

} // namespace gpubench

#endif // GPUBENCH_MEASURE_TARGET_H
