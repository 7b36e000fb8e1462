//===- Subject.cpp - What is being tuned ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Ranks attempts.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Tune/Subject.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace gpubench;

Subject::~Subject() = default;

static bool hasFigure(const Record &R) {
  const Metric *Primary = R.primaryMetric();
  return Primary && std::isfinite(Primary->Value) && Primary->Value > 0;
}

static bool wasPruned(const Record &R) {
  return R.State != Status::Ok && R.Reason &&
         R.Reason->Kind == ErrorKind::Pruned;
}

bool Attempt::isValid() const {
  return !Records.empty() && llvm::all_of(Records, [](const Record &R) {
    return R.State == Status::Ok && hasFigure(R);
  });
}

bool Attempt::isPruned() const {
  return llvm::any_of(Records, wasPruned) &&
         llvm::all_of(Records, [](const Record &R) {
           return R.State == Status::Ok || wasPruned(R);
         });
}

bool Attempt::wasDisturbed() const {
  return llvm::any_of(Records, [](const Record &R) {
    return (R.Reason && R.Reason->Kind == ErrorKind::Throttled) ||
           R.hasWarning("contended") || R.hasWarning("throttled");
  });
}

double Attempt::cost() const {
  if (!isValid() && !(isPruned() && llvm::all_of(Records, hasFigure)))
    return INFINITY;
  double Sum = 0;
  for (const Record &R : Records) {
    const Metric &M = *R.primaryMetric();
    Sum +=
        M.Direction == Better::Higher ? -std::log(M.Value) : std::log(M.Value);
  }
  return std::exp(Sum / Records.size());
}

void Attempt::settle() {
  // A twentieth of a cycle at 5 GHz.
  constexpr double LeastNs = 0.01;
  for (Record &R : Records) {
    R.Context.set(TunedKey, llvm::join(llvm::make_first_range(Config), ","));
    if (R.State != Status::Ok && !wasPruned(R))
      continue;
    auto Doubt = llvm::find_if(R.Warnings, [](const Warning &W) {
      return W.Code == "impossible-time";
    });
    if (Doubt != R.Warnings.end())
      R.fail(ErrorKind::WrongResult, std::string(Doubt->Message));
    else if (const Metric *M = R.primaryMetric();
             hasFigure(R) && M->Unit == "ns" && M->Value < LeastNs)
      R.fail(ErrorKind::Other, "invalid result: nothing takes as little as " +
                                   formatQuantity(M->Value, "ns"));
    else if (R.State == Status::Ok && !hasFigure(R))
      R.fail(ErrorKind::Other,
             "invalid result: there is no positive '" + R.Primary + "'");
  }
}

std::string Attempt::describeFailure() const {
  for (const Record &R : Records)
    if (R.State != Status::Ok && R.Reason)
      return (R.Reason->kindName() + ": " + R.Reason->Message).str();
  return "it gave no result";
}

std::optional<double> gpubench::pruneLimitNs(const Attempt *Best,
                                             size_t Index) {
  constexpr double HopelessRatio = 2, MaxFactor = 256;
  if (!Best || Index >= Best->Records.size())
    return std::nullopt;
  const Metric *Time = Best->Records[Index].primaryMetric();
  if (!Time)
    return std::nullopt;
  // One problem alone must be slow enough to raise the geometric mean that far.
  return Time->Value *
         std::min(std::pow(HopelessRatio, Best->Records.size()), MaxFactor);
}
