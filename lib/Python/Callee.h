//===- Callee.h - A function in a guest -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PYTHON_CALLEE_H
#define GPUBENCH_LIB_PYTHON_CALLEE_H

#include "Guest.h"

namespace gpubench::python {

/// A function or a model with its arguments. If its guest is lost, it is loaded
/// again in another.
class Callee {
public:
  /// Callees of one \p Purpose share a guest. \p TimeoutSeconds is the user's
  /// limit for each step.
  Callee(GuestPool &Pool, std::string Purpose, Definition What,
         std::optional<double> TimeoutSeconds);

  const Definition &definition() const { return What; }
  const std::string &purpose() const { return Purpose; }
  SlotID slot() const { return Slot; }
  /// Equal for references that may well have one problem.
  std::string family() const {
    return Purpose + What.Name + What.ArgsFunction + What.Params.str();
  }

  /// Has it loaded, and if it \p WarmsUp called once, in the background.
  Error startLoading(bool WarmsUp);
  Error load();
  /// Valid once it is loaded.
  const Loaded &loaded() const { return *State; }
  /// Whether it is still in the guest that load() put it in.
  bool isLoaded() const { return State && Host->isAlive(); }

  /// Ends its guest.
  void unload();

  /// Bounds each call by what the reference takes, apart from compiling.
  void limitCalls(double ReferenceSeconds);

  /// Sets the request's slot.
  template <typename R> Expected<typename R::Answer> ask(R Asked) {
    if (Error E = finishWarmUp())
      return E;
    if constexpr (requires { Asked.Slot; })
      Asked.Slot = Slot;
    Host->post(std::move(Asked));
    if constexpr (std::same_as<R, Call> || std::same_as<R, Take>)
      return Host->await<R>("running '" + What.Name + "'", CallLimit);
    return Host->await<R>("preparing '" + What.Name + "'", StepLimit);
  }

private:
  Error finishWarmUp();

  GuestPool &Pool;
  std::string Purpose;
  Definition What;
  SlotID Slot;
  bool HasUsersLimit;
  Patience StepLimit, CallLimit;
  std::shared_ptr<Guest> Host;
  std::optional<Loaded> State;
  /// Whether the guest owes these answers.
  bool IsLoading = false, IsWarmingUp = false;
};

} // namespace gpubench::python

#endif // GPUBENCH_LIB_PYTHON_CALLEE_H
