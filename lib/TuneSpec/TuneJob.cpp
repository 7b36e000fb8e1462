//===- TuneJob.cpp - Tuning specs -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Joins each task to the subject that can measure it.
///
//===----------------------------------------------------------------------===//

#include "gpubench/TuneSpec/TuneJob.h"
#include "InputFiles.h"
#include "TaskPlanner.h"
#include "gpubench/Plan/InputFinder.h"
#include "gpubench/Support/Error.h"
#include "gpubench/TuneSpec/KernelBench.h"
#include "gpubench/TuneSpec/Project.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace gpubench;

static bool anyHas(ArrayRef<Benchmark> Specs, StringRef Name) {
  return llvm::any_of(
      Specs, [&](const Benchmark &Spec) { return Spec.hasParameter(Name); });
}

static Error setOutputFormat(Benchmark &Spec, StringRef Format) {
  return addContext("--parse", Spec.isCommand()
                                   ? Spec.setOutputFormat(Format)
                                   : makeError("'" + Spec.name() +
                                               "' is a kernel, not a command"));
}

/// The benchmarks that have something to tune, with the values of -a.
static Expected<std::vector<Benchmark>> select(const SweepOptions &Selection) {
  Expected<std::vector<Benchmark>> All = Sweep::loadTagged(Selection);
  if (!All)
    return All;
  std::vector<Benchmark> Specs;
  for (Benchmark &Spec : *All) {
    for (const auto &[Name, Values] : Selection.Overrides)
      if (Spec.hasParameter(Name))
        if (Error E = Spec.overrideParameter(Name, Values))
          return E;
    Expected<std::vector<TuneChoices>> Parameters = Spec.tuneChoices();
    if (!Parameters)
      return Parameters.takeError();
    if (Parameters->empty())
      continue;
    if (Selection.Parse)
      if (Error E = setOutputFormat(Spec, *Selection.Parse))
        return E;
    Specs.push_back(std::move(Spec));
  }
  if (Specs.empty())
    return makeError(
        R"(no benchmark has 'tune' parameters; add some, as in "tune": {"BLOCK": [64, 128]})");

  for (StringRef Name : llvm::make_first_range(Selection.Overrides))
    if (!anyHas(Specs, Name))
      return makeError("no benchmark has a parameter '" + Name +
                       "' for -a to override");
  if (Selection.Where)
    for (StringRef Name : Selection.Where->variables())
      if ((Name.consume_front("params.") || Name != "name") &&
          !anyHas(Specs, Name))
        return makeError("--where chooses what to tune by 'name' and "
                         "parameters, and no benchmark has a parameter '" +
                         Name + "'");
  return Specs;
}

/// Counts the points of all \p Specs, before each is given a space in memory.
static Error checkNumPoints(ArrayRef<Benchmark> Specs) {
  uint64_t NumPoints = 0;
  for (const Benchmark &Spec : Specs)
    if (Error E = Spec.forEachPoint([&](const ScalarMap &) -> Error {
          if (++NumPoints > MaxSweepCases)
            return makeError(
                "the sweep has more than the limit of a million cases");
          return Error::success();
        }))
      return E;
  return Error::success();
}

/// Reads \p Path, unless it is empty, once for all of \p Specs.
static Expected<std::optional<ConfigList>>
loadListed(StringRef Path, StringRef Encoding, ArrayRef<Benchmark> Specs) {
  if (Path.empty())
    return std::nullopt;
  std::vector<std::string> Names;
  for (const Benchmark &Spec : Specs) {
    Expected<std::vector<TuneChoices>> Parameters = Spec.tuneChoices();
    if (!Parameters)
      return Parameters.takeError();
    for (const TuneChoices &Parameter : *Parameters)
      if (!llvm::is_contained(Names, Parameter.Name))
        Names.push_back(Parameter.Name);
  }
  return ConfigList::load(Path, Encoding, Names);
}

/// One case of a command. The trials report a fault of the spec.
static std::optional<CommandCase> sampleOf(const Benchmark &Spec,
                                           const TuneTask &Task) {
  if (!Spec.isCommand())
    return std::nullopt;
  ScalarMap Params = Task.Points.front();
  Params.merge(Task.Choices.toConfig(Task.Choices.points().front()));
  return expectedToOptional(Spec.instantiateCommand(Params));
}

/// The header of a command, or an empty string.
static std::string headerOf(const Benchmark &Spec, const TuneTask &Task) {
  std::optional<CommandCase> Case = sampleOf(Spec, Task);
  return Case ? Case->Header : "";
}

/// A search over a parameter that cannot reach the command would pick by noise.
static void noteUnusedParameters(const Benchmark &Spec, const TuneTask &Task,
                                 function_ref<void(const Twine &)> Note) {
  std::optional<CommandCase> Case = sampleOf(Spec, Task);
  if (!Case || !Case->Header.empty())
    return;
  for (const auto &[Name, Values] : Task.Choices.parameters())
    if (Values.size() > 1 && !llvm::is_contained(Case->PassedParams, Name))
      Note(Spec.name() + ": nothing uses '" + Name + "'; pass it as {" + Name +
           "} in 'build', 'command' or 'env', or name its 'header'");
}

Error TuneJob::checkApplicable() const {
  for (const auto &[Spec, Tasks] : Parts) {
    if (headerOf(Spec, Tasks.front()).empty())
      return makeError("--apply needs a spec with a 'header', which '" +
                       Spec.name() + "' lacks; try --emit-header");
    if (Tasks.size() > 1)
      return makeError("--apply needs one winner, but '" + Spec.name() +
                       "' has " + Twine(Tasks.size()) +
                       " points; choose one with -a, or use --across-axes");
  }
  return Error::success();
}

void TuneJob::keepShard(Shard Own) {
  size_t NumSeen = 0;
  for (Part &Whole : std::exchange(Parts, {})) {
    Part Kept{Whole.Spec}, Rest{Whole.Spec};
    for (TuneTask &Task : Whole.Tasks) {
      Task.Number = NumSeen++;
      bool IsOwn = Task.Number % Own.Count == Own.Index;
      (IsOwn ? Kept : Rest).Tasks.push_back(std::move(Task));
    }
    if (!Kept.Tasks.empty())
      Parts.push_back(std::move(Kept));
    if (!Rest.Tasks.empty())
      OtherShards.push_back(std::move(Rest));
  }
}

Expected<TuneJob> TuneJob::create(const SweepOptions &Selection,
                                  TuneJobOptions Opts,
                                  function_ref<void(const Twine &)> Note) {
  Expected<std::vector<Benchmark>> Specs = select(Selection);
  if (!Specs)
    return Specs.takeError();
  if (Error E = checkNumPoints(*Specs))
    return E;
  if (llvm::any_of(*Specs, std::mem_fn(&Benchmark::isPython)))
    if (Error E = Opts.Run.checkForPython())
      return E;
  if (llvm::all_of(*Specs, std::mem_fn(&Benchmark::isCommand))) {
    if (Error E = Opts.Run.Measure.checkForCommands())
      return E;
  } else if (Error E = Opts.Run.Measure.provideMetric(Opts.Search.MetricName)) {
    return addContext("--metric", std::move(E));
  }
  std::optional<ConfigList> Listed;
  if (Error E = loadListed(Opts.ConfigsPath, Opts.ConfigsEncoding, *Specs)
                    .moveInto(Listed))
    return E;
  // A project's trial takes a whole build.
  constexpr size_t ProjectBudget = 200;
  if (llvm::any_of(*Specs, std::mem_fn(&Benchmark::isCommand)))
    Opts.Search.DefaultBudget = ProjectBudget;
  if (Opts.Run.Measure.isSustained())
    Opts.Search.DefaultBudget = TuneOptions::SustainedBudget;

  TuneJob Job;
  Job.Opts = std::move(Opts);
  for (Benchmark &Spec : *Specs) {
    auto Tasks = planTasks(Spec, Selection, Listed, Job.Opts, Note);
    if (!Tasks)
      return Tasks.takeError();
    if (Tasks->empty())
      continue;
    noteUnusedParameters(Spec, Tasks->front(), Note);
    for (TuneTask &Task : *Tasks)
      Task.BenchmarkNumber = Job.Parts.size();
    Job.Parts.push_back({std::move(Spec), std::move(*Tasks)});
  }
  if (Job.Parts.empty())
    return makeError(Twine("nothing is left to tune") +
                     (Selection.Where ? " under --where" : ""));
  if (Error E = Job.Opts.Apply ? Job.checkApplicable() : Error::success())
    return E;
  // All shards have now agreed on whether the job is sound.
  Job.NumBenchmarks = Job.Parts.size();
  Job.keepShard(Selection.Part);
  return Job;
}

std::vector<const TuneTask *> TuneJob::tasks() const {
  std::vector<const TuneTask *> Result;
  for (const Part &Share : Parts)
    llvm::append_range(Result, llvm::make_pointer_range(Share.Tasks));
  return Result;
}

bool TuneJob::reads(StringRef Path) const {
  auto IsSame = [&](StringRef Input) {
    return llvm::sys::fs::equivalent(Input, Path);
  };
  if (!llvm::sys::fs::exists(Path))
    return false;
  auto IsReadBy = [&](const Part &Share) {
    InputFinder Finder(Path);
    for (const TuneTask &Task : Share.Tasks)
      if (std::optional<CommandCase> Case = sampleOf(Share.Spec, Task))
        Finder.search(*Case);
    CaseInputs Inputs;
    if (!Share.Spec.isCommand())
      for (const TuneTask &Task : Share.Tasks)
        llvm::consumeError(
            addKernelInputs(Inputs, Share.Spec, Task.Points.front()));
    return Finder.found() || IsSame(Share.Spec.specPath()) ||
           Inputs.contains(Path);
  };
  return IsSame(Opts.ConfigsPath) || llvm::any_of(Parts, IsReadBy) ||
         llvm::any_of(OtherShards, IsReadBy);
}

static Error visitKernel(const Benchmark &Spec, ArrayRef<TuneTask> Tasks,
                         const RunOptions &Opts, const WorkerContext &Workers,
                         TaskCallback Visit) {
  auto Bench = KernelBench::create(Spec, Opts, Workers);
  if (!Bench)
    return Bench.takeError();
  for (const TuneTask &Task : Tasks) {
    auto Target =
        (*Bench)->subject(Task.Points, Task.Plan.Search == StrategyKind::Model);
    if (!Target)
      return Target.takeError();
    auto Defaults = Spec.defaultsAt(Task.Points.front());
    if (!Defaults)
      return Defaults.takeError();
    if (Error E = Visit(Task, **Target, *Defaults).takeError())
      return E;
  }
  return Error::success();
}

static Error visitProject(const Benchmark &Spec, ArrayRef<TuneTask> Tasks,
                          const RunOptions &Opts, bool Applies,
                          const WorkerContext &Workers, TaskCallback Visit) {
  auto Loan = Project::create(Spec, Opts, Workers);
  if (!Loan)
    return Loan.takeError();
  std::optional<ScalarMap> Winner;
  auto VisitTask = [&](const TuneTask &Task) -> Error {
    auto Target = (*Loan)->subject(Task.Points);
    if (!Target)
      return Target.takeError();
    std::optional<ScalarMap> Defaults = (*Loan)->defaults();
    if (!Defaults)
      if (Error E = Spec.defaultsAt(Task.Points.front()).moveInto(Defaults))
        return E;
    return Visit(Task, **Target, Defaults).moveInto(Winner);
  };
  for (const TuneTask &Task : Tasks)
    if (Error E = VisitTask(Task)) {
      // What stopped the tune is also why the header cannot be restored.
      llvm::consumeError((*Loan)->finish());
      return E;
    }
  return (*Loan)->finish(Applies && Winner ? &*Winner : nullptr);
}

Error TuneJob::visit(const Part &Share, const RunOptions &Run,
                     const WorkerContext &Workers, TaskCallback Visit) const {
  const auto &[Spec, Tasks] = Share;
  return Spec.isCommand()
             ? visitProject(Spec, Tasks, Run, Opts.Apply, Workers, Visit)
             : visitKernel(Spec, Tasks, Run, Workers, Visit);
}

Error TuneJob::visitEachDevice(const Part &Share, const WorkerContext &Workers,
                               TaskCallback Visit) const {
  constexpr StringLiteral DeviceKey = "device";
  if (Share.Spec.hasParameter(DeviceKey))
    return makeError("--each-device: '" + Share.Spec.name() +
                     "' already has a parameter '" + DeviceKey +
                     "'; rename it");
  BackendKind Backend = Share.Spec.backend();
  Expected<std::vector<DeviceInfo>> Devices = findDevices(Workers, Backend);
  if (!Devices)
    return Devices.takeError();
  Expected<std::vector<unsigned>> Chosen =
      Opts.Run.Pool.chooseDevices(Backend, Devices->size());
  if (!Chosen)
    return Chosen.takeError();

  Part Own = Share;
  RunOptions Run = Opts.Run;
  for (unsigned Device : *Chosen) {
    for (TuneTask &Task : Own.Tasks) {
      Task.Axes.set(DeviceKey, Device);
      for (ScalarMap &Point : Task.Points)
        Point.set(DeviceKey, Device);
    }
    Run.Pool = {.ChoosesDevices = true, .Devices = {Device}};
    if (Error E = visit(Own, Run, Workers, Visit))
      return E;
  }
  return Error::success();
}

Error TuneJob::forEachTask(const WorkerContext &Workers,
                           TaskCallback Visit) const {
  for (const Part &Share : Parts)
    if (Error E = Opts.Run.Pool.EachDevice
                      ? visitEachDevice(Share, Workers, Visit)
                      : visit(Share, Opts.Run, Workers, Visit))
      return E;
  return Error::success();
}
