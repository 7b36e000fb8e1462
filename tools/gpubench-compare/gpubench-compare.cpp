//===- gpubench-compare.cpp - Compare results -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads two sets of results, reports what changed, and gates on it.
///
//===----------------------------------------------------------------------===//

#include "ImportOptions.h"
#include "OptionValues.h"
#include "Tool.h"
#include "gpubench/Compare/Comparer.h"
#include "gpubench/Render/ReportWriter.h"
#include "gpubench/Support/Error.h"
#include "llvm/Support/Process.h"

using namespace gpubench;
namespace cl = llvm::cl;

static cl::OptionCategory PairCat("Pairing options");
static cl::OptionCategory VerdictCat("Verdict options");
static cl::OptionCategory GateCat("Gate options");

static cl::list<std::string> Inputs(cl::Positional, cl::cat(inputCategory()),
                                    cl::desc("<base> <new> | [<input>]"));

static TextOption
    Split("split", cl::cat(PairCat), cl::value_desc("key"),
          cl::desc("Tell the sides of one input apart by a parameter, name or "
                   "context.KEY (default: variant)"));
static TextOption Base(
    "base", cl::cat(PairCat), cl::value_desc("value"),
    cl::desc("The value of that key which is the base (default: the first)"));
static TextOption Suffix(
    "suffix", cl::cat(PairCat), cl::value_desc("suffix"),
    cl::desc("Make each value of that key the base of itself plus <suffix>"));
static TextOption
    History("history", cl::cat(PairCat), cl::value_desc("key"),
            cl::desc("Follow each case over <key>, such as context.commit"));
static cl::list<std::string>
    Ignore("ignore", cl::cat(PairCat), cl::CommaSeparated,
           cl::value_desc("key,..."),
           cl::desc("Leave these parameters out of the pairing"));
static cl::list<std::string>
    GroupBy("group-by", cl::cat(PairCat), cl::CommaSeparated,
            cl::value_desc("key,..."),
            cl::desc("Give a summary for each value of these keys"));
static cl::opt<bool> Force(
    "force", cl::cat(PairCat),
    cl::desc("Compare results of different timers, cache modes or loads"));

static TextOption
    MetricName("metric", cl::cat(VerdictCat), cl::value_desc("name"),
               cl::desc("Compare this metric (default: the primary one)"));
static TextOption
    Threshold("threshold", cl::cat(VerdictCat), cl::value_desc("share"),
              cl::desc("The smallest change that matters (default: 1%)"));
static TextOption Alpha(
    "alpha", cl::cat(VerdictCat), cl::value_desc("chance"),
    cl::desc(
        "The chance that an unchanged suite fails the gate (default: 0.01)"));
static TextOption Noise(
    "noise", cl::cat(VerdictCat), cl::value_desc("share"),
    cl::desc("The deviation between runs to assume with under three runs a "
             "side (default: the timer's floor on a GPU, and otherwise 5%)"));
static TextOption
    Tolerance("tolerance", cl::cat(VerdictCat), cl::value_desc("amount"),
              cl::desc("Use no statistics: a change of more than <amount>, in "
                       "the metric's unit, is a win or a loss"));

static cl::opt<bool>
    Gate("gate", cl::cat(GateCat),
         cl::desc("Exit with 3 if a case is worse, failed or missing"));
static cl::opt<bool> Strict("strict", cl::cat(GateCat),
                            cl::desc("Gate on inconclusive cases too"));
static cl::opt<bool>
    AllowMissing("allow-missing", cl::cat(GateCat),
                 cl::desc("Let missing cases and short inputs pass"));
static cl::opt<bool>
    AllowFailed("allow-failed", cl::cat(GateCat),
                cl::desc("Let cases pass that failed in the base too"));

static Error readCriteria(Criteria &Judging) {
  std::optional<double> Least, Chance;
  if (Error E = firstError(
          readFraction(Threshold, Least), readFraction(Alpha, Chance),
          readFraction(Noise, Judging.Noise),
          readNumber(Tolerance, Judging.Tolerance),
          checkExclusive(Tolerance, Alpha), checkExclusive(Tolerance, Noise)))
    return E;
  if (Chance == 0)
    return badValue(Alpha, "a chance above 0", Alpha);
  Judging.MetricName = MetricName;
  Judging.Threshold = Least.value_or(Judging.Threshold);
  Judging.Alpha = Chance.value_or(Judging.Alpha);
  return Error::success();
}

static Error readPairing(size_t NumInputs, PairingOptions &Opts) {
  if (Error E = firstError(
          checkExclusive(Base, Suffix), checkExclusive(History, Split),
          checkExclusive(History, Base), checkExclusive(History, Suffix)))
    return E;
  for (const TextOption *Opt : {&Split, &Suffix, &History})
    if (Opt->getNumOccurrences() && Opt->empty())
      return badValue(*Opt, "a value", "");
  Opts = {.SplitKey = Split,
          .Suffix = Suffix,
          .HistoryKey = History,
          .IgnoredKeys = Ignore,
          .GroupKeys = GroupBy,
          .Force = Force};
  if (Base.getNumOccurrences())
    Opts.BaseValue = Base;
  if (!History.empty() || !Split.empty())
    return Error::success();
  if (NumInputs == 1 || Opts.BaseValue || !Suffix.empty())
    Opts.SplitKey = "variant";
  return Error::success();
}

static Expected<ImportTally> readInputs(ArrayRef<std::string> Paths,
                                        ImportOptions Opts, Comparer &Sides,
                                        Console &Messages) {
  // The comparer must see every record to tell whether a job is whole.
  std::optional<Filter> Where = std::exchange(Opts.Where, std::nullopt);
  ImportMessages Observer(Messages);
  Loader Reader(std::move(Opts), Observer);
  for (const std::string &Path : Paths) {
    Sides.beginInput(Path == "-" ? "<stdin>" : Path);
    if (Error E = Reader.load(Path, [&](Record &R) -> Error {
          Expected<bool> IsKept = Where ? Where->matches(R) : true;
          if (IsKept)
            *IsKept ? Sides.add(std::move(R)) : Sides.passOver(R);
          return IsKept.takeError();
        }))
      return E;
  }
  return Reader.tally();
}

static Expected<Outcome> conclude(const Report &Results,
                                  const OutputOptions &Output,
                                  Console &Messages) {
  if (Error E = writeReport(Results, Output))
    return E;
  // Any other report goes to a file or a program, and a log must still say why
  // the gate failed.
  bool IsSeen =
      Output.Path == "-" && reportFormat(Output) == OutputFormat::Table;
  if (!IsSeen)
    for (const std::string &Note : Results.Notes)
      Messages.note(Note);
  if (std::string Text = describeBlindSpot(Results); !IsSeen && !Text.empty())
    Messages.note("the gate passed, but " + Text);
  for (const std::string &Obstacle : Results.whyGateCannotPass())
    Messages.error("the gate cannot pass: " + Obstacle);
  GateOutcome Result = Results.gateOutcome();
  if (Result == GateOutcome::Blocked || Result == GateOutcome::Undecided)
    return Outcome::CouldNotRun;
  if (Result != GateOutcome::Failed)
    return Outcome::Done;
  if (!IsSeen && Results.numFailing())
    Messages.error(Twine(Results.numFailing()) + " of " +
                   Twine(Results.Comparisons.size()) +
                   " cases failed the gate");
  else if (!IsSeen)
    Messages.error("the geometric mean of the cases failed the gate");
  return Outcome::Regression;
}

static Expected<Outcome> run(Console &Messages) {
  Expected<CommonOptions> Common = CommonOptions::fromCommandLine();
  if (!Common)
    return Common.takeError();
  std::vector<std::string> Paths = Inputs;
  if (Paths.empty() && llvm::sys::Process::StandardInIsUserInput())
    return makeError(
        "no input was given; name a base and a new input, or see --help");
  if (Paths.empty())
    Paths.emplace_back("-");
  if (llvm::count(Paths, "-") > 1)
    return makeError("only one input can be standard input");

  CompareOptions Opts{
      .Gate = {Gate || Strict, Strict, AllowMissing, AllowFailed}};
  ImportOptions Import;
  if (Error E = firstError(readImportOptions(*Common).moveInto(Import),
                           readCriteria(Opts.Judging),
                           readPairing(Paths.size(), Opts.Pairing),
                           checkNotInput(Common->Output, Paths)))
    return E;
  Opts.Judging.Statistic = Import.Statistic;
  Import.MetricName = Opts.Judging.MetricName;

  Comparer Sides(std::move(Opts));
  Expected<ImportTally> Tally =
      readInputs(Paths, std::move(Import), Sides, Messages);
  if (!Tally)
    return Tally.takeError();
  // Half a comparison could be taken for a whole one.
  if (Tally->NumErrors)
    return Outcome::CouldNotRun;
  Expected<Report> Results = Sides.finish();
  if (!Results)
    return Results.takeError();
  return conclude(*Results, Common->Output, Messages);
}

int main(int Argc, char **Argv) {
  offerFormat(OutputFormat::JUnit, "junit", "A test case for each comparison");
  return runTool(
      Argc, Argv,
      {"gpubench-compare", "Find what changed between two sets of results\n"},
      run);
}
