//===- Callee.cpp - A function in a guest ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Callee.h"
#include "gpubench/Worker/Client.h"

using namespace gpubench;
using namespace gpubench::python;

static SlotID makeSlot() {
  static SlotID Latest = 0;
  return ++Latest;
}

Callee::Callee(GuestPool &Pool, std::string Purpose, Definition What,
               std::optional<double> TimeoutSeconds)
    : Pool(Pool), Purpose(std::move(Purpose)), What(std::move(What)),
      Slot(makeSlot()), HasUsersLimit(TimeoutSeconds),
      StepLimit{TimeoutSeconds.value_or(DefaultTimeoutSeconds)},
      CallLimit(StepLimit) {}

void Callee::limitCalls(double ReferenceSeconds) {
  constexpr double LeastSeconds = 10, Factor = 100;
  if (!HasUsersLimit)
    CallLimit.Seconds = std::clamp(std::ceil(Factor * ReferenceSeconds),
                                   LeastSeconds, StepLimit.Seconds);
}

Error Callee::startLoading(bool WarmsUp) {
  if (IsLoading || isLoaded())
    return Error::success();
  State.reset();
  if (Error E = Pool.find(Purpose, What).moveInto(Host))
    return E;
  // Another callee's answers would come first. That one is finished first too.
  if (!Host->isIdle())
    return Error::success();
  Host->post(Load{Slot, What});
  IsLoading = true;
  IsWarmingUp = WarmsUp;
  if (WarmsUp)
    Host->post(Call{Slot});
  return Error::success();
}

Error Callee::load() {
  if (Error E = startLoading(/*WarmsUp=*/false); E || isLoaded())
    return E;
  if (!IsLoading) {
    // The other callee has failed before it took its answers.
    Host->dismiss();
    return load();
  }
  IsLoading = false;
  Error E = Host->await<Load>("loading '" + What.Name + "'", StepLimit)
                .moveInto(State);
  if (E && std::exchange(IsWarmingUp, false))
    llvm::consumeError(Host->await<Call>("", StepLimit).takeError());
  return E;
}

void Callee::unload() {
  if (Host)
    Host->dismiss();
  Host.reset();
  State.reset();
  IsLoading = IsWarmingUp = false;
}

Error Callee::finishWarmUp() {
  if (Error E = load(); E || !std::exchange(IsWarmingUp, false))
    return E;
  return Host->await<Call>("running '" + What.Name + "'", CallLimit)
      .takeError();
}
