//===- RankingText.h - A ranking as text ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The sections that only a ranking has, for the terminal and for Markdown.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_RENDER_RANKINGTEXT_H
#define GPUBENCH_LIB_RENDER_RANKINGTEXT_H

#include "ReportSections.h"

namespace gpubench {

/// Prints the ranked candidates, the others with their reasons, fast_p and the
/// weak tasks. Each list is cut after \p Limit items.
void printRanking(TextPrinter &Out, const Report &Results,
                  const ReportSections &Sections, size_t Limit);

} // namespace gpubench

#endif // GPUBENCH_LIB_RENDER_RANKINGTEXT_H
