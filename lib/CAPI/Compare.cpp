//===- Compare.cpp - Comparisons in the C interface -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Handles.h"
#include "gpubench/Compare/Comparer.h"
#include "gpubench/Render/ReportWriter.h"
#include "gpubench/Support/Error.h"

using namespace gpubench;

// NOLINTBEGIN(readability-identifier-naming)

struct gpubench_report {
  Report Results;
  std::string Text;
};

gpubench_error *gpubench_compare(const gpubench_records *base,
                                 const gpubench_records *candidate,
                                 const gpubench_options *options,
                                 gpubench_report **report) {
  *report = nullptr;
  CompareOptions Opts = orDefaults(options).Compare;
  Opts.Gate.IsEnabled |= Opts.Gate.IsStrict;
  if (!candidate && Opts.Pairing.SplitKey.empty())
    Opts.Pairing.SplitKey = "variant";
  Comparer Sides(Opts);
  for (auto [Label, Side] :
       {std::pair("base", base), std::pair("new", candidate)}) {
    if (!Side)
      continue;
    Sides.beginInput(Label);
    for (Record R : Side->Items) {
      if (Opts.Judging.Statistic)
        recenter(R, *Opts.Judging.Statistic);
      Sides.add(std::move(R));
    }
  }
  Expected<Report> Results = Sides.finish();
  if (Results)
    *report = new gpubench_report{std::move(*Results)};
  return toHandle(Results.takeError());
}

void gpubench_report_free(gpubench_report *report) { delete report; }

const char *gpubench_report_json(gpubench_report *report) {
  if (report->Text.empty()) {
    llvm::raw_string_ostream OS(report->Text);
    printJSONReport(OS, report->Results, /*AsArray=*/false);
  }
  return report->Text.c_str();
}

int gpubench_report_status(const gpubench_report *report) {
  GateOutcome Gate = report->Results.gateOutcome();
  if (Gate == GateOutcome::Blocked || Gate == GateOutcome::Undecided)
    return 1;
  return Gate == GateOutcome::Failed ? 3 : 0;
}

gpubench_error *gpubench_report_write(const gpubench_report *report,
                                      const char *path, const char *format) {
  Expected<OutputOptions> Output = readOutput(path, format);
  if (!Output)
    return toHandle(Output.takeError());
  if (Output->Format == OutputFormat::TritonJSON ||
      Output->Format == OutputFormat::GoogleBenchmark ||
      Output->Format == OutputFormat::KernelBench)
    return toHandle(
        makeError(Twine("a comparison cannot be written as ") + format));
  return toHandle(writeReport(report->Results, *Output));
}

// NOLINTEND(readability-identifier-naming)
