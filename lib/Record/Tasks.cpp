//===- Tasks.cpp - The records of a task ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Record/Tasks.h"

using namespace gpubench;

static constexpr StringLiteral ReferencePrefix = "reference_";

TaskNumbers TaskNumbers::find(const ScalarMap &Context) {
  auto NumberOf = [&](StringRef Key) {
    const Scalar *Value = Context.find(Key);
    return Value ? Value->getInt() : std::nullopt;
  };
  return {NumberOf("level"), NumberOf("problem"), NumberOf("sample")};
}

bool gpubench::isOfTask(const Record &R) {
  const Scalar *Mark = R.Context.find("task");
  return Mark && Mark->getBool() == true && R.Params.find("variant");
}

bool gpubench::isTaskReference(const Record &R) {
  return isOfTask(R) && *R.Params.find("variant") == "reference";
}

std::optional<int64_t> gpubench::problemNumberOf(StringRef TaskName) {
  uint32_t Number = 0;
  if (TaskName.consumeInteger(10, Number) || !TaskName.starts_with("_"))
    return std::nullopt;
  return Number;
}

bool gpubench::isReferenceMetric(const Record &R, const Metric &M) {
  return M.Name.starts_with(ReferencePrefix) && isOfTask(R);
}

std::optional<Record> gpubench::extractReference(const Record &Candidate) {
  Record Reference{.Name = Candidate.Name, .Primary = Candidate.Primary};
  for (const Metric &M : Candidate.Metrics)
    if (isReferenceMetric(Candidate, M))
      Reference.Metrics.emplace_back(M).Name.erase(0, ReferencePrefix.size());
  if (Reference.Metrics.empty())
    return std::nullopt;
  Reference.Context = Candidate.Context;
  return Reference;
}
