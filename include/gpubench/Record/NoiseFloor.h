//===- NoiseFloor.h - How far a time moves between runs ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The part of a time's error that its own samples cannot show. A timer states
/// it in its records, and a comparison reads it there.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_RECORD_NOISEFLOOR_H
#define GPUBENCH_RECORD_NOISEFLOOR_H

#include "gpubench/Support/Scalar.h"

namespace gpubench {

/// Standard deviations of one run's time, which add in quadrature.
struct NoiseFloor {
  /// Between processes on one card: an amount, and a fraction of the time.
  double FixedNs = 0, Share = 0;
  /// Between cards of one model, as a fraction of the time.
  double CardShare = 0;
  /// A further amount for the gaps between launches.
  double WaitNs = 0;

  /// The floor that \p Context states. One that states none, as from an import,
  /// has that of its timer if this is known.
  static std::optional<NoiseFloor> find(const ScalarMap &Context);
  void addTo(ScalarMap &Context) const;
};

/// Those of the GPU timers, as utils/bench/floors.py fits them.
inline constexpr NoiseFloor CUPTIFloor{9, 0.0029, 0.0093};
inline constexpr NoiseFloor EventsFloor{85, 0.0029, 0.0093};
/// The share of the gaps between queued launches that enters WaitNs.
inline constexpr double GapShare = 0.037;
/// The deviation between processes of the host's part in a latency.
inline constexpr double HostDeviation = 0.36;

} // namespace gpubench

#endif // GPUBENCH_RECORD_NOISEFLOOR_H
