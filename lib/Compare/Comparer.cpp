//===- Comparer.cpp - Comparing records -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Puts pairing, judging, summaries and the gate in order.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Compare/Comparer.h"
#include "Candidates.h"
#include "Conditions.h"
#include "History.h"
#include "gpubench/Support/Units.h"

using namespace gpubench;

Comparer::Comparer(CompareOptions Opts)
    : Opts(std::move(Opts)), Results(std::make_unique<Collection>()) {}

Comparer::~Comparer() = default;

void Comparer::beginInput(StringRef Label) { Results->beginInput(Label); }

void Comparer::passOver(const Record &R) {
  if (!R.Kind.empty())
    return;
  Results->count(R);
  Results->setFiltered();
}

void Comparer::add(Record R) {
  if (!R.Kind.empty())
    return;
  Results->count(R);
  Results->add(std::move(R), Opts);
}

static bool failsGate(const Finding &F, const GateOptions &Gate) {
  if (F.Outcome.IsDetail)
    return false;
  switch (F.Outcome.Result) {
  case Verdict::Worse:
    return true;
  case Verdict::Failed:
    return !(Gate.AllowsFailed && F.BaseFailed);
  case Verdict::Missing:
    return !Gate.AllowsMissing;
  case Verdict::Inconclusive:
    return Gate.IsStrict && !(Gate.AllowsFailed && F.BaseFailed);
  default:
    return false;
  }
}

/// Only a change needs explaining, though any candidate can be improved.
static void dropNeedlessCauses(Finding &F) {
  Comparison &C = F.Outcome;
  if (C.Result == Verdict::Worse || C.Result == Verdict::Better)
    return;
  C.AlsoChanged.clear();
  if (!F.IsCandidate)
    C.Why.reset();
}

static void noteAssumption(ArrayRef<Finding> Findings, Report &Out) {
  auto CountOf = [&](Method Basis, bool IsHostNoise = false) {
    return llvm::count_if(Findings, [&](const Finding &F) {
      return F.isJudged() && F.Outcome.Basis == Basis && F.Evidence &&
             F.Evidence->IsHostNoise == IsHostNoise;
    });
  };
  auto Note = [&](size_t Count, const Twine &Assumption) {
    if (Count)
      Out.Notes.push_back(
          (Twine(Count) + (Count == 1 ? " case has" : " cases have") +
           " under three runs a side, or runs that are all alike, so alpha "
           "rests on the assumption that runs differ by " +
           Assumption)
              .str());
  };
  Note(CountOf(Method::TimerFloor),
       "no more than the timer's measured noise floor");
  Note(CountOf(Method::AssumedNoise),
       formatPercent(Out.Opts.Judging.Noise.value_or(Criteria::DefaultNoise)) +
           " (--noise)");
  Note(CountOf(Method::AssumedNoise, /*IsHostNoise=*/true),
       formatPercent(HostDeviation) + " in the host's part of their time");
}

/// Says what widened the errors, and if the floors hide a change of the
/// threshold's size.
static void noteReach(ArrayRef<Finding> Findings, Report &Out) {
  const Criteria &Judging = Out.Opts.Judging;
  size_t NumJudged = llvm::count_if(Findings, std::mem_fn(&Finding::isJudged));
  size_t NumOnOtherCards = 0;
  std::vector<double> ClockGaps, Reaches;
  for (const Finding &F : Findings) {
    if (!F.Evidence || !F.isJudged())
      continue;
    const Estimate &Evidence = *F.Evidence;
    NumOnOtherCards += Evidence.CardError > 0;
    if (Evidence.clockGap() > 0)
      ClockGaps.push_back(Evidence.clockGap());
    if (Evidence.HasFloors)
      Reaches.push_back(Evidence.smallestVisible(Judging.Alpha / NumJudged));
  }
  if (NumOnOtherCards)
    Out.Notes.push_back("the error of " + countOf(NumOnOtherCards, "case") +
                        " is widened, as the sides ran on different cards");
  if (!ClockGaps.empty())
    Out.Notes.push_back(
        "the error of " + countOf(ClockGaps.size(), "case") +
        " is widened, as the sides ran at clocks that differ by up to " +
        formatPercent(Distribution(ClockGaps).max()));
  if (Reaches.empty())
    return;
  Distribution Reach(Reaches);
  if (Reach.max() > Judging.Threshold)
    Out.Notes.push_back(
        "between these runs a change of " + formatPercent(Judging.Threshold) +
        " cannot be seen in every case: it takes " +
        formatPercent(Reach.median()) + " in a typical one, and up to " +
        formatPercent(Reach.max()) + "; interleave the sides to see less");
}

static Expected<std::vector<Finding>> examineAll(ArrayRef<PairedCase> Cases,
                                                 Report &Out) {
  if (!Out.Opts.Pairing.HistoryKey.empty())
    return examineHistory(Cases, Out);
  std::vector<Finding> Findings;
  Findings.reserve(Cases.size());
  for (const PairedCase &Case : Cases)
    Findings.push_back(examine(Case, Out.Opts.Judging));
  return Findings;
}

/// The part of alpha that is left to the cases if the summaries take half. That
/// of unpaired cases costs nothing: it takes their errors to be shared, and as
/// far as they are, the cases together raise fewer alarms than Holm allows.
static double shareOfCases(ArrayRef<Finding> Findings) {
  auto IsPaired = [](const Finding &F) {
    return F.Outcome.Basis == Method::Paired;
  };
  return llvm::count_if(Findings, IsPaired) > 1 ? 0.5 : 1;
}

static void findDoubts(ArrayRef<Finding> Findings, Report &Out) {
  if (llvm::none_of(Findings, std::mem_fn(&Finding::isJudged)))
    Out.Doubts.emplace_back("no pair could be judged");
  for (const Finding &F : Findings) {
    const Comparison &C = F.Outcome;
    bool LacksBase = C.Result == Verdict::Inconclusive && !C.Base.Value &&
                     !Out.Opts.Gate.AllowsFailed;
    if (LacksBase || !F.Doubt.empty())
      Out.Doubts.push_back(
          "'" + describeCase(C.Name, C.Params) + "' " +
          (LacksBase ? "has no base that can be built and started; if the new "
                       "side mends that, pass --allow-failed"
                     : F.Doubt));
  }
}

/// Gives the verdicts of the cases and of their groups.
static void judgeAll(MutableArrayRef<Finding> Findings, Report &Out) {
  const Criteria &Judging = Out.Opts.Judging;
  auto Decide = [&](MutableArrayRef<Finding> Family) {
    Criteria ForCases = Judging;
    ForCases.Alpha *= shareOfCases(Family);
    decide(Family, ForCases);
  };
  // A candidate's verdict must not depend on how many others were tried. Only
  // a gate draws one conclusion from them all.
  bool AreGroupsApart = Out.isRanking() && !Out.Opts.Gate.IsEnabled;
  if (!AreGroupsApart)
    Decide(Findings);
  for (auto [Index, Group] : llvm::enumerate(Out.Groups)) {
    size_t Count = Findings
                       .take_while([Index = Index](const Finding &F) {
                         return F.Outcome.Group == Index;
                       })
                       .size();
    if (AreGroupsApart)
      Decide(Findings.take_front(Count));
    summarize(Findings.take_front(Count), Judging.Threshold,
              Judging.Alpha / 2 / (AreGroupsApart ? 1 : Out.Groups.size()),
              Group);
    Findings = Findings.drop_front(Count);
  }
}

static Expected<std::vector<PairedCase>>
pairAll(Collection &Results, std::vector<Entrant> &Entrants, Report &Out) {
  Expected<bool> IsRanking = wantsRanking(Results, Out.Opts.Pairing);
  if (!IsRanking)
    return IsRanking.takeError();
  if (!*IsRanking)
    return pairCases(Results, Out);
  Results.splitByVariant();
  return pairCandidates(Results, Entrants, Out);
}

Expected<Report> Comparer::finish() {
  Report Out{Opts};
  std::vector<PairedCase> Cases;
  std::vector<Entrant> Entrants;
  std::vector<Finding> Findings;
  Results->completeTraces(Opts);
  Out.Notes = Results->reconcile();
  if (Error E = Results->checkNames(Opts))
    return E;
  if (Error E = pairAll(*Results, Entrants, Out).moveInto(Cases))
    return E;
  if (Error E = checkConditions(Cases, Out))
    return E;
  alignTimes(Cases, Out);
  if (Error E = examineAll(Cases, Out).moveInto(Findings))
    return E;
  judgeAll(Findings, Out);
  noteAssumption(Findings, Out);
  noteReach(Findings, Out);

  bool GatesShort = Opts.Gate.IsEnabled && !Opts.Gate.AllowsMissing;
  llvm::append_range(GatesShort ? Out.Obstacles : Out.Notes,
                     Results->findShortInputs());
  findDoubts(Findings, Out);
  Out.Comparisons.reserve(Findings.size());
  for (Finding &F : Findings) {
    F.Outcome.FailsGate = failsGate(F, Opts.Gate);
    dropNeedlessCauses(F);
    explainHistory(F.Outcome, Opts.Judging);
    Out.Comparisons.push_back(std::move(F.Outcome));
  }
  if (Out.isRanking())
    rankCandidates(Cases, Entrants, Out);
  return Out;
}
