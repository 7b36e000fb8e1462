//===- Collector.cpp - Records from traced processes ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Trace/Collector.h"
#include "gpubench/Analysis/Diagnosis.h"
#include "gpubench/Record/Traces.h"
#include "gpubench/Sampling/Summary.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include <cmath>
#include <cxxabi.h>

using namespace gpubench;
using namespace gpubench::trace;

/// Prefers the C++ library's spelling, which is that of c++filt and PyTorch.
/// LLVM also gets the parameters of some templates over lambdas wrong.
static std::string demangle(const std::string &Symbol) {
  // A plain name such as "f" would be read as a type.
  if (!Symbol.starts_with("_Z"))
    return Symbol;
  std::unique_ptr<char, llvm::FreeDeleter> Name(
      abi::__cxa_demangle(Symbol.c_str(), nullptr, nullptr, nullptr));
  return Name ? Name.get() : llvm::demangle(Symbol);
}

uint32_t Collector::findModel(const TracedDevice &Device) {
  auto Entry = llvm::find_if(
      Models, [&](const Model &M) { return M.First.Name == Device.Name; });
  if (Entry == Models.end())
    Entry = Models.insert(Entry, {Device});
  Entry->HasSeveral |= Entry->First.UUID != Device.UUID;
  return Entry - Models.begin();
}

void Collector::add(const ProcessTrace &Process) {
  ++NumProcesses;
  NumUnfinished += !Process.IsFinished;
  CopiesNs += Process.CopiesNs;
  NumDropped += Process.NumDropped;
  NumUntimed += Process.NumUntimed;
  if (!Process.Problem.empty())
    Problems.insert(Process.Problem);
  for (const auto &[Symbol, Shapes] : Process.Table.kernels()) {
    // This also drops the hash that nvcc gives an anonymous namespace.
    std::string Name = demangle(Symbol);
    for (const auto &[Shape, Times] : Shapes) {
      auto Device = Process.Devices.find(Shape.Device);
      LaunchShape Merged = Shape;
      Merged.Device = findModel(
          Device == Process.Devices.end() ? TracedDevice() : Device->second);
      Table.merge(Name, Merged, Times);
    }
  }
}

static Expected<ProcessTrace> readTrace(StringRef Path) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  return decode((*File)->getBuffer());
}

Error Collector::addDirectory(StringRef Directory) {
  std::error_code Code;
  for (llvm::sys::fs::directory_iterator Entry(Directory, Code), End;
       !Code && Entry != End; Entry.increment(Code)) {
    if (!StringRef(Entry->path()).ends_with(FileExtension))
      continue;
    if (std::optional<ProcessTrace> Process =
            expectedToOptional(readTrace(Entry->path())))
      add(*Process);
    else
      ++NumUnreadable;
  }
  return Code ? makeError("cannot read '" + Directory + "'", Code)
              : Error::success();
}

std::vector<std::string> Collector::gaps() const {
  std::vector<std::string> Gaps;
  for (auto [Count, What] :
       std::initializer_list<std::pair<uint64_t, const char *>>{
           {NumDropped, "activity records that CUPTI dropped"},
           {NumUntimed, "launches left out for lack of a valid start and end"},
           {NumUnfinished, "processes that did not reach exit(), and may have "
                           "lost their last launches"},
           {NumUnreadable, "processes left out because their trace file is cut "
                           "short or unreadable"},
           {Problems.size(), "failures of tracing"}})
    if (Count)
      Gaps.push_back((What + (": " + Twine(Count))).str());
  return Gaps;
}

static std::string formatExtent(const std::array<uint32_t, 3> &Extent) {
  return (Twine(Extent[0]) + "x" + Twine(Extent[1]) + "x" + Twine(Extent[2]))
      .str();
}

Record Collector::describe(StringRef Name, const LaunchShape &Shape) const {
  constexpr int TickNs = 32;
  const auto &[Device, HasSeveral] = Models[Shape.Device];
  Record R{.Name = Name.str(), .Primary = "time"};
  if (Shape.isOverflow())
    R.Params = {{"grid", "other"}, {"block", "other"}, {"shared", "other"}};
  else
    R.Params = {{"grid", formatExtent(Shape.Grid)},
                {"block", formatExtent(Shape.Block)},
                {"shared", Shape.DynamicSharedBytes}};
  if (Models.size() > 1)
    R.Params.set("device", Device.Name);
  R.Context = describeDevice({.Backend = BackendKind::CUDA,
                              .Name = Device.Name,
                              .UUID = HasSeveral ? "" : Device.UUID,
                              .Arch = Device.Arch});
  R.Context.set("timer", toString(TimerKind::CUPTI));
  R.Context.set("timer_tick_ns", TickNs);
  return R;
}

/// The median and the quantiles are those of the samples; the rest is exact.
static Metric summarizeTimes(const KernelTimes &Times,
                             ArrayRef<double> Quantiles) {
  std::vector<Launch> Launches = Times.Samples;
  llvm::stable_sort(Launches,
                    [](Launch A, Launch B) { return A.StartNs < B.StartNs; });
  std::vector<double> Samples;
  Samples.reserve(Launches.size());
  for (Launch One : Launches)
    Samples.push_back(One.DurationNs);

  const LaunchTotals &All = Times.Totals;
  Metric M =
      Samples.empty()
          ? Metric{"time", "ns", Better::Lower, All.meanNs(), "mean"}
          : summarizeSamples("time", "ns", Better::Lower, Samples, Quantiles);
  M.N = All.Count;
  M.Min = All.MinNs;
  M.Max = All.MaxNs;
  if (All.Count > 1)
    M.Stddev = std::sqrt(All.Scatter / (All.Count - 1));
  return M;
}

std::vector<Record> Collector::records(ArrayRef<double> Quantiles) const {
  struct Entry {
    StringRef Name;
    const LaunchShape *Shape;
    const KernelTimes *Times;
  };
  std::vector<Entry> Entries;
  double GrandTotalNs = 0;
  for (const auto &[Name, Shapes] : Table.kernels())
    for (const auto &[Shape, Times] : Shapes) {
      Entries.push_back({Name, &Shape, &Times});
      GrandTotalNs += Times.Totals.SumNs;
    }
  llvm::stable_sort(Entries, [](const Entry &A, const Entry &B) {
    return A.Times->Totals.SumNs > B.Times->Totals.SumNs;
  });

  std::vector<Record> Records;
  for (const auto &[Name, Shape, Times] : Entries) {
    Record &R = Records.emplace_back(describe(Name, *Shape));
    auto TotalNs = static_cast<double>(Times->Totals.SumNs);
    R.Metrics = {summarizeTimes(*Times, Quantiles),
                 {"total_time", "ns", Better::Lower, TotalNs},
                 {"share", "fraction", Better::Unknown, TotalNs / GrandTotalNs},
                 {"launches", "count", Better::Lower,
                  static_cast<double>(Times->Totals.Count)}};
    if (Shape->isOverflow() || !Times->Uses.Registers)
      continue;
    const TracedDevice &Device = Models[Shape->Device].First;
    Evidence Known{Times->Uses, {Device.Arch, Device.NumMultiprocessors}};
    addFootprint(R, Known.Kernel, Known.GPU);
    R.Why = diagnose(R, Known);
  }
  if (!Records.empty()) {
    Records.push_back(makeTraceTotal(GrandTotalNs, CopiesNs));
    Records.back().Context = describe("", *Entries.front().Shape).Context;
  }
  for (const std::string &Gap : gaps())
    for (Record &R : Records)
      R.warn("truncated", Gap);
  return Records;
}
