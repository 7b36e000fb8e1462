//===- ExperienceTest.cpp - Tests of learning across points ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Tune/Experience.h"
#include "TestSupport.h"
#include "gpubench/Record/StandardUnits.h"

using namespace gpubench;
using testing::ElementsAre;

/// A trial of the configuration \p X, which takes \p X ns.
static Attempt trialOf(int X) {
  return {{{"x", X}},
          {{.Primary = "time", .Metrics = {makeTimeMetric("time", X)}}}};
}

static Attempt failureOf(int X, ErrorKind Kind) {
  Attempt Trial = trialOf(X);
  Trial.Records.front().fail(Kind, "failed");
  return Trial;
}

static TuneResult wonBy(int X) {
  return {.Trials = {trialOf(X)}, .Finalists = {{trialOf(X)}}};
}

static std::vector<int64_t> xsOf(ArrayRef<ScalarMap> Configs) {
  std::vector<int64_t> Xs;
  for (const ScalarMap &Config : Configs)
    Xs.push_back(Config.find("x")->getInt().value_or(0));
  return Xs;
}

TEST(ExperienceTest, NumbersAreNearByRatio) {
  Experience Earlier;
  EXPECT_THAT(Earlier.hintsFor({{"n", 40}}), ElementsAre());
  for (int N : {1, 16, 80, 1000})
    Earlier.add({{"n", N}}, wonBy(N));
  EXPECT_THAT(xsOf(Earlier.hintsFor({{"n", 40}})), ElementsAre(80, 16, 1000));
}

TEST(ExperienceTest, OtherValuesOutweighRatios) {
  Experience Earlier;
  Earlier.add({{"n", 4096}, {"T", "half"}}, wonBy(1));
  Earlier.add({{"n", 2}, {"T", "float"}}, wonBy(2));
  Earlier.add({{"n", 0}, {"T", "float"}}, wonBy(3));
  EXPECT_THAT(xsOf(Earlier.hintsFor({{"n", 2}, {"T", "half"}})),
              ElementsAre(1, 2, 3));
}

TEST(ExperienceTest, RunnersUpFollowTheWinners) {
  Experience Earlier;
  Earlier.add({{"n", 1}}, wonBy(20));
  TuneResult Result{.Finalists = {{trialOf(3)},
                                  {trialOf(2)},
                                  {.Result = trialOf(9), .IsDefault = true}}};
  for (int X : {9, 6, 5, 4, 3, 2})
    Result.Trials.push_back(trialOf(X));
  Result.Trials.push_back(failureOf(1, ErrorKind::WrongResult));
  Earlier.add({{"n", 2}}, Result);
  EXPECT_THAT(xsOf(Earlier.hintsFor({{"n", 4}})), ElementsAre(3, 20, 2, 4, 5));
}

TEST(ExperienceTest, OnlyCrashesAndHangsAreDoubted) {
  Experience Earlier;
  Earlier.add({{"n", 1}}, {.Trials = {failureOf(9, ErrorKind::Crash)}});
  TuneResult Result = wonBy(1);
  Result.Trials.insert(Result.Trials.end(), {failureOf(2, ErrorKind::Crash),
                                             failureOf(3, ErrorKind::Compile),
                                             failureOf(4, ErrorKind::Timeout)});
  Earlier.add({{"n", 2}}, Result);
  Earlier.add({{"n", 3}}, Result);
  EXPECT_THAT(xsOf(Earlier.doubts()), ElementsAre(2, 4));
}
