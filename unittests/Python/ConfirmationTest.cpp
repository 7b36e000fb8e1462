//===- ConfirmationTest.cpp - Differences that a process may cause --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Python/Confirmation.h"
#include "TestSupport.h"

using namespace gpubench;
using namespace gpubench::python;
using testing::ElementsAre;

namespace {

/// The sides' times in one attempt. 0 stands for a wrong result.
using TimesMs = std::vector<double>;

Record makeSide(double Ms) {
  Record Side;
  if (Ms == 0) {
    Side.fail(ErrorKind::WrongResult, "wrong");
    return Side;
  }
  Side.Metrics.push_back({.Name = "time", .Unit = "ns", .Value = 1e6 * Ms});
  Side.Context.set("timer", "cupti");
  Side.Context.set("pair_floor", findPairFloor(Side));
  return Side;
}

/// Expects exactly the attempts of \p Script to be made.
std::vector<Record> confirm(const std::vector<TimesMs> &Script) {
  std::vector<Record> Records;
  for (double Ms : Script.front())
    Records.push_back(makeSide(Ms));
  size_t NumMade = 1;
  auto Again = [&](ArrayRef<size_t> Indices) -> Expected<std::vector<Record>> {
    if (NumMade == Script.size())
      return makeError("one attempt too many");
    std::vector<Record> Sides;
    for (size_t Index : Indices)
      Sides.push_back(makeSide(Script[NumMade][Index]));
    ++NumMade;
    return Sides;
  };
  EXPECT_EQ(errorText(confirmDifferences(Records, Again)), "");
  EXPECT_EQ(NumMade, Script.size());
  return Records;
}

TimesMs timesOf(ArrayRef<Record> Sides) {
  TimesMs Times;
  for (const Record &Side : Sides)
    Times.push_back(Side.Metrics.empty() ? 0 : Side.Metrics[0].Value / 1e6);
  return Times;
}

std::string attemptsOf(ArrayRef<Record> Sides) {
  return Sides.back().Context.text("pair_attempts");
}

double floorOf(ArrayRef<Record> Sides) {
  return Sides.back().Context.find("pair_floor")->getNumber().value_or(0);
}

// The first attempts are those of two of KernelBench's tasks against their own
// copies, on an H200.
TEST(Confirmation, OutvotesOneSlowProcess) {
  auto Kept = confirm({{6.43, 4.94}, {4.95, 4.94}, {4.94, 4.95}});
  EXPECT_THAT(timesOf(Kept), ElementsAre(4.95, 4.94));
  EXPECT_EQ(attemptsOf(Kept), "3");
  EXPECT_NEAR(floorOf(Kept), 0.0041, 0.0001);

  Kept = confirm({{3.27, 3.49}, {3.27, 3.26}, {3.27, 3.28}});
  EXPECT_THAT(timesOf(Kept), ElementsAre(3.27, 3.28));
}

TEST(Confirmation, KeepsAChangeThatRepeats) {
  auto Kept = confirm({{2, 2.1}, {4, 4.21}});
  EXPECT_THAT(timesOf(Kept), ElementsAre(2, 2.1));
  EXPECT_EQ(attemptsOf(Kept), "2");
  EXPECT_NEAR(floorOf(Kept), 0.0041, 0.0001);
}

TEST(Confirmation, KeepsTheFirstOfTwoThatAgree) {
  for (int Step = 0; Step != 50; ++Step) {
    double Ms = 2.1 + 0.007 * Step;
    EXPECT_THAT(timesOf(confirm({{2, Ms}, {3, 1.501 * Ms}})),
                ElementsAre(2, testing::DoubleEq(Ms)));
  }
}

TEST(Confirmation, TakesNoChangeForADisagreement) {
  EXPECT_THAT(timesOf(confirm({{10, 10.09}, {10, 10}, {10, 9.99}})),
              ElementsAre(10, 10));
}

TEST(Confirmation, KeepsAChangeThatASlowProcessHides) {
  EXPECT_THAT(timesOf(confirm({{2, 2.6}, {2.6, 2.6}, {2, 2.59}})),
              ElementsAre(2, 2.59));
}

TEST(Confirmation, WidensTheFloorIfNoAttemptsAgree) {
  auto Kept = confirm({{10, 11}, {10, 9.9}, {10, 10.3}});
  EXPECT_THAT(timesOf(Kept), ElementsAre(10, 10.3));
  EXPECT_NEAR(floorOf(Kept), 0.028, 0.0001);
}

TEST(Confirmation, LooksAtEverySide) {
  EXPECT_THAT(timesOf(confirm({{2, 8, 9}, {2, 8, 8}, {2, 8, 7.99}})),
              ElementsAre(2, 8, 8));
}

TEST(Confirmation, KeepsAFailureAndConfirmsTheRest) {
  EXPECT_THAT(timesOf(confirm({{0, 5, 6}, {5, 5, 5}, {5, 5, 4.99}})),
              ElementsAre(0, 5, 5));
}

TEST(Confirmation, MeasuresOnceIfNothingIsInDoubt) {
  for (const TimesMs &Only :
       {TimesMs{5, 5.03}, {5, 8}, {0.5, 0.6}, {5, 0}, {0}}) {
    auto Kept = confirm({Only});
    EXPECT_EQ(timesOf(Kept), Only);
    EXPECT_EQ(attemptsOf(Kept), "");
  }
}

TEST(Confirmation, ReportsAFailureInARepeat) {
  EXPECT_THAT(timesOf(confirm({{5, 6}, {5, 0}})), ElementsAre(5, 0));
}

} // namespace
