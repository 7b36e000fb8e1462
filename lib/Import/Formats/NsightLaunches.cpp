//===- NsightLaunches.cpp - Profiled kernel launches ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Nsight Compute scales each figure by itself, so units are made uniform
/// before launches are merged.
///
//===----------------------------------------------------------------------===//

#include "NsightLaunches.h"
#include "NsightAnalysis.h"
#include "gpubench/Analysis/Nsight.h"
#include "gpubench/Record/Center.h"
#include "gpubench/Record/StandardUnits.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace gpubench;

void NsightLaunch::addFigure(StringRef Section, StringRef Name, StringRef Unit,
                             Metric M) {
  auto [Standard, Factor] = nsight::standardizeUnit(Unit);
  M.Name = Name;
  M.Unit = Standard;
  M.Value = convertFigure(M.Value, Factor);
  for (std::optional<double> *Bound : {&M.Min, &M.Max})
    if (*Bound)
      *Bound = convertFigure(**Bound, Factor);
  bool IsDuration = Name.equals_insensitive("Duration") ||
                    Name.equals_insensitive(nsight::Duration);
  if (IsDuration && Standard == "ns") {
    M.Direction = Better::Lower;
    if (Result.Primary.empty())
      M.Name = Result.Primary = "time";
  }
  if (Names.contains(M.Name))
    M.Name = (Section + "/" + Name).str();
  if (Names.contains(M.Name))
    M.Name += " (" + Standard + ")";
  // What is left over is the same figure, shown twice in its section.
  if (Names.insert(M.Name).second && std::isfinite(M.Value))
    Result.Metrics.push_back(std::move(M));
}

/// Adds the summary of the same kernel in another process.
static void pool(Metric &Into, const Metric &Other) {
  double Own = Into.N.value_or(1), Added = Other.N.value_or(1);
  Into.Value = (Into.Value * Own + Other.Value * Added) / (Own + Added);
  Into.N = exactInteger(Own + Added);
  Into.Min = std::min(Into.Min, Other.Min);
  Into.Max = std::max(Into.Max, Other.Max);
}

void NsightLaunches::add(Record Launch) {
  Group &G = Groups[caseKey(Launch.Name, Launch.Params)];
  std::vector<Metric> Figures = std::exchange(Launch.Metrics, {});
  bool IsFirst = G.NumLaunches == 0;
  G.NumLaunches += std::clamp<int64_t>(
      Figures.empty() ? 1 : Figures.front().N.value_or(1), 1, INT32_MAX);
  if (IsFirst)
    G.Result = std::move(Launch);
  else if (!Launch.Primary.empty())
    G.Result.Primary = Launch.Primary;

  std::vector<Metric> &Metrics = G.Result.Metrics;
  for (Metric &M : Figures) {
    auto Known = G.Index.find(M.Name);
    if (Known != G.Index.end() && Metrics[Known->second].Unit != M.Unit)
      M.Name += " (" + M.Unit + ")";
    auto [Entry, IsNew] = G.Index.try_emplace(M.Name, Metrics.size());
    if (IsNew)
      Metrics.push_back(M);
    if (M.Stat.empty())
      Metrics[Entry->second].Samples.push_back(M.Value);
    else if (!IsNew)
      pool(Metrics[Entry->second], M);
  }
}

static void summarize(Metric &M) {
  if (M.Samples.size() == 1 && M.Name != "time")
    M.Samples.clear();
  else if (!M.Samples.empty())
    summarizeByMedian(M);
}

void NsightLaunches::flush(Importer &In) {
  In.beginRun();
  auto Device = [](const auto &Entry) {
    const Scalar *Index = Entry.second.Result.Params.find("device_index");
    return Index ? *Index : Scalar();
  };
  bool IsOneDevice = llvm::all_equal(llvm::map_range(Groups, Device));
  for (auto &Entry : Groups) {
    Record &R = Entry.second.Result;
    // Runs on one device each pair up, whichever device that was.
    if (Scalar Index = Device(Entry); IsOneDevice && !Index.isNull()) {
      R.Context.set("device_index", Index);
      R.Params.erase("device_index");
    }
    R.Context.set("launches", Entry.second.NumLaunches);
    llvm::for_each(R.Metrics, summarize);
    analyzeNsightKernel(R);
    In.emit(std::move(R));
  }
  Groups.clear();
}
