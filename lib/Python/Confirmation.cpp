//===- Confirmation.cpp - Differences that a process may cause ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Python/Confirmation.h"
#include "gpubench/Record/NoiseFloor.h"
#include "gpubench/Sampling/Sample.h"
#include <numbers>

using namespace gpubench;
using namespace gpubench::python;

/// In deviations. No test calls a smaller difference a change.
static constexpr double Reach = 2;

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

namespace {
/// One measurement of a group whose sides all worked, in separate processes.
struct Attempt {
  std::vector<Record> Records;
  std::vector<double> TimesNs;
  /// The widest "pair_floor".
  double Floor = 0;
};
} // namespace

/// Takes \p Records, unless they make no attempt.
static std::optional<Attempt> takeAttempt(std::vector<Record> &Records) {
  Attempt Result;
  for (const Record &Side : Records) {
    const Metric *Time = Side.findMetric(quantity::Time.Name);
    if (Side.State != Status::Ok || !Time || Time->Value <= 0 ||
        !Side.Context.find("pair_floor"))
      return std::nullopt;
    Result.TimesNs.push_back(Time->Value);
    Result.Floor = std::max(Result.Floor, findPairFloor(Side));
  }
  Result.Records = std::move(Records);
  return Result;
}

static bool isInDoubt(const Attempt &First) {
  // The slowest process that has been seen took 1.3 times as long as its twin.
  constexpr double MostFactor = 1.5;
  // Such outliers have been seen only in calls of milliseconds, and starting
  // again would take far longer than measuring a short call does.
  constexpr double LeastNs = 1e6;
  double LeastFactor = std::exp(Reach * First.Floor);
  return llvm::any_of(First.TimesNs, [&](double Slow) {
    return Slow >= LeastNs && llvm::any_of(First.TimesNs, [&](double Fast) {
             return Slow > LeastFactor * Fast && Slow < MostFactor * Fast;
           });
  });
}

/// The most by which the logarithm of the ratio of two sides differs.
static double findGap(const Attempt &A, const Attempt &B) {
  SmallVector<double> Shifts;
  for (auto [Before, After] : llvm::zip_equal(A.TimesNs, B.TimesNs))
    Shifts.push_back(std::log(After / Before));
  return *llvm::max_element(Shifts) - *llvm::min_element(Shifts);
}

static bool needsAnother(ArrayRef<Attempt> All) {
  if (All.size() == 1)
    return isInDoubt(All[0]);
  return All.size() == 2 &&
         findGap(All[0], All[1]) > Reach * std::numbers::sqrt2 * All[0].Floor;
}

/// Samples pair only within an attempt, so one attempt is kept whole.
static std::vector<Record> keepTypical(MutableArrayRef<Attempt> All) {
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
  double Gap = *llvm::min_element(FindGaps(Typical));
  for (Record &Side : Typical.Records) {
    Side.Context.set("pair_floor", std::max(findPairFloor(Side), Gap));
    Side.Context.set("pair_attempts", static_cast<int64_t>(All.size()));
  }
  return std::move(Typical.Records);
}

Expected<std::vector<Record>> python::measureAndConfirm(MeasureGroup Measure) {
  std::vector<Attempt> All;
  do {
    Expected<std::vector<Record>> Records = Measure(!All.empty());
    std::optional<Attempt> Latest =
        Records ? takeAttempt(*Records) : std::nullopt;
    if (!Latest)
      return Records;
    All.push_back(std::move(*Latest));
  } while (needsAnother(All));
  return All.size() == 1 ? std::move(All[0].Records) : keepTypical(All);
}
