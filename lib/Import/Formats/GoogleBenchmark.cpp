//===- GoogleBenchmark.cpp - Google Benchmark's JSON ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Repetitions may be interleaved, so all entries are read before any record is
/// made. They are kept as bare figures, in less memory than their text.
///
//===----------------------------------------------------------------------===//

#include "Format.h"
#include "GoogleBenchmarkName.h"
#include "gpubench/Record/Center.h"
#include "gpubench/Record/StandardUnits.h"
#include "llvm/ADT/CachedHashString.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>
#include <deque>

using namespace gpubench;
using json::Node;

static bool isGoogleBenchmark(const Node &Root) {
  const Node *Entries = Root.find("benchmarks");
  const Node *Context = Root.find("context");
  if (!Entries || Entries->elements().empty())
    return Context && Context->find("num_cpus");
  const Node &First = Entries->elements().front();
  return First.find("name") &&
         (First.find("real_time") || First.find("run_type") ||
          First.find("error_occurred"));
}

namespace {

/// The index of a string among those that entries share. 0 is the empty one.
using Word = uint32_t;

struct StoredFigure {
  double Value;
  /// The metric, and for an aggregate its name.
  Word Name, Aggregate;
};

/// The figures of one entry, which are adjacent.
struct Span {
  uint32_t Begin, End;
  /// The next of the same benchmark, or 0.
  uint32_t Next = 0;
};

struct Benchmark {
  StringRef Name;
  int64_t Iterations = 0;
  uint32_t First = 0, Last = 0;
  int32_t Family = -1, Instance = -1;
  /// The next benchmark of the same name, or 0, and the count of those before.
  uint32_t Namesake = 0, NumBefore = 0;
  uint32_t Repetitions = 0;
  Word Label = 0, Message = 0;
  Status State = Status::Ok;
};

/// The members of an entry that are not counters.
struct Entry {
  const Node *Name = nullptr, *RunName = nullptr, *RunType = nullptr,
             *Aggregate = nullptr, *AggregateUnit = nullptr, *Unit = nullptr,
             *RealTime = nullptr, *CPUTime = nullptr, *Iterations = nullptr,
             *Repetitions = nullptr, *Family = nullptr, *Instance = nullptr,
             *Label = nullptr, *Error = nullptr, *Skipped = nullptr,
             *Message = nullptr, *Unused = nullptr;
  SmallVector<const json::Member *, 8> Counters;

  explicit Entry(const Node &Object);
};

/// How a family's time grows with its argument.
struct Fit {
  ScalarMap Context;
  size_t Offset = 0;
  bool IsUsed = false;
};

class GoogleBenchmarkReader {
public:
  explicit GoogleBenchmarkReader(Importer &In) : In(In) {}
  void read(const Node &Root);

private:
  Word intern(StringRef Text);
  StringRef text(const Node *Value, StringRef Key);
  double readTimeUnit(const Node &Object, const Entry &E);
  void readContext(const Node &Object);
  void readEntry(const Node &Object);
  void readFit(const Node &Object, const Entry &E, StringRef Name);
  void readFigures(const Node &Object, const Entry &E, StringRef Aggregate);
  Benchmark &findBenchmark(StringRef Name, const Entry &E);
  void addMetrics(const Benchmark &B, Record &R);
  void emit(const Benchmark &B);

  Importer &In;
  ScalarMap Context;
  ExtraFields ExtraContext;
  llvm::StringMap<Word> WordIndex;
  std::vector<StringRef> Words;
  const Word NoWord = intern(""), Time = intern("time"),
             CPUTime = intern("cpu_time");
  std::deque<StoredFigure> Figures;
  /// The first is unused, so that 0 ends a list.
  std::deque<Span> Spans{1};
  std::deque<Benchmark> Benchmarks;
  llvm::DenseMap<llvm::CachedHashStringRef, uint32_t> ByName;
  llvm::StringMap<Fit> Fits;
};

} // namespace

Entry::Entry(const Node &Object) {
  for (const json::Member &M : Object.members()) {
    const Node **Place = llvm::StringSwitch<const Node **>(M.key())
                             .Case("name", &Name)
                             .Case("run_name", &RunName)
                             .Case("run_type", &RunType)
                             .Case("aggregate_name", &Aggregate)
                             .Case("aggregate_unit", &AggregateUnit)
                             .Case("time_unit", &Unit)
                             .Case("real_time", &RealTime)
                             .Case("cpu_time", &CPUTime)
                             .Case("iterations", &Iterations)
                             .Case("repetitions", &Repetitions)
                             .Case("family_index", &Family)
                             .Case("per_family_instance_index", &Instance)
                             .Case("label", &Label)
                             .Case("error_occurred", &Error)
                             .Case("skipped", &Skipped)
                             .Cases("error_message", "skip_message", &Message)
                             .Cases("repetition_index", "threads", &Unused)
                             .Default(nullptr);
    // Counters come last, and may repeat the key of a member.
    if (Place && (!*Place || Place == &Unused))
      *Place = &M.Value;
    else
      Counters.push_back(&M);
  }
}

static int64_t integerOr(const Node *Value, int64_t Default) {
  return Value ? Value->getInt().value_or(Default) : Default;
}

static bool isTrue(const Node *Value) {
  return Value && Value->getBool().value_or(false);
}

Word GoogleBenchmarkReader::intern(StringRef Text) {
  auto [Place, IsNew] = WordIndex.try_emplace(Text, Words.size());
  if (IsNew)
    Words.push_back(Place->first());
  return Place->second;
}

StringRef GoogleBenchmarkReader::text(const Node *Value, StringRef Key) {
  if (!Value || Value->kind() == Node::Kind::Null)
    return "";
  if (!Value->getString())
    In.failType(*Value, Key, "a string");
  return Value->getString().value_or("");
}

/// The oldest files have no unit, and are in nanoseconds.
double GoogleBenchmarkReader::readTimeUnit(const Node &Object, const Entry &E) {
  StringRef Name = text(E.Unit, "time_unit");
  if (Name.empty() || Name == "ns")
    return 1;
  std::optional<StandardUnit> Unit = findStandardUnit(Name);
  if (Unit && Unit->Unit == "ns")
    return Unit->Factor;
  In.fail(E.Unit ? *E.Unit : Object, "unknown time unit '" + Name + "'");
  return 1;
}

static std::string familyKey(StringRef Name, int64_t Family) {
  return (Twine(Family) + " " + Name).str();
}

void GoogleBenchmarkReader::readFit(const Node &Object, const Entry &E,
                                    StringRef Name) {
  Record Family;
  splitGoogleBenchmarkName(Name, Family);
  Fit &F = Fits[familyKey(Family.Name, integerOr(E.Family, -1))];
  F.Offset = Object.offset();
  if (std::optional<StringRef> Order = In.getString(Object, "big_o"))
    F.Context.set("big_o", *Order);
  if (std::optional<double> Error = In.getNumber(Object, "rms"))
    F.Context.set("big_o_rms", *Error);
  for (StringRef Key : {"real_coefficient", "cpu_coefficient"})
    if (std::optional<double> Value = In.getNumber(Object, Key))
      F.Context.set(("big_o_" + Key + "_ns").str(),
                    convertFigure(*Value, readTimeUnit(Object, E)));
}

Benchmark &GoogleBenchmarkReader::findBenchmark(StringRef Name,
                                                const Entry &E) {
  StringRef Text = In.text();
  if (Name.begin() < Text.begin() || Name.end() > Text.end())
    Name = Words[intern(Name)];
  Benchmark New{.Name = Name,
                .Family = int32_t(integerOr(E.Family, -1)),
                .Instance = int32_t(integerOr(E.Instance, -1))};
  auto [Place, IsNew] =
      ByName.try_emplace(llvm::CachedHashStringRef(Name), Benchmarks.size());
  // A name may have been registered more than once.
  for (uint32_t Index = Place->second; !IsNew; ++New.NumBefore) {
    Benchmark &B = Benchmarks[Index];
    if (B.Family == New.Family && B.Instance == New.Instance)
      return B;
    IsNew = !B.Namesake;
    Index = B.Namesake = IsNew ? Benchmarks.size() : B.Namesake;
  }
  return Benchmarks.emplace_back(New);
}

void GoogleBenchmarkReader::readFigures(const Node &Object, const Entry &E,
                                        StringRef Aggregate) {
  bool IsFraction = Aggregate == "cv" ||
                    text(E.AggregateUnit, "aggregate_unit") == "percentage";
  double Factor = IsFraction ? 1 : readTimeUnit(Object, E);
  Word Statistic = NoWord;
  if (!Aggregate.empty())
    Statistic = intern(IsFraction ? (Aggregate + "%").str() : Aggregate);
  auto AddTime = [&](Word Name, const Node *Value, StringRef Key) {
    std::optional<double> Number = Value ? Value->getNumber() : std::nullopt;
    double Given = Number ? *Number : In.needNumber(Object, Key);
    Figures.push_back(
        {Factor == 1 ? Given : convertFigure(Given, Factor), Name, Statistic});
  };
  AddTime(Time, E.RealTime, "real_time");
  if (E.CPUTime)
    AddTime(CPUTime, E.CPUTime, "cpu_time");
  for (const json::Member *M : E.Counters) {
    StringRef Key = M->key();
    bool IsTaken = Key == "time" || Key == "cpu_time" || Key == "bandwidth" ||
                   Key == "throughput";
    if (std::optional<double> Value = M->Value.getNumber())
      Figures.push_back(
          {*Value, IsTaken ? intern(("counter_" + Key).str()) : intern(Key),
           Statistic});
  }
}

void GoogleBenchmarkReader::readEntry(const Node &Object) {
  Entry E(Object);
  StringRef Name =
      E.RunName ? text(E.RunName, "run_name") : In.needString(Object, "name");
  StringRef Aggregate = text(E.Aggregate, "aggregate_name");
  bool IsFit = !E.RealTime && (Object.find("big_o") || Object.find("rms"));
  if (!E.RunName &&
      (!E.RunType || text(E.RunType, "run_type") == "aggregate")) {
    // Only a suffix marks an old aggregate. One whose benchmark has not been
    // seen may be a benchmark of that name, unless a deviation follows.
    auto [Stem, Suffix] = Name.rsplit('_');
    bool IsStatistic =
        Suffix == "mean" || Suffix == "median" || Suffix == "stddev";
    auto HasDeviation = [&, Stem = Stem] {
      constexpr size_t Reach = 16 << 10;
      return In.text()
          .substr(Object.offset(), Reach)
          .contains(("\"" + Stem + "_stddev\"").str());
    };
    if (IsFit || E.RunType || (IsStatistic && HasDeviation()))
      std::tie(Name, Aggregate) = std::pair(Stem, Suffix);
  }
  if (IsFit)
    return readFit(Object, E, Name);

  Span Added{uint32_t(Figures.size()), 0};
  bool IsMeasured = !isTrue(E.Error) && !isTrue(E.Skipped);
  if (IsMeasured)
    readFigures(Object, E, Aggregate);
  Added.End = Figures.size();
  if (In.hasFailed())
    return;

  Benchmark &B = findBenchmark(Name, E);
  if (E.Label)
    B.Label = intern(text(E.Label, "label"));
  if (!IsMeasured) {
    if (B.State != Status::Failed) {
      B.State = isTrue(E.Error) ? Status::Failed : Status::Skipped;
      B.Message = intern(text(E.Message, "error_message"));
    }
    return;
  }
  if (Aggregate.empty())
    B.Iterations = integerOr(E.Iterations, 0);
  else
    B.Repetitions =
        integerOr(E.Repetitions, E.RunName ? integerOr(E.Iterations, 0) : 0);
  (B.First ? Spans[B.Last].Next : B.First) = Spans.size();
  B.Last = Spans.size();
  Spans.push_back(Added);
}

static Metric makeMetric(StringRef Name) {
  if (Name == "time" || Name == "cpu_time")
    return makeTimeMetric(Name, NAN);
  if (Name == "bytes_per_second")
    return makeRateMetric("bandwidth", "B/s", NAN);
  if (Name == "items_per_second")
    return makeRateMetric("throughput", "items/s", NAN);
  return {.Name = Name.str(), .Value = NAN};
}

/// Returns false for an aggregate that a metric has no place for.
static bool applyAggregate(Metric &M, StringRef Aggregate, double Value) {
  if (Aggregate == "median" || (Aggregate == "mean" && M.Stat.empty())) {
    M.Value = Value;
    M.Stat = Aggregate;
  }
  if (Aggregate == "stddev")
    M.Stddev = Value;
  else if (Aggregate == "min")
    M.Min = Value;
  else if (Aggregate == "max")
    M.Max = Value;
  else
    return Aggregate == "mean" || Aggregate == "median" || Aggregate == "cv%";
  return true;
}

void GoogleBenchmarkReader::addMetrics(const Benchmark &B, Record &R) {
  SmallVector<Word, 8> Names;
  std::vector<Metric> Custom;
  size_t NumUnusable = 0;
  for (uint32_t I = B.First; I; I = Spans[I].Next) {
    R.Metrics.reserve(Spans[I].End - Spans[I].Begin);
    for (uint32_t J = Spans[I].Begin; J != Spans[I].End; ++J) {
      const StoredFigure &F = Figures[J];
      size_t Index = llvm::find(Names, F.Name) - Names.begin();
      if (Index == Names.size()) {
        Names.push_back(F.Name);
        R.Metrics.push_back(makeMetric(Words[F.Name]));
      }
      Metric &M = R.Metrics[Index];
      StringRef Aggregate = Words[F.Aggregate];
      if (!Aggregate.empty()) {
        if (applyAggregate(M, Aggregate, F.Value))
          continue;
        bool IsFraction = Aggregate.consume_back("%");
        Custom.push_back({.Name = (M.Name + "_" + Aggregate).str(),
                          .Unit = IsFraction ? "fraction" : M.Unit,
                          .Value = F.Value});
      } else if (std::isfinite(F.Value) && (F.Name != Time || F.Value > 0)) {
        M.Samples.push_back(F.Value);
      } else {
        NumUnusable += F.Name == Time;
      }
    }
  }
  for (Metric &M : R.Metrics) {
    if (!M.Samples.empty())
      summarizeByMedian(M);
    else if (B.Repetitions)
      M.N = B.Repetitions;
  }
  for (Metric &M : Custom)
    if (!R.findMetric(M.Name))
      R.Metrics.push_back(std::move(M));
  if (NumUnusable && !R.Metrics.front().Samples.empty())
    R.warn("samples-missing", "the time is not a positive number in " +
                                  Twine(NumUnusable) + " of the repetitions");
}

void GoogleBenchmarkReader::emit(const Benchmark &B) {
  Record R;
  splitGoogleBenchmarkName(B.Name, R);
  if (B.NumBefore)
    R.Params.set("registration", B.NumBefore + 1);
  addMetrics(B, R);
  if (B.First)
    R.Primary = "time";
  if (B.State != Status::Ok) {
    R.fail(ErrorKind::Other, Words[B.Message]);
    R.State = B.State;
  }
  constexpr size_t MostAddedKeys = 5;
  R.Context.reserve(Context.size() + MostAddedKeys);
  R.Context = Context;
  R.ExtraContext = ExtraContext;
  R.Context.set("run_name", B.Name);
  if (B.Iterations)
    R.Context.set("iterations", B.Iterations);
  if (B.Label)
    R.Context.set("label", Words[B.Label]);
  if (!Fits.empty()) {
    if (auto F = Fits.find(familyKey(R.Name, B.Family)); F != Fits.end()) {
      R.Context.merge(F->second.Context);
      F->second.IsUsed = true;
    }
  }
  In.emit(std::move(R));
}

void GoogleBenchmarkReader::readContext(const Node &Object) {
  for (const json::Member &M : Object.members()) {
    auto IsSame = [&](const ExtraField &F) { return F.Key == M.key(); };
    if (M.Value.getScalar())
      Context.set(M.key() == "host_name" ? "host" : M.key(),
                  In.toScalar(M.Value));
    else if (llvm::none_of(ExtraContext, IsSame))
      ExtraContext.push_back(
          {M.key().str(), json::toCompactText(M.Value, In.source())});
  }
}

void GoogleBenchmarkReader::read(const Node &Root) {
  if (!Root.find("benchmarks") && !isGoogleBenchmark(Root))
    return In.fail(Root, "expected Google Benchmark's 'benchmarks'");
  if (const Node *Object = Root.find("context"))
    readContext(*Object);
  In.forEach(Root.find("benchmarks"), [&](const Node &E) { readEntry(E); });
  ByName.shrink_and_clear();
  for (const Benchmark &B : Benchmarks)
    if (!In.isStopped())
      In.entry([&] { emit(B); });
  for (const auto &[Key, F] : Fits)
    if (!F.IsUsed)
      In.warn(F.Offset, "the complexity of '" + Key.split(' ').second +
                            "' is left out, since it has no results");
}

const JSONFormat formats::GoogleBenchmark = {
    "google-benchmark", "Google Benchmark --benchmark_format=json",
    isGoogleBenchmark, [](Importer &In, const Node &Root) {
      GoogleBenchmarkReader(In).read(Root);
    }};
