//===- Evaluator.h - From cases to records ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Builds and measures groups of cases, whoever chose them.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_EXEC_EVALUATOR_H
#define GPUBENCH_EXEC_EVALUATOR_H

#include "gpubench/Exec/Executor.h"
#include <deque>

namespace gpubench {

struct Assignment;
class JobContext;
class SessionPool;
struct PendingGroup;
/// Cases that compile until their holder has them evaluated.
using HeldGroup = std::shared_ptr<PendingGroup>;

/// Gives each submitted case one record, in order, or one for each case in its
/// output if it is a command that is imported. A case that fails gets a failed
/// record, and costs no other case its result. Cases whose samples did
/// alternate share a fresh context.pair. A task's yardstick gets no record, as
/// its times go into that of its candidate.
///
/// An error means that the job cannot go on, or was cancelled. No worker
/// outlives the evaluator.
class Evaluator {
public:
  using RecordCallback = std::function<Error(Record &)>;

  /// \p Workers must outlive this. \p Factories serve every kind of \p Cases.
  Evaluator(RunOptions Options, const WorkerContext &Workers, Workload Cases,
            RecordCallback Emit,
            ArrayRef<ExecutorFactory> Factories = builtinExecutors());
  /// Cancels the job if cases are still pending.
  ~Evaluator();

  /// Finishes what is pending, and measures what follows in fresh processes.
  /// It must come before the first submit().
  Error startRun();

  /// Starts to compile \p Group, and may measure earlier groups meanwhile. The
  /// benchmarks of its cases must live until their records have been given.
  Error submit(CaseGroup Group);

  /// Gives \p Earlier, a record of another job, in its turn as one of this job.
  Error resubmit(Record Earlier);

  /// Gives the records of all that has been submitted.
  Error drain() { return advance(0); }

  /// \name For a search, which chooses the order itself
  /// @{
  unsigned numJobs() const { return NumJobs; }
  /// Text that changes with the device, the compiler and the options of
  /// measuring, in a job of one backend.
  std::string describeSetup();

  /// Starts to compile \p Group.
  HeldGroup hold(CaseGroup Group);
  static bool isCompiled(const HeldGroup &Group);
  /// Asks \p IsDone again after each compilation or measurement.
  Error waitUntil(function_ref<bool()> IsDone);
  /// How many groups can be measured in the background. May be 0.
  size_t poolSize() const;
  /// Starts to measure \p Group, unless that has been done. If poolSize() is 0,
  /// it also waits for the end.
  Error begin(const HeldGroup &Group, const std::optional<Screening> &Search);
  static bool isMeasured(const HeldGroup &Group);
  /// Equal for groups that launch the same code alike, and for those that did
  /// not compile.
  static std::string codeKey(const HeldGroup &Group);
  /// Begins \p Group if need be, and returns its records, which do not go to
  /// the callback. Once for each group.
  Expected<std::vector<Record>> evaluate(const HeldGroup &Group,
                                         const Screening &Search);
  /// Stops compiling for the groups that are held, which must not be used
  /// again.
  void abandonHeld();
  /// @}

private:
  Error checkShareable() const;
  Error findTargets();
  Executor &executorFor(const PlannedCase &Planned);
  HeldGroup start(CaseGroup Group, std::optional<size_t> Slot);
  Error awaitTurn(const Assignment &Cases);
  Error measureUndisturbed(const std::shared_ptr<Assignment> &Cases);
  Error finish(const HeldGroup &Group, function_ref<Error(Record &)> Take);
  Error advance(size_t MaxLeft);
  Error limitWindow();

  RunOptions Opts;
  const WorkerContext &Workers;
  Workload Work;
  RecordCallback Emit;
  unsigned NumJobs;
  std::unique_ptr<JobContext> Job;
  /// Executors wake the pool until they end, and the pool calls them until it
  /// is stopped.
  std::unique_ptr<SessionPool> Pool;
  /// With the kind that each serves.
  std::vector<std::pair<StringRef, std::unique_ptr<Executor>>> Executors;
  /// By the slots of assignments. One stands for all if assignments have no
  /// slot.
  std::vector<DeviceInfo> Devices;

  std::deque<HeldGroup> Window;
  /// How many groups at the start of the window have been begun.
  size_t NumBegun = 0;
  /// The assignments that the pool may still have.
  std::vector<std::shared_ptr<Assignment>> Running;
};

} // namespace gpubench

#endif // GPUBENCH_EXEC_EVALUATOR_H
