//===- Candidates.h - The candidates of tasks -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Pairs each candidate with its own task's reference, and ranks the outcomes.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_COMPARE_CANDIDATES_H
#define GPUBENCH_LIB_COMPARE_CANDIDATES_H

#include "Judge.h"

namespace gpubench {

/// What a candidate has beyond its group in the report.
struct Entrant {
  /// Equal for the candidates of one task.
  size_t Task = 0;
  std::optional<int64_t> Sample;
  /// The warning that its task is weak, or null.
  const Warning *Weakness = nullptr;
};

/// Whether the candidates of tasks are to be ranked, in place of comparing
/// sides. Fails if they would be, but for other records among them.
Expected<bool> wantsRanking(const Collection &Results,
                            const PairingOptions &Opts);

/// Like pairCases(), with a group for each candidate. Also gives an entrant for
/// each group, and makes \p Out a ranking.
Expected<std::vector<PairedCase>> pairCandidates(const Collection &Results,
                                                 std::vector<Entrant> &Entrants,
                                                 Report &Out);

/// Puts the groups and comparisons of \p Out, which are still parallel to
/// \p Entrants and \p Cases, in the order of their speed-ups.
void rankCandidates(ArrayRef<PairedCase> Cases, ArrayRef<Entrant> Entrants,
                    Report &Out);

/// fast_p for each usual p. The groups of \p Results are parallel to
/// \p Entrants.
std::vector<FastShare> findFastShares(ArrayRef<Entrant> Entrants,
                                      const Report &Results);

} // namespace gpubench

#endif // GPUBENCH_LIB_COMPARE_CANDIDATES_H
