//===- Side.h - A case in Python as a target --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PYTHON_SIDE_H
#define GPUBENCH_LIB_PYTHON_SIDE_H

#include "RelayTimer.h"
#include "Rounds.h"
#include "gpubench/Measure/Target.h"

namespace gpubench::python {

/// A problem, with what its sides share.
struct Posing {
  Posing(PerMemory<Device *> Devices, std::shared_ptr<Callee> Oracle,
         Problem::Options Opts)
      : Posed(Devices, std::move(Oracle), std::move(Opts)) {}

  Problem Posed;
  Rounds Timed{Posed};
};

class Side;

/// What a side needs of the others and of its harness.
class SideContext {
public:
  virtual ~SideContext() = default;
  virtual ArrayRef<std::unique_ptr<Side>> sides() const = 0;
  /// Finds or makes the problem of \p Case, whose entry \p Own is loaded.
  virtual Expected<std::shared_ptr<Posing>>
  pose(const KernelCase &Case, const std::shared_ptr<Callee> &Own) = 0;
  Relay Link;
  bool IsTuning = false;
};

/// Owns up to its own failures, as its process is not that of the judge.
class Side final : public Target, private OutputChecks {
public:
  Side(SideContext &Context, const KernelCase &Case,
       std::shared_ptr<Callee> Own)
      : Context(Context), Case(Case), Own(std::move(Own)) {}

  /// Does nothing more once it has succeeded, unless its guest was lost.
  Error prepare() override;
  TargetTraits traits() override;
  OutputChecks *outputs() override { return this; }
  Error beginSampling() override;
  Error reset() override;
  Error launch(uint64_t Calls) override;
  Error endSampling() override;
  Expected<std::string> compareOutputs() override;
  void annotate(Record &R) const override;

  bool isCandidate() const { return Case.Part == TaskRole::Candidate; }
  Callee &callee() const { return *Own; }
  /// Null until it is prepared.
  const std::shared_ptr<Posing> &posing() const { return Shared; }
  /// Whether it has arrays, and all lie on the host.
  bool staysOnHost() const;

private:
  Error renew() override { return beginRound(/*Repeats=*/false); }
  Error repeat() override { return beginRound(/*Repeats=*/true); }
  Error rewind() override { return ownUp(Shared->Timed.rewind()); }
  Error checkTimedLaunch(bool WithOutputs) override;
  Error checkAfterTiming() override;

  Problem &posed() const { return Shared->Posed; }
  bool isInTask() const { return Case.Part != TaskRole::None; }
  bool isCheckable() const;
  bool canMove() const;
  Error ownUp(Error E);
  Error verify();
  void addListingTime(const Outcome &Result, Batch &Taken) const;
  Error beginRound(bool Repeats);
  Error checkLatestCall(bool WithOutputs);

  SideContext &Context;
  const KernelCase &Case;
  std::shared_ptr<Callee> Own;
  std::shared_ptr<Posing> Shared;
  bool IsVerified = false;

  /// What the next timed call starts from, and where its outputs go.
  std::optional<Feed> NextFeed;
  std::optional<Outlet> NextOutlet;
  bool BeginsCase = false, IsSampling = false, HasFixedInputs = false;
  std::vector<Warning> Warnings;
};

} // namespace gpubench::python

#endif // GPUBENCH_LIB_PYTHON_SIDE_H
