//===- Sample.h - Named readings --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A sample is a set of readings. A timer takes those of time and clock, and a
/// probe adds others, each of which becomes a metric of the record.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SAMPLING_SAMPLE_H
#define GPUBENCH_SAMPLING_SAMPLE_H

#include "gpubench/Analysis/Figures.h"
#include "gpubench/Record/Record.h"
#include "llvm/ADT/STLExtras.h"

namespace gpubench {

/// Something that is measured, and what a record says of it. It is known by its
/// address.
struct Quantity {
  StringRef Name, Unit;
  Better Direction = Better::Lower;
  /// Whether a reading is the sum over a sample's calls, and not a level.
  bool AddsUp = true;
};

namespace quantity {
/// From the first start to the last end on the device. A sample is spoilt
/// unless this and BusyTime are positive.
inline constexpr Quantity Time{"time", "ns"};
/// The part of Time in which the device was working. A timer that cannot see
/// the gaps repeats Time.
inline constexpr Quantity BusyTime{"busy_time", "ns"};
/// The part of Time in which the device may have waited for the host, although
/// the sample was queued ahead.
inline constexpr Quantity WaitTime{"wait_time", "ns"};
/// By the host's clock: from the call until it returned, and until its work had
/// ended. They mean this only in a sample that was not queued ahead.
inline constexpr Quantity CallTime{"call_time", "ns"}, Latency{"latency", "ns"};
/// For a long sample it is the lower of the clocks before and after.
inline constexpr Quantity Clock{"clock", "Hz", Better::Unknown, false};

// Probes read these.
inline constexpr Quantity Energy{"energy", "J"};
inline constexpr Quantity Power{"power", "W", Better::Lower, false};
inline constexpr Quantity CPUTime{"cpu_time", "ns"};
inline constexpr Quantity PeakMemory{"peak_memory", "B", Better::Lower, false};

// A summary derives these.
inline constexpr Quantity Span{"span", "ns"};
inline constexpr Quantity Bandwidth{"bandwidth", "B/s", Better::Higher};
inline constexpr Quantity Utilization{"bandwidth_utilization", "fraction",
                                      Better::Higher};
inline constexpr Quantity Flops{"flops", "FLOP/s", Better::Higher};
} // namespace quantity

/// Whether a record that is measured here can have the metric \p Name.
inline bool isMeasuredMetric(StringRef Name) {
  using namespace quantity;
  return findFigure(Name) || Name == figure::FlopsUtilization.Name ||
         llvm::is_contained({Time.Name, BusyTime.Name, CallTime.Name,
                             Latency.Name, Clock.Name, Energy.Name, Power.Name,
                             CPUTime.Name, PeakMemory.Name, Span.Name,
                             Bandwidth.Name, Utilization.Name, Flops.Name},
                            Name);
}

class Sample {
public:
  using Reading = std::pair<const Quantity *, double>;

  /// In the order in which they were first set.
  ArrayRef<Reading> readings() const { return Readings; }
  bool has(const Quantity &What) const;
  /// 0 if there is no such reading.
  double operator[](const Quantity &What) const;
  Sample &set(const Quantity &What, double Value);
  Sample &setTimes(double TimeNs, double BusyNs) {
    return set(quantity::Time, TimeNs).set(quantity::BusyTime, BusyNs);
  }
  /// This sample for one of its \p Calls.
  Sample perCall(uint64_t Calls) const;

private:
  /// Those of a timer need no allocation.
  SmallVector<Reading, 6> Readings;
};

std::vector<double> readingsOf(ArrayRef<Sample> Samples, const Quantity &What);
/// There must be a sample.
double medianOf(ArrayRef<Sample> Samples, const Quantity &What);

/// Adds readings to samples. Neither call is timed, and between them the device
/// takes one sample, or under a sustained load one turn.
class Probe {
public:
  virtual ~Probe() = default;

  virtual Error begin() { return Error::success(); }
  /// \p Taken has the timer's readings, for all its calls together.
  virtual Error end(Sample &Taken) = 0;
};

} // namespace gpubench

#endif // GPUBENCH_SAMPLING_SAMPLE_H
