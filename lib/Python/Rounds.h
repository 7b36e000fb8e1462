//===- Rounds.h - New inputs for every timed call ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PYTHON_ROUNDS_H
#define GPUBENCH_LIB_PYTHON_ROUNDS_H

#include "Problem.h"

namespace gpubench::python {

/// Gives timed calls values that they have not seen, and checks every one of
/// them. If the oracle is timed too, it shares a draw with the suspect, so that
/// its timed call gives the right outputs at no cost.
class Rounds {
public:
  /// Takes the failure of a suspect's call, and returns the error to pass on.
  using Blame = std::function<Error(Error)>;

  explicit Rounds(Problem &Posed) : Posed(Posed) {}

  /// Makes inputs present that \p Next has not had, or if it \p Repeats, those
  /// of the latest call.
  Error begin(const Callee &Next, bool Repeats);
  Outlet outletFor(const Callee &Next) const {
    return isOracle(Next) ? Posed.truthOutlet() : Posed.actualOutlet();
  }
  /// Takes the outcome of a call whose outputs went to \p To.
  Error end(Callee &Called, Outcome Result, Outlet To, Blame OnWrong);
  /// Judges the call that is still to be judged, if any, and ends its round.
  Error settle();
  /// Likewise, and makes the inputs of the usual seed present.
  Error rewind();
  /// Ends the round without judging.
  void abandon();

private:
  struct Suspicion {
    Callee *Suspect;
    Outcome Result;
    Outlet To;
    Blame OnWrong;
  };

  bool isOracle(const Callee &Other) const {
    return &Other == Posed.oracle().get() &&
           !Posed.options().OracleName.empty();
  }

  Problem &Posed;
  std::optional<Suspicion> Pending;
  uint64_t Number = 0;
  /// Which of the two have had the present inputs. Both stand for no round.
  bool HadOracle = true, HadSuspect = true;
};

} // namespace gpubench::python

#endif // GPUBENCH_LIB_PYTHON_ROUNDS_H
