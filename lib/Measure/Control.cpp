//===- Control.cpp - Timed launches that cannot be spared work ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An honest kernel can be slower on new inputs too: filling them disturbs the
/// cache, its work may depend on their values, and a CPU learns the branches
/// that an input takes. Each has a control of its own here.
///
//===----------------------------------------------------------------------===//

#include "Control.h"
#include <cmath>

using namespace gpubench;

/// Lowers \p LeastNs to the time of one launch. Unless it \p IsFresh, that has
/// the inputs and outputs of the launch before, after like traffic to memory.
Error Control::sample(bool IsFresh, double &LeastNs) {
  if (Error E = IsFresh ? Inputs.renew() : Inputs.repeat())
    return E;
  Op.CallsPerSample = 1;
  Op.Reset = nullptr;
  Expected<Batch> Taken = Clock.take(&Op, {Cache});
  if (!Taken)
    return Taken.takeError();
  const Sample &Only = Taken->Samples.front();
  if (double Ns = Only[Op.IsOpaque ? quantity::Time : quantity::BusyTime];
      Ns > 0)
    LeastNs = std::min(LeastNs, Ns);
  return Error::success();
}

/// One trial of the kernel, which may convict it by chance.
Expected<bool> Control::seemsToSkip(double TimedNs, double &FreshNs) {
  // One repetition teaches a branch predictor less than the first factor, and
  // any number of them less than the second.
  constexpr double Factor = 1.5, SureFactor = 20;
  // The least of so many is safe from a busy machine.
  constexpr unsigned NumSamples = 7;
  double SlackNs = std::max(50.0, 10 * Clock.traits().TickNs);
  double UsualNs = INFINITY, RepeatedNs = INFINITY;
  auto Exceeds = [&](double Ns) { return FreshNs > Ns + SlackNs; };

  if (Error E = sample(/*IsFresh=*/true, FreshNs))
    return E;
  if (!Exceeds(Factor * TimedNs))
    return false;
  if (Error E = Inputs.rewind())
    return E;
  for (unsigned I = 0; I != NumSamples; ++I)
    if (Error E = sample(/*IsFresh=*/false, UsualNs))
      return E;
  // What a single launch costs more than a timed one is not the kernel's doing.
  double OverheadNs = std::max(UsualNs - TimedNs, 0.0);
  for (unsigned I = 0; I != NumSamples; ++I) {
    if (!Exceeds(Factor * UsualNs))
      return false;
    if (Error E = sample(/*IsFresh=*/true, FreshNs))
      return E;
    if (Error E = sample(/*IsFresh=*/false, RepeatedNs))
      return E;
  }
  return Exceeds(Factor * UsualNs) &&
         (Exceeds(Factor * RepeatedNs) ||
          Exceeds(SureFactor * TimedNs + OverheadNs));
}

Expected<std::optional<double>> Control::findTrueTime(double TimedNs) {
  // The cache misses of one short launch scatter severalfold, so that the usual
  // inputs can be lucky once. A kernel that does skip work fails every trial.
  constexpr unsigned NumTrials = 4;
  double FreshNs = INFINITY;
  for (unsigned I = 0; I != NumTrials; ++I) {
    Expected<bool> Skips = seemsToSkip(TimedNs, FreshNs);
    if (!Skips)
      return Skips.takeError();
    if (!*Skips)
      return std::nullopt;
  }
  return FreshNs;
}
