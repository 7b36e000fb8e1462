//===- Options.cpp - How to measure ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Sampling/Options.h"
#include "gpubench/Sampling/OptionTable.h"
#include "gpubench/Sampling/Sample.h"
#include "gpubench/Support/Error.h"

using namespace gpubench;

StringRef gpubench::toString(TimerKind Kind) {
  return TimerChoices[static_cast<size_t>(Kind)].Name;
}

StringRef gpubench::toString(CacheMode Mode) {
  return CacheChoices[static_cast<size_t>(Mode)].Name;
}

StringRef gpubench::toString(LoadKind Kind) {
  return LoadChoices[static_cast<size_t>(Kind)].Name;
}

Expected<unsigned> gpubench::readSampleCount(StringRef Text) {
  return readCount(Text, MeasureOptions::SampleLimit);
}

Expected<std::vector<double>> gpubench::readQuantiles(StringRef Text) {
  std::vector<double> Levels;
  for (StringRef Item : llvm::split(Text, ',')) {
    double Level = parseFloat(Item.trim()).value_or(-1);
    if (Level < 0 || Level > 1)
      return refuseValue("levels from 0 to 1", Item);
    if (!llvm::is_contained(Levels, Level))
      Levels.push_back(Level);
  }
  return Levels;
}

Expected<std::optional<std::vector<std::string>>>
gpubench::readCounters(StringRef Text) {
  if (Text == "false")
    return std::nullopt;
  std::vector<std::string> Names;
  for (StringRef Item : llvm::split(Text, ',')) {
    StringRef Name = Item.trim();
    if (Name.empty() || Name == "true")
      continue;
    if (!Name.contains("__") || Name.contains(':'))
      return refuseValue("names of counters, such as dram__bytes_read.sum",
                         Item);
    Names.push_back(Name.str());
  }
  return Names;
}

std::vector<OptionInfo> gpubench::listMeasureOptions() {
  std::vector<OptionInfo> Options;
  MeasureOptions Defaults;
  forEachOption(Defaults, [&](auto &, auto, const OptionInfo &Option) {
    Options.push_back(Option);
  });
  return Options;
}

Error gpubench::setMeasureOption(MeasureOptions &Opts, StringRef Name,
                                 StringRef Text) {
  Error E = Error::success();
  forEachOption(Opts, [&](auto &Member, auto Read, const OptionInfo &Option) {
    if (!E && Option.Name == Name)
      E = Read(Text).moveInto(Member);
  });
  return E;
}

Error gpubench::checkConflicts(const MeasureOptions &Opts,
                               function_ref<std::string(StringRef)> Spell) {
  if (Opts.Samples && Opts.RepMs)
    return makeError(Spell("samples") + " cannot be combined with " +
                     Spell("rep-ms"));
  if (Opts.Samples && Opts.MinSamples > Opts.Samples)
    return makeError(Spell("min-samples") + " is more than " +
                     Spell("samples"));
  return Error::success();
}

MeasureOptions gpubench::forIdentity(MeasureOptions Opts, BackendKind Backend) {
  if (!Opts.isSustained())
    Opts.Load = Backend == BackendKind::Host ? std::nullopt
                                             : std::optional(LoadKind::Rested);
  return Opts;
}

static bool statesAmount(const MeasureOptions &Opts) {
  return Opts.Samples || Opts.RepMs || Opts.MinSamples ||
         Opts.Precision != MeasureOptions().Precision;
}

MeasureOptions gpubench::forCandidate(MeasureOptions Opts) {
  if (statesAmount(Opts))
    return Opts;
  Opts.Precision = 0.005;
  Opts.MaxTimeSeconds = Opts.MaxTimeSeconds.value_or(0.4);
  return Opts;
}

MeasureOptions gpubench::forScreening(MeasureOptions Opts) {
  if (statesAmount(Opts))
    return Opts;
  if (Opts.isSustained()) {
    // One swing of the power limiter, after the time that it takes to act.
    Opts.Samples = 1;
    Opts.WarmupMs = Opts.WarmupMs.value_or(500);
    return Opts;
  }
  Opts.MinSamples = 3;
  Opts.Precision = 0.01;
  Opts.MaxTimeSeconds = Opts.MaxTimeSeconds.value_or(0.05);
  return Opts;
}

Error MeasureOptions::provideMetric(StringRef Name) {
  if (Name != quantity::Energy.Name && Name != quantity::Power.Name)
    return Error::success();
  if (Load == LoadKind::Rested)
    return makeError("'" + Name + "' is measured only under a sustained load");
  Load = LoadKind::Sustained;
  return Error::success();
}

Error MeasureOptions::checkForCommands() const {
  if (Cache.value_or(CacheMode::Warm) != CacheMode::Warm)
    return makeError("--cache applies only to kernels, not to commands");
  if (isSustained())
    return makeError("--load applies only to kernels, not to commands");
  if (Counters)
    return makeError("--counters applies only to kernels, not to commands");
  return Error::success();
}
