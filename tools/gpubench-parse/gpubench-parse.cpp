//===- gpubench-parse.cpp - Import results --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads the output of benchmarking tools and writes records.
///
//===----------------------------------------------------------------------===//

#include "ImportOptions.h"
#include "OptionValues.h"
#include "Tool.h"
#include "gpubench/Report/OutputHold.h"
#include "gpubench/Report/RowWriter.h"
#include "gpubench/Support/Error.h"
#include "llvm/Support/Process.h"

using namespace gpubench;
namespace cl = llvm::cl;

static cl::list<std::string> Inputs(cl::Positional, cl::cat(inputCategory()),
                                    cl::desc("[<file, directory or ->...]"));
static cl::opt<bool> ListFormats("list-formats", cl::cat(inputCategory()),
                                 cl::desc("List the formats that can be read"));
static cl::list<std::string> Params("param", cl::cat(outputCategory()),
                                    cl::value_desc("key=value"),
                                    cl::desc("Add a parameter to every case"));

static Error printFormats(OutputOptions Output) {
  if (Output.Path == "-" && !Output.Format)
    Output.Format = OutputFormat::Table;
  return writeRows(Output, {"format", "description"}, [](RowVisitor Visit) {
    for (FormatInfo Format : listFormats())
      Visit({{"format", Format.Name}, {"description", Format.Description}});
    return Error::success();
  });
}

static Expected<Outcome> convert(ArrayRef<std::string> Paths,
                                 ImportOptions Opts,
                                 const OutputOptions &Output,
                                 Console &Messages) {
  Expected<std::unique_ptr<RecordSink>> Sink = RecordSink::create(Output);
  if (!Sink)
    return Sink.takeError();
  Opts.KeepsText = Output.format() == OutputFormat::JSONLines ||
                   Output.format() == OutputFormat::JSON;
  ImportMessages Observer(Messages);
  Loader Results(std::move(Opts), Observer);
  for (const std::string &Path : Paths)
    if (Error E =
            Results.load(Path, [&](Record &R) { return (*Sink)->write(R); }))
      return E;

  const ImportTally &Tally = Results.tally();
  if (Tally.NumErrors != 0 && Tally.NumKept == 0)
    return Outcome::CouldNotRun;
  StringRef Lack = Tally.NumErrors ? "not all of the input could be read"
                   : Tally.NumKept ? ""
                   : Tally.NumRead ? "no result satisfies --where"
                                   : "the input holds no results";
  if (!Lack.empty())
    if (Error E = OutputHold(Output).checkEnded(Lack))
      return E;
  if (Error E = (*Sink)->finish())
    return E;
  if (Tally.NumKept == 0)
    Messages.warning(Lack);
  return Tally.NumErrors ? Outcome::CouldNotRun : Outcome::Done;
}

static Expected<Outcome> run(Console &Messages) {
  Expected<CommonOptions> Common = CommonOptions::fromCommandLine();
  if (!Common)
    return Common.takeError();
  if (ListFormats) {
    if (Error E = printFormats(Common->Output))
      return E;
    return Outcome::Done;
  }

  std::vector<std::string> Paths = Inputs;
  if (Paths.empty() && llvm::sys::Process::StandardInIsUserInput())
    return makeError(
        "no input was given; name a file or a directory, or see --help");
  if (Paths.empty())
    Paths.emplace_back("-");
  Expected<ImportOptions> Opts = readImportOptions(*Common);
  if (!Opts)
    return Opts.takeError();
  if (Error E = firstError(readAssignments(Params).moveInto(Opts->Params),
                           checkNotInput(Common->Output, Paths)))
    return E;
  return convert(Paths, std::move(*Opts), Common->Output, Messages);
}

int main(int Argc, char **Argv) {
  offerFormat(OutputFormat::TritonJSON, "triton-json",
              "A list in the manner of Triton's benchmarks");
  offerFormat(OutputFormat::GoogleBenchmark, "google-benchmark",
              "Google Benchmark's JSON");
  offerFormat(OutputFormat::KernelBench, "kernelbench",
              "KernelBench's eval_results.json");
  return runTool(Argc, Argv,
                 {"gpubench-parse",
                  "Turn the output of benchmarking tools into records\n"},
                 run);
}
