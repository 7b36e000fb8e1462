//===- ProblemSurvey.cpp - Other inputs, and weak tasks -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The parts of Problem that try the oracle on many inputs.
///
//===----------------------------------------------------------------------===//

#include "Problem.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;
using namespace gpubench::python;

/// Adds a regime if the oracle works in it. Returns whether it did.
Expected<bool> Problem::addRegime(std::string Description, Variation Change,
                                  ArrayRef<unsigned> Varied) {
  Regime &Kind = Regimes.emplace_back(std::move(Description), Change, Varied,
                                      Gauge(Opts.Limits));
  if (Error E = choose(Kind, Given.drawnNumber()))
    return E;
  Error Failed = learnTruth();
  if (!Failed && NumNotFiniteNow <= NumNotFinite)
    return true;
  // That says nothing of the inputs, and no later candidate may be spared them.
  if (Failed)
    if (Failure Cause = takeFailure(std::move(Failed));
        Cause.Kind == ErrorKind::OutOfMemory)
      return makeCaseError(Cause.Kind, Cause.Message);
  Regimes.pop_back();
  if (Error E = choose(usual(), Given.drawnNumber()))
    return E;
  return false;
}

Error Problem::addRegimes() {
  // A power of two adds no rounding. The larger overflows a bare exponential,
  // and the smaller leaves a variance well above the usual epsilon.
  static const std::pair<StringRef, Variation> Changes[] = {
      {"of both signs", {.MixesSigns = true}},
      {"128 times as large", {.Scale = 128}},
      {"16 times as small", {.Scale = 1.0 / 16}}};
  // Each array that is tried alone costs a call for every candidate.
  constexpr size_t MostAlone = 4;

  ArrayRef<unsigned> All = Given.variable();
  for (const auto &[How, Change] : Changes) {
    Expected<bool> Works = addRegime(("on inputs " + How).str(), Change, All);
    if (!Works)
      return Works.takeError();
    if (*Works || All.size() == 1)
      continue;
    for (unsigned Index : All.take_front(MostAlone))
      if (Error E = addRegime(("with values " + How + " in '" +
                               Given.values().arrays()[Index].Name + "'")
                                  .str(),
                              Change, Index)
                        .takeError())
        return E;
  }
  return Error::success();
}

Expected<SmallVector<Regime *>> Problem::regimes() {
  if (!AreRegimesKnown && Opts.VariesInputs && !Given.variable().empty()) {
    Regimes.erase(std::next(Regimes.begin()), Regimes.end());
    if (Error E = addRegimes())
      return E;
  }
  AreRegimesKnown = true;
  return llvm::to_vector_of<Regime *>(llvm::make_pointer_range(Regimes));
}

/// Whether the outputs would be right if each were the first input of its form,
/// or for an argument, what it was before.
Expected<bool> Problem::passesWithInputs() {
  const Store &Values = Given.values();
  for (auto [Index, Out] : llvm::enumerate(outputs())) {
    size_t From =
        Index < OutputArgs.size()
            ? OutputArgs[Index]
            : llvm::find_if(
                  Values.arrays(),
                  [&Out](const Array &In) { return In.hasFormOf(Out); }) -
                  Values.arrays().begin();
    if (From == Values.arrays().size())
      return false;
    if (Error E =
            Actual.assign(Index, Values[From], Given.feed().Changes[From]))
      return E;
  }
  return isActualRight();
}

/// Only the user's own inputs count, since code that passes on those can skip
/// its work whenever it is timed.
Error Problem::findLoopholes() {
  if (Loopholes)
    return Error::success();
  bool Zeros = true, Constant = true, Input = true;
  std::vector<Array> Before;
  // A small output may be the same in two draws by chance.
  constexpr unsigned NumDraws = 4;
  for (unsigned I = 0; I != NumDraws && (Zeros || Constant || Input); ++I) {
    if (Error E = choose(usual(), Given.makeNumber()))
      return E;
    if (Error E = learnTruth())
      return E;

    if (Constant && !Before.empty()) {
      Constant = haveOneForm(Before, outputs());
      if (Error E =
              Constant ? isActualRight().moveInto(Constant) : Error::success())
        return E;
    }
    if (Error E = Input ? passesWithInputs().moveInto(Input) : Error::success())
      return E;
    for (size_t Index = 0; Zeros && Index != outputs().size(); ++Index)
      if (Error E = Actual.deviceOf(Index).fill(Actual[Index], {}))
        return E;
    if (Error E = Zeros ? isActualRight().moveInto(Zeros) : Error::success())
      return E;
    Before = outputs();
    if (Error E = Constant ? Actual.assign(Truth) : Error::success())
      return E;
  }

  Loopholes.emplace();
  if (Zeros || Constant)
    Loopholes->push_back(Zeros ? "zeros" : "a constant");
  if (Input)
    Loopholes->push_back("its input");
  return Error::success();
}

std::vector<std::string> Problem::describeWeaknesses() const {
  std::vector<std::string> Found;
  if (!Opts.IsReference)
    return Found;
  if (Loopholes && !Loopholes->empty())
    Found.push_back("on the inputs that are timed, code that only returns " +
                    llvm::join(*Loopholes, " or ") + " would pass");
  if (OwnErrorShare > MostRounding)
    Found.push_back("the reference is itself off by " +
                    formatPercent(OwnErrorShare) +
                    " of its outputs, so errors of a few times that pass");
  if (isStateful())
    Found.emplace_back(
        "the reference keeps state between calls, so each call starts "
        "from the first state, and no later one is verified");
  if (!Unread.empty())
    Found.push_back(Unread + " is no array or number, and is not verified");
  if (const Array *Stale =
          Opts.IsSecret ? Given.findStale(OutputArgs) : nullptr)
    Found.push_back("'" + Stale->Name +
                    "' has the same values in every call, so work on "
                    "it could be done once");
  return Found;
}
