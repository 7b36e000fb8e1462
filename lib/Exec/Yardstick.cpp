//===- Yardstick.cpp - A reference's time in a candidate's record ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Yardstick.h"

using namespace gpubench;

static bool wereInterleaved(const Record &A, const Record &B) {
  const Scalar *Pair = A.Context.find("pair"), *Other = B.Context.find("pair");
  return A.State == Status::Ok && B.State == Status::Ok && Pair && Other &&
         *Pair == *Other;
}

void gpubench::foldReference(ActiveCase &Reference, ActiveCase &Candidate) {
  const Record &From = Reference.Results.front();
  Record &To = Candidate.Results.front();
  for (StringRef Name : {"time", "latency"}) {
    const Metric *Original = From.findMetric(Name);
    if (!Original || !wereInterleaved(From, To))
      continue;
    Metric &Copy = To.Metrics.emplace_back(*Original);
    Copy.Name = "reference_" + Copy.Name;
    // It says nothing of the candidate, so no gate may act on it.
    Copy.Direction = Better::Unknown;
  }
  if (Reference.Planned.Case.Part == TaskRole::Yardstick)
    Reference.Results.clear();
}
