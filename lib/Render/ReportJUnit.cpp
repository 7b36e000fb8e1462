//===- ReportJUnit.cpp - Reports as JUnit XML -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Writes a test suite for each group and a test case for each comparison.
///
//===----------------------------------------------------------------------===//

#include "ReportFormats.h"
#include "ReportWording.h"
#include "gpubench/Output/DisplayText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace gpubench;

/// XML cannot hold most control characters even as references, so they are
/// spelled out.
static std::string escape(StringRef Text) {
  std::string Escaped;
  llvm::raw_string_ostream OS(Escaped);
  llvm::printHTMLEscaped(escapeControls(Text), OS);
  return Escaped;
}

static std::string attribute(StringRef Name, const Twine &Value) {
  return (" " + Name + "=\"" + escape(Value.str()) + "\"").str();
}

namespace {
struct Tally {
  size_t NumTests = 0, NumFailures = 0, NumErrors = 0, NumSkipped = 0;
};
} // namespace

static bool isSkipped(const Comparison &C) {
  return !C.FailsGate && !C.IsDetail &&
         llvm::is_contained({Verdict::Inconclusive, Verdict::Skipped,
                             Verdict::Missing, Verdict::Failed},
                            C.Result);
}

static Tally tally(ArrayRef<Comparison> Cases, size_t NumErrors = 0) {
  Tally Counts{.NumTests = Cases.size() + NumErrors, .NumErrors = NumErrors};
  for (const Comparison &C : Cases) {
    Counts.NumFailures += C.FailsGate;
    Counts.NumSkipped += isSkipped(C);
  }
  return Counts;
}

static std::string suiteAttributes(StringRef Name, const Tally &Counts) {
  return attribute("name", Name) + attribute("tests", Twine(Counts.NumTests)) +
         attribute("failures", Twine(Counts.NumFailures)) +
         attribute("errors", Twine(Counts.NumErrors)) +
         attribute("skipped", Twine(Counts.NumSkipped));
}

/// The first line sums it up.
static SmallVector<std::string> describe(const Comparison &C) {
  SmallVector<std::string> Lines;
  if (C.Base.Value && C.New.Value && C.Result != Verdict::Failed)
    Lines.push_back(StringRef(C.MetricName + " " +
                              describeValue(C.Base.Value, C.Unit) + " to " +
                              describeValue(C.New.Value, C.Unit) + " " +
                              describeChangeOf(C) + " " + describeBoundsOf(C))
                        .rtrim()
                        .str());
  if (!C.Reason.empty())
    Lines.append(splitDisplayLines(C.Reason));
  if (Lines.empty())
    Lines.emplace_back();
  Lines.front().insert(0, toString(C.Result).str() + ": ");
  if (std::string Causes = describeCauses(C); !Causes.empty())
    Lines.push_back(std::move(Causes));
  for (const HistoryStep &Step : C.Steps)
    Lines.push_back("step: " + describeStep(C, Step));
  for (const Warning &W : C.Warnings)
    Lines.push_back(W.Code + ": " + W.Message);
  return Lines;
}

static std::string joinLines(ArrayRef<std::string> Lines) {
  return llvm::join(llvm::map_range(Lines, escape), "\n");
}

static void printCase(raw_ostream &OS, const Comparison &C, StringRef Suite) {
  SmallVector<std::string> Lines = describe(C);
  std::string Message = attribute("message", Lines.front());
  OS << "    <testcase" << attribute("classname", Suite)
     << attribute("name", describeCase(C.Name, C.Params)) << ">\n";
  if (isSkipped(C))
    OS << "      <skipped" << Message << "/>\n";
  if (C.FailsGate)
    OS << "      <failure" << attribute("type", toString(C.Result)) << Message
       << '>' << joinLines(Lines) << "</failure>\n";
  else
    OS << "      <system-out>" << joinLines(Lines) << "</system-out>\n";
  OS << "    </testcase>\n";
}

static void printObstacles(raw_ostream &OS, ArrayRef<std::string> Obstacles) {
  constexpr StringLiteral Suite = "gate";
  OS << "  <testsuite" << suiteAttributes(Suite, tally({}, Obstacles.size()))
     << ">\n";
  for (const std::string &Obstacle : Obstacles)
    OS << "    <testcase" << attribute("classname", Suite)
       << attribute("name", Obstacle) << ">\n      <error"
       << attribute("message", "the gate cannot pass: " + Obstacle)
       << "/>\n    </testcase>\n";
  OS << "  </testsuite>\n";
}

void gpubench::printJUnitReport(raw_ostream &OS, const Report &Results) {
  ArrayRef<Comparison> Rest = Results.Comparisons;
  std::vector<std::string> Obstacles = Results.whyGateCannotPass();
  // No case shows this failure.
  for (const GroupSummary &Group : Results.Groups)
    if (Group.FailsGate && !Results.numFailing())
      Obstacles.push_back("the geometric mean of '" + Group.Name +
                          "' is worse: " + describeChangeOf(Group));
  OS << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites"
     << suiteAttributes("gpubench-compare", tally(Rest, Obstacles.size()))
     << ">\n";
  if (!Obstacles.empty())
    printObstacles(OS, Obstacles);
  while (!Rest.empty()) {
    size_t Group = Rest.front().Group;
    ArrayRef<Comparison> InGroup =
        Rest.take_while([&](const Comparison &C) { return C.Group == Group; });
    Rest = Rest.drop_front(InGroup.size());
    StringRef Suite = Results.Groups[Group].Name;
    OS << "  <testsuite" << suiteAttributes(Suite, tally(InGroup)) << ">\n";
    for (const Comparison &C : InGroup)
      printCase(OS, C, Suite);
    if (!Results.Notes.empty())
      OS << "    <system-out>" << joinLines(Results.Notes) << "</system-out>\n";
    OS << "  </testsuite>\n";
  }
  OS << "</testsuites>\n";
}
