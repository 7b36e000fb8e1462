//===- Pacer.h - Keeping a device at its peak clock -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A GPU under heavy work soon reaches its power limit and lowers its clock, by
/// an amount that depends on what ran before. The pacer chooses rests between
/// samples that prevent this, and waits for a device that has been slowed.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SAMPLING_PACER_H
#define GPUBENCH_SAMPLING_PACER_H

#include "gpubench/Sampling/Timer.h"

namespace gpubench {

/// Serves one device. Without a reading of the clock it does nothing.
class Pacer {
public:
  /// Starts a case, and waits for the device to recover from earlier work.
  Error begin(Timer &Clock);

  /// The rest before each sample of the next batch.
  double restNs() const;

  /// Learns from a batch of \p NumRounds that took \p Seconds. If the clock
  /// fell, lengthens the rest and waits for the device to recover.
  Error observe(Timer &Clock, const Batch &Taken, size_t NumRounds,
                double Seconds);

  /// The highest clock that the device holds at rest, or 0 if it is unknown.
  double peakHz() const { return PeakHz; }
  /// Whether \p Hz is below the peak, when read under the conditions \p State.
  bool isReduced(double Hz, const Conditions &State) const;
  /// Whether resting cannot hold this case at the peak, so that the samples at
  /// a reduced clock are the ones to keep. This and the peak may change during
  /// a case.
  bool hasResigned() const { return HasResigned; }
  /// Whether even an idle device has failed to return to its peak.
  bool isStuck() const { return IsStuck; }

private:
  Error recover(Timer &Clock, bool AfterFall);
  void notePeak(double Hz, const TimerTraits &Traits);
  bool hasFallen(const Batch &Taken, size_t NumRounds) const;
  void steerByPower(Timer &Clock, double Seconds);

  double PeakHz = 0;
  /// The period of the samples over the time for which each keeps the device
  /// busy. A case starts with that of the one before, which is often like it.
  double Stretch = 1;
  /// For how long it has sampled at this stretch, in however many cases.
  double SteadySeconds = 0;
  bool IsStuck = false;

  // These belong to the present case.
  /// Less than this has let the clock fall.
  double LeastStretch = 1;
  /// Of a typical sample in the latest batch.
  double BusyNs = 0;
  /// How long it may yet wait for the device.
  double PatienceSeconds = 0;
  bool HasResigned = false;
  /// How often it has been back at the peak after that.
  unsigned NumReturns = 0;
  /// How many of the latest rounds speak for changing that.
  size_t NumContrary = 0;
};

} // namespace gpubench

#endif // GPUBENCH_SAMPLING_PACER_H
