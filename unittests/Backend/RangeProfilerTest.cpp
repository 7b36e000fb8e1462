//===- RangeProfilerTest.cpp - Counters that are refused ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backend/CUDA/RangeProfiler.h"
#include "TestSupport.h"
#include "gpubench/Support/SharedLibrary.h"

using namespace gpubench;

static std::string countWith(const std::string &CUPTI) {
  unwrap(SharedLibrary::open(CUPTI)).keepLoaded();
  auto Fail = [] { return makeError("nothing should be launched"); };
  return unwrap(cuda::createRangeProfiler(0, nullptr)
                    ->count({"dram__bytes.sum"}, Fail, Fail))
      .Problem;
}

// Of two that are loaded, the later version is taken.
TEST(RangeProfilerTest, SaysWhatIsNeeded) {
  EXPECT_THAT(countWith(GPUBENCH_OLD_CUPTI),
              testing::MatchesRegex("counters need the CUPTI of CUDA 12.6 or "
                                    "later, and '.*libcupti.so.12' is older"));
  EXPECT_EQ(countWith(GPUBENCH_GUARDED_CUPTI),
            "only administrators may read this GPU's counters; run as root, "
            "give the container CAP_SYS_ADMIN, or load the driver with "
            "NVreg_RestrictProfilingToAdminUsers=0");
}
