//===- TaskJournal.cpp - Resuming the evaluation of candidates ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TaskJournal.h"
#include "gpubench/Plan/CaseInputs.h"
#include "llvm/Support/FileSystem.h"

using namespace gpubench;

/// The one member of the configuration under which a record is journalled.
static constexpr StringLiteral InputsKey = "inputs";

Expected<TaskJournal> TaskJournal::open(const SweepRunOptions &Opts,
                                        StringRef Identity) {
  Expected<Journal> Log = Journal::open(Opts.JournalPath, Identity);
  if (!Log)
    return Log.takeError();
  if (Error E = Opts.Fresh ? Log->reset() : Error::success())
    return E;
  TaskJournal Result(std::move(*Log), Opts.JournalPath.empty());
  for (Attempt &Entry : Result.Log.takeTrials())
    if (const Scalar *Key = Entry.Config.find(InputsKey);
        Key && !Entry.wasDisturbed())
      Result.Earlier[Key->str()] = std::move(Entry.Records.front());
  return Result;
}

static std::string keyOfTask(const PlannedCase &Reference, unsigned Run) {
  CaseInputs Inputs;
  Inputs.addCase(Reference.Case);
  if (llvm::sys::fs::is_regular_file(Reference.Spec->specPath()))
    Inputs.addFile(Reference.Spec->specPath().str());
  return hashText(std::to_string(Run) + "\n" + Reference.describe() + "\n" +
                  Reference.Context.str() + "\n" +
                  Reference.Spec->kernelDefinition().str() + Inputs.identity());
}

static std::string keyOfCandidate(const PlannedCase &Candidate,
                                  const std::string &TaskKey) {
  CaseInputs Inputs;
  Inputs.addSources(Candidate.Case);
  return hashText(TaskKey + Candidate.describe() + "\n" + Inputs.identity());
}

/// Notes that the next record has \p Key, and returns it if it is known.
std::optional<Record> TaskJournal::expect(const std::string &Key) {
  auto Known = Earlier.find(Key);
  if (Known == Earlier.end()) {
    Awaited.emplace_back(Key);
    return std::nullopt;
  }
  Awaited.emplace_back();
  return Known->second;
}

Error TaskJournal::submit(CaseGroup Group, unsigned Run, Evaluator &Job) {
  TaskRole &Part = Group.front().Case.Part;
  if (Part == TaskRole::Reference) {
    TaskKey = keyOfTask(Group.front(), Run);
    if (std::optional<Record> Reference = expect(TaskKey)) {
      Part = TaskRole::Yardstick;
      if (Error E = Job.resubmit(std::move(*Reference)))
        return E;
    }
  }
  std::optional<Record> Candidate =
      expect(keyOfCandidate(Group.back(), TaskKey));
  if (!Candidate)
    return Job.submit(std::move(Group));
  if (Part == TaskRole::Reference)
    if (Error E = Job.submit({std::move(Group.front())}))
      return E;
  return Job.resubmit(std::move(*Candidate));
}

Error TaskJournal::add(const Record &R) {
  std::optional<std::string> Key = std::move(Awaited.front());
  Awaited.pop_front();
  return Key ? Log.add({{{InputsKey.str(), *Key}}, {R}}) : Error::success();
}

Error TaskJournal::finish() {
  // A file in the cache is this job's alone, and would grow for ever.
  if (IsInCache && !llvm::sys::fs::remove(path()))
    return Error::success();
  return Log.reset();
}
