//===- ReplayJob.cpp - Tuning a recording ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/TuneSpec/ReplayJob.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"

using namespace gpubench;

Expected<ReplayJob> ReplayJob::create(StringRef Path,
                                      const ImportOptions &Import,
                                      ImportObserver &Observer,
                                      TuneOptions Opts, Shard Part) {
  Expected<std::vector<Recording>> Recordings =
      loadRecordings(Path, Import, Observer);
  if (!Recordings)
    return Recordings.takeError();
  ReplayJob Job(Path, std::move(Opts));
  llvm::StringMap<size_t> Names;
  for (auto [Number, Recorded] : llvm::enumerate(*Recordings)) {
    Record Blank = Recorded.Results->describe({});
    size_t BenchmarkNumber =
        Names.try_emplace(Blank.Name, Names.size()).first->second;
    if (Number % Part.Count != Part.Index)
      continue;
    Expected<TunePlan> Plan = TunePlan::create(Recorded.Choices, Job.Opts);
    if (!Plan)
      return Plan.takeError();
    Job.Tasks.push_back({Blank.Name,
                         Blank.Params,
                         {Blank.Params},
                         std::move(Recorded.Choices),
                         *Plan,
                         Number,
                         BenchmarkNumber});
    Job.Results.push_back(std::move(Recorded.Results));
  }
  Job.NumNames = Names.size();
  return Job;
}

std::vector<const TuneTask *> ReplayJob::tasks() const {
  std::vector<const TuneTask *> All;
  llvm::append_range(All, llvm::make_pointer_range(Tasks));
  return All;
}

bool ReplayJob::reads(StringRef Other) const {
  return llvm::sys::fs::equivalent(Path, Other);
}

Error ReplayJob::forEachTask(const WorkerContext &, TaskCallback Visit) const {
  for (auto [Task, Target] : llvm::zip_equal(Tasks, Results))
    if (Error E = Visit(Task, *Target, std::nullopt).takeError())
      return E;
  return Error::success();
}
