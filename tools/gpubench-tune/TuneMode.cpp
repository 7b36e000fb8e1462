//===- TuneMode.cpp - Searching -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs searches, and sends what they find to the output and the console.
///
//===----------------------------------------------------------------------===//

#include "Modes.h"
#include "OptionValues.h"
#include "gpubench/Render/EmitHeader.h"
#include "gpubench/Render/EmitJSON.h"
#include "gpubench/Render/TuneWriter.h"
#include "gpubench/Report/OutputHold.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Tune/Experience.h"
#include <map>

using namespace gpubench;

namespace {
class Reporter final : public TuneObserver {
public:
  Reporter(TuneWriter &Writer, OutputHold &Hold, Console &Messages,
           const Cancellation &Stop, bool KeepsWinners)
      : Writer(Writer), Hold(Hold), Messages(Messages), Stop(Stop),
        KeepsWinners(KeepsWinners) {}

  /// Returns the winner, unless no configuration worked.
  Expected<std::optional<ScalarMap>>
  search(const TuneTask &Task, Subject &Target,
         const std::optional<ScalarMap> &Defaults, TuneOptions Opts);

  /// Whether some trial was handed to the writer.
  bool hasBegun() const { return HasBegun; }
  /// Whether some search found nothing that works.
  bool hasFailed() const { return HasFailed; }
  /// Writes the winners, if there are any.
  Error emitWinners(const Request &Asked) const;

private:
  Error tried(const Attempt &Trial) override;
  void progressed(const TuneProgress &Progress) override;
  void note(const Twine &Text) override { Messages.note(Text); }

  TuneWriter &Writer;
  OutputHold &Hold;
  Console &Messages;
  const Cancellation &Stop;
  /// Whether winners go into a file, where no table will be seen beside them.
  bool KeepsWinners;
  std::string Name;
  /// One for each search, and one for each point that a search was for.
  std::vector<TunedProblem> Winners, WinnersByPoint;
  /// By the number of the benchmark.
  std::map<size_t, Experience> Learnt;
  bool HasBegun = false;
  bool HasFailed = false;
};
} // namespace

Error Reporter::tried(const Attempt &Trial) {
  if (Stop.isRequested())
    return makeError("interrupted");
  for (const Record &R : Trial.Records) {
    Hold.observe(R);
    for (const Warning &W : R.Warnings)
      if (W.Code == "timer-fallback")
        Messages.noteOnce(W.Message);
    if (const Scalar *Verified = R.Context.find("verified");
        Verified && *Verified == "none")
      Messages.noteOnce("'" + R.Name +
                        "' has no argument with the role 'out' or 'inout', so "
                        "a wrong configuration can win");
  }
  Messages.clearProgress();
  HasBegun = true;
  return Hold.write([this, Trial] { return Writer.write(Trial); });
}

void Reporter::progressed(const TuneProgress &Progress) {
  Messages.showProgress(describeProgress(Progress), Progress.SecondsLeft);
}

/// The first failure, which the others are likely to share.
static std::string describeFirstFailure(ArrayRef<Attempt> Trials) {
  for (const Attempt &Trial : Trials)
    for (const Record &R : Trial.Records)
      if (R.Reason)
        return ("; the first was '" + Trial.Config.str() +
                "': " + R.Reason->kindName() + ": " + R.Reason->Message)
            .str();
  return "";
}

Expected<std::optional<ScalarMap>>
Reporter::search(const TuneTask &Task, Subject &Target,
                 const std::optional<ScalarMap> &Defaults, TuneOptions Opts) {
  if (Error E = Hold.write([this, Name = Task.Name, Axes = Task.Axes] {
        return Writer.begin(Name, Axes);
      }))
    return E;
  Experience &Earlier = Learnt[Task.BenchmarkNumber];
  // A random search depends on its seed alone, and not on what was measured.
  if (Opts.Search != StrategyKind::Random) {
    Opts.Hints = Earlier.hintsFor(Task.Axes);
    Opts.Doubts = Earlier.doubts();
  }
  Expected<TuneResult> Result =
      tune(Target, Task.Choices, Defaults, Opts, *this);
  Messages.clearProgress();
  if (!Result)
    return Result.takeError();
  Earlier.add(Task.Axes, *Result);
  if (Error E =
          Hold.write([this, Result = *Result] { return Writer.end(Result); }))
    return E;
  if (Result->Finalists.empty()) {
    HasFailed = true;
    Messages.error(describeCase(Task.Name, Task.Axes) +
                   ": no configuration worked" +
                   describeFirstFailure(Result->Trials));
    return std::nullopt;
  }
  Name = Task.Name;
  Winners.push_back({Task.Axes, Result->Finalists.front().Result.Config});
  for (const Record &R : Result->Winners) {
    for (const Warning &W : R.Warnings) {
      Winners.back().IsVerified &= W.Code != UnverifiedCode;
      if (KeepsWinners)
        Messages.warning(describeCase(R.Name, R.Params) + ": the winner " +
                         Winners.back().Config.str() +
                         " is kept, but: " + W.Code + ": " + W.Message);
    }
  }
  for (const ScalarMap &Point : Task.Points)
    WinnersByPoint.emplace_back(Winners.back()).Axes = Point;
  return Winners.back().Config;
}

Error Reporter::emitWinners(const Request &Asked) const {
  if (Winners.empty())
    return Error::success();
  if (!Asked.HeaderPath.empty())
    if (Error E = emitHeader(Asked.HeaderPath, Name, Winners))
      return E;
  return Asked.JSONPath.empty() ? Error::success()
                                : emitJSON(Asked.JSONPath, WinnersByPoint);
}

Expected<Outcome> gpubench::tuneAll(const TaskSource &Job, const Request &Asked,
                                    const WorkerContext &Workers,
                                    Console &Messages) {
  OutputOptions Output = Asked.Common.Output;
  Output.Durable = Asked.ReplayPath.empty();
  Expected<std::unique_ptr<TuneWriter>> Writer = TuneWriter::create(Output);
  if (!Writer)
    return Writer.takeError();
  OutputHold Hold(Output);
  // A replay starts nothing, and an empty shard must replace a stale output.
  if (!Output.Durable || Job.tasks().empty())
    Hold.release();
  Reporter Shown(**Writer, Hold, Messages, Workers.Stop,
                 Asked.Job.Apply || !Asked.HeaderPath.empty() ||
                     !Asked.JSONPath.empty());
  Error Stopped =
      Job.forEachTask(Workers, [&](const TuneTask &Task, Subject &Target,
                                   const std::optional<ScalarMap> &Defaults) {
        return Shown.search(Task, Target, Defaults, Job.search());
      });
  // A job that never began leaves an earlier output alone.
  if (Stopped && (!Shown.hasBegun() || Hold.isHolding()))
    return Stopped;
  if (Error E = Hold.checkEnded())
    return E;
  if (Error E = firstError(std::move(Stopped), (*Writer)->finish()))
    return E;
  if (Error E = Shown.emitWinners(Asked))
    return E;
  return Shown.hasFailed() ? Outcome::CaseFailed : Outcome::Done;
}
