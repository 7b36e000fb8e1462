//===- Executor.h - Builds and measures one kind of case --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An executor knows one kind of benchmark. The evaluator does the rest: order,
/// devices, leases, new workers after a crash, and whose fault a failure is.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_EXEC_EXECUTOR_H
#define GPUBENCH_EXEC_EXECUTOR_H

#include "gpubench/Exec/RunOptions.h"
#include "gpubench/Plan/PlannedCase.h"
#include "gpubench/Worker/DeviceSession.h"
#include <any>

namespace gpubench {

/// A case between its submission and its records.
struct ActiveCase {
  PlannedCase Planned;
  /// The limit for each step.
  double TimeoutSeconds = DefaultTimeoutSeconds;
  /// What it is built for, and afterwards what it was measured on. If there is
  /// no device to ask, only the backend is known.
  DeviceInfo Device;
  /// Names the worker that measured it, if one did.
  std::string RunID;

  /// Its executor's own.
  std::any State;
  /// What its executor adds to the context of each result.
  ScalarMap Context;
  /// Empty until it has failed or been measured. Only a result that was
  /// imported from a command's output has a name and parameters.
  std::vector<Record> Results;

  /// Replaces the results by one that has failed.
  void fail(const Failure &Cause) {
    Results.clear();
    Results.emplace_back().fail(Cause.Kind, Cause.Message);
  }
  /// Likewise by one that was skipped.
  void skip(StringRef Why) {
    Results = {{.State = Status::Skipped,
                .Reason = Failure{ErrorKind::Other, Why.str()}}};
  }
};

/// Only measure() is called from other threads than the evaluator's. Unless its
/// comment says otherwise, a call fails only if the job cannot go on.
class Executor {
public:
  virtual ~Executor();

  /// Comes before each run's cases, with the devices that they may be given.
  virtual void startRun(ArrayRef<DeviceInfo>) {}

  /// Gives each of \p Sides its results, in place of any that it has, and
  /// alternates their samples. \p Session is open. A CaseError, or any error
  /// once the session's worker is lost, is a fault of some unknown side.
  virtual Error measure(ArrayRef<ActiveCase *> Sides, DeviceSession &Session,
                        const std::optional<Screening> &Search) = 0;

  /// Whether this process runs the cases, and the worker only holds the lease.
  /// They then get the first device, and can alternate across backends.
  virtual bool isLocal() const { return false; }

  /// Whether two sessions may measure these sides and those at the same time.
  virtual bool canOverlap(ArrayRef<ActiveCase *>,
                          ArrayRef<ActiveCase *>) const {
    return true;
  }

  /// \name Building ahead, while earlier cases are measured
  /// @{

  virtual void startBuild(ActiveCase &) {}
  /// Whether finishBuild() has nothing to wait for in the background.
  virtual bool isBuilt(const ActiveCase &) const { return true; }
  /// Fails those of \p Sides whose code is at fault. Nothing that cannot
  /// overlap with them is running.
  virtual Error finishBuild(ArrayRef<ActiveCase *> Sides) = 0;

  /// Adds what the compiler knows to the record of a case that is only built.
  virtual void describeBuild(const ActiveCase &, Record &) const {}
  /// While paused, no build is running.
  virtual void setPaused(bool) {}
  /// Forgets the builds that have not begun. Their cases are not used again.
  virtual void abandonBuilds() {}

  /// Text that changes with the compiler. It is part of a journal's key.
  virtual std::string describeCompiler() { return ""; }
  /// Equal for built cases that would run the same code alike.
  virtual std::string codeKey(const ActiveCase &Case) const {
    return Case.Planned.Params.str();
  }

  /// @}
};

/// What an executor is made from. All that it refers to outlives the executor.
struct ExecutorContext {
  const RunOptions &Opts;
  const WorkerContext &Workers;
  const Workload &Work;
  /// How many builds may run at once.
  unsigned NumJobs;
  /// To be called, from any thread, when isBuilt() may have become true.
  std::function<void()> OnBuilt;
};

struct ExecutorFactory {
  /// The Benchmark::kind() that it serves.
  StringRef Kind;
  std::function<std::unique_ptr<Executor>(const ExecutorContext &)> Create;
};

/// One for each kind of benchmark.
ArrayRef<ExecutorFactory> builtinExecutors();

} // namespace gpubench

#endif // GPUBENCH_EXEC_EXECUTOR_H
