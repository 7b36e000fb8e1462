//===- TunerTest.cpp - Tests of the tuner ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tunes a scripted subject, whose configuration x takes 100 + x ns.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Tune/Tuner.h"
#include "TestSupport.h"
#include "gpubench/Record/StandardUnits.h"
#include "gpubench/Support/Files.h"
#include "gpubench/Support/Process.h"
#include <csignal>
#include <deque>
#include <filesystem>

using namespace gpubench;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

class TunerTest : public testing::Test, public Subject, public TuneObserver {
protected:
  TunerTest() { Opts.JournalPath = Scratch.file("journal"); }

  SubjectTraits traits() const override { return Traits; }
  Error submit(const ScalarMap &Config) override {
    Queue.push_back(Config);
    return Error::success();
  }
  Expected<Attempt> next(const Attempt *) override {
    if (Measured.size() == StopAfter)
      return makeError("interrupted");
    Attempt Trial = run(Queue.front(), /*IsFresh=*/false);
    Measured.push_back(xOf(Trial.Config));
    Queue.pop_front();
    return Trial;
  }
  void discard() override { Queue.clear(); }
  Expected<std::vector<Attempt>> measure(ArrayRef<ScalarMap> Configs) override {
    std::vector<Attempt> All;
    for (const ScalarMap &Config : Configs)
      All.push_back(run(Config, /*IsFresh=*/true));
    return All;
  }
  Error tried(const Attempt &Trial) override {
    if (!Trial.isValid())
      Blamed.push_back(xOf(Trial.Config));
    return Error::success();
  }
  void note(const Twine &) override {}

  static int xOf(const ScalarMap &Config) {
    return Config.find("x")->getInt().value_or(0);
  }

  Attempt run(const ScalarMap &Config, bool IsFresh) {
    Record R{.Name = "k",
             .Params = Config,
             .Primary = "time",
             .Metrics = {makeTimeMetric("time", 0)}};
    Metric &M = R.Metrics.front();
    M.Value = 100 + xOf(Config);
    Script(xOf(Config), IsFresh, R);
    for (int I = 0; I != 30; ++I)
      M.Samples.push_back(M.Value + 0.01 * ((I + xOf(Config)) % 3 - 1));
    R.Context.set("pair", "p");
    return {Config, {R}};
  }

  Expected<TuneResult> tuneAll() {
    Queue.clear();
    Measured.clear();
    Blamed.clear();
    Space Choices =
        unwrap(Space::create({{"x", {0, 1, 2, 3, 4, 5, 6, 7}}}, nullptr));
    return tune(*this, Choices, ScalarMap{{"x", 7}}, Opts, *this);
  }

  static int winnerOf(const TuneResult &Result) {
    return xOf(Result.Finalists.front().Result.Config);
  }

  TemporaryDirectory Scratch = unwrap(TemporaryDirectory::create("tuner"));
  SubjectTraits Traits{.Identity = "one"};
  TuneOptions Opts;
  std::function<void(int X, bool IsFresh, Record &)> Script = [](int, bool,
                                                                 Record &) {};
  std::deque<ScalarMap> Queue;
  std::vector<int> Measured, Blamed;
  size_t StopAfter = SIZE_MAX;
};

TEST_F(TunerTest, ALuckyTrialDoesNotWin) {
  Script = [](int X, bool IsFresh, Record &R) {
    R.Metrics[0].Value -= X == 3 && !IsFresh ? 8 : 0;
  };
  TuneResult Result = unwrap(tuneAll());
  EXPECT_EQ(winnerOf(Result), 0);
  EXPECT_EQ(Result.Winners.front().primaryMetric()->Value, 100);
  ASSERT_TRUE(Result.Gain);
  EXPECT_NEAR(Result.Gain->Comparisons.front().Change.value_or(0),
              100.0 / 107 - 1, 1e-4);
  EXPECT_EQ(Result.Gain->Comparisons.front().Result, Verdict::Better);
  EXPECT_FALSE(Result.Finalists[1].IsTied);
}

TEST_F(TunerTest, HintsFollowTheDefaultsWithinTheBudget) {
  Opts.Hints = {{{"x", 5}}, {{"x", 99}}, {{"x", 7}}, {{"x", 2}}, {{"x", 3}}};
  Opts.Budget = 3;
  EXPECT_EQ(winnerOf(unwrap(tuneAll())), 2);
  EXPECT_THAT(Measured, ElementsAre(7, 5, 2));
}

TEST_F(TunerTest, DoubtsAreTriedOnlyIfTheBudgetAllows) {
  Opts.Doubts = {{{"x", 0}}, {{"x", 7}}, {{"x", 99}}};
  Opts.Budget = 7;
  EXPECT_EQ(winnerOf(unwrap(tuneAll())), 1);
  EXPECT_EQ(Measured.front(), 7);
  Opts.Budget = 8;
  EXPECT_EQ(winnerOf(unwrap(tuneAll())), 0);
  EXPECT_THAT(Measured, ElementsAre(0));
}

TEST_F(TunerTest, OtherAdviceReusesTheSameTrials) {
  Opts.Hints = {{{"x", 5}}, {{"x", 4}}};
  Opts.Budget = 3;
  unwrap(tuneAll());
  Opts.Doubts = std::exchange(Opts.Hints, {{{"x", 1}}});
  EXPECT_EQ(winnerOf(unwrap(tuneAll())), 4);
  EXPECT_THAT(Measured, ElementsAre());
}

TEST_F(TunerTest, SaysWhenFinalistsTie) {
  Script = [](int X, bool, Record &R) { R.Metrics[0].Value -= X == 1; };
  TuneResult Result = unwrap(tuneAll());
  EXPECT_TRUE(Result.Finalists[1].IsTied);
  EXPECT_FALSE(Result.Finalists[2].IsTied);
}

TEST_F(TunerTest, AFinalistThatFailsIsFailedEverywhere) {
  Script = [](int X, bool IsFresh, Record &R) {
    if (X < 5 && IsFresh)
      R.fail(ErrorKind::WrongResult, "wrong");
  };
  for (int Run = 0; Run != 2; ++Run) {
    TuneResult Result = unwrap(tuneAll());
    EXPECT_EQ(winnerOf(Result), 5);
    EXPECT_THAT(Blamed, ElementsAre(0, 1, 2, 3, 4));
    for (const Attempt &Trial : Result.Trials)
      EXPECT_EQ(Trial.isValid(), xOf(Trial.Config) >= 5);
    // The second time, the journal knows better.
    Script = [](int, bool, Record &) {};
  }
}

TEST_F(TunerTest, ThosePrunedAgainstAFalseLeaderReachTheFinals) {
  for (bool Fails : {false, true}) {
    Opts.Fresh = true;
    Script = [&](int X, bool IsFresh, Record &R) {
      R.Metrics[0].Value = X == 0 && !IsFresh ? 1.4 : X == 3 ? 19 : 290 + X;
      if (X == 0 && IsFresh && Fails)
        R.fail(ErrorKind::WrongResult, "wrong");
      if (X != 0 && X != 7 && !IsFresh)
        std::tie(R.State, R.Reason) =
            std::pair(Status::Skipped, Failure{ErrorKind::Pruned});
    };
    TuneResult Result = unwrap(tuneAll());
    EXPECT_EQ(winnerOf(Result), 3);
    for (const Finalist &Member : Result.Finalists)
      EXPECT_FALSE(Member.IsTied);
    for (const Attempt &Trial : Result.Trials)
      EXPECT_GE(Trial.cost(), 18.9);
  }
}

TEST_F(TunerTest, ATrialThatLeadsTheWinnerGetsARound) {
  Script = [](int X, bool IsFresh, Record &R) {
    R.Metrics[0].Value = X == 6 ? 120 : X < 4 ? (IsFresh ? 190 : 100) : 300;
  };
  EXPECT_EQ(winnerOf(unwrap(tuneAll())), 6);
}

TEST_F(TunerTest, TheNextComeInEvenIfTheDefaultsFail) {
  Script = [](int X, bool IsFresh, Record &R) {
    if (IsFresh && X != 5)
      R.fail(ErrorKind::WrongResult, "wrong");
  };
  EXPECT_EQ(winnerOf(unwrap(tuneAll())), 5);
}

TEST_F(TunerTest, AnImpossibleTimeCannotWin) {
  Script = [](int X, bool, Record &R) {
    R.Warnings.resize(X == 0, {"impossible-time", "too fast"});
  };
  EXPECT_EQ(winnerOf(unwrap(tuneAll())), 1);
  EXPECT_THAT(Blamed, ElementsAre(0));
}

TEST_F(TunerTest, AKillFromOutsideIsBlamedTheSecondTime) {
  bool WasKilled = false;
  Script = [&](int X, bool, Record &R) {
    if (X == 1 || (X == 0 && !std::exchange(WasKilled, true)))
      R.fail(ErrorKind::Crash,
             "the worker " + ExitStatus{0, SIGKILL}.describe());
    if (X == 5)
      R.fail(ErrorKind::Crash,
             "the worker " + ExitStatus{0, SIGSEGV}.describe());
  };
  EXPECT_EQ(winnerOf(unwrap(tuneAll())), 0);
  EXPECT_THAT(Measured, ElementsAre(7, 0, 0, 1, 1, 2, 3, 4, 5, 6));
  EXPECT_THAT(Blamed, ElementsAre(1, 5));
}

// KernelTuner/kernel_tuner#314 and CNugteren/CLBlast#116.
TEST_F(TunerTest, NeitherAFailureNorAZeroWinsInEitherDirection) {
  Opts.Fresh = true;
  for (Better Direction : {Better::Lower, Better::Higher}) {
    Script = [&](int X, bool, Record &R) {
      R.Metrics[0].Direction = Direction;
      R.Metrics[0].Value = X == 0   ? 0
                           : X == 6 ? INFINITY
                           : X == 7 ? 103
                                    : R.Metrics[0].Value;
      if (X == 1 || X == 5)
        R.fail(ErrorKind::Crash, "fault");
    };
    for (StrategyKind Kind : {StrategyKind::Exhaustive, StrategyKind::Random,
                              StrategyKind::Model}) {
      Opts.Search = Kind;
      EXPECT_EQ(winnerOf(unwrap(tuneAll())),
                Direction == Better::Lower ? 2 : 4);
    }
  }
}

TEST(SparseSpaceTest, IsFoundByWalkingFromTheDefaults) {
  SKIP_IF_SANITIZED();
  // One combination in a hundred million is allowed.
  std::vector<TuneParameter> Parameters;
  ScalarMap Known;
  for (char Name = 'a'; Name != 'k'; ++Name) {
    Parameters.push_back({{Name}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}});
    Known.append({&Name, 1}, 10);
  }
  auto Allows = [](const ScalarMap &Config) -> Expected<bool> {
    for (auto [Index, Entry] : llvm::enumerate(Config))
      if (Entry.second != *Config.find(Index < 5 ? "a" : "f"))
        return false;
    return true;
  };
  Space Choices = unwrap(Space::create(Parameters, Allows, Known));
  EXPECT_GE(Choices.points().size(), 90U);
  for (const Point &P : Choices.points())
    EXPECT_TRUE(unwrap(Allows(Choices.toConfig(P))));
}

TEST_F(TunerTest, ResumesAfterATornLine) {
  StopAfter = 4;
  EXPECT_EQ(errorText(tuneAll()), "interrupted");
  std::filesystem::resize_file(
      Opts.JournalPath, std::filesystem::file_size(Opts.JournalPath) - 20);
  StopAfter = SIZE_MAX;
  EXPECT_EQ(unwrap(tuneAll()).Trials.size(), 8U);
  EXPECT_THAT(Measured, ElementsAre(2, 3, 4, 5, 6));
  EXPECT_EQ(unwrap(tuneAll()).Trials.size(), 8U);
  EXPECT_THAT(Measured, ElementsAre());
}

// NVIDIA/TensorRT-LLM#17664
TEST_F(TunerTest, AnotherIdentityMissesAndLeavesTheFirstAlone) {
  for (auto [Identity, NumMeasured] :
       {std::pair("one", 8U), {"two", 8U}, {"one", 0U}}) {
    Traits.Identity = Identity;
    unwrap(tuneAll());
    EXPECT_EQ(Measured.size(), NumMeasured);
  }
}

// tile-ai/TileOPs#772
TEST_F(TunerTest, AContendedTrialIsNotReused) {
  Script = [](int X, bool, Record &R) {
    R.Warnings.resize(X == 4, {"contended"});
  };
  unwrap(tuneAll());
  unwrap(tuneAll());
  EXPECT_THAT(Measured, ElementsAre(4));
}

// CNugteren/CLBlast#664
TEST_F(TunerTest, ABrokenDeviceBlamesNoCandidate) {
  bool IsBroken = false, Breaks = true;
  Script = [&](int X, bool, Record &R) {
    if ((IsBroken |= Breaks && X == 2))
      R.fail(ErrorKind::Launch, "no device");
  };
  EXPECT_THAT(errorText(tuneAll()),
              HasSubstr("device error: 'x=7' worked before"));
  EXPECT_THAT(Blamed, ElementsAre());
  IsBroken = Breaks = false;
  unwrap(tuneAll());
  EXPECT_THAT(Measured, ElementsAre(2, 3, 4, 5, 6));
}

TEST_F(TunerTest, TheBudgetCountsFailuresAndReusedTrials) {
  Script = [](int X, bool, Record &R) { R.Metrics[0].Value *= X != 0; };
  Opts.Search = StrategyKind::Exhaustive;
  Opts.Budget = 3;
  unwrap(tuneAll());
  EXPECT_THAT(Measured, ElementsAre(7, 0, 1));
  Opts.Budget = 4;
  EXPECT_EQ(unwrap(tuneAll()).Trials.size(), 4U);
  EXPECT_THAT(Measured, ElementsAre(2));
}

TEST_F(TunerTest, UnknownInputsAreTrustedOnlyUntilTheEnd) {
  Traits.KnowsInputs = false;
  unwrap(tuneAll());
  unwrap(tuneAll());
  EXPECT_EQ(Measured.size(), 8U);
}

TEST_F(TunerTest, AnotherFileIsNotTakenForAJournal) {
  llvm::cantFail(writeFileAtomically(Opts.JournalPath, "my notes\n"));
  EXPECT_THAT(errorText(tuneAll()),
              HasSubstr(":1:1: this is not a journal of gpubench"));
}

} // namespace
