//===- Verifier.cpp - Checking a kernel's outputs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verifier.h"
#include "gpubench/Record/CaseError.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

Error Verifier::addOutputs() {
  Workspace &Space = workspace();
  for (const Workspace::Buffer &B : Space.buffers()) {
    if (!B.Arg.isOutput())
      continue;
    Expected<ExpectedOutput> Right =
        ExpectedOutput::create(Space.device(), B, Limits);
    if (!Right)
      return Right.takeError();
    Source From = Truth.Load ? Source::Reference : Source::Self;
    if (StringRef Path = B.Arg.ExpectPath; !Path.empty()) {
      From = Source::File;
      if (Error E = Right->load(Path))
        return E;
      if (Error E = Right->checkFinite("'" + Path + "'"))
        return E;
    }
    Outputs.push_back({std::move(*Right), From});
  }
  return Error::success();
}

Error Verifier::runReference(Poison Which, uint64_t Seed) {
  OnStep(("running " + Truth.Name).str());
  if (!Ref)
    if (Error E = Truth.Load().moveInto(Ref))
      return addCaseContext(Truth.Name, std::move(E));
  if (Error E = Ref->run(Which))
    return addCaseContext(Truth.Name, std::move(E));
  // What it left in scratch or input buffers must not help the kernel.
  return workspace().initialize(Seed);
}

Error Verifier::captureReference() {
  for (Output &Out : Outputs) {
    if (Out.From != Source::Reference)
      continue;
    if (Error E = Out.Right.capture())
      return E;
    if (Error E = Out.Right.checkFinite(Truth.Name))
      return E;
  }
  return Error::success();
}

/// Takes the reference's outputs for the present inputs, those of \p Seed, for
/// right.
Error Verifier::learnOutputs(uint64_t Seed) {
  Workspace &Space = workspace();
  bool IsKnown = Truth.Kept && Truth.Kept->knows(Seed);
  if (Error E = IsKnown ? Truth.Kept->load(Seed, Space)
                        : runReference(Poison::First, Seed))
    return E;
  if (Error E = captureReference(); E || IsKnown)
    return E;
  if (Truth.Kept)
    if (Error E = Truth.Kept->save(Seed, Space))
      return E;
  if (Seed != 0)
    return Error::success();
  if (Error E = runReference(Poison::Second, Seed))
    return E;
  return addCaseContext(Truth.Name + " disagrees with its own rerun",
                        check(Source::Reference));
}

Error Verifier::check(Source Weakest) const {
  for (const Output &Out : Outputs)
    if (Out.From <= Weakest)
      if (Error E = Out.Right.check())
        return E;
  return Error::success();
}

Error Verifier::judgeRepeatability(Output &Out) {
  Expected<bool> Same = Out.Right.isWithin(0);
  if (!Same)
    return Same.takeError();
  if (Error E = *Same ? Error::success()
                      : Out.Right.findUnwritten().moveInto(Out.Unwritten))
    return E;
  const Argument &Arg = Out.Right.argument();
  if (isFloat(Arg.Type))
    Out.NumNotFinite = Out.Right.notFinite().Count - Out.Unwritten.Count;
  // An output that varies even slightly could later fail by chance, and NaNs
  // repeat whatever has gone wrong.
  if (!*Same || (Out.NumNotFinite && Out.NumNotFinite == Arg.Count))
    Out.From = Source::None;
  return Error::success();
}

Error Verifier::runKernel(Poison Which) {
  OnStep("running the kernel");
  if (Error E = workspace().seal())
    return E;
  if (Error E = Kernel.runChecked(Which))
    return E;
  return workspace().checkSeals();
}

/// A kernel that is right only once most likely reads what it has written.
static Error explainSecondLaunch(Error E) {
  Failure Cause = takeFailure(std::move(E));
  if (Cause.Kind == ErrorKind::WrongResult)
    Cause.Message += "; the first launch passed, and a buffer that the kernel "
                     "both reads and writes needs the role 'inout'";
  return makeCaseError(Cause.Kind, Cause.Message);
}

Error Verifier::checkBeforeTiming() {
  if (Error E = addOutputs())
    return E;
  if (Truth.Load)
    if (Error E = learnOutputs(/*Seed=*/0))
      return E;

  for (Poison Which : {Poison::First, Poison::Second}) {
    if (Error E = runKernel(Which))
      return E;
    if (Error Wrong = check(Source::File))
      return Which == Poison::First ? std::move(Wrong)
                                    : explainSecondLaunch(std::move(Wrong));
    if (Outputs.empty())
      break;
    for (Output &Out : Outputs)
      if (Out.From == Source::Self)
        if (Error E = Which == Poison::First ? Out.Right.capture()
                                             : judgeRepeatability(Out))
          return E;
  }
  return Error::success();
}

Expected<bool> Verifier::isStillRight() {
  if (Error E = runKernel(Poison::First))
    return E;
  for (const Output &Out : Outputs) {
    if (Out.From == Source::None)
      continue;
    if (Expected<bool> Right = Out.Right.isWithin(1); !Right || !*Right)
      return Right;
  }
  return true;
}

Error Verifier::repeat() {
  Workspace &Space = workspace();
  for (const Workspace::Buffer &B : Space.buffers())
    if (B.Arg.Use == Role::Out)
      if (Error E = Space.device().scan(B.Elements, {}).takeError())
        return E;
  return Space.redraw();
}

Error Verifier::checkTimedLaunch(bool WithOutputs) {
  if (Error E = workspace().checkGuards())
    return addCaseContext("during timing", std::move(E));
  if (Error E = workspace().checkSeals(); E || !WithOutputs)
    return addCaseContext("during timing", std::move(E));
  return addCaseContext("after timing", check(Source::File));
}

Error Verifier::checkAfterTiming() {
  if (llvm::all_of(Outputs,
                   [](const Output &Out) { return Out.From == Source::None; }))
    return Error::success();

  // New inputs expose a kernel that replays an earlier output.
  Workspace &Space = workspace();
  bool UseNewInputs =
      Space.hasRandomInput() && llvm::all_of(Outputs, [](const Output &Out) {
        return Out.From == Source::Reference;
      });
  uint64_t Seed = UseNewInputs;
  if (Error E = Space.initialize(Seed))
    return E;
  if (UseNewInputs)
    if (Error E = learnOutputs(Seed))
      return E;

  Error E = runKernel(Poison::First);
  return addCaseContext(UseNewInputs ? "after timing, on new inputs"
                                     : "after timing",
                        E ? std::move(E) : check(Source::Self));
}

Verifier::Output &Verifier::outputFor(const Workspace::Buffer &B) {
  return *llvm::find_if(Outputs, [&](const Output &Out) {
    return &Out.Right.argument() == &B.Arg;
  });
}

Error Verifier::runForComparison() {
  // A kernel that replays its first output is right for the first inputs.
  if (Error E = workspace().initialize(/*Seed=*/1))
    return E;
  return runKernel(Poison::First);
}

Error Verifier::compareWith(Verifier &Other, ArrayRef<OutputPair> Pairs,
                            StringRef OtherName) {
  if (Error E = Other.runForComparison())
    return E;
  for (const OutputPair &Pair : Pairs)
    for (Output *Out : {&outputFor(*Pair.Own), &Other.outputFor(*Pair.Other)})
      if (Error E = Out->Right.capture(*Pair.Other))
        return E;
  if (Error E = runForComparison())
    return E;
  SmallVector<OutputPair> Differing;
  for (const OutputPair &Pair : Pairs) {
    Output &Out = outputFor(*Pair.Own);
    std::optional<Mismatch> Wrong;
    if (Error E = Out.Right.compare().moveInto(Wrong))
      return E;
    if (!Wrong)
      continue;
    Out.Difference =
        Out.Right.describe(*Wrong, "but", (" on " + OtherName).str());
    Differing.push_back(Pair);
  }

  // A difference means nothing if the other side comes near one by itself, as
  // it may with atomic operations.
  constexpr unsigned NumReruns = 4;
  constexpr double SteadyShare = 0.25;
  for (unsigned Run = 0; Run != NumReruns && !Differing.empty(); ++Run) {
    if (Error E = Other.runForComparison())
      return E;
    for (const OutputPair &Pair : Differing) {
      Expected<bool> IsSteady =
          Other.outputFor(*Pair.Other).Right.isWithin(SteadyShare);
      if (!IsSteady)
        return IsSteady.takeError();
      if (!*IsSteady)
        outputFor(*Pair.Own).Difference.clear();
    }
  }
  return Error::success();
}

std::string Verifier::Output::describeUnwritten() const {
  const Argument &Arg = Right.argument();
  return (Twine(Unwritten.Count) + " of the " + Twine(Arg.Count) +
          " elements of '" + Arg.Name +
          "' were not written, the first at index " + Twine(Unwritten.First) +
          PartialHint)
      .str();
}

std::string Verifier::Output::describeNotFinite() const {
  const Argument &Arg = Right.argument();
  return (Twine(NumNotFinite) + " of the " + Twine(Arg.Count) +
          " elements of '" + Arg.Name + "' are NaN or infinite")
      .str();
}

std::string Verifier::findObjection(const Verifier *Base) const {
  auto BaseHas = [&](auto IsFlawed) {
    return Base && llvm::any_of(Base->Outputs, IsFlawed);
  };
  bool BaseIsPartial =
      BaseHas([](const Output &Out) { return Out.Unwritten.Count; });
  bool BaseIsInfinite =
      BaseHas([](const Output &Out) { return Out.NumNotFinite; });
  for (const Output &Out : Outputs) {
    if (Out.From <= Source::File)
      continue;
    if (Out.Unwritten.Count &&
        (!BaseIsPartial || Out.Unwritten.Count == Out.Right.argument().Count))
      return Out.describeUnwritten();
    if (Out.NumNotFinite && !BaseIsInfinite)
      return Out.describeNotFinite();
    if (Base && !Out.Difference.empty())
      return Out.Difference +
             "; if that is meant, pass --allow-changed-outputs";
  }
  return "";
}

bool Verifier::knowsTruth() const {
  return llvm::all_of(
      Outputs, [](const Output &Out) { return Out.From <= Source::File; });
}

void Verifier::annotate(Record &R) const {
  static constexpr StringLiteral Names[] = {"reference", "expect", "self",
                                            "none"};
  Source Weakest = Outputs.empty() ? Source::None : Source::Reference;
  for (const Output &Out : Outputs)
    Weakest = std::max(Weakest, Out.From);
  R.Context.set("verified", StringRef(Names[static_cast<size_t>(Weakest)]));
  for (const Output &Out : Outputs) {
    if (Out.Unwritten.Count)
      R.warn("unwritten-output", Out.describeUnwritten());
    if (Out.NumNotFinite && Out.From == Source::None)
      R.warn("non-finite-output", Out.describeNotFinite());
    if (!Out.Difference.empty())
      R.warn("outputs-differ", Out.Difference);
  }
}
