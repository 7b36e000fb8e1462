//===- Confirmation.cpp - Differences that a process may cause ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Python/Confirmation.h"
#include "gpubench/Record/NoiseFloor.h"
#include "gpubench/Sampling/Sample.h"
#include <cmath>

using namespace gpubench;
using namespace gpubench::python;

double python::findPairFloor(const Record &Side) {
  // Calls that are bound by the host's memory scatter by this, and others less.
  constexpr double HostShare = 0.03;
  // Where its buffers lie moves a kernel of some microseconds by about this,
  // which the floor of a kernel with the same buffers in each run leaves out.
  constexpr double PlacementNs = 64;
  std::optional<NoiseFloor> Floor = NoiseFloor::find(Side.Context);
  const Metric *Time = Side.findMetric(quantity::Time.Name);
  if (!Floor || !Time)
    return HostShare;
  double FixedNs = std::hypot(Floor->FixedNs, Floor->WaitNs, PlacementNs);
  return std::sqrt(2) * std::hypot(FixedNs / Time->Value, Floor->Share);
}

/// The sides' records from one interleaved measurement.
using Attempt = std::vector<Record>;

/// 0 unless it worked, beside a side in another process.
static double findTimeNs(const Record &Side) {
  const Metric *Time = Side.findMetric(quantity::Time.Name);
  return Side.State == Status::Ok && Time && Side.Context.find("pair_floor")
             ? Time->Value
             : 0;
}

/// The logarithm of the largest ratio that separate processes usually explain.
static double findReach(const Attempt &Sides) {
  // No test calls fewer deviations a change.
  constexpr double Deviations = 2;
  double Floor = 0;
  for (const Record &Side : Sides)
    Floor = std::max(Floor, findPairFloor(Side));
  return Deviations * Floor;
}

static bool isInDoubt(const Attempt &Sides) {
  // The slowest process that has been seen took 1.3 times as long as its twin.
  constexpr double MostFactor = 1.5;
  // Such outliers have been seen only in calls of milliseconds, and starting
  // again would take far longer than measuring a short call does.
  constexpr double LeastNs = 1e6;
  double LeastFactor = std::exp(findReach(Sides));
  auto TimesNs = llvm::map_range(Sides, findTimeNs);
  return llvm::any_of(TimesNs, [&](double Slow) {
    return Slow >= LeastNs && llvm::any_of(TimesNs, [&](double Fast) {
             return Slow > LeastFactor * Fast && Slow < MostFactor * Fast;
           });
  });
}

/// The most by which the logarithm of the ratio of two sides differs. It is
/// symmetric to the last bit, so that the first of two attempts wins their tie.
static double findGap(const Attempt &A, const Attempt &B) {
  SmallVector<double> Shifts;
  for (auto [Before, After] : llvm::zip_equal(A, B))
    Shifts.push_back(std::log(findTimeNs(After)) -
                     std::log(findTimeNs(Before)));
  return *llvm::max_element(Shifts) - *llvm::min_element(Shifts);
}

/// Samples pair only within an attempt, so one attempt is kept whole.
static Attempt keepTypical(MutableArrayRef<Attempt> All) {
  auto FindGaps = [&](const Attempt &From) {
    SmallVector<double> Gaps;
    for (const Attempt &To : All)
      if (&To != &From)
        Gaps.push_back(findGap(From, To));
    return Gaps;
  };
  Attempt &Typical = *std::ranges::min_element(All, {}, [&](const Attempt &A) {
    return *llvm::max_element(FindGaps(A));
  });
  // It is known no better than the nearest other attempt bears it out.
  double Deviation = *llvm::min_element(FindGaps(Typical)) / std::sqrt(2);
  for (Record &Side : Typical) {
    Side.Context.set("pair_floor", std::max(findPairFloor(Side), Deviation));
    Side.Context.set("pair_attempts", static_cast<int64_t>(All.size()));
  }
  return std::move(Typical);
}

static Expected<Attempt> repeat(Attempt First, ArrayRef<size_t> Sides,
                                Remeasure Again) {
  std::vector<Attempt> All;
  All.push_back(std::move(First));
  do {
    Expected<Attempt> Latest = Again(Sides);
    if (!Latest || llvm::is_contained(llvm::map_range(*Latest, findTimeNs), 0))
      return Latest;
    All.push_back(std::move(*Latest));
  } while (All.size() == 2 && findGap(All[0], All[1]) > findReach(All[0]));
  return keepTypical(All);
}

Error python::confirmDifferences(MutableArrayRef<Record> Records,
                                 Remeasure Again) {
  SmallVector<size_t> Working;
  Attempt First;
  for (auto [Index, Side] : llvm::enumerate(Records))
    if (findTimeNs(Side) > 0) {
      Working.push_back(Index);
      First.push_back(Side);
    }
  if (!isInDoubt(First))
    return Error::success();
  Expected<Attempt> Kept = repeat(std::move(First), Working, Again);
  if (!Kept)
    return Kept.takeError();
  for (auto [Index, Side] : llvm::zip_equal(Working, *Kept))
    Records[Index] = std::move(Side);
  return Error::success();
}
