//===- Center.cpp - The statistic that stands for samples -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Record/Center.h"
#include "gpubench/Stats/Distribution.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Number.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

// In the order of the enumerators.
static constexpr StringLiteral KindNames[] = {"median",  "mean", "min",
                                              "trimmed", "p",    "cycles"};

Expected<Center> Center::parse(StringRef Text) {
  StringRef Level = Text;
  if (Level.consume_front("p")) {
    double Percent = parseFloat(Level).value_or(-1);
    if (Percent >= 0 && Percent <= 100)
      return Center{Kind::Percentile, Percent};
  } else if (const auto *Name = llvm::find(KindNames, Text);
             Name != std::end(KindNames)) {
    return Center{static_cast<Kind>(Name - KindNames)};
  }
  return makeError(
      "expected median, mean, min, trimmed, p0 to p100 or cycles, found '" +
      Text + "'");
}

std::string Center::str() const {
  std::string Name = KindNames[static_cast<size_t>(Statistic)].str();
  return Statistic == Kind::Percentile ? Name + formatNumber(Percent) : Name;
}

double Center::of(const Distribution &Sorted) const {
  switch (Statistic) {
  case Kind::Median:
  case Kind::Cycles:
    return Sorted.median();
  case Kind::Mean:
    return Sorted.mean();
  case Kind::Min:
    return Sorted.min();
  case Kind::Trimmed:
    return Sorted.trimmedMean();
  case Kind::Percentile:
    return Sorted.quantile(Percent / 100);
  }
  llvm_unreachable("unknown center");
}

void gpubench::summarizeByMedian(Metric &M) {
  M.Stat = "median";
  M.N = M.Samples.size();
  M.Value = M.Samples.front();
  if (M.Samples.size() == 1)
    return;
  Distribution Sorted(M.Samples);
  M.Value = Sorted.median();
  M.Stddev = Sorted.stddev();
  M.Min = Sorted.min();
  M.Max = Sorted.max();
}

static bool lacks(Record &R, const Twine &What) {
  if (!R.hasWarning("samples-missing"))
    R.warn("samples-missing", "the value was kept, for lack of " + What);
  return false;
}

static bool countCycles(Record &R) {
  const Metric *Time = R.findMetric("time"), *Clock = R.findMetric("clock");
  if (!Time || !Clock || Time->Samples.empty() ||
      Time->Samples.size() != Clock->Samples.size())
    return lacks(R, "a clock for each sample of the time");

  Metric Cycles{"cycles", "cycles", Better::Lower};
  for (auto [Nanoseconds, Hertz] : llvm::zip(Time->Samples, Clock->Samples))
    Cycles.Samples.push_back(Nanoseconds * Hertz / 1e9);
  summarizeByMedian(Cycles);
  llvm::erase_if(R.Metrics, [](const Metric &M) { return M.Name == "cycles"; });
  R.Primary = Cycles.Name;
  R.Metrics.push_back(std::move(Cycles));
  return true;
}

bool gpubench::followsTime(const Metric &M) {
  return M.Samples.empty() &&
         llvm::is_contained({"bandwidth", "bandwidth_utilization", "flops",
                             "flops_utilization", "throughput"},
                            M.Name);
}

bool gpubench::recenter(Record &R, const Center &Wanted) {
  if (R.State != Status::Ok || !R.Kind.empty())
    return true;
  if (Wanted.Statistic == Center::Kind::Cycles)
    return countCycles(R);

  double SpeedUp = 1;
  for (Metric &M : R.Metrics) {
    if (M.Samples.empty())
      continue;
    double Before = std::exchange(M.Value, Wanted.of(Distribution(M.Samples)));
    M.Stat = Wanted.str();
    if (M.Name == "time" && Before > 0 && M.Value > 0)
      SpeedUp = Before / M.Value;
  }
  for (Metric &M : R.Metrics) {
    if (SpeedUp != 1 && followsTime(M)) {
      M.Value *= SpeedUp;
      M.Stat.clear();
    }
  }
  const Metric *Primary = R.primaryMetric();
  return !Primary || Primary->Stat == Wanted.str() || lacks(R, "samples");
}
