//===- RangeProfilerTest.cpp - Counters on a stand-in ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backend/CUDA/RangeProfiler.h"
#include "TestSupport.h"
#include "gpubench/Analysis/Nsight.h"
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
  EXPECT_EQ(countWith(GPUBENCH_NEW_CUPTI),
            "only administrators may read this GPU's counters; run as root, "
            "give the container CAP_SYS_ADMIN, or load the driver with "
            "NVreg_RestrictProfilingToAdminUsers=0");
}

static Counts countKernels(size_t NumKernels, size_t NumLost) {
  SharedLibrary CUPTI = unwrap(SharedLibrary::open({GPUBENCH_NEW_CUPTI}));
  void (*SetKernels)(size_t, size_t) = nullptr;
  cantFail(CUPTI.bind(SetKernels, "fakeSetKernels"));
  CUPTI.keepLoaded();
  SetKernels(NumKernels, NumLost);
  auto Pass = [] { return Error::success(); };
  Counts Result =
      unwrap(cuda::createRangeProfiler(0, nullptr)
                 ->count({std::string(nsight::DRAMBytes)}, Pass, Pass));
  SetKernels(0, 0);
  return Result;
}

TEST(RangeProfilerTest, CountsEveryKernel) {
  for (size_t NumKernels : {1, 3, 4, 5, 32, 255}) {
    Counts Result = countKernels(NumKernels, 0);
    ASSERT_EQ(Result.Readings.size(), 1u) << Result.Problem;
    EXPECT_EQ(Result.Readings[0].Value, 100 * NumKernels);
  }
}

TEST(RangeProfilerTest, GivesNoPartOfAnOperation) {
  Counts TooMany = countKernels(300, 0), Lossy = countKernels(300, 100);
  EXPECT_TRUE(TooMany.Readings.empty());
  EXPECT_THAT(TooMany.Problem, testing::HasSubstr("fewer than 256 kernels"));
  EXPECT_TRUE(Lossy.Readings.empty());
  EXPECT_THAT(Lossy.Problem, testing::HasSubstr("lost the counters"));
}
