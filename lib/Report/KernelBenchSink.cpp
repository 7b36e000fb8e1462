//===- KernelBenchSink.cpp - KernelBench's eval_results.json --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The format has no place for names, samples or the reference, so each entry's
/// metadata also holds the records that it was made from.
///
//===----------------------------------------------------------------------===//

#include "Export.h"
#include "gpubench/Record/RecordJSON.h"
#include "gpubench/Record/Tasks.h"
#include "gpubench/Stats/Distribution.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <map>

using namespace gpubench;

static constexpr double NsPerMs = 1e6;

namespace {

template <typename T>
using InOrderSeen = llvm::MapVector<std::string, T, llvm::StringMap<unsigned>>;

struct Solution {
  std::string Name;
  std::optional<int64_t> Number;
  std::vector<Record> Runs;
};

/// One case of a task.
struct Problem {
  std::string Name;
  std::optional<int64_t> Number;
  std::vector<Record> References;
  InOrderSeen<Solution> Solutions;
};

class KernelBenchSink final : public RecordSink {
public:
  explicit KernelBenchSink(std::unique_ptr<OutputFile> Out)
      : Out(std::move(Out)) {}

  Error write(const Record &R) override;
  Error finish() override;

private:
  std::unique_ptr<OutputFile> Out;
  InOrderSeen<Problem> Problems;
  /// That of the candidates.
  std::optional<int64_t> Level;
};

} // namespace

Error KernelBenchSink::write(const Record &R) {
  if (!R.Kind.empty() || !isOfTask(R))
    return makeError(
        "the format 'kernelbench' holds only the results of "
        "gpubench-run --task, and '" +
        (R.Kind.empty() ? describeCase(R.Name, R.Params) : R.Kind) +
        "' is none");
  TaskNumbers Numbers = TaskNumbers::find(R.Context);
  ScalarMap Params = R.Params;
  std::string Variant = Params.find("variant")->str();
  Params.erase("variant");
  Problem &Entry = Problems[caseKey(R.Name, Params)];
  if (isTaskReference(R)) {
    Entry.References.push_back(R);
    return Error::success();
  }
  if (Level && Numbers.Level && *Level != *Numbers.Level)
    return makeError("the format 'kernelbench' holds one level, but there are "
                     "results of levels " +
                     Twine(*Level) + " and " + Twine(*Numbers.Level) +
                     "; write a file for each, as with --where='context.level "
                     "== " +
                     Twine(*Level) + "'");
  Level = Level ? Level : Numbers.Level;
  Entry.Name = describeCase(R.Name, Params);
  // The cases of a spec cannot share a number.
  if (Params.empty())
    Entry.Number = Numbers.Problem ? Numbers.Problem : problemNumberOf(R.Name);
  Solution &Candidate = Entry.Solutions[Variant];
  Candidate.Name = Variant;
  Candidate.Number = Numbers.Sample;
  Candidate.Runs.push_back(R);
  return Error::success();
}

/// Those of \p Items that have no number get the lowest free ones from \p Next.
template <typename T>
static Expected<std::map<int64_t, const T *>>
orderByNumber(const InOrderSeen<T> &Items, StringRef Noun, int64_t Next) {
  std::map<int64_t, const T *> Numbered;
  for (const T &Item : llvm::make_second_range(Items))
    if (Item.Number)
      if (auto [Entry, IsNew] = Numbered.try_emplace(*Item.Number, &Item);
          !IsNew)
        return makeError("'" + Entry->second->Name + "' and '" + Item.Name +
                         "' are both " + Noun + " " + Twine(*Item.Number) +
                         "; choose one with --where");
  for (const T &Item : llvm::make_second_range(Items))
    if (!Item.Number)
      while (!Numbered.try_emplace(Next++, &Item).second)
        ;
  return Numbered;
}

/// Where KernelBench puts the message of such a failure.
static StringRef metadataKeyOf(ErrorKind Kind) {
  switch (Kind) {
  case ErrorKind::Compile:
    return "compilation_error";
  case ErrorKind::WrongResult:
    return "correctness_issue";
  case ErrorKind::Launch:
  case ErrorKind::Crash:
  case ErrorKind::OutOfMemory:
    return "runtime_error";
  default:
    return "other_error";
  }
}

static ScalarMap describeHardware(const Record &R) {
  return {{"hardware", R.Context.text("device")},
          {"device", R.Context.text("backend") == "host" ? "cpu" : "cuda"}};
}

/// Writes "runtime" and "runtime_stats". \p Runs may be empty.
static void writeRuntime(json::Writer &W, ArrayRef<Record> Runs) {
  std::vector<double> Values, Samples;
  for (const Record &R : Runs) {
    if (const Metric *Time = findExportedTime(R)) {
      Values.push_back(Time->Value);
      llvm::append_range(Samples, Time->Samples.empty()
                                      ? ArrayRef(Time->Value)
                                      : ArrayRef(Time->Samples));
    }
  }
  W.key("runtime");
  if (Values.empty())
    W.raw("-1.0");
  else
    W.number(Distribution(Values).mean() / NsPerMs);
  W.key("runtime_stats");
  W.beginObject();
  if (!Values.empty()) {
    Distribution All(Samples);
    // A time without samples may still say how they were spread.
    const Metric *Only =
        All.size() == 1 ? findExportedTime(Runs.front()) : nullptr;
    const Metric &Stated = Only ? *Only : Metric();
    W.member("mean", All.mean() / NsPerMs);
    W.member("std", Stated.Stddev.value_or(All.stddev()) / NsPerMs);
    W.member("min", Stated.Min.value_or(All.min()) / NsPerMs);
    W.member("max", Stated.Max.value_or(All.max()) / NsPerMs);
    W.member("num_trials", Stated.N.value_or(All.size()));
    W.members(describeHardware(Runs.front()));
  }
  W.endObject();
}

static std::string formatSolution(int64_t Number, ArrayRef<Record> Runs,
                                  ArrayRef<Record> References) {
  const Record *Fault = llvm::find_if(
      Runs, [](const Record &R) { return R.State != Status::Ok; });
  bool IsRight = Fault == Runs.end();
  ErrorKind Kind =
      !IsRight && Fault->Reason ? Fault->Reason->Kind : ErrorKind::Other;

  std::string Text;
  json::Writer W(Text);
  W.beginObject();
  W.member("sample_id", Number);
  W.member("compiled", Kind != ErrorKind::Compile);
  W.member("correctness", IsRight);
  W.key("metadata");
  W.beginObject();
  W.members(describeHardware(Runs.front()));
  if (!IsRight)
    W.member(metadataKeyOf(Kind), explainMissingTime(*Fault));
  W.key("gpubench");
  W.beginArray();
  for (const Record &R : llvm::concat<const Record>(References, Runs))
    writeRecord(W, R);
  W.endArray();
  W.endObject();
  writeRuntime(W, IsRight ? Runs : ArrayRef<Record>());
  W.endObject();
  return Text;
}

Error KernelBenchSink::finish() {
  Problems.remove_if(
      [](const auto &Entry) { return Entry.second.Solutions.empty(); });
  // Another level may have a task of the same name.
  for (Problem &Entry : llvm::make_second_range(Problems))
    llvm::erase_if(Entry.References, [&](const Record &R) {
      std::optional<int64_t> Own = TaskNumbers::find(R.Context).Level;
      return Own && Own != Level;
    });
  auto ByNumber = orderByNumber(Problems, "problem", /*Next=*/1);
  if (!ByNumber)
    return ByNumber.takeError();
  std::string Text;
  for (auto [Number, Entry] : *ByNumber) {
    auto Solutions = orderByNumber(Entry->Solutions, "sample", /*Next=*/0);
    if (!Solutions)
      return Solutions.takeError();
    Text += (Text.empty() ? "\n\"" : ",\n\"") + std::to_string(Number) + "\":[";
    ArrayRef<Record> References = Entry->References;
    llvm::ListSeparator Separator(",");
    for (auto [Sample, Candidate] : *Solutions)
      Text += StringRef(Separator).str() + "\n" +
              formatSolution(Sample, Candidate->Runs,
                             std::exchange(References, {}));
    Text += "\n]";
  }
  *Out << '{' << Text << "\n}\n";
  return Out->close();
}

std::unique_ptr<RecordSink>
gpubench::createKernelBenchSink(std::unique_ptr<OutputFile> Out) {
  return std::make_unique<KernelBenchSink>(std::move(Out));
}
