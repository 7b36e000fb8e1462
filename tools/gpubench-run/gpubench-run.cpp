//===- gpubench-run.cpp - Measure kernels ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads specs, measures their cases and writes a record for each.
///
//===----------------------------------------------------------------------===//

#include "CommonOptions.h"
#include "ExecMode.h"
#include "OptionValues.h"
#include "RunOptions.h"
#include "Tool.h"
#include "TraceMode.h"
#include "gpubench/Exec/DeviceListing.h"
#include "gpubench/Plan/CaseListing.h"
#include "gpubench/Report/OutputHold.h"
#include "gpubench/Support/Error.h"

using namespace gpubench;
namespace cl = llvm::cl;

static cl::list<std::string> Specs(cl::Positional, cl::cat(inputCategory()),
                                   cl::desc("<spec, source or directory>..."));

/// The words after "--".
static std::optional<std::vector<std::string>> Command;

static TextOption
    TaskPath("task", cl::cat(inputCategory()), cl::value_desc("task"),
             cl::desc("Judge the other inputs as candidates for this task"));

static TextOption JournalPath(
    "journal", cl::cat(measureCategory()), cl::value_desc("file"),
    cl::desc(
        "Under --task, keep results here to resume (default: in the cache)"));
static cl::opt<bool>
    Fresh("fresh", cl::cat(measureCategory()),
          cl::desc("Under --task, reuse no result from the journal"));

static TextOption
    Runs("runs", cl::cat(measureCategory()), cl::value_desc("n"),
         cl::desc("Measure every case in each of <n> fresh processes"));

static TextOption Interleave(
    "interleave", cl::cat(measureCategory()), cl::value_desc("axis"),
    cl::desc("Alternate the samples of cases that differ only in <axis>"));

static TextOption Against(
    "against", cl::cat(measureCategory()), cl::value_desc("spec|git:rev"),
    cl::desc("Interleave each case with that of another spec or revision"));

static cl::opt<bool> AllowChangedOutputs(
    "allow-changed-outputs", cl::cat(measureCategory()),
    cl::desc("Under --against, accept outputs that are not those of the base"));

static TextOption Parse(
    "parse", cl::cat(measureCategory()), cl::value_desc("format|auto"),
    cl::desc(
        "Read the results from the command's output instead of timing it"));

static cl::opt<bool> List("list", cl::cat(outputCategory()),
                          cl::desc("List the cases instead of measuring them"));

static cl::opt<bool>
    ListDevices("list-devices", cl::cat(deviceCategory()),
                cl::desc("List the devices, and why a backend has none"));

static Expected<Outcome> doneUnless(Error E) {
  if (E)
    return E;
  return Outcome::Done;
}

static Expected<Outcome> explainLoadError(Error Cause, Console &Messages) {
  if (Error E = llvm::handleErrors(
          std::move(Cause), [&](const MissingSpecError &Missing) {
            Messages.error(Missing.message());
            if (Missing.starter().empty())
              return;
            Messages.note(
                "paste this one into the file, and adjust its sizes:");
            llvm::outs() << Missing.starter();
          }))
    return E;
  return Outcome::CouldNotRun;
}

/// Says on standard error what would otherwise be seen only by reading records.
static void reportProblems(const Record &R, Console &Messages) {
  if (R.State == Status::Failed)
    Messages.error(describeCase(R.Name, R.Params) + ": " +
                   R.Reason->kindName() + ": " + R.Reason->Message);
  for (const Warning &W : R.Warnings) {
    if (W.Code == "timer-fallback")
      Messages.noteOnce(W.Message);
    if (W.Code == "outputs-differ" || W.Code == "not-interleaved" ||
        W.Code == "skips-work" || W.Code == "outputs-not-compared")
      Messages.warning(describeCase(R.Name, R.Params) + ": " + W.Code + ": " +
                       W.Message);
  }
}

static Expected<Outcome> measure(const Sweep &Cases,
                                 const SweepRunOptions &Repeats,
                                 const RunOptions &Opts, OutputOptions Output,
                                 const WorkerContext &Workers,
                                 Console &Messages) {
  Output.Durable = true;
  Expected<std::unique_ptr<RecordSink>> Sink = RecordSink::create(Output);
  if (!Sink)
    return Sink.takeError();
  bool ShowsProblems = Output.Path == "-" && isForPeople(Output.format()) &&
                       llvm::outs().is_displayed();

  Outcome Result = Outcome::Done;
  size_t NumDone = 0, NumKept = 0, NumTotal = Cases.size() * Repeats.NumRuns;
  OutputHold Hold(Output);
  Messages.showProgress(NumDone, NumTotal);
  Error Stopped =
      runSweep(Cases, Repeats, Opts, Workers, [&](Record &R) -> Error {
        bool IsKept = true;
        if (const Filter *Where = Cases.lateFilter())
          if (Error E = Where->matches(R).moveInto(IsKept))
            return E;
        if (R.State == Status::Failed)
          Result = Outcome::CaseFailed;
        NumKept += IsKept;
        if (!IsKept || !ShowsProblems)
          reportProblems(R, Messages);
        Messages.clearProgress();
        Hold.observe(R);
        if (Error E = Hold.write([&Sink, IsKept, R = std::move(R)] {
              return IsKept ? (*Sink)->write(R) : Error::success();
            }))
          return E;
        // An imported case gives many records.
        ++NumDone;
        Messages.showProgress(NumDone, std::max(NumDone, NumTotal));
        return Error::success();
      });
  Messages.clearProgress();

  // An empty shard replaces the output, which would else be merged stale.
  if (Cases.size() == 0)
    return doneUnless(firstError(std::move(Stopped), (*Sink)->finish()));
  // A job that never began leaves an earlier output alone.
  if (Stopped && (NumDone == 0 || Hold.isHolding()))
    return Stopped;
  if (Error E = Hold.checkEnded())
    return E;
  if (Error E = firstError(std::move(Stopped), (*Sink)->finish()))
    return E;
  if (NumKept == 0)
    Messages.warning("no result satisfies --where");
  return Result;
}

static Error readTaskOptions(const RunOptions &Opts, SweepOptions &Selection) {
  if (!TaskPath.getNumOccurrences()) {
    if (Fresh || JournalPath.getNumOccurrences())
      return makeError(Twine(Fresh ? "--fresh" : "--journal") +
                       " needs --task");
    return Error::success();
  }
  Selection.Task = TaskPath;
  if (TaskPath.empty())
    return badValue(TaskPath, "a file or a directory", TaskPath);
  if (Command)
    return makeError("--task judges source files, not a command after '--'");
  if (Specs.empty())
    return makeError("--task needs candidates; name their files or directory");
  if (Opts.Measure.isSustained())
    return makeError("--task cannot be used with --load=sustained, which "
                     "leaves no time to check the calls that are timed");
  if (Opts.Pool.EachDevice && !JournalPath.empty())
    return makeError("--journal cannot be used with --each-device");
  return firstError(checkExclusive(TaskPath, Against),
                    checkExclusive(TaskPath, Interleave),
                    checkExclusive(TaskPath, Parse));
}

static Error checkOutputs(const Sweep &Cases, StringRef Output) {
  for (auto [Option, Path] : {std::pair<StringRef, StringRef>("-o", Output),
                              {"--journal", JournalPath}})
    if (Path != "-" && Cases.reads(Path))
      return makeError(Option + " would overwrite '" + Path +
                       "', which is an input");
  if (!JournalPath.empty() && Output != "-" && isSameFile(Output, JournalPath))
    return makeError("-o and --journal both name '" + Output +
                     "'; give each its own file");
  return Error::success();
}

static Expected<Outcome> run(Console &Messages) {
  if (Error E = rejectExecOptions())
    return E;
  if (isTracing())
    return runTrace(Command, Specs, Messages);
  constexpr unsigned MaxRuns = 100'000;
  Expected<CommonOptions> Common = CommonOptions::fromCommandLine();
  if (!Common)
    return Common.takeError();
  SweepOptions Selection{
      .Paths = Specs, .Command = Command, .Where = Common->Where};
  RunOptions Opts{.Context = Common->Context};
  std::optional<unsigned> NumRuns;
  if (Error E = firstError(readSweepOptions(Selection), readRunOptions(Opts),
                           readCount(Runs, MaxRuns, NumRuns),
                           checkExclusive(List, ListDevices)))
    return E;
  if (Error E = readTaskOptions(Opts, Selection))
    return E;
  if (Interleave.getNumOccurrences())
    Selection.Interleave = Interleave;
  if (Against.getNumOccurrences())
    Selection.Against = Against;
  else if (AllowChangedOutputs)
    return makeError("--allow-changed-outputs needs --against");
  Selection.AllowsChangedOutputs = AllowChangedOutputs;
  if (Parse.getNumOccurrences())
    Selection.Parse = Parse;

  ConsoleObserver Observer(Messages);
  auto Workers = [&] {
    return WorkerContext{toolDirectory(), Observer, catchInterrupts()};
  };
  if (ListDevices)
    return doneUnless(listDevices(Workers(), Common->Output));
  if (Command && !Specs.empty())
    return makeError("give either specs or a command after '--', not both");
  if (!Command && Specs.empty())
    return makeError("no spec was given; name a spec, a source file or a "
                     "directory, or see --help");

  Expected<Sweep> Cases = Sweep::create(std::move(Selection));
  if (!Cases)
    return explainLoadError(Cases.takeError(), Messages);
  if (Error E = checkOutputs(*Cases, Common->Output.Path))
    return E;
  for (const std::string &Text : Cases->warnings())
    Messages.warning(Text);
  if (Error E = Cases->checkDistinct())
    Messages.warning(llvm::toString(std::move(E)));
  if (Error E = Cases->checkPaired())
    Messages.warning(llvm::toString(std::move(E)));
  if (List)
    return doneUnless(listCases(*Cases, Common->Output));
  if (Cases->workload().NumCompilations == 0)
    if (Error E = Opts.Measure.checkForCommands())
      return E;
  if (llvm::is_contained(Cases->workload().Kinds, "python"))
    if (Error E = Opts.checkForPython())
      return E;
  return measure(*Cases, {NumRuns.value_or(1), JournalPath, Fresh}, Opts,
                 Common->Output, Workers(), Messages);
}

int main(int Argc, char **Argv) {
  if (wantsExec(Argc, Argv))
    return runExec(Argc, Argv);
  return runTool(
      Argc, Argv,
      {"gpubench-run", "Verify and time kernels and commands\n", &Command},
      run);
}
