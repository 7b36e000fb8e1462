//===- Examiner.h - Holding a callee to a problem ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PYTHON_EXAMINER_H
#define GPUBENCH_LIB_PYTHON_EXAMINER_H

#include "Problem.h"

namespace gpubench::python {

/// Calls a suspect, untimed, on several kinds of inputs, and words what is
/// wrong with it.
class Examiner {
public:
  Examiner(Problem &Posed, Callee &Suspect) : Posed(Posed), Suspect(Suspect) {}

  /// Fails with ErrorKind::WrongResult if it is wrong in any of \p Kinds.
  Error examine(ArrayRef<Regime *> Kinds);
  /// Whether it was right only once it had the weights of the oracle.
  bool tookWeights() const { return TookWeights; }

  /// One call on a new draw.
  Expected<std::optional<Objection>> tryOnce(Regime &Kind);

private:
  Expected<bool> takeWeights();
  Expected<std::string> explain(Objection Wrong, ArrayRef<Regime *> Kinds);

  Problem &Posed;
  Callee &Suspect;
  bool TookWeights = false;
};

} // namespace gpubench::python

#endif // GPUBENCH_LIB_PYTHON_EXAMINER_H
