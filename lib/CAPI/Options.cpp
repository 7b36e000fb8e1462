//===- Options.cpp - Options in the C interface ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Handles.h"
#include "gpubench/Sampling/OptionTable.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Spelling.h"

using namespace gpubench;

static Expected<int64_t> readAtLeast(StringRef Text, int64_t Least) {
  if (std::optional<int64_t> Value = parseInteger(Text); Value >= Least)
    return *Value;
  return refuseValue("a whole number of at least " + Twine(Least), Text);
}

static Expected<bool> readSwitch(StringRef Text) {
  if (std::optional<bool> IsOn = Scalar::infer(Text).getBool())
    return *IsOn;
  return refuseValue("true or false", Text);
}

static Error readText(std::string &Target, StringRef Text) {
  Target = Text;
  return Error::success();
}

static Error readList(std::vector<std::string> &Target, StringRef Text) {
  SmallVector<StringRef> Items;
  Text.split(Items, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  Target.assign(Items.begin(), Items.end());
  return Error::success();
}

static Error readSetting(ScalarMap &Context, StringRef Text) {
  auto [Key, Value] = Text.split('=');
  if (Key.empty() || !Text.contains('='))
    return refuseValue("KEY=VALUE", Text);
  Context.set(Key, Scalar::inferExactly(Value));
  return Error::success();
}

static Error readCenter(gpubench_options &O, StringRef Text) {
  Error E = Center::parse(Text).moveInto(O.Import.Statistic);
  O.Compare.Judging.Statistic = O.Import.Statistic;
  return E;
}

static Error readMetric(gpubench_options &O, StringRef Text) {
  O.Tune.MetricName = O.Compare.Judging.MetricName = Text;
  return Error::success();
}

static Error readFormatName(std::string &Target, StringRef Text) {
  Error E = checkFormatName(Text);
  return E ? std::move(E) : readText(Target, Text);
}

namespace {
namespace use {
/// The functions that read an option, as bits in the order of their Names.
enum : uint8_t { Measure = 1, Tune = 2, Load = 4, Compare = 8 };
constexpr StringLiteral Names[] = {"measure", "tune", "load", "compare"};
} // namespace use

struct Option {
  StringRef Name;
  unsigned Uses;
  /// Null for a measurement option.
  Error (*Read)(gpubench_options &, StringRef) = nullptr;
};
} // namespace

#define OPTION(NAME, USES, READ)                                               \
  {NAME, USES,                                                                 \
   [](gpubench_options &O, StringRef Text) -> Error { return READ; }}

static const Option OtherOptions[] = {
    OPTION("backend", use::Measure | use::Tune,
           readChoice<BackendKind::HIP>(Text).moveInto(O.Backend)),
    OPTION("set", use::Measure | use::Tune | use::Load,
           readSetting(O.Import.Context, Text)),
    OPTION("strategy", use::Tune,
           readChoice<StrategyKind::Model>(Text).moveInto(O.Tune.Search)),
    OPTION("budget", use::Tune, readAtLeast(Text, 1).moveInto(O.Tune.Budget)),
    OPTION("seed", use::Tune, readAtLeast(Text, 0).moveInto(O.Tune.Seed)),
    OPTION("time-limit", use::Tune,
           readSeconds(Text).moveInto(O.Tune.TimeLimitSeconds)),
    OPTION("journal", use::Tune, readText(O.Tune.JournalPath, Text)),
    OPTION("fresh", use::Tune, readSwitch(Text).moveInto(O.Tune.Fresh)),
    OPTION("from", use::Load, readFormatName(O.Import.From, Text)),
    OPTION("encoding", use::Load, readText(O.Import.Encoding, Text)),
    OPTION("unit", use::Load, readText(O.Import.Unit, Text)),
    OPTION("better", use::Load,
           readChoice<Better::Higher>(Text).moveInto(O.Import.Direction)),
    OPTION("center", use::Load | use::Compare, readCenter(O, Text)),
    OPTION("where", use::Load, Filter::create(Text).moveInto(O.Import.Where)),
    OPTION("split", use::Compare, readText(O.Compare.Pairing.SplitKey, Text)),
    OPTION("base", use::Compare,
           readText(O.Compare.Pairing.BaseValue.emplace(), Text)),
    OPTION("suffix", use::Compare, readText(O.Compare.Pairing.Suffix, Text)),
    OPTION("ignore", use::Compare,
           readList(O.Compare.Pairing.IgnoredKeys, Text)),
    OPTION("group-by", use::Compare,
           readList(O.Compare.Pairing.GroupKeys, Text)),
    OPTION("force", use::Compare,
           readSwitch(Text).moveInto(O.Compare.Pairing.Force)),
    OPTION("metric", use::Tune | use::Compare, readMetric(O, Text)),
    OPTION("threshold", use::Compare,
           readFraction(Text).moveInto(O.Compare.Judging.Threshold)),
    OPTION("alpha", use::Compare,
           readFraction(Text).moveInto(O.Compare.Judging.Alpha)),
    OPTION("noise", use::Compare,
           readFraction(Text).moveInto(O.Compare.Judging.Noise)),
    OPTION("tolerance", use::Compare,
           readNumber(Text).moveInto(O.Compare.Judging.Tolerance)),
    OPTION("gate", use::Compare,
           readSwitch(Text).moveInto(O.Compare.Gate.IsEnabled)),
    OPTION("strict", use::Compare,
           readSwitch(Text).moveInto(O.Compare.Gate.IsStrict)),
    OPTION("allow-missing", use::Compare,
           readSwitch(Text).moveInto(O.Compare.Gate.AllowsMissing)),
    OPTION("allow-failed", use::Compare,
           readSwitch(Text).moveInto(O.Compare.Gate.AllowsFailed)),
};

#undef OPTION

static std::vector<Option> listOptions() {
  std::vector<Option> Options;
  for (const OptionInfo &Info : listMeasureOptions())
    Options.push_back({Info.Name, use::Measure | use::Tune});
  llvm::append_range(Options, OtherOptions);
  return Options;
}

static Error setOption(gpubench_options &Opts, StringRef Name,
                       const char *Text) {
  auto Spell = [&](StringRef Other) {
    return llvm::join(llvm::split(Other, '-'),
                      Opts.UsesUnderscores ? "_" : "-");
  };
  auto IsUsed = [&](const Option &Known) {
    return !Opts.Purpose || Known.Uses >> *Opts.Purpose & 1;
  };
  if (Name.find_first_of("-_") != StringRef::npos)
    Opts.UsesUnderscores = Name.contains('_');
  std::vector<Option> Options = listOptions();
  auto Named = llvm::find_if(
      Options, [&](const Option &Known) { return Spell(Known.Name) == Name; });
  if (Named == Options.end()) {
    SmallVector<StringRef, 32> Usable;
    for (const Option &Known : llvm::make_filter_range(Options, IsUsed))
      Usable.push_back(Known.Name);
    return makeError("unknown option '" + Name + "'" +
                     Spell(didYouMean(Name, Usable)));
  }
  if (!IsUsed(*Named))
    return makeError("the option '" + Name + "' has no use in this call");
  if (!Text)
    return Error::success();
  if (Named->Read)
    return addContext(Name, Named->Read(Opts, Text));

  MeasureOptions Changed = Opts.Measure;
  if (Error E = setMeasureOption(Changed, Named->Name, Text))
    return addContext(Name, std::move(E));
  if (Error E = checkConflicts(Changed, Spell))
    return E;
  Opts.Measure = std::move(Changed);
  return Error::success();
}

// NOLINTBEGIN(readability-identifier-naming)

gpubench_options *gpubench_options_create() { return new gpubench_options; }

void gpubench_options_free(gpubench_options *options) { delete options; }

gpubench_error *gpubench_options_restrict(gpubench_options *options,
                                          const char *purpose) {
  const auto *Name = llvm::find(use::Names, StringRef(purpose));
  if (Name == std::end(use::Names))
    return toHandle(refuseValue(
        "one of " + llvm::join(ArrayRef(use::Names), ", "), purpose));
  options->Purpose = Name - use::Names;
  return nullptr;
}

gpubench_error *gpubench_options_set(gpubench_options *options,
                                     const char *name, const char *value) {
  return toHandle(setOption(*options, name, value));
}

void gpubench_options_set_listener(gpubench_options *options,
                                   gpubench_listener *listener, void *data) {
  options->Listener = listener;
  options->ListenerData = data;
}

void gpubench_options_set_waiting(gpubench_options *options,
                                  gpubench_callback *waiting, void *data) {
  options->Waiting = waiting;
  options->WaitingData = data;
}

// NOLINTEND(readability-identifier-naming)
