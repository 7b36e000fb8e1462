//===- Diagnosis.cpp - What limits a kernel -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each rule below either proves its limit or says nothing. docs/Diagnosis.md
/// states them for users.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Analysis/Diagnosis.h"
#include "gpubench/Analysis/Architecture.h"
#include "gpubench/Analysis/Figures.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;

// These are Nsight Compute's: a unit matters from the first share of its peak,
// and is near its limit from the second.
static constexpr double Busy = 0.6, NearPeak = 0.8;

/// A host takes about this long to launch a kernel, and a GPU takes a third of
/// it to run an empty one.
static constexpr double LaunchNs = 2500;

/// What holds for this share of the work holds for the operation.
static constexpr double Most = 2.0 / 3;

static std::string percent(double Share) {
  return formatBriefly(Share, "fraction");
}

namespace {
class Examination {
public:
  Examination(const Record &R, const Evidence &Known) : R(R), Known(Known) {}

  Diagnosis findLimit() const;
  std::string remarkOnTraffic() const;

private:
  using Finding = std::optional<Diagnosis>;

  Finding checkLaunches() const;
  Finding checkBytes() const;
  Finding checkUncountedBytes() const {
    return IsCounted ? std::nullopt : checkBytes();
  }
  Finding checkShare() const;
  Finding checkSpills() const;
  Finding checkGrid() const;
  Finding checkCounters() const;
  Finding checkFlops() const;
  Diagnosis admitIgnorance() const;

  bool isShortOfRegisters() const;
  std::string describeOccupancy() const;
  std::string describeFlops() const;

  double valueOf(StringRef Name) const {
    const Metric *M = R.findMetric(Name);
    return M ? M->Value : 0;
  }

  const Record &R;
  const Evidence &Known;
  double TimeNs = valueOf("time"), KernelNs = Known.KernelNs.value_or(TimeNs);
  /// The shares of the peaks that the spec's 'bytes' and 'flops' come to.
  double OfBandwidth = valueOf("bandwidth_utilization"),
         OfFlops = valueOf(figure::FlopsUtilization.Name);
  double DRAM = valueOf(figure::DRAMUtilization.Name),
         Memory = figure::MemoryUtilization.of(R).value_or(DRAM),
         Compute = valueOf(figure::ComputeUtilization.Name);
  /// Whether the counters cover every unit.
  bool IsCounted =
      figure::MemoryUtilization.of(R) && figure::ComputeUtilization.of(R);
};
} // namespace

Examination::Finding Examination::checkLaunches() const {
  double BusyNs = valueOf("busy_time");
  double WholeNs = R.hasWarning("host-bound") ? valueOf("span") : TimeNs;
  if (BusyNs > 0 && 2 * BusyNs <= WholeNs)
    return Diagnosis{"launch",
                     "leaves the GPU idle between its launches, for " +
                         percent(1 - BusyNs / WholeNs) + " of " +
                         formatQuantity(WholeNs, "ns")};
  if (KernelNs > 0 && KernelNs < LaunchNs && 1 - Known.CopyShare >= Most &&
      OfBandwidth < NearPeak)
    return Diagnosis{
        "launch",
        std::string(KernelNs < TimeNs / 2 ? "has kernels that end" : "ends") +
            " within " + formatQuantity(KernelNs, "ns") +
            ", which is about the cost of a launch"};
  return std::nullopt;
}

Examination::Finding Examination::checkBytes() const {
  bool IsPossible = OfBandwidth <= 1 || !Known.HelpingCache.empty();
  if (!Known.TrustsBytes || !IsPossible || OfBandwidth < NearPeak)
    return std::nullopt;
  return Diagnosis{"memory",
                   "moves " + formatQuantity(valueOf("bandwidth"), "B/s") +
                       ", " + percent(OfBandwidth) + " of the memory's peak"};
}

Examination::Finding Examination::checkShare() const {
  if (Known.Overlaps)
    return Diagnosis{"unknown", "runs several kernels side by side"};
  if (Known.KernelShare >= Most)
    return std::nullopt;
  return Diagnosis{"unknown", "spends only " + percent(Known.KernelShare) +
                                  " of its time in its longest kernel"};
}

/// Without its code, a kernel's cap shows only in that one more register would
/// cost it a block. Compilers stop at low counts of that kind unforced.
bool Examination::isShortOfRegisters() const {
  constexpr unsigned LeastForced = 64;
  Footprint Now = Known.Kernel;
  Now.Registers = valueOf(figure::Registers.Name);
  if (Now.RegisterCap)
    return Now.Registers >= Now.RegisterCap;
  const Architecture *Arch = Architecture::find(Known.GPU.Arch);
  if (!Arch || Now.Registers < LeastForced)
    return false;
  Footprint More = Now;
  ++More.Registers;
  return More.Registers > Architecture::MaxThreadRegisters ||
         BlockLimits(More, *Arch).Registers < BlockLimits(Now, *Arch).Registers;
}

Examination::Finding Examination::checkSpills() const {
  // A multiprocessor issues four instructions in the time of one such access.
  constexpr double HarmfulShare = 0.1;
  // printf() and the slow paths of sin() and pow() take up to half of this.
  constexpr double RegisterBytes = 4, LeastBytes = 256;
  double Registers = valueOf(figure::Registers.Name),
         Bytes = valueOf(figure::LocalBytes.Name);
  std::optional<double> Share = figure::LocalShare.of(R);
  // Uncounted, a few spills or a large array may lie off the hot path.
  bool IsProven =
      Share
          ? *Share >= HarmfulShare
          : isShortOfRegisters() &&
                Bytes >= std::max(LeastBytes, Registers * RegisterBytes / 2) &&
                std::max({OfFlops, DRAM, Compute}) < Busy &&
                (OfBandwidth < Busy || !Known.TrustsBytes);
  if (!IsProven)
    return std::nullopt;

  std::string Size = figure::LocalBytes.format(Bytes) + " a thread",
              Count = figure::Registers.format(Registers) + " registers";
  SmallVector<std::string, 2> Clauses;
  bool IsCapKnown =
      Known.Kernel.RegisterCap || Registers == Architecture::MaxThreadRegisters;
  if (Bytes > 0 && IsCapKnown && isShortOfRegisters())
    Clauses.push_back("spills " + Size + ", as it is capped at " + Count);
  else if (Bytes > 0)
    Clauses.push_back("keeps " + Size + " in local memory, beside " + Count);
  if (Share)
    Clauses.push_back("spends " + percent(*Share) +
                      " of its instructions on local memory");
  return Diagnosis{"spills", llvm::join(Clauses, ", and ")};
}

Examination::Finding Examination::checkGrid() const {
  uint64_t Blocks = Known.Kernel.Blocks, Units = Known.GPU.Count;
  // Few multiprocessors can keep the memory busy, and the grid of a short
  // kernel matters less than its launch.
  if (!Blocks || !Units || std::max({OfBandwidth, Memory, Compute}) >= Busy ||
      (!IsCounted && KernelNs < 2 * LaunchNs))
    return std::nullopt;
  std::string Machine = " for " + countOf(Units, "multiprocessor");
  if (2 * Blocks <= Units)
    return Diagnosis{"small-grid",
                     "has only " + countOf(Blocks, "block") + Machine};
  uint64_t Threads = Blocks * Known.Kernel.Threads;
  constexpr unsigned Lanes =
      Architecture::NumSchedulers * Architecture::WarpSize;
  if (Threads && 2 * Threads <= Units * Lanes && OfFlops < Busy)
    return Diagnosis{"small-grid",
                     "has only " + countOf(Threads, "thread") + Machine};
  return std::nullopt;
}

std::string Examination::describeOccupancy() const {
  std::optional<double> Occupancy = figure::Occupancy.of(R);
  if (!Occupancy)
    return "";
  std::string Text = "an occupancy of " + percent(*Occupancy),
              Limit = R.Context.text(OccupancyLimitKey);
  return Limit.empty() || *Occupancy >= 1
             ? Text
             : Text + " (limited by " + Limit + ")";
}

Examination::Finding Examination::checkCounters() const {
  // Loads and stores count towards both, so the memory wins a tie. But tensor
  // cores near their peak keep shared memory busy too.
  constexpr double Tie = 0.02;
  double Least = IsCounted ? Busy : NearPeak,
         Tensor = valueOf(figure::TensorUtilization.Name);
  if (Memory >= Least && Memory + Tie >= Compute && Tensor < NearPeak)
    return Diagnosis{"memory",
                     DRAM + Tie >= Memory
                         ? "keeps the memory " + percent(DRAM) + " busy"
                         : "keeps the caches or shared memory " +
                               percent(Memory) + " busy"};
  if (std::max(Compute, Tensor) >= Least) {
    return Diagnosis{"compute",
                     "keeps the " +
                         (Tensor + Tie >= Compute
                              ? "tensor cores " + percent(Tensor)
                              : "multiprocessors " + percent(Compute)) +
                         " busy"};
  }
  if (!IsCounted)
    return std::nullopt;
  // The counters miss what is still in the cache when a short kernel ends.
  if (Finding Declared = checkBytes())
    return Declared;
  std::string Use = "uses only " + percent(Compute) +
                    " of the arithmetic and " + percent(Memory) +
                    " of the memory system";
  if (double Waves = figure::Waves.of(R).value_or(1); Waves < Busy)
    return Diagnosis{"small-grid", Use + ", as its grid fills " +
                                       percent(Waves) + " of the GPU"};
  std::string Occupancy = describeOccupancy();
  return Diagnosis{"latency", "mostly waits: it " + Use +
                                  (Occupancy.empty() ? "" : ", at ") +
                                  Occupancy};
}

std::string Examination::describeFlops() const {
  return percent(OfFlops) + " of the peak for " + R.Context.text("flops_type");
}

Examination::Finding Examination::checkFlops() const {
  if (!Known.TrustsPeak || OfFlops < NearPeak || OfFlops > 1)
    return std::nullopt;
  return Diagnosis{"compute", "does " +
                                  formatQuantity(valueOf("flops"), "FLOP/s") +
                                  ", " + describeFlops()};
}

Diagnosis Examination::admitIgnorance() const {
  SmallVector<std::string> Facts;
  if (std::optional<double> Registers = figure::Registers.of(R))
    Facts.push_back(figure::Registers.format(*Registers) + " registers");
  if (double Bytes = valueOf(figure::LocalBytes.Name))
    Facts.push_back(figure::LocalBytes.format(Bytes) + " of local memory");
  if (std::string Occupancy = describeOccupancy(); !Occupancy.empty())
    Facts.push_back(Occupancy);
  if (Facts.empty())
    return {"unknown", "shows no limit without counters"};
  std::string Last = Facts.pop_back_val();
  return {"unknown", "has " + llvm::join(Facts, ", ") +
                         (Facts.empty() ? "" : " and ") + Last};
}

Diagnosis Examination::findLimit() const {
  // A cause comes before its symptoms: spills keep the memory busy, too.
  for (auto Check :
       {&Examination::checkLaunches, &Examination::checkUncountedBytes,
        &Examination::checkShare, &Examination::checkSpills,
        &Examination::checkGrid, &Examination::checkCounters,
        &Examination::checkFlops})
    if (Finding Result = (this->*Check)())
      return *Result;
  return admitIgnorance();
}

std::string Examination::remarkOnTraffic() const {
  if (!Known.HelpingCache.empty())
    return ("; it passes the memory's peak as the " + Known.HelpingCache +
            " cache holds some of its data")
        .str();
  // Any launch moves some code and constants.
  constexpr double Factor = 2, SlackBytes = 1e6;
  double Declared = valueOf("bandwidth") * TimeNs / 1e9,
         Moved = valueOf(figure::DRAMBytes.Name);
  if (Declared == 0 || Moved < Factor * Declared + SlackBytes)
    return "";
  return "; it moves " + figure::DRAMBytes.format(Moved) + ", " +
         formatBriefly(Moved / Declared, "") + " times its 'bytes'";
}

Diagnosis gpubench::diagnose(const Record &R, const Evidence &Known) {
  Examination Exam(R, Known);
  Diagnosis Result = Exam.findLimit();
  Result.Message += Exam.remarkOnTraffic();
  return Result;
}
