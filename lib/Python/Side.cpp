//===- Side.cpp - A case in Python as a target ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Side.h"
#include "Examiner.h"
#include "gpubench/Python/Confirmation.h"
#include "gpubench/Sampling/Explanation.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;
using namespace gpubench::python;

/// Any other error than a CaseError ends the job.
Error Side::ownUp(Error E) {
  if (!E.isA<CaseError>())
    return E;
  Failure Cause = takeFailure(std::move(E));
  Verdict.emplace().fail(Cause.Kind, Cause.Message);
  if (Shared)
    Shared->Timed.abandon();
  return makeError(Cause.Message);
}

/// Without a reference, only outputs that repeat can be held to themselves.
bool Side::isCheckable() const {
  return !posed().outputs().empty() &&
         (Case.Reference || posed().isRepeatable());
}

static uint64_t countElements(ArrayRef<Array> Arrays) {
  uint64_t Count = 0;
  for (const Array &A : Arrays)
    Count += A.count();
  return Count;
}

Error Side::verify() {
  if (Error E = Own->load())
    return E;
  if (Error E = Context.pose(Case, Own).moveInto(Shared); E || !Case.Reference)
    return E;

  Problem &Posed = posed();
  StringRef Name = Case.referenceName();
  if (Posed.outputs().empty() && !Case.Python->ReferenceIsDefault)
    return makeCaseError(ErrorKind::WrongResult,
                         Name + " returns no array or number and changes no "
                                "argument, so nothing can be verified");
  if (Posed.numNotFinite() &&
      Posed.numNotFinite() == countElements(Posed.outputs()))
    return makeCaseError(
        ErrorKind::WrongResult,
        Name + " is not finite: all its outputs are NaN or infinite");
  if (isInTask() && !Posed.unread().empty())
    return makeCaseError(
        ErrorKind::WrongResult,
        Name + "'s " + Posed.unread() +
            " is no array or number, so it cannot be verified");
  const Loaded &Theirs = Posed.oracle()->loaded();
  if (!haveOneForm(Own->loaded().Inputs, Theirs.Inputs) ||
      Own->loaded().Settings != Theirs.Settings)
    return makeCaseError(
        ErrorKind::Other,
        "'" + Case.Python->ArgsFunction +
            "' gives other shapes, types or numbers from call to call, "
            "although it has the same seed");

  Expected<SmallVector<Regime *>> Kinds = Posed.regimes();
  if (!Kinds)
    return Kinds.takeError();
  if (Error E = isInTask() ? Posed.findLoopholes() : Error::success())
    return E;
  if (Case.isTasksReference()) {
    Own = Posed.oracle();
    return Error::success();
  }

  Own->limitCalls(Posed.oracleSeconds());
  Examiner Exam(Posed, *Own);
  if (Error E = Exam.examine(*Kinds))
    return E;
  if (Exam.tookWeights())
    Warnings.push_back(
        {"weights-copied",
         "it makes other weights than the reference from the same "
         "seed, so it was given those of the same names"});
  return Error::success();
}

Error Side::prepare() {
  if (!Verdict && Case.Part == TaskRole::Yardstick &&
      llvm::all_of(Context.sides(), [&](const auto &Other) {
        return Other.get() == this || Other->Verdict;
      }))
    Verdict = {.State = Status::Skipped,
               .Reason =
                   Failure{ErrorKind::Other, "no candidate is left to time"}};
  if (Verdict)
    return makeError("it has its record");
  if (IsVerified && Own->isLoaded())
    return Error::success();
  Warnings.clear();
  Error E = ownUp(verify());
  IsVerified = !E;
  return E;
}

bool Side::staysOnHost() const {
  auto All = llvm::concat<const Array>(Own->loaded().Inputs, posed().outputs());
  return All.begin() != All.end() &&
         llvm::none_of(All, std::mem_fn(&Array::OnGPU));
}

TargetTraits Side::traits() {
  SmallVector<ElementType> Inputs;
  for (const Array &A : Own->loaded().Inputs)
    if (A.OnGPU)
      Inputs.push_back(A.type());
  return {.Done = {.Bytes = Case.Bytes,
                   .Flops = Case.Flops,
                   .FlopsType = Case.FlopsType,
                   .InputType = inferFlopsType(Inputs).str()},
          .IsOpaque = true,
          .NeedsReset = posed().changesArguments(),
          .SharesOutputs =
              posed().changesArguments() && Context.sides().size() > 1,
          .NeedsNewInputs = isInTask()};
}

Error Side::beginSampling() {
  BeginsCase = IsSampling = true;
  HasFixedInputs = !isInTask();
  if (isInTask()) {
    Shared->Timed.abandon();
    return Error::success();
  }
  if (Error E = rewind())
    return E;
  return ownUp(Own->ask(Call{.From = posed().inputs().feed()}).takeError());
}

Error Side::reset() {
  NextFeed = posed().inputs().feed();
  return Error::success();
}

Error Side::beginRound(bool Repeats) {
  HasFixedInputs = false;
  Error E = Shared->Timed.begin(*Own, Repeats);
  NextFeed = posed().inputs().feed();
  if (isCheckable())
    NextOutlet = Shared->Timed.outletFor(*Own);
  return ownUp(std::move(E));
}

/// A result can run code when its arrays are listed. A tracer sees what that
/// does on the GPU. Otherwise, the time by which it is clearly slower than for
/// the reference is the call's own.
void Side::addListingTime(const Outcome &Result, Batch &Taken) const {
  constexpr double Factor = 1.5, SlackSeconds = 30e-6;
  double Usual = posed().listingSeconds();
  if (!isCandidate() || Context.Link.Wanted.Clock.Kind == TimerKind::CUPTI ||
      Result.ListingSeconds < Factor * Usual + SlackSeconds)
    return;
  for (Sample &S : Taken.Samples)
    for (const Quantity *What : {&quantity::Time, &quantity::Latency})
      S.set(*What,
            S[*What] + std::round(1e9 * (Result.ListingSeconds - Usual)));
}

/// Whether its calls may each get other addresses for what they allocate. Sides
/// of one guest, like the trials of a tune, are better off with the same ones.
bool Side::canMove() const {
  const Take &Wanted = Context.Link.Wanted;
  return Wanted.Clock.OnGPU && Wanted.Plan.Cache != CacheMode::Warm &&
         !Context.IsTuning &&
         llvm::none_of(Context.sides(), [&](const auto &Other) {
           return Other.get() != this && !Other->Verdict &&
                  Other->Own->purpose() == Own->purpose();
         });
}

Error Side::launch(uint64_t Calls) {
  Take Asked = Context.Link.Wanted;
  Asked.CallsPerSample = Calls;
  Asked.BeginsCase = std::exchange(BeginsCase, false);
  // The first call shows how much memory they need.
  Asked.Moves = IsSampling && !Asked.BeginsCase && canMove();
  Asked.From = std::exchange(NextFeed, std::nullopt);
  Asked.To = std::exchange(NextOutlet, std::nullopt);
  Expected<Taken> Result = Own->ask(Asked);
  if (!Result)
    return ownUp(Result.takeError());
  if (Asked.To && Result->Result) {
    addListingTime(*Result->Result, Result->Samples);
    if (Error E = Shared->Timed.end(
            *Own, std::move(*Result->Result), *Asked.To,
            [this](Error Wrong) { return ownUp(std::move(Wrong)); }))
      return ownUp(std::move(E));
  }
  // A call in which the timer saw no work has most likely a wrong result too.
  if (Result->Untimed) {
    Error Wrong = Shared->Timed.settle();
    return Wrong ? std::move(Wrong) : ownUp(Result->Untimed->toError());
  }
  if (Result->Samples.Samples.size() != Asked.NumSamples ||
      Asked.To.has_value() != Result->Result.has_value())
    return ownUp(
        makeCaseError(ErrorKind::Crash, "Python sent a damaged reply"));

  Batch &All = Context.Link.Taken;
  llvm::append_range(All.Samples, Result->Samples.Samples);
  All.State.merge(Result->Samples.State);
  Context.Link.Kernels = std::move(Result->Kernels);
  Context.Link.Counted = Result->Counted.value_or(Counts());
  return Error::success();
}

Error Side::endSampling() {
  IsSampling = false;
  return canMove() ? ownUp(Own->ask(StopMoving()).takeError())
                   : Error::success();
}

/// Judges what the last of the calls on fixed inputs has left.
Error Side::checkLatestCall(bool WithOutputs) {
  // Random numbers have moved on from the seed, and state from its start.
  if (!WithOutputs || !isCheckable() || posed().isRandom() ||
      posed().isStateful())
    return Error::success();
  Outlet To = posed().actualOutlet();
  Expected<Outcome> Result = Own->ask(Call{.Mode = CallMode::Recall, .To = To});
  if (!Result)
    return Result.takeError();
  Expected<std::optional<Objection>> Wrong = posed().judge(*Own, *Result, To);
  if (!Wrong)
    return Wrong.takeError();
  return *Wrong ? makeCaseError(ErrorKind::WrongResult,
                                "after timing: " + (*Wrong)->Message)
                : Error::success();
}

Error Side::checkTimedLaunch(bool WithOutputs) {
  return ownUp(HasFixedInputs ? checkLatestCall(WithOutputs)
                              : Shared->Timed.settle());
}

/// Code may have begun to rely on what the timed inputs have in common.
Error Side::checkAfterTiming() {
  if (Error E = ownUp(Shared->Timed.settle());
      E || !Case.Reference || Case.isTasksReference())
    return E;
  Expected<SmallVector<Regime *>> Kinds = posed().regimes();
  return ownUp(addCaseContext("after timing",
                              Kinds ? Examiner(posed(), *Own).examine(*Kinds)
                                    : Kinds.takeError()));
}

Expected<std::string> Side::compareOutputs() {
  if (Case.Reference)
    return "";
  // A successor is held to its base, and any other side to the first.
  const auto *Model = llvm::find_if(Context.sides(), [&](const auto &Other) {
    return !Other->Verdict &&
           (!Case.IsSuccessor ||
            (!Other->Case.IsSuccessor && Other->Case.Lineage == Case.Lineage));
  });
  if (Model == Context.sides().end() || Model->get() == this)
    return "";
  Problem &Theirs = (*Model)->posed();
  const Loaded &Args = Theirs.oracle()->loaded();
  if (!haveOneForm(Own->loaded().Inputs, Args.Inputs) ||
      Own->loaded().Settings != Args.Settings || !Theirs.isRepeatable()) {
    if (Case.IsSuccessor)
      Warnings.push_back(
          {"outputs-not-compared",
           std::string(Theirs.isRepeatable()
                           ? "its arguments are not those of the base"
                           : "the outputs of the base do not repeat") +
               ", so nothing shows that it computes the same; add a "
               "'reference'"});
    return "";
  }

  Expected<SmallVector<Regime *>> Kinds = Theirs.regimes();
  if (!Kinds)
    return ownUp(Kinds.takeError());
  Error E = Examiner(Theirs, *Own).examine(*Kinds);
  if (!E)
    return "";
  if (!E.isA<CaseError>())
    return E;
  Failure Cause = takeFailure(std::move(E));
  if (Cause.Kind != ErrorKind::WrongResult)
    return ownUp(makeCaseError(Cause.Kind, Cause.Message));
  if (Case.IsSuccessor)
    return "its outputs are not those of the base: " + Cause.Message +
           "; if that is meant, pass --allow-changed-outputs";
  Warnings.push_back(
      {"outputs-differ",
       "its outputs are not those of the first side: " + Cause.Message});
  return "";
}

void Side::annotate(Record &R) const {
  if (llvm::any_of(Context.sides(), [&](const auto &Other) {
        return !Other->Verdict && Other->Own->purpose() != Own->purpose();
      }))
    R.Context.set("pair_floor", findPairFloor(R));
  if (Case.Python->ReferenceIsDefault)
    R.Context.set("reference", "defaults");
  R.Context.set("verified", !isCheckable()   ? "none"
                            : Case.Reference ? "reference"
                                             : "self");
  llvm::append_range(R.Warnings, Warnings);

  if (!Case.Reference && posed().numNotFinite())
    R.warn("non-finite-output",
           Twine(posed().numNotFinite()) + " of the " +
               Twine(countElements(posed().outputs())) +
               " elements of its outputs are NaN or infinite");
  if (std::vector<std::string> Found = posed().describeWeaknesses();
      !Found.empty())
    R.warn("weak-task", llvm::join(Found, "; "));
}
