//===- Detail.cpp - The kernels behind the total of a trace ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Programs fuse, split and reshape their kernels, so no one kernel is a
/// verdict on them. Each only shows where the total has moved.
///
//===----------------------------------------------------------------------===//

#include "Judge.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

using namespace gpubench;

bool gpubench::isDetail(const PairedCase &Case) {
  return llvm::all_of(
      llvm::concat<const Observation *const>(Case.Base, Case.New),
      [](const Observation *O) { return O->Trace.has_value(); });
}

/// Shapes that are ignored add up within a trace, and traces are averaged.
static SideFigures sumOver(const RunList &Runs, double &Share) {
  std::set<std::optional<size_t>> Traces;
  double Sum = 0, Shares = 0;
  for (const Observation *O : Runs) {
    Traces.insert(O->Trace);
    Sum += O->Figure.Value;
    Shares += O->Share;
  }
  if (Traces.empty())
    return {};
  Share = Shares / Traces.size();
  return {Sum / Traces.size(), Traces.size()};
}

Finding gpubench::examineDetail(const PairedCase &Case,
                                const Criteria &Judging) {
  Finding F{
      {Case.Group, Case.Name, *Case.Params, "total_time", "ns", Better::Lower}};
  Comparison &C = F.Outcome;
  double BaseShare = 0, NewShare = 0;
  C.IsDetail = true;
  C.Base = sumOver(Case.Base, BaseShare);
  C.New = sumOver(Case.New, NewShare);
  if (!C.Base.Value || !C.New.Value) {
    C.Result = C.New.Value ? Verdict::Added : Verdict::Missing;
    return F;
  }
  findCauses(Case.Base, Case.New, C);
  double Gap = *C.New.Value - *C.Base.Value,
         Larger = std::max(*C.New.Value, *C.Base.Value);
  if (*C.Base.Value > 0)
    C.Change = Gap / *C.Base.Value;
  bool Matters = std::abs(Gap) * std::max(BaseShare, NewShare) >
                 Judging.Threshold * Larger;
  C.Result = Matters ? verdictFor(Gap, Better::Lower) : Verdict::Same;
  return F;
}
