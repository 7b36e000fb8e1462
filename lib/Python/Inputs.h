//===- Inputs.h - The values that calls are given ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// New inputs come from the user's own function, called with a new seed, since
/// only that knows what makes them valid: that a matrix is symmetric, or an
/// index in range.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PYTHON_INPUTS_H
#define GPUBENCH_LIB_PYTHON_INPUTS_H

#include "Callee.h"
#include "Store.h"

namespace gpubench::python {

/// Values for the arguments, and a seed for the random numbers of the call.
struct Trial {
  /// Numbers a draw of the arguments. 0 is that of the usual seed.
  uint64_t Number = 0;
  Variation Change;
  /// The arrays that get the change.
  std::vector<unsigned> Varied;
};

class Inputs {
public:
  /// \p Source makes them. If they are \p Secret, no run has those of another.
  /// Unless it \p MayVary them, it makes up values only if no others are new.
  Inputs(PerMemory<Device *> Devices, Callee &Source, bool IsSecret,
         bool MayVary);

  Error start();

  const Store &values() const { return Values; }
  /// The arrays of floats that are neither masks nor indices.
  ArrayRef<unsigned> variable() const { return Variable; }

  uint64_t drawnNumber() const { return DrawnNumber; }
  /// The number of a draw that no call has had.
  uint64_t makeNumber() { return ++LatestNumber; }
  /// Makes \p Wanted the present inputs. If it \p Repeats work that is not
  /// needed, it takes as long as with a new number.
  Error choose(const Trial &Wanted, bool Repeats = false);
  const Feed &feed() const { return Present; }
  /// Sets Feed::Restores from now on.
  void setRestores(bool Restores) { Present.Restores = Restores; }
  /// The first sizeable array that has the same values in every draw, apart
  /// from the \p Outputs, or null.
  const Array *findStale(ArrayRef<unsigned> Outputs) const;

private:
  Expected<std::vector<uint64_t>> checksums() const;
  bool jitters(unsigned Index) const;
  Expected<bool> draw(uint64_t Number);

  Callee &Source;
  uint64_t Secret;
  bool MayVary;
  Store Values;
  std::vector<unsigned> Variable;
  /// For each array, whether another seed gives it other values in the same
  /// form. Floats that stay the same are jittered.
  std::vector<bool> IsFresh;
  uint64_t LatestNumber = 0, DrawnNumber = 0;
  Feed Present;
};

} // namespace gpubench::python

#endif // GPUBENCH_LIB_PYTHON_INPUTS_H
