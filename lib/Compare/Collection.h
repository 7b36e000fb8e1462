//===- Collection.h - The records of all inputs -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the observations, and checks that each job is whole.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_COMPARE_COLLECTION_H
#define GPUBENCH_LIB_COMPARE_COLLECTION_H

#include "Observation.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include <deque>
#include <map>

namespace gpubench {

class Collection {
public:
  void beginInput(StringRef Label) { Labels.push_back(Label.str()); }
  /// Counts \p R towards its job.
  void count(const Record &R);
  /// Takes note that some record was filtered out.
  void setFiltered() { IsFiltered = true; }
  void add(Record R, const CompareOptions &Opts);
  /// Adds the total of each trace. Call it after the last record.
  void completeTraces(const CompareOptions &Opts);
  /// Describes alike the results that are one case. Returns notes on that.
  std::vector<std::string> reconcile();
  /// Labels the records of tasks as a split by "variant" would have.
  void splitByVariant();

  const std::deque<Observation> &observations() const { return Observations; }
  ArrayRef<std::string> labels() const { return Labels; }
  /// How many tasks the jobs set out to judge, or 0 if that is unknown.
  size_t numPlannedTasks() const { return IsFiltered ? 0 : NumPlannedTasks; }
  /// A sentence for each input that is truncated or short of what it planned.
  std::vector<std::string> findShortInputs() const;
  /// Fails if the options name a metric or a key that no record has.
  Error checkNames(const CompareOptions &Opts) const;

private:
  struct Job {
    int64_t NumPlanned = 0, NumRead = 0;
  };

  struct Trace {
    size_t Input = 0;
    /// What its total would be, but for the time.
    Record Total;
    /// Of the kernels that were read, which need not be all.
    double KernelsNs = 0, Share = 0;
    std::optional<double> StatedNs;
  };

  Observation &observe(Record R, size_t Input, const CompareOptions &Opts);
  size_t addToTrace(const Record &R);

  std::vector<std::string> Labels;
  llvm::MapVector<std::string, Trace, llvm::StringMap<unsigned>> Traces;
  std::deque<Observation> Observations;
  /// By input and by context.job.
  std::map<std::pair<size_t, std::string>, Job> Jobs;
  std::vector<std::string> Truncations;
  llvm::StringSet<> MetricNames, KeyNames;
  int64_t NumPlannedTasks = 0;
  bool IsFiltered = false;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_COMPARE_COLLECTION_H
