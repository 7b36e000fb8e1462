//===- OptionTable.h - The measurement options ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The tools, the C interface and the workers' protocol all take the names,
/// checks and help of the measurement options from here.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SAMPLING_OPTIONTABLE_H
#define GPUBENCH_SAMPLING_OPTIONTABLE_H

#include "gpubench/Sampling/Options.h"
#include "gpubench/Support/OptionValue.h"

namespace gpubench {

struct OptionChoice {
  StringRef Name, Help;
};

// These are in the order of their enumerators.
inline constexpr OptionChoice TimerChoices[] = {
    {"auto", "The truest timer that works (default)"},
    {"cupti", "The kernel's own start and end"},
    {"events", "A pair of events around it"},
    {"host", "The host's clock"}};
inline constexpr OptionChoice CacheChoices[] = {
    {"cold", "Clean lines of other data (default on a GPU)"},
    {"dirty", "Dirty lines, as under NVBench and Triton"},
    {"warm", "What the last launch left (default on the host)"}};
inline constexpr OptionChoice LoadChoices[] = {
    {"rested", "With rests that keep its clock at the peak (default)"},
    {"sustained", "Without a pause, as in a long job; adds the energy"}};

struct OptionInfo {
  /// As on a command line, and as in a worker's messages.
  StringRef Name, Key;
  /// What the help calls the value. That of a list ends in ",...".
  StringRef ValueName;
  StringRef Help;
  ArrayRef<OptionChoice> Choices;
  /// Whether it can be given without a value.
  bool IsSwitch = false;
};

Expected<unsigned> readSampleCount(StringRef Text);
Expected<std::vector<double>> readQuantiles(StringRef Text);
/// Takes names with commas, or "true" or "false". No name is as "true".
Expected<std::optional<std::vector<std::string>>> readCounters(StringRef Text);

/// Calls \p Row for each option with its member of \p Opts, the function that
/// reads its value, and its OptionInfo. A journal's key has the options in this
/// order, so a new one comes last and is absent by default.
void forEachOption(MeasureOptions &Opts, auto Row) {
  Row(Opts.Timer, readChoice<TimerKind::Last>,
      {"timer", "timer", "timer", "How to time a launch", TimerChoices});
  Row(Opts.Cache, readChoice<CacheMode::Warm>,
      {"cache", "cache", "mode",
       "What the last-level cache holds before each sample", CacheChoices});
  Row(Opts.Load, readChoice<LoadKind::Sustained>,
      {"load", "load", "load", "How hard the device works while it is measured",
       LoadChoices});
  Row(Opts.Samples, readSampleCount,
      {"samples", "samples", "n", "Take exactly <n> samples"});
  Row(Opts.RepMs, readNumber,
      {"rep-ms", "rep_ms", "ms", "Sample each case for this long"});
  Row(Opts.Precision, readFraction,
      {"precision", "precision", "share",
       "Sample until the median is known this well (default: 0.25%)"});
  Row(Opts.MinSamples, readSampleCount,
      {"min-samples", "min_samples", "n",
       "Take at least <n> samples (default: 50, or 5 of a slow kernel)"});
  Row(Opts.MaxTimeSeconds, readSeconds,
      {"max-time", "max_time_s", "seconds",
       "Stop sampling a case after this long (default: 2, or 10 if "
       "sustained)"});
  Row(Opts.WarmupMs, readNumber,
      {"warmup-ms", "warmup_ms", "ms",
       "Warm each case up for this long (default: wait once for the device to "
       "settle)"});
  Row(Opts.Quantiles, readQuantiles,
      {"quantiles", "quantiles", "level,...",
       "The quantiles to report (default: 0.2,0.8)"});
  Row(Opts.Counters, readCounters,
      {"counters",
       "counters",
       "name,...",
       "Read the GPU's counters after timing: the standard ones, and any that "
       "are named",
       {},
       /*IsSwitch=*/true});
}

std::vector<OptionInfo> listMeasureOptions();

/// Reads \p Text into the option \p Name of the table, or fails as a BadValue.
Error setMeasureOption(MeasureOptions &Opts, StringRef Name, StringRef Text);

/// Fails if two options contradict each other. \p Spell gives an option's name
/// as the reader of the message would type it.
Error checkConflicts(const MeasureOptions &Opts,
                     function_ref<std::string(StringRef Name)> Spell);

} // namespace gpubench

#endif // GPUBENCH_SAMPLING_OPTIONTABLE_H
