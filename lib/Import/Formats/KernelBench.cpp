//===- KernelBench.cpp - KernelBench's results and baselines --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// eval_results.json has the solutions of one level by the number of their
/// problem. A file of baseline times has the references by level and file name.
///
//===----------------------------------------------------------------------===//

#include "Format.h"
#include "gpubench/Record/RecordJSON.h"
#include "gpubench/Record/StandardUnits.h"
#include "gpubench/Record/Tasks.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

/// The number that follows \p Prefix in \p Key, and ends it.
static std::optional<int64_t> numberInKey(StringRef Key,
                                          StringRef Prefix = "") {
  uint32_t Number = 0;
  if (!Key.consume_front(Prefix) || Key.getAsInteger(10, Number))
    return std::nullopt;
  return Number;
}

/// Older versions have one solution in place of a list.
static ArrayRef<json::Node> solutionsOf(const json::Node &Problem) {
  return Problem.kind() == json::Node::Kind::Array ? Problem.elements()
                                                   : ArrayRef(Problem);
}

static bool isKernelBench(const json::Node &Root) {
  return llvm::any_of(Root.members(), [](const json::Member &Top) {
    if (numberInKey(Top.key(), "level"))
      return llvm::any_of(Top.Value.members(), [](const json::Member &Task) {
        return Task.Value.find("mean") && Task.Value.find("num_trials");
      });
    ArrayRef<json::Node> Solutions = solutionsOf(Top.Value);
    return numberInKey(Top.key()) && !Solutions.empty() &&
           Solutions.front().find("compiled") &&
           Solutions.front().find("correctness");
  });
}

static Record makeTaskRecord(StringRef Task, StringRef Variant) {
  return {.Name = Task.str(),
          .Params = {{"variant", Variant}},
          .Context = {{"task", true}}};
}

static void readHardware(Importer &In, const json::Node &Object, Record &R) {
  if (StringRef Device = In.getString(Object, "hardware").value_or("");
      !Device.empty())
    R.Context.set("device", Device);
}

static void readRuntime(Importer &In, double MeanMs, const json::Node *Stats,
                        Record &R) {
  Metric Time{.Value = MeanMs, .Stat = "mean"};
  if (Stats) {
    Time.N = In.getInt(*Stats, "num_trials");
    Time.Stddev = In.getNumber(*Stats, "std");
    Time.Min = In.getNumber(*Stats, "min");
    Time.Max = In.getNumber(*Stats, "max");
    readHardware(In, *Stats, R);
  }
  assignUnit(Time, "ms");
  R.Primary = Time.Name;
  R.Metrics.push_back(std::move(Time));
}

static bool needFlag(Importer &In, const json::Node &Solution, StringRef Key) {
  const json::Node *Value = Solution.find(Key);
  if (!Value)
    In.fail(Solution, "missing key '" + Key + "'");
  else if (!Value->getBool())
    In.failType(*Value, Key, "true or false");
  return Value && Value->getBool() == true;
}

static void readRejection(Importer &In, const json::Node *Metadata,
                          bool IsCompiled, Record &R) {
  // A fault of the device, and a timeout, also count as not compiled there.
  static constexpr std::pair<StringLiteral, ErrorKind> Causes[] = {
      {"compilation_error", ErrorKind::Compile},
      {"cuda_error", ErrorKind::Crash},
      {"runtime_error", ErrorKind::Crash},
      {"correctness_issue", ErrorKind::WrongResult},
      {"other_error", ErrorKind::Other},
      {"error", ErrorKind::Other}};
  for (auto [Key, Kind] : Causes)
    if (const json::Node *Message = Metadata ? Metadata->find(Key) : nullptr;
        Message && Message->kind() != json::Node::Kind::Null)
      return R.fail(Kind, In.toScalar(*Message).str());
  if (IsCompiled)
    R.fail(ErrorKind::WrongResult, "it was not found to be correct");
  else
    R.fail(ErrorKind::Compile, "it did not compile");
}

/// Passes on the records that gpubench-parse left in an entry. Returns false if
/// there are none, or if its verdict has been changed since.
static bool restoreRecords(Importer &In, const json::Node *Metadata,
                           bool IsRight) {
  const json::Node *List = Metadata ? Metadata->find("gpubench") : nullptr;
  if (!List || List->elements().empty())
    return false;
  std::vector<Record> Records;
  for (const json::Node &Object : List->elements()) {
    if (Error E =
            readRecord(Object, In.source()).moveInto(Records.emplace_back())) {
      In.fail(std::move(E));
      return true;
    }
  }
  if (IsRight != llvm::all_of(Records, [](const Record &R) {
        return R.State == Status::Ok || isTaskReference(R);
      }))
    return false;
  for (Record &R : Records)
    In.emitOwn(std::move(R), /*Object=*/nullptr);
  return true;
}

static void readSolution(Importer &In, int64_t Problem,
                         const json::Node &Solution) {
  if (Solution.kind() != json::Node::Kind::Object)
    return In.fail(Solution,
                   "expected an object, found " + Solution.kindName());
  bool IsCompiled = needFlag(In, Solution, "compiled"),
       IsRight = needFlag(In, Solution, "correctness");
  const json::Node *Metadata = Solution.find("metadata");
  if (restoreRecords(In, Metadata, IsRight))
    return;

  int64_t Sample = In.getInt(Solution, "sample_id").value_or(0);
  std::string Task = "problem_" + std::to_string(Problem);
  Record R = makeTaskRecord(Task, Task + "_sample_" + std::to_string(Sample));
  R.Context.merge({{"problem", Problem}, {"sample", Sample}});
  if (Metadata)
    readHardware(In, *Metadata, R);
  double RuntimeMs = In.getNumber(Solution, "runtime").value_or(-1);
  if (!IsRight) {
    readRejection(In, Metadata, IsCompiled, R);
  } else if (RuntimeMs == -1) {
    R.State = Status::Skipped;
    R.Reason = {ErrorKind::Other, "it is correct, but was not timed"};
  } else {
    readRuntime(In, RuntimeMs, Solution.find("runtime_stats"), R);
  }
  In.emit(std::move(R));
}

static void readBaseline(Importer &In, int64_t Level, StringRef File,
                         const json::Node &Stats) {
  File.consume_back(".py");
  Record R = makeTaskRecord(File, "reference");
  R.Context.set("level", Level);
  if (std::optional<int64_t> Problem = problemNumberOf(File))
    R.Context.set("problem", *Problem);
  if (Stats.kind() == json::Node::Kind::Null)
    R.fail(ErrorKind::Other, "it could not be timed");
  else
    readRuntime(In, In.needNumber(Stats, "mean"), &Stats, R);
  In.emit(std::move(R));
}

static void readProblemOrLevel(Importer &In, const json::Member &Top) {
  if (std::optional<int64_t> Level = numberInKey(Top.key(), "level")) {
    // Levels may have tasks of the same name.
    In.beginRun();
    In.forEachMember(&Top.Value, [&](StringRef File, const json::Node &Stats) {
      readBaseline(In, *Level, File, Stats);
    });
  } else if (std::optional<int64_t> Problem = numberInKey(Top.key())) {
    for (const json::Node &Solution : solutionsOf(Top.Value))
      In.entry([&] { readSolution(In, *Problem, Solution); });
  } else {
    In.fail(Top.Key, "expected the number of a problem, or a level such as "
                     "'level1', found '" +
                         Top.key() + "'");
  }
}

static void readKernelBench(Importer &In, const json::Node &Root) {
  if (Root.kind() != json::Node::Kind::Object)
    return In.fail(Root, "expected an object, found " + Root.kindName());
  for (const json::Member &Top : Root.members())
    In.entry([&] { readProblemOrLevel(In, Top); });
}

const JSONFormat gpubench::formats::KernelBench = {
    "kernelbench", "KernelBench's eval_results.json, and its baseline times",
    isKernelBench, readKernelBench};
