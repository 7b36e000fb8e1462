//===- OccupancyTest.cpp - Our table against the toolkit ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Analysis/Architecture.h"
#include "gpubench/Analysis/Footprint.h"
#include <cuda_occupancy.h>
#include <gtest/gtest.h>

using namespace gpubench;

static int askToolkit(const Footprint &Kernel, const Architecture &Arch) {
  cudaOccDeviceProp Device;
  Device.computeMajor = Arch.Number / 10;
  Device.computeMinor = Arch.Number % 10;
  Device.maxThreadsPerBlock = 1024;
  Device.maxThreadsPerMultiprocessor = 32 * Arch.MaxWarps;
  Device.regsPerBlock = Device.regsPerMultiprocessor = 65536;
  Device.warpSize = 32;
  Device.numSms = 1;
  Device.sharedMemPerBlock = 48 << 10;
  Device.sharedMemPerMultiprocessor = Arch.SharedKiB << 10;
  Device.reservedSharedMemPerBlock = Arch.reservedSharedBytes();
  Device.sharedMemPerBlockOptin =
      Device.sharedMemPerMultiprocessor - Device.reservedSharedMemPerBlock;
  cudaOccFuncAttributes Function;
  Function.maxThreadsPerBlock = 1024;
  Function.numRegs = Kernel.Registers;
  Function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  Function.maxDynamicSharedSizeBytes = Device.sharedMemPerBlockOptin;
  cudaOccDeviceState State;
  cudaOccResult Result{};
  EXPECT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&Result, &Device, &Function,
                                                    &State, Kernel.Threads,
                                                    Kernel.SharedBytes),
            CUDA_OCC_SUCCESS);
  return Result.activeBlocksPerMultiprocessor;
}

TEST(OccupancyTest, AgreesWithTheToolkitsCalculator) {
  for (const char *Name : {"sm_70", "sm_75", "sm_80", "sm_86", "sm_87", "sm_89",
                           "sm_90", "sm_100", "sm_120"})
    for (uint32_t Registers = 16; Registers <= 255; Registers += 7)
      for (uint32_t Threads : {1, 32, 96, 100, 128, 384, 1024})
        for (uint32_t Shared : {0, 1, 3000, 7169, 15'360, 33'000, 60'000}) {
          const Architecture &Arch = *Architecture::find(Name);
          Footprint Kernel{.Registers = Registers,
                           .SharedBytes = Shared,
                           .Threads = Threads};
          ASSERT_EQ(BlockLimits(Kernel, Arch).least(), askToolkit(Kernel, Arch))
              << Name << " " << Registers << " " << Threads << " " << Shared;
        }
}
