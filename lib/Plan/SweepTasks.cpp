//===- SweepTasks.cpp - Groups for tasks ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The parts of Sweep that serve --task.
///
//===----------------------------------------------------------------------===//

#include "Tasks.h"
#include "gpubench/Plan/Sweep.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace gpubench;

Error Sweep::addTasks(const SweepOptions &Opts) {
  Expected<std::vector<Task>> Tasks =
      loadTasks(*Opts.Task, Opts.Paths, Opts.Load);
  if (!Tasks)
    return Tasks.takeError();
  for (Task &Posed : *Tasks)
    Sources.push_back({.Spec = Posed.Spec,
                       .Posed = std::make_shared<Task>(std::move(Posed))});
  TaskIdentity = "shard " + std::to_string(Opts.Part.Index) + "/" +
                 std::to_string(Opts.Part.Count) + "\n";
  for (const std::string &Path :
       llvm::concat<const std::string>(ArrayRef(*Opts.Task), Opts.Paths))
    if (llvm::SmallString<128> Real; !llvm::sys::fs::real_path(Path, Real))
      TaskIdentity += (Real + "\n").str();
  CountsTasks = llvm::sys::fs::is_directory(*Opts.Task);
  return Error::success();
}

Error Sweep::countTasks() {
  std::set<const Benchmark *> Specs;
  Error E = forEach([&](PlannedCase &Planned) {
    Specs.insert(Planned.Spec);
    return Error::success();
  });
  NumTasks = Specs.size();
  return E;
}

/// Visits a group for each wanted candidate at the case \p Chosen of a task.
Error Sweep::visitCandidates(const Choice &Chosen, function_ref<bool()> IsOwn,
                             function_ref<Error(CaseGroup)> Visit) const {
  const Source &From = Sources[Chosen.SourceIndex];
  PlannedCase Common{&From.Spec, Chosen.Params, {}, From.Posed->Context};
  if (Error E = From.Spec.instantiate(Chosen.Params).moveInto(Common.Case))
    return E;
  if (NumTasks)
    Common.Context.set("tasks", NumTasks);
  PlannedCase Reference = Common;
  useReference(Reference);
  Reference.Case.Part = TaskRole::Reference;

  for (const TaskCandidate &Candidate : From.Posed->Candidates) {
    PlannedCase Planned = Common;
    useCandidate(Planned, Candidate);
    Expected<bool> IsWanted = isWanted(From.Spec, Planned.Params);
    if (!IsWanted)
      return IsWanted.takeError();
    if (!*IsWanted || !IsOwn())
      continue;
    if (Error E = Visit({Reference, std::move(Planned)}))
      return E;
    Reference.Case.Part = TaskRole::Yardstick;
  }
  return Error::success();
}
