//===- ReportWording.cpp - The phrases of a report ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ReportWording.h"
#include "gpubench/Record/Traces.h"
#include "gpubench/Render/ReportWriter.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace gpubench;

static Tone toneOf(Verdict Result) {
  switch (Result) {
  case Verdict::Worse:
  case Verdict::Failed:
  case Verdict::Missing:
    return Tone::Bad;
  case Verdict::Better:
  case Verdict::Fixed:
    return Tone::Good;
  case Verdict::Inconclusive:
    return Tone::Caution;
  default:
    return Tone::Plain;
  }
}

Cell gpubench::verdictCell(Verdict Result) {
  return {toString(Result).str(), toneOf(Result)};
}

bool gpubench::hasOtherOutputs(const Comparison &C) {
  return llvm::any_of(
      C.Warnings, [](const Warning &W) { return W.Code == "outputs-differ"; });
}

static std::string describeCandidates(const Report &Results) {
  SmallVector<std::string> Parts;
  auto Add = [&](StringRef Word, auto Counts) {
    if (size_t Count = llvm::count_if(Results.Groups, Counts))
      Parts.push_back((Twine(Count) + " " + Word).str());
  };
  for (Verdict Result :
       {Verdict::Better, Verdict::Same, Verdict::Inconclusive, Verdict::Worse})
    Add(toString(Result), [&](const GroupSummary &Group) {
      return Group.Rank && Group.Result == Result;
    });
  Add("not ranked", [](const GroupSummary &Group) {
    return !Group.Rank && Group.Result != Verdict::Failed;
  });
  Add("rejected", [](const GroupSummary &Group) {
    return Group.Result == Verdict::Failed;
  });
  return countOf(Results.Groups.size(), "candidate") + " for " +
         (Results.NumTasks > 1
              ? countOf(Results.NumTasks, "task")
              : abridge(Results.Groups.front().Task, LongestName)) +
         ": " + llvm::join(Parts, ", ");
}

static std::string describeCounts(const Report &Results) {
  if (Results.isRanking())
    return describeCandidates(Results);
  SmallVector<std::string> Parts;
  for (Verdict Result : VerdictsByUrgency) {
    size_t Count = 0;
    for (const GroupSummary &Group : Results.Groups)
      Count += Group.count(Result);
    if (Count)
      Parts.push_back((Twine(Count) + " " + toString(Result)).str());
  }
  return llvm::join(Parts, ", ");
}

Cell gpubench::describeOutcome(const Report &Results) {
  std::string Counts = describeCounts(Results);
  if (size_t Count = llvm::count_if(Results.Comparisons, hasOtherOutputs))
    Counts += "; outputs differ in " + countOf(Count, "case");
  switch (Results.gateOutcome()) {
  case GateOutcome::None:
    return {Counts, Tone::Heading};
  case GateOutcome::Passed:
    return {"Gate passed: " + Counts + (Results.couldMiss() ? "; " : "") +
                describeBlindSpot(Results),
            Tone::Good};
  case GateOutcome::Failed:
    return {"Gate failed: " + Counts +
                (Results.numFailing() ? "" : "; their geometric mean is worse"),
            Tone::Bad};
  case GateOutcome::Undecided:
    return {"Gate undecided: " + Counts, Tone::Bad};
  case GateOutcome::Blocked:
    return {"Gate cannot pass: " + Counts, Tone::Bad};
  }
  llvm_unreachable("unknown outcome");
}

std::string gpubench::describeBlindSpot(const Report &Results) {
  std::optional<double> Size = Results.couldMiss();
  if (!Size || Results.gateOutcome() != GateOutcome::Passed)
    return "";
  // Beyond this the figure says no more than the words do.
  constexpr double Boundless = 1000;
  return "a slowdown " +
         (*Size < Boundless ? "of up to " + formatPercent(*Size)
                            : "of any size") +
         " could have been missed";
}

std::string gpubench::displayName(const Comparison &C) {
  return C.IsDetail ? shortenKernelName(C.Name) : C.Name;
}

bool gpubench::isMoreUrgent(const Comparison *A, const Comparison *B) {
  auto Rank = [](const Comparison *C) {
    double Size = C->IsDetail
                      ? C->New.Value.value_or(0) - C->Base.Value.value_or(0)
                      : std::log1p(C->Change.value_or(0));
    // The address keeps ties in the order of the input.
    return std::tuple(
        C->IsDetail,
        llvm::find(VerdictsByUrgency, C->IsDetail ? Verdict::Same : C->Result),
        -std::abs(Size), C);
  };
  return Rank(A) < Rank(B);
}

std::string gpubench::describeCauses(const Comparison &C) {
  std::string Text = describeChanges(C.AlsoChanged);
  if (C.Why)
    Text +=
        (Text.empty() ? "the new side " : "; the new side ") + C.Why->Message;
  return Text;
}

std::string gpubench::describeExclusion(const Comparison &C) {
  return summarizeMessage(C.Rejection ? C.Rejection->Message : C.Reason);
}

std::string gpubench::describeSelection(const FastShare &Share) {
  if (!Share.Keys.empty())
    return Share.Keys.str();
  return Share.IsOfFirstSample ? "sample 0" : "best";
}

std::string gpubench::describePoint(StringRef Label) {
  constexpr size_t HashSize = 40, ShortSize = 10;
  bool IsHash =
      Label.size() >= HashSize && llvm::all_of(Label, llvm::isHexDigit);
  return (IsHash ? Label.take_front(ShortSize) : Label).str();
}

std::string gpubench::describeStep(const Comparison &C,
                                   const HistoryStep &Step) {
  return describeChange(Step.Change, C.Direction, C.Unit) + " at " +
         describePoint(C.Series[Step.Index].At.str());
}

std::string gpubench::drawSparkline(ArrayRef<HistoryPoint> Series,
                                    double LeastRange) {
  static constexpr StringLiteral Blocks[] = {"▁", "▂", "▃", "▄",
                                             "▅", "▆", "▇", "█"};
  constexpr size_t MostBlocks = 24;
  if (Series.empty())
    return "";
  SmallVector<double, MostBlocks> Means;
  for (size_t Left = std::min(Series.size(), MostBlocks); Left != 0; --Left) {
    size_t Count = Series.size() / Left;
    double &Mean = Means.emplace_back(0);
    for (const HistoryPoint &Point : Series.take_front(Count))
      Mean += Point.Value / Count;
    Series = Series.drop_front(Count);
  }
  double Low = *llvm::min_element(Means);
  double Range = std::max(*llvm::max_element(Means) - Low, Low * LeastRange);
  std::string Line;
  for (double Mean : Means) {
    double Height = std::isnormal(Range) ? (Mean - Low) / Range : 0;
    Line += Blocks[std::lround(Height * (std::size(Blocks) - 1))];
  }
  return Line;
}

std::string gpubench::abridge(StringRef Text, size_t MostBytes) {
  if (Text.size() <= MostBytes)
    return Text.str();
  auto CharacterStart = [&](size_t Index) {
    while (Index != 0 && (Text[Index] & 0xc0) == 0x80)
      --Index;
    return Index;
  };
  return (Text.take_front(CharacterStart(MostBytes / 2)) + "…" +
          Text.drop_front(CharacterStart(Text.size() - MostBytes / 2)))
      .str();
}
