//===- NsightAnalysis.cpp - What a profile says of a kernel ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Most facts have two names: that of the raw page, and a label of the details
/// page.
///
//===----------------------------------------------------------------------===//

#include "NsightAnalysis.h"
#include "gpubench/Analysis/Diagnosis.h"
#include "gpubench/Analysis/Nsight.h"
#include "gpubench/Analysis/Profile.h"
#include "gpubench/Record/StandardUnits.h"
#include "gpubench/Support/Number.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace gpubench;

/// The first of \p Names that \p R has, in \p Unit if that is given.
static std::optional<double>
findValue(const Record &R, ArrayRef<StringRef> Names, StringRef Unit = "") {
  for (StringRef Name : Names)
    if (const Metric *M = R.findMetric(Name);
        M && (Unit.empty() || M->Unit == Unit))
      return M->Value;
  return std::nullopt;
}

/// 0 if \p Value is absent, or is no count.
static uint32_t toCount(std::optional<double> Value) {
  return Value && *Value > 0 && *Value <= UINT32_MAX ? *Value : 0;
}

/// The product of a parameter such as "(9, 32, 1)", or 0.
static uint32_t countShape(const Record &R, StringRef Key) {
  std::string Text = R.Params.text(Key);
  double Product = 1;
  for (StringRef Extent : llvm::split(StringRef(Text).trim("()"), ','))
    Product *= parseFloat(Extent.trim()).value_or(0);
  return toCount(Product);
}

static void addIfFinite(Record &R, Metric M) {
  if (std::isfinite(M.Value) && !R.findMetric(M.Name))
    R.Metrics.push_back(std::move(M));
}

/// The sections give the traffic only as a rate.
static void addTraffic(Record &R, double Seconds) {
  if (std::optional<double> Rate =
          findValue(R,
                    {"dram__bytes.sum.per_second", "Memory Throughput",
                     "Memory Workload Analysis/Memory Throughput"},
                    "B/s"))
    addIfFinite(R, figure::DRAMBytes(*Rate * Seconds));
}

/// The operations in a second, from the instructions of the type that has the
/// prefix \p Letter. They are counted in all, or in a cycle.
static double findFlops(const Record &R, StringRef Letter, double Seconds) {
  double Hz =
      findValue(R, {"smsp__cycles_elapsed.avg.per_second"}, "Hz").value_or(0);
  double Flops = 0;
  for (StringRef Operation : {"add", "mul", "fma"}) {
    std::string Name = ("smsp__sass_thread_inst_executed_op_" + Letter +
                        Operation + "_pred_on.sum")
                           .str();
    const Metric *Count = R.findMetric(Name),
                 *InCycle = R.findMetric(Name + ".per_cycle_elapsed");
    if (!Count && !InCycle)
      return 0;
    Flops += (Operation == "fma" ? 2 : 1) *
             (Count ? Count->Value / Seconds : InCycle->Value * Hz);
  }
  return Flops;
}

/// Adds the rate of the type in which the kernel does most.
static void addArithmetic(Record &R, double Seconds) {
  // These counts leave out the work of tensor cores.
  if (llvm::any_of(R.Metrics, [](const Metric &M) {
        return StringRef(M.Name).contains("pipe_tensor") &&
               M.Unit == "fraction" && M.Value >= IdleTensorShare;
      }))
    return;
  double Single = findFlops(R, "f", Seconds),
         Double = findFlops(R, "d", Seconds), Flops = std::max(Single, Double);
  if (Flops <= 0)
    return;
  addIfFinite(R, makeRateMetric("flops", "FLOP/s", Flops));
  R.Context.set("flops_type", Double > Single ? "f64" : "f32");
  const Metric *Peak = R.findMetric(
      std::string("sm__sass_thread_inst_executed_op_") +
      (Double > Single ? "d" : "f") + "fma_pred_on.sum.peak_sustained");
  std::optional<double> Hz =
      findValue(R, {"sm__cycles_elapsed.avg.per_second"}, "Hz");
  if (Peak && Hz)
    addIfFinite(R, figure::FlopsUtilization(Flops / (2 * Peak->Value * *Hz)));
}

static void addOccupancyLimit(Record &R) {
  auto Blocks = [&](StringRef Name, StringRef Label) {
    return toCount(findValue(R, {("launch__occupancy_limit_" + Name).str(),
                                 ("Block Limit " + Label).str()}));
  };
  BlockLimits Limits(Blocks("registers", "Registers"),
                     Blocks("shared_mem", "Shared Mem"),
                     Blocks("warps", "Warps"), Blocks("blocks", "SM"));
  uint32_t Barriers = Blocks("barriers", "Barriers");
  std::optional<double> Occupancy = figure::Occupancy.of(R);
  if (Occupancy && Limits.least() && (!Barriers || Barriers >= Limits.least()))
    R.Context.set(OccupancyLimitKey, Limits.describe(*Occupancy));
}

static void addDiagnosis(Record &R) {
  std::optional<double> Count = findValue(R, {"launch__sm_count", "# SMs"});
  if (const Scalar *Attribute =
          R.Context.find("device__attribute_multiprocessor_count");
      !Count && Attribute)
    Count = Attribute->getNumber();
  const Scalar *Arch = R.Context.find("arch");
  Diagnosis Why = diagnose(
      R, {.Kernel = {.Threads = countShape(R, "block"),
                     .Blocks = countShape(R, "grid")},
          .GPU = {Arch ? Arch->getString().value_or("") : "", toCount(Count)}});
  // Without a limit or a footprint, there is nothing to say.
  if (namesLimit(Why) || figure::Registers.of(R) || figure::Occupancy.of(R))
    R.Why = std::move(Why);
}

void gpubench::analyzeNsightKernel(Record &R) {
  for (Metric &M : nsight::findFigures(R))
    addIfFinite(R, std::move(M));
  if (double Ns = findValue(R, {"time"}, "ns").value_or(0); Ns > 0) {
    addTraffic(R, Ns / 1e9);
    addArithmetic(R, Ns / 1e9);
  }
  addOccupancyLimit(R);
  addDiagnosis(R);
}
