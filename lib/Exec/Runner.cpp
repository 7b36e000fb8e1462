//===- Runner.cpp - Running a sweep ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Exec/Runner.h"
#include "TaskJournal.h"

using namespace gpubench;

/// Sets \p Log, if the job can have one. \p Job has been started.
static Error openJournal(const Sweep &Cases, const SweepRunOptions &Repeats,
                         const RunOptions &Opts, Evaluator &Job,
                         WorkerObserver &Observer,
                         std::optional<TaskJournal> &Log) {
  if (!Cases.hasTasks() || Opts.BuildOnly || Opts.Pool.EachDevice)
    return Error::success();
  std::string Identity =
      Cases.taskIdentity().str() + Job.describeSetup() + "timeout " +
      std::to_string(Opts.TimeoutSeconds.value_or(0)) + "\n" +
      Opts.Context.str() + "\n" + Opts.Build.ArtifactDir;
  if (Error E = TaskJournal::open(Repeats, Identity).moveInto(Log)) {
    if (!Repeats.JournalPath.empty())
      return E;
    Observer.note("this job cannot be resumed: " +
                  llvm::toString(std::move(E)));
  } else if (Log->hasEarlier()) {
    Observer.note("resuming from '" + Log->path() +
                  "'; --fresh measures everything again");
  }
  return Error::success();
}

Error gpubench::runSweep(const Sweep &Cases, const SweepRunOptions &Repeats,
                         const RunOptions &Opts, const WorkerContext &Workers,
                         Evaluator::RecordCallback Emit) {
  if (Cases.size() == 0)
    return Error::success();
  Workload Work = Cases.workload();
  if (!Cases.lateFilter() && !Cases.importsCases())
    Work.NumPlanned = Cases.size() * Repeats.NumRuns;
  std::optional<TaskJournal> Log;
  Evaluator Job(Opts, Workers, Work, [&](Record &R) -> Error {
    if (Error E = Log ? Log->add(R) : Error::success())
      return E;
    return Emit(R);
  });
  for (unsigned Run = 0; Run != Repeats.NumRuns; ++Run) {
    if (Error E = Job.startRun())
      return E;
    if (Run == 0)
      if (Error E =
              openJournal(Cases, Repeats, Opts, Job, Workers.Observer, Log))
        return E;
    if (Error E = Cases.forEachGroup([&](CaseGroup Group) {
          return Log ? Log->submit(std::move(Group), Run, Job)
                     : Job.submit(std::move(Group));
        }))
      return E;
  }
  if (Error E = Job.drain())
    return E;
  return Log ? Log->finish() : Error::success();
}
