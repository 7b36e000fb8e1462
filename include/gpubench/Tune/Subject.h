//===- Subject.h - What is being tuned --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The interface between the search and whatever builds and measures a
/// configuration: a kernel, a project, a callable or a recording.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TUNE_SUBJECT_H
#define GPUBENCH_TUNE_SUBJECT_H

#include "gpubench/Record/Record.h"
#include "llvm/Support/Error.h"

namespace gpubench {

/// The key in a trial's context that lists its tuned parameters, with commas.
inline constexpr StringLiteral TunedKey = "tuned";

/// The key in the context of a failure that overturns an earlier trial.
inline constexpr StringLiteral InFinalsKey = "in_finals";

/// One configuration, measured. The search's attempts, which count against its
/// budget, are called trials; those of the finals are called runs.
struct Attempt {
  ScalarMap Config;
  /// One for each problem, always in the same order, with the axes and the
  /// configuration as its parameters. One record that is not Ok may stand for
  /// them all. A candidate that was cut short for being slow is skipped, with
  /// the error kind Pruned and the time that it had. One that shares the result
  /// of an earlier configuration has context.same_code_as.
  std::vector<Record> Records;
  /// Whether it came from the journal.
  bool IsReused = false;

  /// Whether every record is Ok, with a positive primary metric.
  bool isValid() const;
  bool isPruned() const;
  /// Whether the device was contended or throttled, so that it is not reused.
  bool wasDisturbed() const;
  /// The geometric mean of the primary metrics, inverted if higher is better.
  /// Infinite for a failure; a pruned attempt has its time.
  double cost() const;

  /// Names the tuned parameters in each record, and fails one that is Ok but
  /// whose figure is not positive, or is impossible.
  void settle();
  /// Such as "crash: the worker was killed".
  std::string describeFailure() const;
};

/// The time at the problem with \p Index beyond which a candidate cannot rival
/// \p Best. Nothing if that is null.
std::optional<double> pruneLimitNs(const Attempt *Best, size_t Index);

struct SubjectTraits {
  /// How many configurations it is useful to have submitted at once.
  unsigned Width = 1;
  /// Text that changes with anything but the configuration that could change a
  /// result: source, flags, problem, device and measurement options. Empty for
  /// no journal.
  std::string Identity;
  /// Whether Identity covers all inputs. If not, the journal is only kept until
  /// the tune has finished.
  bool KnowsInputs = true;
  /// Whether candidates run in this process, so that one can kill it or leave
  /// its device unusable.
  bool IsFragile = false;
  /// Whether measure() would only repeat what next() gave.
  bool IsRecorded = false;
};

/// A candidate's fault is a failed record. An error means that the tune cannot
/// go on, or was cancelled, and blames no candidate.
class Subject {
public:
  virtual ~Subject();

  virtual SubjectTraits traits() const = 0;

  /// A record of \p Config with no result, for a fragile subject to be told of
  /// a crash in.
  virtual Record describe(const ScalarMap &Config) const {
    return {.Params = Config};
  }

  /// May start to build \p Config.
  virtual Error submit(const ScalarMap &Config) = 0;
  /// Verifies and measures one of those that were submitted, in any order.
  /// \p Best, which may be null, is the best so far, for pruning.
  virtual Expected<Attempt> next(const Attempt *Best) = 0;
  /// Forgets all that were submitted.
  virtual void discard() = 0;

  /// Verifies and measures \p Configs afresh and unpruned, whatever else is
  /// submitted. Several are interleaved, and the records of each problem share
  /// a context.pair. Where samples cannot alternate, the result may instead
  /// hold several attempts of each configuration, as repeated runs.
  virtual Expected<std::vector<Attempt>>
  measure(ArrayRef<ScalarMap> Configs) = 0;
  /// Does the same in each of \p NumRuns fresh processes, if the subject has
  /// processes of its own. Nothing may be submitted.
  virtual Expected<std::vector<Attempt>> repeat(ArrayRef<ScalarMap> Configs,
                                                unsigned /*NumRuns*/) {
    return measure(Configs);
  }
};

} // namespace gpubench

#endif // GPUBENCH_TUNE_SUBJECT_H
