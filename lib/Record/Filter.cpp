//===- Filter.cpp - Selecting records -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Record/Filter.h"
#include "gpubench/Record/Traces.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

static Scalar findScalar(const ScalarMap &Map, StringRef Key) {
  const Scalar *Value = Map.find(Key);
  return Value ? *Value : Scalar();
}

static Scalar findMetricValue(const Record &R, StringRef Name) {
  const Metric *M = R.findMetric(Name);
  return M ? Scalar(M->Value) : Scalar();
}

static Scalar findVariable(const Record &R, StringRef Name) {
  if (Name == "name")
    return R.Name;
  if (Name == "status")
    return toString(R.State);
  if (Name == "diagnosis.limit")
    return R.Why ? Scalar(R.Why->Limit) : Scalar();
  if (const Scalar *Param = R.Params.find(Name))
    return *Param;
  if (Name.consume_front("context."))
    return findScalar(R.Context, Name);
  if (Name.consume_front("params."))
    return findScalar(R.Params, Name);
  Name.consume_front("metrics.");
  return findMetricValue(R, Name);
}

Filter::Filter(Expr Parsed) : Condition(std::move(Parsed)) {
  for (const Expr::Variable &Variable : Condition.variables())
    Variables.push_back(Variable.Name);
}

Expected<Filter> Filter::create(StringRef Text) {
  Expected<Expr> Parsed = Expr::parse(Text);
  if (!Parsed)
    return Parsed.takeError();
  return Filter(std::move(*Parsed));
}

Expected<bool> Filter::matches(const Record &R) const {
  // What chooses among the kernels of a trace must not drop their total.
  if (isTraceTotal(R) && llvm::any_of(Variables, [&](StringRef Name) {
        Name.consume_front("params.");
        return !Name.starts_with("context.") && !R.Params.find(Name);
      }))
    return true;
  return Condition.test([&](StringRef Name) { return findVariable(R, Name); },
                        Expr::Absent::IsFalse);
}
