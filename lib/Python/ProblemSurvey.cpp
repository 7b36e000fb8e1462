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

using namespace gpubench;
using namespace gpubench::python;

/// Adds a regime if the oracle works in it. Returns whether it did.
Expected<bool> Problem::addRegime(std::string Description, Variation Change,
                                  ArrayRef<unsigned> Varied) {
  Regime &Kind = Regimes.emplace_back(std::move(Description), Change, Varied,
                                      Gauge(Opts.Limits));
  if (Error E = choose(Kind, Given.drawnNumber()))
    return E;
  if (!llvm::errorToBool(learnTruth()) && NumNotFiniteNow <= NumNotFinite)
    return true;
  Regimes.pop_back();
  if (Error E = choose(usual(), Given.drawnNumber()))
    return E;
  return false;
}

Expected<std::deque<Regime> &> Problem::regimes() {
  if (std::exchange(AreRegimesKnown, true) || Given.variable().empty())
    return Regimes;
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
  return Regimes;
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
    const Feed &Fed = Given.feed();
    if (Error E = Actual.assign(
            Index, Values[From],
            llvm::is_contained(Fed.Varied, From) ? Fed.Change : Variation()))
      return E;
  }
  return isActualRight();
}

Expected<std::vector<std::string>>
Problem::findLoopholes(ArrayRef<Regime *> Kinds) {
  bool Zeros = true, Constant = true, Input = true;
  std::vector<Array> Before;
  // It takes two draws to show that an output depends on them.
  SmallVector<Regime *> Order = {&usual()};
  llvm::append_range(Order, Kinds);
  for (Regime *Kind : Order) {
    if (!Zeros && !Constant && !Input)
      break;
    if (Error E = choose(*Kind, Given.makeNumber()))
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

  std::vector<std::string> Found;
  if (Zeros || Constant)
    Found.emplace_back(Zeros ? "zeros" : "a constant");
  if (Input)
    Found.emplace_back("its input");
  return Found;
}
