//===- NoBackendTest.cpp - A GPU that the build cannot time ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TestSupport.h"
#include "gpubench/Backend/InProcess.h"
#include "gpubench/Support/SharedLibrary.h"

using namespace gpubench;

// The host's clock would give only the time to launch.
TEST(NoBackendTest, RefusesAStartedGPU) {
  EXPECT_EQ(probeGPU().Backend, BackendKind::Host);
  SharedLibrary Driver = unwrap(SharedLibrary::open({GPUBENCH_FAKE_DRIVER}));
  EXPECT_EQ(probeGPU().Backend, BackendKind::Host);

  void (*Start)() = nullptr;
  cantFail(Driver.bind(Start, "fakeStart"));
  Start();
  EXPECT_EQ(probeGPU().Backend, BackendKind::CUDA);
  EXPECT_EQ(toString(currentGPU(BackendKind::CUDA).takeError()),
            "gpubench was built without the CUDA backend; code for the CPU can "
            "use the backend 'host'");
}
