//===- Request.cpp - What the user asks for -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Declares and reads the options that only gpubench-tune has.
///
//===----------------------------------------------------------------------===//

#include "Request.h"
#include "ImportOptions.h"
#include "OptionValues.h"
#include "RunOptions.h"
#include "gpubench/Support/Error.h"

using namespace gpubench;
namespace cl = llvm::cl;

static cl::OptionCategory SearchCategory("Search options");

static cl::list<std::string> Specs(cl::Positional, cl::cat(inputCategory()),
                                   cl::desc("<spec, source or directory>..."));
static TextOption
    Replay("replay", cl::cat(inputCategory()), cl::value_desc("file"),
           cl::desc("Search recorded results instead of measuring"));
static TextOption Configs(
    "configs", cl::cat(SearchCategory), cl::value_desc("file"),
    cl::desc("Try only the configurations in this CSV or JSON Lines file"));
static TextOption MetricName(
    "metric", cl::cat(SearchCategory), cl::value_desc("name"),
    cl::desc(
        "Tune for this metric, such as energy (default: the primary one)"));
static cl::opt<StrategyKind> StrategyChoice(
    "strategy", cl::cat(SearchCategory), cl::init(StrategyKind::Auto),
    cl::value_desc("strategy"), cl::desc("How to choose what to try"),
    cl::values(clEnumValN(StrategyKind::Auto, "auto",
                          "By the space and the budget (default)"),
               clEnumValN(StrategyKind::Exhaustive, "exhaustive",
                          "Every configuration"),
               clEnumValN(StrategyKind::Random, "random", "At random"),
               clEnumValN(StrategyKind::Model, "model",
                          "What a model of the results favours")));
static TextOption Budget("budget", cl::cat(SearchCategory), cl::value_desc("n"),
                         cl::desc("Try at most <n> configurations (default: "
                                  "1000; 200 of a command; 40 if sustained)"));
static TextOption
    TimeLimit("time-limit", cl::cat(SearchCategory), cl::value_desc("seconds"),
              cl::desc("Start no trial of a search after this long"));
static cl::opt<uint64_t> Seed("seed", cl::cat(SearchCategory),
                              cl::value_desc("n"),
                              cl::desc("The seed of the search (default: 0)"));
static TextOption
    JournalPath("journal", cl::cat(SearchCategory), cl::value_desc("file"),
                cl::desc("Keep the trials here (default: in the cache)"));
static cl::opt<bool> Fresh("fresh", cl::cat(SearchCategory),
                           cl::desc("Reuse no trial from the journal"));
static cl::opt<bool>
    AcrossAxes("across-axes", cl::cat(SearchCategory),
               cl::desc("Find one configuration for all points of the axes"));
static cl::opt<bool> DryRun(
    "dry-run", cl::cat(SearchCategory),
    cl::desc("Count the space, and estimate the time from a few trials"));
static cl::opt<bool>
    Apply("apply", cl::cat(outputCategory()),
          cl::desc("Keep the winner in the spec's header, and rebuild"));
static TextOption EmitHeader("emit-header", cl::cat(outputCategory()),
                             cl::value_desc("file"),
                             cl::desc("Write the winners as a new C header"));
static TextOption EmitJSON(
    "emit-json", cl::cat(outputCategory()), cl::value_desc("file"),
    cl::desc("Put the winners in a JSON object, keyed by the axes' values"));

static cl::opt<bool>
    List("list", cl::cat(outputCategory()),
         cl::desc("List the configurations instead of trying them"));
static cl::opt<bool>
    ListDevices("list-devices", cl::cat(deviceCategory()),
                cl::desc("List the devices, and why a backend has none"));
static TextOption Runs("runs", cl::cat(measureCategory()), cl::value_desc("n"),
                       cl::desc("Hold the finals in each of <n> fresh "
                                "processes (default: 1, or 4 for a command)"));
static TextOption Parse(
    "parse", cl::cat(measureCategory()), cl::value_desc("format|auto"),
    cl::desc("Read the result from the command's output instead of timing it"));

namespace {
/// An option of gpubench-run that means nothing to a tune. It is declared only
/// to be refused with better advice than the name of the nearest option.
struct ForeignOption {
  ForeignOption(StringRef Name, StringRef Advice)
      : Opt(Name, cl::ReallyHidden, cl::ValueOptional), Advice(Advice) {}

  TextOption Opt;
  StringRef Advice;
};
} // namespace

static ForeignOption ForeignOptions[] = {
    {"interleave", "the finalists are always interleaved, so make the axis a "
                   "'tune' parameter"},
    {"against", "the winner is compared with the spec's 'defaults'; for "
                "another spec or revision, use gpubench-run --against"},
    {"allow-changed-outputs",
     "a configuration whose outputs differ is wrong; if the difference is "
     "rounding, raise the spec's 'tolerance'"},
    {"trace", "tune the program as a 'command', and see its kernels with "
              "gpubench-run --trace"},
    {"exec", "to hold one device throughout, use gpubench-run --exec -- "
             "gpubench-tune ..."},
    {"task", "tune a candidate through a spec of its own, and judge candidates "
             "with gpubench-run --task"},
    {"timing-file", "use it with gpubench-run --exec"},
    {"name",
     "a benchmark has the 'name' in its spec, and --where chooses by that"}};

static Error refuseForeignOptions() {
  for (const auto &[Opt, Advice] : ForeignOptions)
    if (Opt.getNumOccurrences())
      return makeError("--" + Opt.ArgStr + " does not apply to a tune; " +
                       Advice);
  return Error::success();
}

static Error readSearchOptions(TuneOptions &Opts) {
  constexpr unsigned MaxBudget = 1'000'000, MaxRuns = 1000;
  Opts = {.MetricName = MetricName,
          .Search = StrategyChoice,
          .Seed = Seed,
          .JournalPath = JournalPath,
          .Fresh = Fresh};
  std::optional<unsigned> NumTrials;
  Error E = firstError(readCount(Budget, MaxBudget, NumTrials),
                       readSeconds(TimeLimit, Opts.TimeLimitSeconds),
                       readCount(Runs, MaxRuns, Opts.NumFinalRuns));
  Opts.Budget = NumTrials;
  return E;
}

/// A recording has neither a spec nor a device.
static Error checkReplay(const Request &Asked) {
  if (!Specs.empty())
    return makeError("give either specs or --replay, not both");
  if (const PoolOptions &Pool = Asked.Job.Run.Pool;
      Pool.NumWorkers || Pool.EachDevice)
    return makeError("--replay cannot be used with " + Pool.optionName());
  if (!Asked.Selection.Overrides.empty() || !Asked.Selection.Tags.empty())
    return makeError("-a and --tag need a spec; narrow --replay with --where");
  return firstError(
      checkExclusive(Replay, Apply), checkExclusive(Replay, Configs),
      checkExclusive(Replay, AcrossAxes), checkExclusive(Replay, Runs),
      checkExclusive(Replay, Parse));
}

static Error checkConflicts(const Request &Asked) {
  if (Error E = firstError(
          checkExclusive(DryRun, Apply), checkExclusive(List, ListDevices),
          checkExclusive(List, DryRun), checkExclusive(List, Apply)))
    return E;
  if (ListDevices)
    return Error::success();
  if (!Replay.empty())
    return checkReplay(Asked);
  if (Specs.empty())
    return makeError("no spec was given; name a spec, a source file or a "
                     "directory, or see --help");
  if (Asked.Job.Run.BuildOnly &&
      (Apply || DryRun || !EmitHeader.empty() || !EmitJSON.empty()))
    return makeError("--build-only measures nothing, so it goes with none of "
                     "--apply, --dry-run, --emit-header and --emit-json");
  if (Apply && Asked.Job.Run.Pool.EachDevice)
    return makeError("--apply needs one winner, but --each-device gives one "
                     "for each device; choose with --devices");
  return Error::success();
}

static Request::Mode chooseAction(const RunOptions &Opts) {
  if (ListDevices)
    return Request::Mode::ListDevices;
  if (List)
    return Request::Mode::List;
  if (DryRun)
    return Request::Mode::DryRun;
  return Opts.BuildOnly && Replay.empty() ? Request::Mode::Build
                                          : Request::Mode::Tune;
}

Expected<Request> Request::fromCommandLine() {
  if (Error E = refuseForeignOptions())
    return E;
  Expected<CommonOptions> Common = CommonOptions::fromCommandLine();
  if (!Common)
    return Common.takeError();
  Request Asked{.Common = *Common,
                .Selection = {.Paths = Specs, .Where = Common->Where},
                .Job = {.Run = {.Context = Common->Context},
                        .ConfigsPath = Configs,
                        .ConfigsEncoding = inputEncoding().str(),
                        .AcrossAxes = AcrossAxes,
                        .Apply = Apply},
                .ReplayPath = Replay,
                .HeaderPath = EmitHeader,
                .JSONPath = EmitJSON};
  if (Parse.getNumOccurrences())
    Asked.Selection.Parse = Parse;
  if (Error E = firstError(readRunOptions(Asked.Job.Run),
                           readSearchOptions(Asked.Job.Search),
                           readSweepOptions(Asked.Selection)))
    return E;
  if (Error E = checkConflicts(Asked))
    return E;
  Asked.Action = chooseAction(Asked.Job.Run);
  return Asked;
}
