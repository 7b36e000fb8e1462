//===- DiagnosisTest.cpp - Tests of the diagnosis -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Analysis/Diagnosis.h"
#include "TestSupport.h"
#include <map>

using namespace gpubench;
using testing::StartsWith;

namespace {
/// An unremarkable kernel of 100 µs on an H100.
class DiagnosisTest : public testing::Test {
protected:
  using Values = std::map<std::string, double>;

  std::string diagnoseWith(Values Metrics = {}) {
    Metrics.try_emplace("time", 100e3);
    Record R = Model;
    for (const auto &[Name, Value] : Metrics)
      R.Metrics.push_back({.Name = Name, .Value = Value});
    addFootprint(R, Kernel, Known.GPU);
    Diagnosis Why = diagnose(R, Known);
    return Why.Limit + ": " + Why.Message;
  }

  std::string count(double Compute, double Memory, Values Others = {}) {
    Others.insert({{"compute_utilization", Compute},
                   {"memory_utilization", Memory},
                   {"local_share", 0}});
    return diagnoseWith(Others);
  }

  Record Model{.Context = {{"flops_type", "f16"}}};
  Evidence Known{{.Registers = 64, .Threads = 128, .Blocks = 10'000},
                 {"sm_90", 132}};
  Footprint &Kernel = Known.Kernel;
};
} // namespace

TEST_F(DiagnosisTest, ThinEvidenceGivesOnlyFacts) {
  EXPECT_EQ(diagnoseWith({{"bandwidth_utilization", 0.7}}),
            "unknown: has 64 registers and an occupancy of 50% (limited by "
            "registers)");
}

TEST_F(DiagnosisTest, DeclaredBytesProveOnlyAPossibleRateNearThePeak) {
  Values Near = {{"bandwidth", 3e12}, {"bandwidth_utilization", 0.9}},
         Above = {{"bandwidth", 4e12}, {"bandwidth_utilization", 1.2}};
  EXPECT_EQ(diagnoseWith(Near),
            "memory: moves 3 TB/s, 90% of the memory's peak");
  EXPECT_THAT(diagnoseWith(Above), StartsWith("unknown"));
  Known.HelpingCache = "L2";
  EXPECT_EQ(diagnoseWith(Above),
            "memory: moves 4 TB/s, 120% of the memory's peak; it passes the "
            "memory's peak as the L2 cache holds some of its data");
  Known.TrustsBytes = false;
  EXPECT_THAT(diagnoseWith(Near), StartsWith("unknown"));
}

TEST_F(DiagnosisTest, DeclaredFlopsProveNothingAgainstAnAssumedPeak) {
  Values Near = {{"flops", 900e12}, {"flops_utilization", 0.85}};
  EXPECT_THAT(diagnoseWith(Near), StartsWith("unknown"));
  Known.TrustsPeak = true;
  EXPECT_EQ(diagnoseWith(Near),
            "compute: does 900 TFLOP/s, 85% of the peak for f16");
}

TEST_F(DiagnosisTest, LocalMemoryIsBlamedOnlyIfItIsLargeAndForced) {
  Kernel.LocalBytes = 1232;
  Kernel.RegisterCap = 64;
  EXPECT_EQ(diagnoseWith(),
            "spills: spills 1.2 kB a thread, as it is capped at 64 registers");
  EXPECT_THAT(diagnoseWith({{"flops_utilization", 0.7}}),
              StartsWith("unknown"));
  // An array that is indexed at run time.
  Kernel.RegisterCap = 255;
  EXPECT_THAT(diagnoseWith(), StartsWith("unknown"));
  // A call of printf() that is never made.
  Kernel.Registers = Kernel.RegisterCap = 32;
  Kernel.LocalBytes = 80;
  EXPECT_THAT(diagnoseWith(), StartsWith("unknown"));
}

TEST_F(DiagnosisTest, AnUnknownCapIsNotStated) {
  Kernel.LocalBytes = 1232;
  EXPECT_EQ(diagnoseWith(), "spills: keeps 1.2 kB a thread in local memory, "
                            "beside 64 registers");
  for (unsigned Unforced : {32, 66}) {
    Kernel.Registers = Unforced;
    EXPECT_THAT(diagnoseWith(), StartsWith("unknown"));
  }
}

TEST_F(DiagnosisTest, CountersTellWhetherLocalMemoryIsUsed) {
  Kernel.LocalBytes = 1232;
  Kernel.RegisterCap = 64;
  EXPECT_THAT(count(0.9, 0.2), StartsWith("compute"));
  Kernel.RegisterCap = 255;
  EXPECT_EQ(count(0.2, 0.9, {{"local_share", 0.45}}),
            "spills: keeps 1.2 kB a thread in local memory, beside 64 "
            "registers, and spends 45% of "
            "its instructions on local memory");
}

TEST_F(DiagnosisTest, AGridIsSmallIfItLeavesUnitsIdle) {
  Kernel.Blocks = 128;
  EXPECT_THAT(diagnoseWith(), StartsWith("unknown"));
  EXPECT_THAT(count(0.9, 0.2), StartsWith("compute"));
  EXPECT_EQ(count(0.2, 0.1),
            "small-grid: uses only 20% of the arithmetic and 10% of the memory "
            "system, as its grid fills 12% of the GPU");
  Kernel.Threads = 32;
  EXPECT_EQ(diagnoseWith(),
            "small-grid: has only 4096 threads for 132 multiprocessors");
  Kernel.Blocks = 60;
  EXPECT_EQ(diagnoseWith(),
            "small-grid: has only 60 blocks for 132 multiprocessors");
  EXPECT_THAT(diagnoseWith({{"bandwidth_utilization", 0.7}}),
              StartsWith("unknown"));
}

TEST_F(DiagnosisTest, CountersNameTheBusiestUnit) {
  EXPECT_EQ(count(0.2, 0.9, {{"dram_utilization", 0.9}}),
            "memory: keeps the memory 90% busy");
  EXPECT_EQ(count(0.89, 0.88),
            "memory: keeps the caches or shared memory 88% busy");
  EXPECT_EQ(count(0.9, 0.7, {{"tensor_utilization", 0.9}}),
            "compute: keeps the tensor cores 90% busy");
  EXPECT_THAT(count(0.93, 0.95, {{"tensor_utilization", 0.93}}),
              StartsWith("compute"));
  EXPECT_THAT(count(0.4, 0.5, {{"bandwidth_utilization", 0.82}}),
              StartsWith("memory: moves"));
  EXPECT_EQ(count(0.2, 0.3),
            "latency: mostly waits: it uses only 20% of the arithmetic and 30% "
            "of the memory system, at an occupancy of 50% (limited by "
            "registers)");
}

TEST_F(DiagnosisTest, TrafficFarAboveTheDeclaredIsMentioned) {
  auto Moving = [&](double Bytes) {
    return count(0.9, 0.2, {{"bandwidth", 1e11}, {"dram_bytes", Bytes}});
  };
  EXPECT_EQ(Moving(15e6), "compute: keeps the multiprocessors 90% busy");
  EXPECT_THAT(Moving(5e8),
              testing::EndsWith("; it moves 500 MB, 50 times its 'bytes'"));
}

TEST_F(DiagnosisTest, ShortKernelsAndGapsAreTheCostOfLaunches) {
  Kernel.Blocks = 1;
  EXPECT_EQ(
      diagnoseWith({{"time", 1500}}),
      "launch: ends within 1.500 µs, which is about the cost of a launch");
  Known.KernelNs = 1500;
  EXPECT_THAT(diagnoseWith(), StartsWith("launch: has kernels that end"));
  Known.CopyShare = 0.99;
  EXPECT_THAT(diagnoseWith(), StartsWith("unknown"));
  Model.warn("host-bound", "");
  EXPECT_EQ(diagnoseWith({{"busy_time", 100e3}, {"span", 400e3}}),
            "launch: leaves the GPU idle between its launches, for 75% of 400 "
            "µs");
}

TEST_F(DiagnosisTest, OneOfManyKernelsSaysNothingOfTheWhole) {
  Kernel.Blocks = 1;
  Known.KernelShare = 0.4;
  EXPECT_EQ(count(0.9, 0.2),
            "unknown: spends only 40% of its time in its longest kernel");
  Known.KernelShare = 1;
  Known.Overlaps = true;
  EXPECT_EQ(diagnoseWith(), "unknown: runs several kernels side by side");
}
