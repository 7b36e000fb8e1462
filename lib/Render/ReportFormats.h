//===- ReportFormats.h - The formats of a report ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The printers among which writeReport() chooses.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_RENDER_REPORTFORMATS_H
#define GPUBENCH_LIB_RENDER_REPORTFORMATS_H

#include "gpubench/Compare/Report.h"
#include "gpubench/Output/TextPrinter.h"
#include "gpubench/Report/RecordSink.h"
#include "gpubench/Support/JSONWriter.h"

namespace gpubench {

/// Of a long report these print the start of each list, and say what they left
/// out. The Markdown fits in a comment on GitHub.
void printTableReport(raw_ostream &OS, const Report &Results, TextStyle Style);
void printMarkdownReport(raw_ostream &OS, const Report &Results);

/// One self-contained file.
void printHTMLReport(raw_ostream &OS, const Report &Results);
void printJUnitReport(raw_ostream &OS, const Report &Results);

/// These write one record of the kind "comparison", "summary" or "fast_p".
void writeComparison(json::Writer &W, const Comparison &C,
                     const Report &Results);
void writeSummary(json::Writer &W, const GroupSummary &Group,
                  const Report &Results);
void writeFastShare(json::Writer &W, const FastShare &Share);

/// Writes a row for each comparison.
Error writeCSVReport(const Report &Results, const std::string &Path);

} // namespace gpubench

#endif // GPUBENCH_LIB_RENDER_REPORTFORMATS_H
