//===- Sweep.h - The cases of a job -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses cases from specs by tags, overrides and a filter, and groups those
/// that are to be interleaved.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_PLAN_SWEEP_H
#define GPUBENCH_PLAN_SWEEP_H

#include "gpubench/Plan/PlannedCase.h"
#include "gpubench/Record/Filter.h"
#include "gpubench/Spec/SpecLoader.h"
#include "llvm/ADT/StringSet.h"

namespace gpubench {

class Revision;
struct Task;

/// Every Count-th group of a sweep, from group Index on.
struct Shard {
  unsigned Index = 0, Count = 1;
};

struct SweepOptions {
  /// Specs, sources and directories.
  std::vector<std::string> Paths;
  /// A task or a directory of tasks. Paths are then its candidates.
  std::optional<std::string> Task;
  /// A command to measure in place of those, with an axis for each override.
  std::optional<std::vector<std::string>> Command;
  /// The format, or "auto", in which to read the output of every command.
  std::optional<std::string> Parse;
  LoadOptions Load;
  /// If there are any, a benchmark must have one of them.
  std::vector<std::string> Tags;
  std::vector<std::pair<std::string, std::vector<Scalar>>> Overrides;
  std::optional<Filter> Where;
  /// Cases that differ only in this parameter form a group.
  std::optional<std::string> Interleave;
  /// The base to group each case with: a path like those above, or "git:REV".
  std::optional<std::string> Against;
  /// Whether a case passes although its outputs are not those of its base.
  bool AllowsChangedOutputs = false;
  Shard Part;
};

class Sweep {
public:
  /// Reads the specs and evaluates every case once, so that a fault in any of
  /// them shows before a device is touched. Fails if no case is left,
  /// though the shard may be empty.
  static Expected<Sweep> create(SweepOptions Opts);

  /// Only the benchmarks that the paths and tags of \p Opts choose.
  static Expected<std::vector<Benchmark>> loadTagged(const SweepOptions &Opts);

  /// How many cases forEach() visits.
  size_t size() const { return NumCases; }
  /// Whether a case may give many records, which come from a command's output.
  bool importsCases() const { return NumImporters > 0; }
  bool hasCommands() const { return llvm::is_contained(Work.Kinds, "command"); }
  bool hasTasks() const { return !TaskIdentity.empty(); }
  /// Text that tells the tasks and candidates that were named, and the shard.
  StringRef taskIdentity() const { return TaskIdentity; }

  /// That of all shards. It leaves the number of records open.
  const Workload &workload() const { return Work; }

  /// The filter, if it reads results and so is left for the caller to apply.
  const Filter *lateFilter() const { return IsLate ? &*Where : nullptr; }

  /// Whether \p Path leads to one of the specs, or to a file that a case names.
  bool reads(StringRef Path) const;

  /// What the user should know of how the specs were read.
  ArrayRef<std::string> warnings() const { return Warnings; }
  /// Fails if two files have a case in common, since their records would be
  /// taken for repeated runs.
  Error checkDistinct() const;
  /// Fails if groups were asked for, but every case is alone.
  Error checkPaired() const;

  /// Visits the groups in order until \p Visit fails. Unless groups were asked
  /// for, each case is one, and this takes constant memory. A task has a group
  /// for each candidate, in which the reference comes first.
  Error forEachGroup(function_ref<Error(CaseGroup)> Visit) const;
  /// Likewise for the cases of each group, except for yardsticks.
  Error forEach(function_ref<Error(PlannedCase &)> Visit) const;

private:
  static constexpr StringLiteral VariantKey = "variant", BaseVariant = "base",
                                 NewVariant = "new";

  /// A benchmark, on one side of a comparison if there is one.
  struct Source {
    Benchmark Spec;
    StringRef Variant;
    /// If set, its files stand in for those of the work tree.
    std::shared_ptr<Revision> Files;
    /// Whether Files lacks the benchmark, so that the spec is today's.
    bool IsBorrowed = false;
    bool HasHeader = false;
    /// The "tune" parameters that it sets for itself. Its twin on the other
    /// side may have other values for them.
    std::vector<std::string> OwnDefaults;
    /// Set if it is a task.
    std::shared_ptr<const Task> Posed;
  };

  /// A case that has not been evaluated.
  struct Choice {
    size_t SourceIndex = 0;
    ScalarMap Params;
  };

  Sweep() = default;

  static Error tooManyCases();
  bool hasParameter(StringRef Name) const;
  Error load(const SweepOptions &Opts);
  Error setOutputFormat(StringRef Format);
  bool isResult(StringRef Variable) const;
  Error select(SweepOptions Opts);
  Error keepTagged(ArrayRef<std::string> Tags);
  Error applyOverride(StringRef Name, ArrayRef<Scalar> Values);
  Error settleDefaults(ArrayRef<StringRef> Overridden);
  Error survey();
  Error explainNoCases() const;
  /// Whether the filter, unless it is late, keeps a case.
  Expected<bool> isWanted(const Benchmark &Spec, const ScalarMap &Params) const;
  Error forEachChoice(function_ref<Error(const Choice &)> Visit) const;
  /// Gives nothing if the case's revision lacks its source.
  Expected<std::optional<PlannedCase>> plan(const Choice &Chosen) const;

  Error addBase(const SweepOptions &Opts);
  Error addBaseSpecs(StringRef Path, const LoadOptions &Load);
  Error addBaseRevision(StringRef Name, const SweepOptions &Opts);
  Error addInterleaved(StringRef Axis);
  ScalarMap identify(const Choice &Side) const;
  Error formGroups();
  Error pairVariants(ArrayRef<const Choice *> Sides, CaseGroup &Group) const;

  Error addTasks(const SweepOptions &Opts);
  Error countTasks();
  Error visitCandidates(const Choice &Chosen, function_ref<bool()> IsOwn,
                        function_ref<Error(CaseGroup)> Visit) const;

  std::vector<Source> Sources;
  /// The parameters in which the cases of a group differ.
  SmallVector<std::string, 2> SideKeys;
  /// Empty if SideKeys is.
  std::vector<std::vector<Choice>> Groups;
  /// With those that tags left out.
  llvm::StringSet<> SpecPaths;
  std::optional<Filter> Where;
  Shard Part;
  std::vector<std::string> Warnings;
  bool IsLate = false, AllowsChangedOutputs = false;
  size_t NumCases = 0;
  /// How many names the benchmarks have whose cases are imported, before any is
  /// left out.
  size_t NumImporters = 0;
  Workload Work;
  std::string TaskIdentity;
  /// Whether the tasks are a directory's, and if so how many have a candidate.
  bool CountsTasks = false;
  size_t NumTasks = 0;
};

} // namespace gpubench

#endif // GPUBENCH_PLAN_SWEEP_H
