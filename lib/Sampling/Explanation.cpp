//===- Explanation.cpp - Why a time is what it is -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Sampling/Explanation.h"
#include "gpubench/Analysis/Architecture.h"
#include "gpubench/Analysis/Cubin.h"
#include "gpubench/Analysis/Diagnosis.h"
#include "gpubench/Analysis/Figures.h"
#include "gpubench/Analysis/Nsight.h"
#include "gpubench/Kernel/TypeNames.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

Footprint gpubench::findFootprint(const CompiledKernel &Code,
                                  const LaunchShape &Shape) {
  Footprint Kernel = readCubin(Code.Image).lookup(Code.Symbol);
  Kernel.SharedBytes += Shape.SharedBytes;
  Kernel.Threads = Shape.Block[0] * Shape.Block[1] * Shape.Block[2];
  Kernel.Blocks = uint64_t(Shape.Grid[0]) * Shape.Grid[1] * Shape.Grid[2];
  return Kernel;
}

StringRef gpubench::inferFlopsType(ArrayRef<ElementType> Inputs) {
  bool HasFloat = llvm::any_of(Inputs, isFloat);
  for (StringRef Name : FlopsTypes)
    for (ElementType Type : Inputs)
      if (isFloat(Type) == HasFloat && toString(Type) == Name)
        return Name;
  return "";
}

bool gpubench::cacheExplainsRate(const Work &Done, double TimeNs,
                                 const Setup &Method) {
  double Bytes = Done.Bytes.value_or(0),
         Possible = Method.Info.PeakBytesPerSecond * TimeNs / 1e9;
  // After a flush the inputs come from memory, but the outputs may stay behind.
  // Few kernels write more than they read.
  double Held = Method.Info.CacheBytes;
  if (Method.Cache != CacheMode::Warm)
    Held = std::min<double>(Held, Done.WrittenBytes.value_or(Bytes / 2));
  double Distinct = std::min<double>(Bytes, Done.WorkingSetBytes.value_or(-1));
  return Possible > 0 && Bytes > Possible && Distinct - Held <= Possible &&
         Bytes <= MaxCacheGain * Possible;
}

StringRef gpubench::nameOfLastCache(const DeviceInfo &Info) {
  // Only NVIDIA's last level is always L2.
  return Info.Backend == BackendKind::CUDA ? "L2" : "last-level";
}

static void addCounts(Record &R, const Counts &Counted,
                      ArrayRef<std::string> Wanted) {
  Record Raw;
  for (const auto &[Name, Unit, Value] : Counted.Readings) {
    auto [Standard, Factor] = nsight::standardizeUnit(Unit);
    Raw.Metrics.push_back({Name, Standard, Better::Unknown, Value * Factor});
  }
  llvm::append_range(R.Metrics, nsight::findFigures(Raw));
  for (const Metric &M : Raw.Metrics)
    if (llvm::is_contained(Wanted, M.Name) && !R.findMetric(M.Name))
      R.Metrics.push_back(M);
  if (!Counted.Problem.empty())
    R.warn("counters-unavailable", Counted.Problem);
}

/// Returns whether the peak is surely not below that of the unit in use.
static bool addShareOfFlops(Record &R, const Work &Done,
                            const DeviceInfo &Info) {
  const Metric *Rate = R.findMetric(quantity::Flops.Name);
  const Architecture *Arch = Architecture::find(Info.Arch);
  if (!Rate || !Arch)
    return false;

  std::optional<bool> UsesTensorCores;
  if (!Done.MatrixType.empty())
    UsesTensorCores = Done.MatrixType != CompiledKernel::NoMatrices;
  else if (std::optional<double> Share = figure::TensorUtilization.of(R))
    UsesTensorCores = *Share > IdleTensorShare;

  bool IsStated = !Done.FlopsType.empty();
  StringRef Type = Done.InputType;
  if (IsStated)
    Type = Done.FlopsType;
  else if (UsesTensorCores == true && !Done.MatrixType.empty())
    Type = Done.MatrixType;
  else if (UsesTensorCores == true && Type == "f32")
    return false; // It has been rounded to some narrower type.

  unsigned Plain = Arch->flopsPerCycle(Type, /*OnTensorCores=*/false),
           Tensor = Arch->flopsPerCycle(Type, /*OnTensorCores=*/true);
  unsigned PerCycle = UsesTensorCores.value_or(Tensor > Plain) ? Tensor : Plain;
  double Peak = Info.PeakClockHz * Info.NumMultiprocessors * PerCycle;
  if (Peak == 0 || (!IsStated && Rate->Value > Peak))
    return false;
  R.Metrics.push_back(figure::FlopsUtilization(Rate->Value / Peak));
  R.Context.set("flops_type", Type);
  return IsStated || UsesTensorCores.has_value() || Type != "f32";
}

void gpubench::explain(Record &R, const Insight &Seen, const Work &Done,
                       const Setup &Method) {
  const DeviceInfo &Info = Method.Info;
  const Metric *Time = R.findMetric(quantity::Time.Name);
  if (!Time)
    return;
  Evidence Known{.GPU = Info.multiprocessors()};
  if (cacheExplainsRate(Done, Time->Value, Method))
    Known.HelpingCache = nameOfLastCache(Info);
  // An argument that is updated in place passes twice.
  bool Rereads =
      Done.WorkingSetBytes &&
      Done.Bytes > *Done.WorkingSetBytes + Done.WrittenBytes.value_or(0);
  bool StaysInCache =
      Method.Cache == CacheMode::Warm && Done.Bytes <= Info.CacheBytes;
  Known.TrustsBytes = !Rereads && !StaysInCache;

  std::optional<Footprint> Kernel = Seen.Kernel;
  if (!Seen.Kernels.empty())
    R.Context.set("kernels", Seen.Kernels.describeShares());
  if (const KernelRuns *Longest = Seen.Kernels.longest()) {
    Kernel = Longest->Uses;
    Known.KernelNs = Longest->meanNs();
    double TotalNs = std::max(Seen.Kernels.totalNs(), 1.0);
    Known.KernelShare = Longest->TotalNs / TotalNs;
    Known.CopyShare = Seen.Kernels.totalNs(/*OnlyCopies=*/true) / TotalNs;
    constexpr double NotableOverlap = 0.2;
    Known.Overlaps = Longest->OverlapNs > NotableOverlap * Longest->TotalNs;
  }
  if (Kernel) {
    Known.Kernel = *Kernel;
    addFootprint(R, *Kernel, Known.GPU);
  }
  if (Seen.Counted)
    addCounts(R, *Seen.Counted, *Method.Opts.Counters);
  if (Info.Backend == BackendKind::Host)
    return;
  Known.TrustsPeak = addShareOfFlops(R, Done, Info);
  R.Why = diagnose(R, Known);
}
