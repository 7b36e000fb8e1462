//===- ReportText.cpp - Reports as a table or Markdown --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Arranges the sections, and decides how much of each is shown.
///
//===----------------------------------------------------------------------===//

#include "RankingText.h"
#include "ReportFormats.h"
#include "gpubench/Support/Units.h"
#include "llvm/Support/raw_ostream.h"

using namespace gpubench;

/// Reasons take more room than rows do, and repeat each other.
static constexpr size_t MostRemarks = 10;

void gpubench::printTableReport(raw_ostream &OS, const Report &Results,
                                TextStyle Style) {
  constexpr size_t MostRows = 50, MostExamples = 3;
  // A tally of several groups is the answer, and must stay on the screen.
  bool IsTally = Results.Opts.Judging.Tolerance && Results.Groups.size() > 1 &&
                 Results.Comparisons.size() > MostRows;
  ReportSections Sections(Results);
  std::vector<const Comparison *> Cases = Sections.changed();
  llvm::append_range(Cases, Sections.unchanged());

  TextPrinter Out(OS, Style);
  Out.paragraph(Sections.headline());
  Sections.printOverview(Out, MostRows);
  if (Results.isRanking())
    printRanking(Out, Results, Sections, MostRows);
  else
    Sections.printCases(Out, Cases, IsTally ? MostExamples : MostRows);
  Sections.printRemarks(Out, IsTally ? 1 : MostRemarks);
  Sections.printNotes(Out, MostRemarks);
  // By now the first line has left the screen.
  constexpr size_t ScreenRows = 20;
  if (Results.Comparisons.size() > ScreenRows)
    Out.paragraph(Sections.headline());
}

static std::string renderMarkdown(const Report &Results,
                                  const ReportSections &Sections,
                                  size_t MostChanged, size_t MostUnchanged) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  TextPrinter Out(OS, {.Markdown = true});
  OS << "### ";
  Out.paragraph(Sections.headline());
  Sections.printOverview(Out, MostChanged);
  if (Results.isRanking())
    printRanking(Out, Results, Sections, MostChanged);
  else
    Sections.printCases(Out, Sections.changed(), MostChanged);
  Sections.printRemarks(Out, std::min(MostChanged, MostRemarks));
  if (size_t Count = Sections.unchanged().size()) {
    OS << "\n<details><summary>" << countOf(Count, "case")
       << " with no change</summary>\n";
    Sections.printCases(Out, Sections.unchanged(), MostUnchanged);
    OS << "\n</details>\n";
  }
  Sections.printNotes(Out, std::min(MostChanged, MostRemarks));
  return Text;
}

void gpubench::printMarkdownReport(raw_ostream &OS, const Report &Results) {
  // GitHub takes 65,536 characters. The rest is for what a script adds.
  constexpr size_t MostBytes = 64000, MostRows = 1000;
  ReportSections Sections(Results);
  size_t MostChanged = MostRows, MostUnchanged = MostRows;
  std::string Text =
      renderMarkdown(Results, Sections, MostChanged, MostUnchanged);
  while (Text.size() > MostBytes && MostChanged != 0) {
    size_t &Limit = MostUnchanged != 0 ? MostUnchanged : MostChanged;
    Limit = Limit * 2 / 3;
    Text = renderMarkdown(Results, Sections, MostChanged, MostUnchanged);
  }
  OS << Text;
}
