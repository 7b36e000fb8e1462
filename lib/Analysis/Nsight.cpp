//===- Nsight.cpp - Nsight Compute's names and units ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Analysis/Nsight.h"
#include "gpubench/Analysis/Figures.h"
#include "gpubench/Record/StandardUnits.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

/// How many nanoseconds \p Unit is, if it is a time.
static std::optional<double> findNanoseconds(StringRef Unit) {
  std::optional<StandardUnit> Standard = findStandardUnit(Unit);
  if (Standard && Standard->Unit == "ns")
    return Standard->Factor;
  return std::nullopt;
}

/// "Kbyte" gives "B" and 1000. Nsight Compute's prefixes are decimal.
static std::pair<StringRef, double> removePrefix(StringRef Unit) {
  static constexpr std::pair<StringLiteral, double> Prefixes[] = {
      {"", 1}, {"K", 1e3}, {"M", 1e6}, {"G", 1e9}, {"T", 1e12}};
  for (auto [Prefix, Factor] : Prefixes) {
    StringRef Base = Unit;
    if (!Base.consume_front_insensitive(Prefix))
      continue;
    if (Base == "byte")
      return {"B", Factor};
    if (Base.equals_insensitive("hz"))
      return {"Hz", Factor};
  }
  return {Unit, 1};
}

std::pair<std::string, double> nsight::standardizeUnit(StringRef Unit) {
  if (Unit == "%" || Unit == "percent")
    return {"fraction", 0.01};
  if (std::optional<double> Factor = findNanoseconds(Unit))
    return {"ns", *Factor};
  auto [Amount, Per] = Unit.split('/');
  auto [Base, Factor] = removePrefix(Amount);
  if (Per.empty())
    return {Base.str(), Factor};
  if (std::optional<double> Period = findNanoseconds(Per))
    return {Base == "cycle" ? "Hz" : Base.str() + "/s",
            Factor * (1e9 / *Period)};
  return {(Base + "/" + Per).str(), Factor};
}

#define OF_PEAK ".avg.pct_of_peak_sustained_elapsed"
static constexpr StringLiteral
    DRAMThroughput = "dram__throughput" OF_PEAK,
    MemoryRequests = "gpu__compute_memory_request_throughput" OF_PEAK,
    L2HitRate = "lts__t_sector_hit_rate.pct",
    ComputeThroughput = "sm__throughput" OF_PEAK,
    TensorActive = "sm__pipe_tensor_cycles_active" OF_PEAK,
    WarpsActive = "sm__warps_active.avg.pct_of_peak_sustained_active",
    LocalLoads = "smsp__inst_executed_op_local_ld.sum",
    LocalStores = "smsp__inst_executed_op_local_st.sum",
    Instructions = "smsp__inst_executed.sum";

/// Nsight Compute's memory throughput is the greatest of MemoryRequests and a
/// dozen activities within the caches. To read only these saves a quarter of a
/// case's time.
static constexpr StringLiteral CacheActivities[] = {
    "l1tex__data_pipe_lsu_wavefronts" OF_PEAK, "lts__t_sectors" OF_PEAK,
    "lts__t_tag_requests" OF_PEAK, "lts__d_atomic_input_cycles_active" OF_PEAK};

std::vector<std::string> nsight::standardCounters() {
  static constexpr StringLiteral Others[] = {
      Duration,   DRAMBytes,         DRAMThroughput, MemoryRequests,
      L2HitRate,  ComputeThroughput, TensorActive,   WarpsActive,
      LocalLoads, LocalStores,       Instructions};
  std::vector<std::string> Names(std::begin(Others), std::end(Others));
  Names.insert(Names.end(), std::begin(CacheActivities),
               std::end(CacheActivities));
  return Names;
}

namespace {
/// A figure is First, plus Second, over Divisor, as far as these are named.
struct Source {
  const Figure &Result;
  StringRef First, Second, Divisor;
  /// It is raised to each of these that is there.
  ArrayRef<StringLiteral> Floors;
};
} // namespace

/// The first source that is there counts.
static constexpr Source Sources[] = {
    {figure::Registers, "launch__registers_per_thread"},
    {figure::Registers, "Registers Per Thread"},
    {figure::SharedBytes, "launch__shared_mem_per_block_static",
     "launch__shared_mem_per_block_dynamic"},
    {figure::SharedBytes, "Static Shared Memory Per Block",
     "Dynamic Shared Memory Per Block"},
    {figure::Occupancy, "sm__maximum_warps_per_active_cycle_pct"},
    {figure::Occupancy, "Theoretical Occupancy"},
    {figure::Waves, "launch__waves_per_multiprocessor"},
    {figure::Waves, "Waves Per SM"},
    {figure::DRAMBytes, nsight::DRAMBytes},
    {figure::DRAMBytes, "dram__bytes_read.sum", "dram__bytes_write.sum"},
    {figure::DRAMBytes, "dram__bytes_op_read.sum", "dram__bytes_op_write.sum"},
    {figure::DRAMUtilization, DRAMThroughput},
    {figure::DRAMUtilization, "gpu__dram_throughput" OF_PEAK},
    {figure::DRAMUtilization, "DRAM Throughput"},
    {figure::DRAMUtilization, "SOL DRAM"},
    {figure::MemoryUtilization, "gpu__compute_memory_throughput" OF_PEAK},
    {figure::MemoryUtilization, MemoryRequests, {}, {}, CacheActivities},
    {figure::MemoryUtilization, "Memory Throughput"},
    {figure::MemoryUtilization, "Memory [%]"},
    {figure::L2HitRate, L2HitRate},
    {figure::L2HitRate, "L2 Hit Rate"},
    {figure::ComputeUtilization, ComputeThroughput},
    {figure::ComputeUtilization, "Compute (SM) Throughput"},
    {figure::ComputeUtilization, "Compute (SM) [%]"},
    {figure::ComputeUtilization, "SM [%]"},
    {figure::TensorUtilization, TensorActive},
    {figure::AchievedOccupancy, WarpsActive},
    {figure::AchievedOccupancy, "Achieved Occupancy"},
    {figure::LocalShare, LocalLoads, LocalStores, Instructions},
    {figure::LocalShare, "smsp__sass_inst_executed_op_local_ld.sum",
     "smsp__sass_inst_executed_op_local_st.sum", Instructions}};
#undef OF_PEAK

static std::optional<double> evaluate(const Source &From, const Record &Raw) {
  auto Read = [&](StringRef Name, double IfUnnamed) -> std::optional<double> {
    if (Name.empty())
      return IfUnnamed;
    const Metric *M = Raw.findMetric(Name);
    // One label can stand for a share in one section and a rate in another.
    bool IsShare = From.Result.Unit == "fraction" && From.Divisor.empty();
    if (!M || IsShare != (M->Unit == "fraction"))
      return std::nullopt;
    return M->Value;
  };
  std::optional<double> First = Read(From.First, 0),
                        Second = Read(From.Second, 0);
  double Divisor = Read(From.Divisor, 1).value_or(0);
  if (!First || !Second || Divisor == 0)
    return std::nullopt;
  double Value = (*First + *Second) / Divisor;
  for (StringRef Name : From.Floors)
    Value = std::max(Value, Read(Name, 0).value_or(0));
  // The two sides of a share may be counted in different passes.
  return From.Result.Unit == "fraction" ? std::min(Value, 1.0) : Value;
}

std::vector<Metric> nsight::findFigures(const Record &Raw) {
  std::vector<Metric> Figures;
  for (const Source &From : Sources)
    if (Figures.empty() || Figures.back().Name != From.Result.Name)
      if (std::optional<double> Value = evaluate(From, Raw))
        Figures.push_back(From.Result(*Value));
  return Figures;
}
