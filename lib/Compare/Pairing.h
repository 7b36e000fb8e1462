//===- Pairing.h - Which runs belong together -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Sorts observations into groups, cases and sides.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_COMPARE_PAIRING_H
#define GPUBENCH_LIB_COMPARE_PAIRING_H

#include "Collection.h"
#include "gpubench/Compare/Report.h"

namespace gpubench {

struct PairedCase {
  /// An index into Report::Groups.
  size_t Group = 0;
  std::string Name;
  const ScalarMap *Params = nullptr;
  /// A history has all its runs in New.
  RunList Base, New;
  /// Whether its runs are compared without the gaps between their launches.
  bool IsByBusyTime = false;
  /// Whether its new side is a candidate for a task.
  bool IsCandidate = false;
};

/// Returns the cases by group, and adds the groups and any notes to \p Out.
/// Fails, showing the nearest miss, unless some case is on both sides.
Expected<std::vector<PairedCase>> pairCases(const Collection &Results,
                                            Report &Out);

} // namespace gpubench

#endif // GPUBENCH_LIB_COMPARE_PAIRING_H
