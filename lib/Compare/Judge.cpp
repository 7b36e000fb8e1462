//===- Judge.cpp - From runs to verdicts ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Holds the rules for each verdict, and words their reasons.
///
//===----------------------------------------------------------------------===//

#include "Judge.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include <cmath>

using namespace gpubench;

Verdict gpubench::verdictFor(double Change, Better Direction) {
  if (Direction == Better::Unknown)
    return Verdict::Inconclusive;
  return (Change > 0) == (Direction == Better::Higher) ? Verdict::Better
                                                       : Verdict::Worse;
}

bool Finding::isImplausible() const {
  constexpr double MostGain = 100;
  double Ratio = 1 + Outcome.Change.value_or(0);
  return Outcome.Direction == Better::Lower ? Ratio < 1 / MostGain
                                            : Ratio > MostGain;
}

static const Observation *findState(const RunList &Runs, Status State) {
  const auto *Match = llvm::find_if(
      Runs, [&](const Observation *O) { return O->State == State; });
  return Match == Runs.end() ? nullptr : *Match;
}

static SideFigures describeSide(const RunList &Runs,
                                ArrayRef<RunValue> Values) {
  if (Runs.empty())
    return {};
  SideFigures Side{meanValue(Values), Runs.size(), 0};
  for (const Observation *O : Runs) {
    const Metric &M = O->Figure;
    llvm::append_range(Side.Samples, M.Samples);
    std::optional<int64_t> Count = M.Samples.empty() ? M.N : M.Samples.size();
    Side.NumSamples = Side.NumSamples && Count
                          ? llvm::checkedAdd(*Side.NumSamples, *Count)
                          : std::nullopt;
  }
  return Side;
}

static bool liesAbove(ArrayRef<RunValue> High, ArrayRef<RunValue> Low) {
  // A busy host can take four times as long.
  double Margin = 1.15;
  for (const RunValue &Run : llvm::concat<const RunValue>(High, Low))
    Margin = std::max(Margin, 1 + 3 * Run.HostShare);
  return std::ranges::min(High, {}, &RunValue::Value).Value >
         Margin * std::ranges::max(Low, {}, &RunValue::Value).Value;
}

static void collectWarnings(const RunList &Runs, Comparison &C) {
  for (const Observation *O : Runs)
    for (const Warning &W : O->Warnings)
      if (llvm::none_of(C.Warnings, [&](const Warning &Seen) {
            return Seen.Code == W.Code;
          }))
        C.Warnings.push_back(W);
}

void gpubench::findCauses(const RunList &Base, const RunList &New,
                          Comparison &C) {
  auto ProfilesOf = [](const RunList &Runs) {
    SmallVector<const Profile *> Profiles;
    for (const Observation *O : Runs)
      if (O->Causes)
        Profiles.push_back(O->Causes.get());
    return Profiles;
  };
  C.AlsoChanged = Profile::findChanges(ProfilesOf(Base), ProfilesOf(New));
  C.Why = Profile::findLimit(ProfilesOf(New));
}

/// A flaw in the outputs of the new side that the base does not have. Sides
/// that were measured together have been checked against each other already,
/// and the values of an axis may differ as they like.
static const Warning *findNewFlaw(const PairedCase &Case) {
  for (const Observation *O : Case.New) {
    for (const Warning &W : O->Warnings) {
      auto HasIt = [&](const Observation *Base) {
        return llvm::is_contained(
            llvm::map_range(Base->Warnings, std::mem_fn(&Warning::Code)),
            W.Code);
      };
      if ((W.Code == "unwritten-output" || W.Code == "non-finite-output") &&
          O->Pair.empty() && !O->Label && llvm::none_of(Case.Base, HasIt))
        return &W;
    }
  }
  return nullptr;
}

/// Gives the verdict of a case that lacks a figure on some side, or has failed.
/// Returns false if it is not such a case.
static bool judgeStatus(const PairedCase &Case, const Criteria &Judging,
                        Finding &F) {
  Comparison &C = F.Outcome;
  auto Settle = [&](Verdict Result, const Twine &Reason) {
    C.Result = Result;
    C.Reason = Reason.str();
    return true;
  };
  const Observation *BaseFailure = findState(Case.Base, Status::Failed);
  const Observation *NewFailure = findState(Case.New, Status::Failed);
  bool HasBase = C.Base.Value.has_value(), HasNew = C.New.Value.has_value();
  F.BaseFailed = BaseFailure;
  if (NewFailure && !(Judging.Tolerance && HasNew))
    return Settle(Verdict::Failed, (BaseFailure ? "both sides failed: "
                                                : "the new side failed: ") +
                                       NewFailure->Problem);
  if (HasBase && HasNew) {
    const Warning *Flaw = findNewFlaw(Case);
    return Flaw && Settle(Verdict::Failed,
                          "the new side's output is wrong: " + Flaw->Message);
  }
  if (HasNew && BaseFailure && BaseFailure->NeverRan)
    return Settle(Verdict::Inconclusive,
                  "the base could not be built or started: " +
                      BaseFailure->Problem);
  if (HasNew && BaseFailure)
    return Settle(Verdict::Fixed, "the base failed: " + BaseFailure->Problem);
  if (HasNew)
    return Settle(Verdict::Added,
                  Case.Base.empty()
                      ? "only the new side has this case"
                      : "the base has no result: " + Case.Base[0]->Problem);
  if (HasBase && !Case.New.empty()) {
    const Observation &Other = *Case.New.front();
    return Settle(Verdict::Missing,
                  "the new side has no result: " +
                      (Other.State != Status::Ok
                           ? Other.Problem
                           : "it has '" + Other.Figure.Name + "' in '" +
                                 Other.Figure.Unit +
                                 "'; choose with --metric"));
  }
  if (HasBase)
    return Settle(
        Verdict::Missing,
        "only the base has this case; if it was removed, pass --allow-missing");
  return Settle(Verdict::Skipped,
                "neither side has a result: " +
                    (Case.New.empty() ? Case.Base : Case.New)[0]->Problem);
}

static void judgeByTolerance(double Base, double New, double Tolerance,
                             Comparison &C) {
  C.Basis = Method::Tolerance;
  C.Result = std::abs(New - Base) > Tolerance
                 ? verdictFor(New - Base, C.Direction)
                 : Verdict::Same;
}

static Finding examineFigure(const PairedCase &Case, const Criteria &Judging,
                             std::optional<KnownNoise> Known) {
  RunList Base = usableRuns(Case.Base), New = usableRuns(Case.New);
  Finding F{{Case.Group, Case.Name, *Case.Params}};
  Comparison &C = F.Outcome;
  if (!Base.empty() || !New.empty()) {
    const Metric &First = (Base.empty() ? New : Base).front()->Figure;
    std::tie(C.MetricName, C.Unit) = std::tie(First.Name, First.Unit);
  }
  for (RunList *Side : {&Base, &New})
    llvm::erase_if(*Side, [&](const Observation *O) {
      return O->Figure.Name != C.MetricName || O->Figure.Unit != C.Unit;
    });
  RunList All = New;
  All.append(Base);
  for (const Observation *O : All)
    if (O->Figure.Direction != Better::Unknown)
      C.Direction = O->Figure.Direction;
  collectWarnings(All, C);

  std::optional<Center> Statistic = chooseCenter(All, Judging);
  auto BaseValues = evaluateRuns(Base, Statistic),
       NewValues = evaluateRuns(New, Statistic);
  C.Base = describeSide(Base, BaseValues);
  C.New = describeSide(New, NewValues);
  std::tie(F.BaseCoverage, F.NewCoverage) = std::tuple(Base.size(), New.size());
  if (judgeStatus(Case, Judging, F))
    return F;
  findCauses(Base, New, C);
  F.AreRunsApart =
      liesAbove(NewValues, BaseValues) || liesAbove(BaseValues, NewValues);

  double BaseValue = meanValue(BaseValues), NewValue = meanValue(NewValues);
  bool HasRatio =
      std::isnormal(NewValue / BaseValue) &&
      llvm::all_of(llvm::concat<RunValue>(BaseValues, NewValues),
                   [](const RunValue &Run) { return Run.Value > 0; });
  C.Result = Verdict::Inconclusive;
  if (HasRatio)
    C.Change = NewValue / BaseValue - 1;
  if (Judging.Tolerance) {
    judgeByTolerance(BaseValue, NewValue, *Judging.Tolerance, C);
  } else if (!HasRatio) {
    C.Reason = "a value is not positive, so there is no ratio; compare "
               "differences with --tolerance";
  } else {
    std::optional<Estimate> Paired = estimatePaired(Base, New, Statistic);
    const Estimate &Evidence = F.Evidence.emplace(
        Paired ? *Paired
               : estimateUnpaired(BaseValues, NewValues, Judging.Noise, Known));
    C.Basis = Evidence.Basis;
    C.Change = Paired ? Evidence.change() : C.Change;
    C.Bounds = Evidence.bounds();
  }
  if (C.Direction == Better::Unknown && C.Result == Verdict::Inconclusive)
    C.Reason = "it is not known whether a higher '" + C.MetricName +
               "' is better; pass --better=lower or --better=higher";
  return F;
}

/// Whether the latency has changed greatly, and the time does not show that.
static bool hidesChange(const Comparison &Time, const Comparison &Latency) {
  // Less could be the host's noise.
  constexpr double LeastFactor = 2, LeastChangeNs = 20'000;
  // A time that has moved to within this factor of the latency shows it.
  constexpr double HiddenFactor = 1.5;
  double Factor = 1 + Latency.Change.value_or(0);
  double Hidden = Factor / (1 + Time.Change.value_or(0));
  if (Factor < 1)
    std::tie(Factor, Hidden) = std::pair(1 / Factor, 1 / Hidden);
  return Factor >= LeastFactor && Hidden >= HiddenFactor &&
         std::abs(Latency.New.Value.value_or(0) -
                  Latency.Base.Value.value_or(0)) >= LeastChangeNs;
}

Finding gpubench::examine(const PairedCase &Case, const Criteria &Judging,
                          std::optional<KnownNoise> Known) {
  if (isDetail(Case))
    return examineDetail(Case, Judging);
  Finding F = examineFigure(Case, Judging, Known);
  F.IsCandidate = Case.IsCandidate;
  if (Case.IsByBusyTime && F.Outcome.MetricName == "time")
    F.Outcome.MetricName = "busy_time";
  if (!F.Evidence)
    return F;

  PairedCase Latencies{Case.Group, Case.Name, Case.Params,
                       usableRuns(Case.Base), usableRuns(Case.New)};
  for (const Observation *&O :
       llvm::concat<const Observation *>(Latencies.Base, Latencies.New)) {
    // A run that has only the busy time has no latency either.
    O = (Case.IsByBusyTime ? O->BySpan : O->ByLatency).get();
    if (!O)
      return F;
  }
  F.HasLatency = true;
  // --noise describes the time, and the host is never that quiet.
  Criteria ForHost = Judging;
  ForHost.Noise = std::max(Judging.Noise.value_or(0), Criteria::DefaultNoise);
  Finding ByLatency = examineFigure(Latencies, ForHost, std::nullopt);
  if (ByLatency.Evidence && hidesChange(F.Outcome, ByLatency.Outcome))
    F.ByLatency = std::make_unique<Finding>(std::move(ByLatency));
  return F;
}

/// Says what made the error of \p Evidence wider than usual, or else nothing.
static std::string explainWidening(const Estimate &Evidence) {
  if (Evidence.clockGap() > 0)
    return "the sides ran at clocks that differ by " +
           formatPercent(Evidence.clockGap());
  return Evidence.CardError > 0 ? "the sides ran on different cards" : "";
}

/// \p Tail is the level that its test had to reach.
static std::string explainDoubt(const Estimate &Evidence, double Threshold,
                                double Tail) {
  double Size = std::abs(Evidence.change());
  bool IsLarge = Size > Threshold;
  std::string Reason =
      IsLarge ? "the change could be noise"
              : "the interval reaches beyond " + formatPercent(Threshold);
  if (std::string Cause = explainWidening(Evidence); !Cause.empty())
    return Reason + ", as " + Cause +
           "; interleave the sides, or measure both again on one card";
  if (2 * Evidence.ProcessError > Evidence.Error)
    return Reason + ", as each side has its own process; more runs narrow "
                    "that (--runs)";
  if (Evidence.Basis == Method::AssumedNoise) {
    // Beyond this, the assumption is under half of the variance.
    if (Evidence.Error > 2 * Evidence.Noise)
      return Reason +
             ", as the measurements scatter widely; take more samples, "
             "measure 3 runs a side, or interleave the sides";
    if (Evidence.IsHostNoise)
      return Reason + ", as the host's speed differs between processes; "
                      "measure 3 runs a side, or interleave the sides";
    return Reason + " if runs differ by the " + formatPercent(Evidence.Noise) +
           " that is assumed; measure 3 runs a side, interleave the sides, or "
           "give --noise";
  }
  std::optional<size_t> Needed =
      IsLarge ? sizeNeeded(Evidence, std::abs(Evidence.LogRatio), Tail)
              : sizeNeeded(Evidence, Threshold - Size, 0.05);
  if (!Needed)
    return Reason + (IsLarge
                         ? "; quieten the machine, or raise --threshold"
                         : ", and the change lies at its edge; raise or lower "
                           "--threshold");
  if (Evidence.Basis == Method::Paired)
    return Reason + "; about " + std::to_string(*Needed) +
           " pairs should settle it (--samples)";
  return Reason + "; about " + std::to_string(*Needed) +
         " runs a side should settle it (--runs), or interleave the sides";
}

/// Gives the verdict of a case that was tested.
static void conclude(Comparison &C, const Estimate &Evidence,
                     bool IsSignificant, double Tail, const Criteria &Judging) {
  double Threshold = std::max(Judging.Threshold, Evidence.LeastThreshold);
  if (IsSignificant && std::abs(Evidence.change()) > Threshold)
    C.Result = verdictFor(Evidence.LogRatio, C.Direction);
  else if (Evidence.bounds().Low >= -Threshold &&
           Evidence.bounds().High <= Threshold)
    C.Result = Verdict::Same;
  else
    C.Reason = explainDoubt(Evidence, Threshold, Tail);
  if (C.Result == Verdict::Same &&
      std::max(-Evidence.bounds().Low, Evidence.bounds().High) >
          Judging.Threshold)
    C.Reason = "the change is within three ticks of the timer; interleave "
               "the sides to resolve less";
}

/// Lets the verdict by latency stand for \p F, unless it is open while the time
/// is worse or has moved the same way.
static void adoptLatency(Finding &F) {
  std::unique_ptr<Finding> ByLatency = std::move(F.ByLatency);
  Comparison &C = ByLatency->Outcome;
  bool IsOpen = C.Result == Verdict::Inconclusive;
  if (IsOpen &&
      llvm::is_contained(
          {Verdict::Worse, verdictFor(C.Change.value_or(0), C.Direction)},
          F.Outcome.Result))
    return;
  double TimeChange = F.Outcome.Change.value_or(0);
  C.Reason = "judged by " + C.MetricName + ", as the " + F.Outcome.MetricName +
             " " + (TimeChange < 0 ? "fell" : "rose") + " by " +
             formatPercent(std::abs(TimeChange)) +
             " and does not show this change" +
             (C.Reason.empty() ? "" : "; " + C.Reason);
  C.Series = std::move(F.Outcome.Series);
  C.Steps = std::move(F.Outcome.Steps);
  if (IsOpen) {
    F.Outcome.Result = Verdict::Inconclusive;
    F.ByTime = std::make_unique<Finding>(F.Outcome, F.Evidence);
  }
  F.Outcome = std::move(C);
  F.Evidence = ByLatency->Evidence;
  F.AreRunsApart = ByLatency->AreRunsApart;
}

/// Notes what the inconclusive case \p F leaves open. \p Tail is the level that
/// its test had to reach.
static void weighDoubt(Finding &F, const Estimate &Change, double Tail) {
  bool IsHigherWorse = F.Outcome.Direction == Better::Lower;
  auto Slowdown = [&](double Share) {
    return IsHigherWorse ? Share : 1 / (1 + Share) - 1;
  };
  auto [Least, Most] = std::minmax(
      {Slowdown(Change.bounds().Low), Slowdown(Change.bounds().High)});
  F.CouldMiss = std::max(Most, Change.smallestVisible(Tail));
  // Disturbed runs can double a mean, but not while another agrees with the
  // base.
  if (Slowdown(Change.change()) >= 1 && Least > 0 && F.AreRunsApart)
    F.Doubt = "is probably over twice as bad, but its runs scatter too widely "
              "to settle that";
}

void gpubench::decide(MutableArrayRef<Finding> Findings,
                      const Criteria &Judging) {
  // A case with two tests divides its part of alpha between them. A twofold
  // change needs little.
  constexpr double LatencyShare = 0.05;
  struct Test {
    Comparison *Outcome;
    const Estimate *Evidence;
    double PValue;
  };
  std::vector<Test> Tests;
  // Only a false 'worse' fails a gate, so each direction has its own alpha.
  std::vector<double> IfWorse, IfBetter;
  auto IsWorse = [](const Test &T) {
    return verdictFor(T.Evidence->LogRatio, T.Outcome->Direction) ==
           Verdict::Worse;
  };
  auto Add = [&](Finding &F, double Share) {
    if (!F.Evidence)
      return;
    const Test &T = Tests.emplace_back(&F.Outcome, &*F.Evidence,
                                       F.Evidence->PValue / Share);
    double &Least = (IsWorse(T) ? IfWorse : IfBetter).back();
    Least = std::min(Least, T.PValue);
  };
  for (Finding &F : Findings) {
    if (!F.Evidence || !F.isJudged())
      continue;
    IfWorse.push_back(1);
    IfBetter.push_back(1);
    Add(F, F.HasLatency ? 1 - LatencyShare : 1);
    if (F.ByLatency)
      Add(*F.ByLatency, LatencyShare);
  }
  double WorseLevel = holmLevel(IfWorse, Judging.Alpha),
         BetterLevel = holmLevel(IfBetter, Judging.Alpha);
  for (const Test &T : Tests)
    conclude(*T.Outcome, *T.Evidence,
             T.PValue <= (IsWorse(T) ? WorseLevel : BetterLevel),
             Judging.Alpha / IfWorse.size(), Judging);

  for (Finding &F : Findings) {
    if (F.ByLatency)
      adoptLatency(F);
    if (F.isJudged() && F.Evidence && F.Outcome.Result == Verdict::Inconclusive)
      weighDoubt(F, *F.Evidence, Judging.Alpha / IfWorse.size());
    if (F.isJudged() && F.isImplausible())
      F.Outcome.Reason =
          std::string("the gain is over 100-fold, so check that the work is "
                      "still done") +
          (F.IsCandidate ? "" : "; it is left out of the summary");
  }
}
