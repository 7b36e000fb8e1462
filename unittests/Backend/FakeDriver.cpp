//===- FakeDriver.cpp - NVIDIA's driver, with one GPU ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// NOLINTNEXTLINE(readability-identifier-naming)
enum cudaError_enum : unsigned { Success = 0, NotInitialized = 3 };

static bool IsStarted;

extern "C" void fakeStart() { IsStarted = true; }

extern "C" cudaError_enum cuDeviceGetCount(int *Count) {
  *Count = 1;
  return IsStarted ? Success : NotInitialized;
}
