//===- FootprintTest.cpp - Tests of occupancy -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Analysis/Footprint.h"
#include "TestSupport.h"
#include "gpubench/Analysis/Cubin.h"
#include "gpubench/Analysis/Figures.h"
#include <elf.h>

using namespace gpubench;

static std::string describe(const Footprint &Kernel, Multiprocessors GPU) {
  Record R;
  addFootprint(R, Kernel, GPU);
  std::string Text;
  for (const Metric &M : R.Metrics)
    Text += M.Name + "=" + findFigure(M.Name)->format(M.Value) + " ";
  return Text + R.Context.str();
}

// The figures are those of Nsight Compute on an H200 and a GB200.
TEST(FootprintTest, NamesWhatLimitsTheOccupancy) {
  EXPECT_EQ(describe({.Registers = 212, .Threads = 128, .Blocks = 256},
                     {"sm_90", 132}),
            "registers=212 shared_bytes=0 occupancy=13% waves=0.97 "
            "occupancy_limit=registers");
  EXPECT_THAT(
      describe({.Registers = 22, .SharedBytes = 160'000, .Threads = 128},
               {"sm_90a"}),
      testing::ContainsRegex("=160 kB occupancy=6.2% .*=.?shared memory"));
  EXPECT_THAT(describe({.Registers = 168,
                        .SharedBytes = 205'696,
                        .Threads = 384,
                        .Blocks = 288},
                       {"sm_100", 152}),
              testing::HasSubstr("occupancy=19% waves=1.9"));
  EXPECT_THAT(describe({.Registers = 14, .Threads = 32}, {"sm_90"}),
              testing::ContainsRegex("registers=16 .*=50% .*=.?block size"));
}

TEST(FootprintTest, AChosenCarveoutLeavesRoomForFewerBlocks) {
  Footprint Kernel{.Registers = 32, .SharedBytes = 15'360, .Threads = 256};
  EXPECT_THAT(describe(Kernel, {"sm_90"}), testing::HasSubstr("=100%"));
  Kernel.SharedCapacity = 32'768;
  EXPECT_THAT(describe(Kernel, {"sm_90"}), testing::HasSubstr("=25%"));
}

TEST(FootprintTest, AnUnknownArchitectureHasOnlyWhatItsRuntimeSays) {
  Footprint Kernel{
      .Registers = 9, .LocalBytes = 1232, .Threads = 256, .Blocks = 80};
  const std::string Code = "registers=9 local_bytes=1.2 kB shared_bytes=0 ";
  EXPECT_EQ(describe(Kernel, {"gfx942", 10, 2048}), Code);
  Kernel.ResidentBlocks = 4;
  EXPECT_EQ(describe(Kernel, {"gfx942", 10, 2048}),
            Code + "occupancy=50% waves=2 ");
}

TEST(FootprintTest, WhatIsNoCubinHasNoKernels) {
  EXPECT_TRUE(readCubin("").empty());
  EXPECT_TRUE(readCubin(std::string(200, '\xff')).empty());
  EXPECT_TRUE(readCubin(ELFMAG + std::string(200, '\xff')).empty());
}
