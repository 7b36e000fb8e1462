//===- Verifier.h - Checking a kernel's outputs -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Decides whether a kernel is right, before and after it is timed.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_MEASURE_VERIFIER_H
#define GPUBENCH_LIB_MEASURE_VERIFIER_H

#include "Agreement.h"
#include "ExpectedOutput.h"
#include "KeptProblem.h"
#include "Reference.h"
#include "gpubench/Record/Record.h"

namespace gpubench {

/// Each output is held to its "expect" file, or else to the reference. Failing
/// both, one that comes out the same twice must come out so after timing too.
class Verifier final : public OutputChecks {
public:
  /// Where right outputs come from.
  struct Oracle {
    /// Empty if there is no reference. It is called only if that must run.
    std::function<Expected<Reference>()> Load;
    /// What messages call the reference.
    StringRef Name;
    /// If set, it is asked first, and told what the reference gave.
    KeptProblem *Kept = nullptr;
  };

  Verifier(BoundKernel &Kernel, Oracle Truth, const Tolerance &Limits,
           Bench::StepCallback OnStep)
      : Kernel(Kernel), Truth(std::move(Truth)), Limits(Limits),
        OnStep(std::move(OnStep)) {}

  Workspace &workspace() const { return Kernel.workspace(); }

  Error checkBeforeTiming();
  /// Whether one more launch passes those checks too.
  Expected<bool> isStillRight();

  Error renew() override { return workspace().renew(); }
  Error repeat() override;
  Error rewind() override { return workspace().initialize(/*Seed=*/0); }
  Error checkTimedLaunch(bool WithOutputs) override;
  Error checkAfterTiming() override;

  /// Launches the kernel of \p Other and then this one, and notes the \p Pairs
  /// that differ, calling the other \p OtherName. No check can follow it.
  Error compareWith(Verifier &Other, ArrayRef<OutputPair> Pairs,
                    StringRef OtherName);

  /// Why the kernel cannot stand in for that of \p Base, with which it has been
  /// compared, or else empty. \p Base is null if there is none that works.
  std::string findObjection(const Verifier *Base) const;

  /// Whether a reference or a file tells what each output should be.
  bool knowsTruth() const;

  /// Adds what was checked, and any warnings, to \p R.
  void annotate(Record &R) const;

private:
  /// From the strongest evidence to none.
  enum class Source : uint8_t { Reference, File, Self, None };

  struct Output {
    ExpectedOutput Right;
    Source From;
    /// Unless it has a right answer: what its checked launches left unwritten,
    /// and what else they made NaN or infinite.
    ScanResult Unwritten;
    uint64_t NumNotFinite = 0;
    /// How it differs from that of another side, or empty.
    std::string Difference;

    std::string describeUnwritten() const;
    std::string describeNotFinite() const;
  };

  Error addOutputs();
  Error runReference(Poison Which, uint64_t Seed);
  Error captureReference();
  Error learnOutputs(uint64_t Seed);
  Error check(Source Weakest) const;
  Error judgeRepeatability(Output &Out);
  Output &outputFor(const Workspace::Buffer &B);
  Error runKernel(Poison Which);
  Error runForComparison();

  BoundKernel &Kernel;
  Oracle Truth;
  std::optional<Reference> Ref;
  Tolerance Limits;
  Bench::StepCallback OnStep;
  std::vector<Output> Outputs;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_MEASURE_VERIFIER_H
