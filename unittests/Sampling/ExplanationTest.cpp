//===- ExplanationTest.cpp - Tests of what explains a time ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Sampling/Explanation.h"
#include "TestSupport.h"
#include "gpubench/Analysis/Figures.h"
#include "gpubench/Analysis/Nsight.h"

using namespace gpubench;

namespace {
class ExplanationTest : public testing::Test {
protected:
  Record explainRate(double FlopsPerSecond = 0) {
    Record R{.Metrics = {{.Name = "time", .Value = 100e3},
                         {.Name = "flops", .Value = FlopsPerSecond}}};
    explain(R, Seen, Done, {Info, Opts, {}, CacheMode::Cold});
    return R;
  }

  /// The type and the peak in TFLOP/s, or nothing.
  std::string peak(double Rate = 1e12) {
    Record R = explainRate(Rate);
    std::optional<double> Share = figure::FlopsUtilization.of(R);
    return Share ? R.Context.find("flops_type")->str() + " " +
                       formatBriefly(Rate / *Share / 1e12, "")
                 : "";
  }

  /// An H100 SXM at the clock for which its data sheet states FP32.
  DeviceInfo Info = {.Backend = BackendKind::CUDA,
                     .Arch = "sm_90",
                     .PeakClockHz = 1.98e9,
                     .NumMultiprocessors = 132};
  MeasureOptions Opts = {.Counters = {{"lts__t_bytes.sum"}}};
  Insight Seen;
  Work Done;
};
} // namespace

TEST_F(ExplanationTest, TheTypeIsTheNarrowestFloatAmongTheInputs) {
  using enum ElementType;
  EXPECT_EQ(inferFlopsType({F32, BF16, I32}), "bf16");
  EXPECT_EQ(inferFlopsType({I8, F16}), "f16");
  EXPECT_EQ(inferFlopsType({I8, I32}), "i8");
  EXPECT_EQ(inferFlopsType({I32}), "");
}

TEST_F(ExplanationTest, ThePeakIsThatOfTheTypeAndTheUnit) {
  EXPECT_EQ(peak(), "");
  Done.InputType = "f16";
  EXPECT_EQ(peak(), "f16 1071");
  Done.MatrixType = CompiledKernel::NoMatrices;
  EXPECT_EQ(peak(), "f16 134");
  Done.InputType = "f32";
  EXPECT_EQ(peak(), "f32 67");
  Done.MatrixType = "tf32";
  EXPECT_EQ(peak(), "tf32 535");
  Done.FlopsType = "f8e4m3";
  EXPECT_EQ(peak(), "f8e4m3 2141");
  Info.Arch = "sm_999";
  EXPECT_EQ(peak(), "");
}

TEST_F(ExplanationTest, ATypeThatTheEvidenceRefutesGivesNoShare) {
  Done.InputType = "f32";
  EXPECT_EQ(peak(60e12), "f32 67");
  EXPECT_EQ(explainRate(60e12).Why.value_or(Diagnosis()).Limit, "unknown");
  EXPECT_EQ(peak(300e12), "");

  // Kernels without products read a little above 0.
  Counts::Reading Tensor{
      "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed",
      "percent", 0.2};
  Seen.Counted = {{Tensor}};
  EXPECT_EQ(peak(60e12), "f32 67");
  Tensor.Value = 12;
  Seen.Counted = {{Tensor}};
  EXPECT_EQ(peak(60e12), "");
}

TEST_F(ExplanationTest, AnOperationHasTheFootprintOfItsLongestKernel) {
  for (int I = 0; I != 3; ++I)
    Seen.Kernels.add({"_Z4reluIfEvPT_", Footprint{.Registers = 20}, 2000});
  Seen.Kernels.add({"gemm", Footprint{.Registers = 168}, 4000});
  Seen.Kernels.add({"copy", std::nullopt, 10'000});
  Record R = explainRate();
  EXPECT_EQ(figure::Registers.of(R), 168);
  EXPECT_EQ(R.Context.find("kernels")->str(),
            "copy 50.0%, relu 30.0%, gemm 20.0%");
}

TEST_F(ExplanationTest, OneSmallLaunchAmongLargeOnesIsNoSmallGrid) {
  Seen.Kernels.add({"k", Footprint{.Blocks = 1}, 60e3});
  EXPECT_EQ(explainRate().Why.value_or(Diagnosis()).Limit, "small-grid");
  Seen.Kernels.add({"k", Footprint{.Blocks = 10'000}, 100 * 50e3, 100});
  EXPECT_EQ(explainRate().Why.value_or(Diagnosis()).Limit, "unknown");
}

TEST_F(ExplanationTest, TrafficAddsUpAndTheRestIsTheLongestKernels) {
  auto Kernel = [](double Ns, double Bytes, double HitRate) {
    return std::vector<Counts::Reading>{
        {nsight::Duration.str(), "nanosecond", Ns},
        {nsight::DRAMBytes.str(), "byte", Bytes},
        {"lts__t_sector_hit_rate.pct", "percent", HitRate},
        {"lts__t_bytes.sum", "byte", 2 * Bytes}};
  };
  Seen.Counted = Counts::merge({Kernel(1000, 300, 10), Kernel(5000, 400, 111)});
  Record R = explainRate();
  EXPECT_EQ(figure::DRAMBytes.of(R), 700);
  EXPECT_EQ(figure::L2HitRate.of(R), 1);
  EXPECT_EQ(R.findMetric("lts__t_bytes.sum")->Value, 800);
  EXPECT_EQ(R.findMetric(nsight::Duration), nullptr);
}
