//===- ReportWriter.cpp - Writing comparisons -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses the format of a report.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Render/ReportWriter.h"
#include "ReportFormats.h"
#include "gpubench/Output/OutputFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace gpubench;

OutputFormat gpubench::reportFormat(const OutputOptions &Output) {
  if (!Output.Format &&
      llvm::sys::path::extension(Output.Path).equals_insensitive(".xml"))
    return OutputFormat::JUnit;
  return Output.chosenFormat().value_or(OutputFormat::Table);
}

void gpubench::printJSONReport(raw_ostream &OS, const Report &Results,
                               bool AsArray) {
  llvm::ListSeparator Separator(AsArray ? ",\n" : "\n");
  auto Print = [&](auto Write, const auto &Items) {
    for (const auto &Item : Items) {
      std::string Line;
      json::Writer W(Line);
      Write(W, Item, Results);
      OS << Separator << Line;
    }
  };
  OS << (AsArray ? "[\n" : "");
  Print(writeComparison, Results.Comparisons);
  Print(writeSummary, Results.Groups);
  Print([](json::Writer &W, const FastShare &Share,
           const Report &) { writeFastShare(W, Share); },
        Results.FastShares);
  OS << (AsArray ? "\n]\n" : "\n");
}

Error gpubench::writeReport(const Report &Results,
                            const OutputOptions &Output) {
  OutputFormat Format = reportFormat(Output);
  if (Format == OutputFormat::CSV)
    return writeCSVReport(Results, Output.Path);
  std::unique_ptr<OutputFile> Out;
  if (Error E = OutputFile::create(Output.Path).moveInto(Out))
    return E;
  switch (Format) {
  case OutputFormat::Table:
    printTableReport(*Out, Results, Out->textStyle(/*Markdown=*/false));
    break;
  case OutputFormat::Markdown:
    printMarkdownReport(*Out, Results);
    break;
  case OutputFormat::HTML:
    printHTMLReport(*Out, Results);
    break;
  case OutputFormat::JUnit:
    printJUnitReport(*Out, Results);
    break;
  default:
    printJSONReport(*Out, Results, Format == OutputFormat::JSON);
  }
  return Out->close();
}
