//===- Candidates.cpp - Which reference a candidate faces -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A task is known by its name and level. KernelBench's own results have only a
/// problem's number, by which they find the task of a reference.
///
//===----------------------------------------------------------------------===//

#include "Candidates.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/StringMap.h"
#include <set>

using namespace gpubench;

namespace {

/// By the key of their parameters.
using RunsByCase =
    llvm::MapVector<std::string, RunList, llvm::StringMap<unsigned>>;

struct TaskRuns {
  std::string Name;
  std::optional<int64_t> Level;
  RunsByCase References;
  const Warning *Weakness = nullptr;
  bool HasCandidates = false;
};

struct CandidateRuns {
  size_t Task = 0;
  RunsByCase Cases;
};

/// Sorts records into tasks and candidates.
class Roster {
public:
  /// Add all references before any candidate.
  void addReference(const Observation &O);
  Error addCandidate(const Observation &O);

  std::vector<TaskRuns> Tasks;
  llvm::MapVector<std::string, CandidateRuns, llvm::StringMap<unsigned>>
      Candidates;

private:
  using TaskKey = std::pair<std::string, std::optional<int64_t>>;

  size_t findOrAddTask(const Observation &O);
  Expected<size_t> findTaskOfCandidate(const Observation &O);

  std::map<TaskKey, size_t> TaskIndex;
  /// The tasks that have a reference, by the number of their problem.
  std::map<int64_t, std::set<size_t>> Problems;
};

} // namespace

static bool isCandidate(const Observation &O) {
  return O.Task && !O.Task->IsReference;
}

/// Whether the two inputs are two evaluations of the same candidates.
static bool shareCandidate(const Collection &Results) {
  llvm::StringMap<size_t> Inputs;
  return llvm::any_of(Results.observations(), [&](const Observation &O) {
    return isCandidate(O) &&
           Inputs.try_emplace(caseKey(O.Name, O.Params), O.Input)
                   .first->second != O.Input;
  });
}

Expected<bool> gpubench::wantsRanking(const Collection &Results,
                                      const PairingOptions &Opts) {
  if (!Opts.HistoryKey.empty() || !Opts.Suffix.empty() ||
      Opts.BaseValue.value_or("reference") != "reference" ||
      llvm::is_contained(Opts.IgnoredKeys, "variant") ||
      llvm::none_of(Results.observations(), isCandidate))
    return false;
  auto Stranger = llvm::find_if(Results.observations(),
                                [](const Observation &O) { return !O.Task; });
  bool IsPure = Stranger == Results.observations().end();
  if (Opts.SplitKey.empty())
    return IsPure && (Results.labels().size() > 2 || !shareCandidate(Results));
  if (Opts.SplitKey != "variant" || IsPure)
    return Opts.SplitKey == "variant";
  return makeError("'" + describeCase(Stranger->Name, Stranger->Params) +
                   "' belongs to no task, but other records do; to rank those, "
                   "pass --where='context.task == true'");
}

static void noteWeakness(const Observation &O, TaskRuns &Task) {
  for (const Warning &W : O.Warnings)
    if (W.Code == "weak-task" && !Task.Weakness)
      Task.Weakness = &W;
}

size_t Roster::findOrAddTask(const Observation &O) {
  std::optional<int64_t> Level = O.Task->Numbers.Level;
  auto [Entry, IsNew] = TaskIndex.try_emplace({O.Name, Level}, Tasks.size());
  if (IsNew)
    Tasks.push_back({O.Name, Level});
  return Entry->second;
}

void Roster::addReference(const Observation &O) {
  size_t Index = findOrAddTask(O);
  Tasks[Index].References[caseKey("", O.Params)].push_back(&O);
  noteWeakness(O, Tasks[Index]);
  if (std::optional<int64_t> Problem = O.Task->Numbers.Problem)
    Problems[*Problem].insert(Index);
}

Expected<size_t> Roster::findTaskOfCandidate(const Observation &O) {
  const TaskNumbers &Numbers = O.Task->Numbers;
  // A task that lies outside its level's folder does not know that level.
  for (std::optional<int64_t> Level : {Numbers.Level, {}})
    if (auto Entry = TaskIndex.find({O.Name, Level}); Entry != TaskIndex.end())
      return Entry->second;
  if (!Numbers.Problem || O.Task->Partner)
    return findOrAddTask(O);
  SmallVector<size_t> Matches;
  for (size_t Index : Problems[*Numbers.Problem])
    if (!Numbers.Level || Tasks[Index].Level == Numbers.Level)
      Matches.push_back(Index);
  if (Matches.size() > 1)
    return makeError("problem " + Twine(*Numbers.Problem) + " could be '" +
                     Tasks[Matches[0]].Name + "' or '" +
                     Tasks[Matches[1]].Name +
                     "'; give the candidates their level with gpubench-parse "
                     "--set level=N");
  return Matches.empty() ? findOrAddTask(O) : Matches.front();
}

Error Roster::addCandidate(const Observation &O) {
  Expected<size_t> Index = findTaskOfCandidate(O);
  if (!Index)
    return Index.takeError();
  Tasks[*Index].HasCandidates = true;
  noteWeakness(O, Tasks[*Index]);
  CandidateRuns &Runs = Candidates[caseKey(std::to_string(*Index) + " " +
                                               O.Label.value_or(Scalar()).str(),
                                           O.GroupKeys)];
  Runs.Task = *Index;
  Runs.Cases[caseKey("", O.Params)].push_back(&O);
  return Error::success();
}

/// The runs of the reference that alternated with \p Runs, or else \p Recorded.
static RunList chooseBase(const RunList &Runs, const RunList &Recorded) {
  RunList Partners;
  for (const Observation *O : usableRuns(Runs)) {
    const Observation *Partner = O->Task->Partner.get();
    if (!Partner || Partner->State != Status::Ok)
      return Recorded;
    Partners.push_back(Partner);
  }
  return Partners.empty() ? Recorded : Partners;
}

static void addCandidateCases(const CandidateRuns &Candidate,
                              const TaskRuns &Task,
                              std::vector<PairedCase> &Cases, Report &Out) {
  const Observation &First = *Candidate.Cases.front().second.front();
  auto Add = [&](const Observation &Like, RunList Base, RunList New) {
    Cases.push_back({.Group = Out.Groups.size(),
                     .Name = Task.Name,
                     .Params = &Like.Params,
                     .Base = std::move(Base),
                     .New = std::move(New),
                     .IsCandidate = true});
  };
  for (const auto &[Key, Runs] : Candidate.Cases)
    Add(*Runs.front(), chooseBase(Runs, Task.References.lookup(Key)), Runs);
  for (const auto &[Key, Runs] : Task.References)
    if (!Candidate.Cases.contains(Key) &&
        Runs.front()->GroupKeys == First.GroupKeys)
      Add(*Runs.front(), Runs, {});

  std::string Variant = First.Label.value_or(Scalar()).str(), Name = Variant;
  for (const auto &[Key, Value] : First.GroupKeys)
    Name += " " + Value.str();
  Out.Groups.push_back({.Name = std::move(Name),
                        .Keys = First.GroupKeys,
                        .BaseLabel = "reference",
                        .NewLabel = std::move(Variant),
                        .Task = Task.Name});
}

/// A task without candidates counts, unless its whole level has none.
static void countTasks(ArrayRef<TaskRuns> Tasks, size_t NumPlanned,
                       Report &Out) {
  std::set<std::optional<int64_t>> Levels;
  size_t NumEntered = 0;
  for (const TaskRuns &Task : Tasks) {
    NumEntered += Task.HasCandidates;
    if (Task.HasCandidates)
      Levels.insert(Task.Level);
  }
  Out.NumTasks = std::max<size_t>(
      NumPlanned, llvm::count_if(Tasks, [&](const TaskRuns &Task) {
        return Levels.contains(Task.Level);
      }));
  if (Out.NumTasks > NumEntered && Out.Opts.Pairing.GroupKeys.empty())
    Out.Notes.push_back("no candidate was read for " +
                        std::to_string(Out.NumTasks - NumEntered) + " of the " +
                        countOf(Out.NumTasks, "task") +
                        "; fast_p counts such a task as a failure");
}

static void noteLackOfBase(ArrayRef<PairedCase> Cases, Report &Out) {
  std::set<std::string> Failed;
  std::string Example;
  bool IsAbsent = false;
  for (const PairedCase &Case : Cases) {
    IsAbsent |= Case.Base.empty() && !usableRuns(Case.New).empty();
    if (Case.Base.empty() || Case.Base.front()->State != Status::Failed)
      continue;
    std::string Name = describeCase(Case.Name, *Case.Params);
    if (Failed.empty())
      Example =
          "'" + Name + "': " + summarizeMessage(Case.Base.front()->Problem);
    Failed.insert(std::move(Name));
  }
  if (!Failed.empty())
    Out.Notes.push_back("the reference failed in " +
                        (Failed.size() == 1
                             ? ""
                             : countOf(Failed.size(), "case") + ", such as ") +
                        Example);
  if (IsAbsent)
    Out.Notes.emplace_back(
        "some candidates have no reference to be ranked against; add the "
        "reference's records, or KernelBench's file of baseline times");
}

Expected<std::vector<PairedCase>>
gpubench::pairCandidates(const Collection &Results,
                         std::vector<Entrant> &Entrants, Report &Out) {
  Roster All;
  for (const Observation &O : Results.observations())
    if (!isCandidate(O))
      All.addReference(O);
  for (const Observation &O : Results.observations())
    if (isCandidate(O))
      if (Error E = All.addCandidate(O))
        return E;

  std::vector<PairedCase> Cases;
  for (const CandidateRuns &Runs : llvm::make_second_range(All.Candidates)) {
    const TaskRuns &Task = All.Tasks[Runs.Task];
    addCandidateCases(Runs, Task, Cases, Out);
    Entrants.push_back({Runs.Task,
                        Runs.Cases.front().second.front()->Task->Numbers.Sample,
                        Task.Weakness});
  }
  countTasks(All.Tasks, Results.numPlannedTasks(), Out);
  noteLackOfBase(Cases, Out);
  return Cases;
}
