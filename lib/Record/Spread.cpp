//===- Spread.cpp - Samples that disagree ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The quartiles show a broad spread, and the deviation shows rare but slow
/// samples, which a median hides however precise it is.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Record/Spread.h"
#include "gpubench/Stats/Distribution.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

void gpubench::warnOfSpread(Record &R, double Tick) {
  constexpr double MostQuartileRange = 0.2, MostDeviation = 0.5;
  // A smaller deviation allows neither, which spares most samples their
  // sorting.
  constexpr double HarmlessDeviation = 0.05;
  const Metric *M = R.primaryMetric();
  if (!M || M->Value <= 0 ||
      M->Stddev.value_or(M->Value) < HarmlessDeviation * M->Value ||
      R.hasWarning("noisy"))
    return;

  double Deviation = M->Stddev.value_or(0), Range = 0, Low = M->Value;
  if (M->Samples.size() > 1) {
    Distribution All(M->Samples);
    Range = All.quantile(0.75) - All.quantile(0.25);
    Low = All.quantile(0.1);
    // Any machine interrupts a sample now and then.
    constexpr size_t SamplesForEachSpared = 50;
    Deviation =
        Distribution(All.sorted().drop_back(All.size() / SamplesForEachSpared))
            .stddev();
  }
  if (Range > std::max(MostQuartileRange * M->Value, 8 * Tick))
    R.warn("noisy", "the middle half of the samples spreads over " +
                        formatPercent(Range / M->Value) + " of the " +
                        (M->Stat.empty() ? "value" : M->Stat));
  else if (Deviation > std::max(MostDeviation * M->Value, 8 * Tick))
    R.warn("noisy",
           "the samples scatter by ±" + formatPercent(Deviation / M->Value));
  else if (M->Value - Low > std::max(MostDeviation * M->Value, 8 * Tick))
    R.warn("noisy",
           "a tenth of the samples are " + formatPercent(1 - Low / M->Value) +
               " or more below the " + (M->Stat.empty() ? "value" : M->Stat));
}
