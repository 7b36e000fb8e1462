//===- RecordColumns.cpp - What a table shows -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RecordColumns.h"
#include "gpubench/Analysis/Figures.h"
#include "gpubench/Record/Tasks.h"
#include "gpubench/Record/Traces.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace gpubench;

/// Beyond these, a column for each would make a table too wide to read.
static constexpr size_t MostParamColumns = 6;
static constexpr size_t MostPrimaryColumns = 2;
/// With more parameters, those that never change move to the caption.
static constexpr size_t FewParams = 3;

namespace {

/// The later the rank, the sooner a narrow terminal goes without the column.
enum Rank : uint8_t {
  Essential,
  Rate,
  Method,
  Spread,
  Share,
  Notes,
  Count,
  Secondary
};

/// Something about how a case was measured.
struct Condition {
  StringLiteral Name;
  /// The rank of the column that it gets if the records differ in it.
  Rank DropRank;
};

/// A metric that has a fixed place in the table.
struct RateMetric {
  StringLiteral Name;
  StringLiteral Header;
  Rank DropRank;
};

} // namespace

static constexpr Condition Conditions[] = {
    {"device", Essential}, {"timer", Method},   {"cache", Method},
    {"load", Method},      {"stat", Secondary}, {"verified", Secondary}};

static constexpr RateMetric Rates[] = {
    {"bandwidth", "bandwidth", Rate},
    {"bandwidth_utilization", "of peak", Share},
    {"flops", "flops", Rate},
    {figure::FlopsUtilization.Name, "of peak", Share},
    {"throughput", "throughput", Rate},
    {"energy", "energy", Rate},
    {"power", "power", Share}};

/// Whether \p M is one of the other times of \p R and says little beyond its
/// time.
static bool repeatsTime(const Record &R, const Metric &M) {
  constexpr double NotableShare = 0.25;
  const Metric *Time = R.findMetric("time");
  if (!Time || !R.findMetric("busy_time") || M.Name == R.Primary)
    return false;
  if (M.Name == "busy_time" || M.Name == "span")
    return std::abs(M.Value - Time->Value) <= NotableShare * Time->Value;
  return M.Name == "latency" || M.Name == "call_time";
}

static Column shape(StringRef Header, Column::Kind Content, Rank DropRank) {
  return {Header.str(), Content, DropRank, /*IsMinor=*/DropRank >= Count};
}

/// The primary metric or, if the record names none, the first that is not there
/// to explain another.
static const Metric *leadMetric(const Record &R) {
  if (const Metric *Primary = R.primaryMetric())
    return Primary;
  auto First = llvm::find_if(
      R.Metrics, [](const Metric &M) { return !findFigure(M.Name); });
  return First == R.Metrics.end() ? nullptr : &*First;
}

/// Whether \p M is called unit__counter, and is not one of the hundreds that an
/// imported profile has.
static bool isNamedCounter(const Record &R, const Metric &M) {
  auto [Unit, Counter] = StringRef(M.Name).split("__");
  return !Unit.empty() && !Counter.empty() && !R.Context.find("source_format");
}

static std::string conditionText(const Record &R, StringRef Name) {
  if (Name != "stat")
    return R.Context.text(Name);
  const Metric *Lead = leadMetric(R);
  return Lead ? Lead->Stat : "";
}

static Cell valueCell(const Metric *M) {
  return {M ? formatQuantity(M->Value, M->Unit) : ""};
}

static Cell spreadCell(const Record &R) {
  const Metric *M = leadMetric(R);
  if (!M || !M->Stddev || M->Value == 0 || M->N == 1)
    return {};
  return {"±" + formatPercent(*M->Stddev / std::abs(M->Value))};
}

static Cell countCell(const Record &R) {
  const Metric *M = leadMetric(R);
  return {M && M->N ? std::to_string(*M->N) : ""};
}

Cell gpubench::statusCell(const Record &R) {
  return {toString(R.State).str(),
          R.State == Status::Failed ? Tone::Bad : Tone::Faint};
}

StringRef gpubench::failureCause(const Record &R) {
  StringRef Cause = R.Reason ? R.Reason->kindName() : "";
  return Cause == toString(ErrorKind::Other) ? "" : Cause;
}

static Tone toneOf(const Record &R) {
  if (R.State != Status::Ok)
    return statusCell(R).Shade;
  return R.Warnings.empty() ? Tone::Plain : Tone::Caution;
}

/// Gives the value of \p M in a column that is never left out, and so must also
/// show that a case has failed.
static Cell resultCell(const Record &R, const Metric *M) {
  std::string Text = valueCell(M).Text;
  if (R.State != Status::Ok)
    Text = M ? Text + " (" + statusCell(R).Text + ")" : statusCell(R).Text;
  return {Text, toneOf(R)};
}

Cell RecordColumns::notesCell(const Record &R) const {
  SmallVector<StringRef> Words = {R.Kind, failureCause(R)};
  for (const Warning &W : R.Warnings)
    if (!isShared(W))
      Words.push_back(W.Code);
  llvm::erase(Words, "");
  return {llvm::join(Words, ", "), toneOf(R)};
}

RecordColumns::RecordColumns() : Agreements(std::size(Conditions)) {}

void RecordColumns::observeParams(const ScalarMap &Map) {
  if (std::exchange(IsFirst, false))
    for (const auto &[Name, Value] : Map)
      Params.push_back({Name, Value});
  SameParams &= Map.size() == Params.size();
  for (Param &P : Params) {
    const Scalar *Value = Map.find(P.Name);
    SameParams &= Value != nullptr;
    P.Varies |= !Value || *Value != P.Value;
    P.IsNumeric &= Value && Value->getNumber();
  }
}

static bool hasWarning(ArrayRef<Warning> Warnings, const Warning &Wanted) {
  return llvm::any_of(Warnings, [&](const Warning &W) {
    return W.Code == Wanted.Code && W.Message == Wanted.Message;
  });
}

void RecordColumns::observeWarnings(ArrayRef<Warning> Warnings) {
  if (NumMeasured++ == 0)
    SharedWarnings = Warnings;
  llvm::erase_if(SharedWarnings,
                 [&](const Warning &W) { return !hasWarning(Warnings, W); });
}

bool RecordColumns::isShared(const Warning &W) const {
  return NumMeasured > 1 && hasWarning(SharedWarnings, W);
}

void RecordColumns::observe(const Record &R) {
  observeParams(R.Params);
  if (R.State == Status::Ok)
    observeWarnings(R.Warnings);
  const Metric *Lead = leadMetric(R);
  for (auto [C, Seen] : llvm::zip_equal(Conditions, Agreements)) {
    std::string Text = conditionText(R, C.Name);
    // A case that was not measured has no conditions to differ in.
    if (Text.empty() && !Lead)
      continue;
    Seen.Varies |= Seen.Value && *Seen.Value != Text;
    Seen.Value = std::move(Text);
  }

  for (const Metric &M : R.Metrics) {
    if (&M == Lead)
      Metrics[M.Name] = true;
    else if (const Figure *Known = findFigure(M.Name))
      (llvm::is_contained(CountedFigures, Known) ? HasCounters : HasFootprint) =
          true;
    else if (isNamedCounter(R, M))
      NamedCounters.insert(M.Name);
    else if (!repeatsTime(R, M) && !isReferenceMetric(R, M))
      Metrics.insert({M.Name, false});
  }
  ShowsLatency |= R.hasWarning("host-bound");
}

const RecordColumns::Param *RecordColumns::findParam(StringRef Name) const {
  auto Match =
      llvm::find_if(Params, [Name](const Param &P) { return P.Name == Name; });
  return Match == Params.end() ? nullptr : &*Match;
}

bool RecordColumns::isInCaption(const Param &P) const {
  return !P.Varies && Params.size() > FewParams;
}

SmallVector<std::string> RecordColumns::caption() const {
  SmallVector<std::string> Parts;
  for (auto [C, Seen] : llvm::zip_equal(Conditions, Agreements))
    if (!Seen.Varies && Seen.Value && !Seen.Value->empty() &&
        (C.Name != "load" || *Seen.Value != "rested"))
      Parts.push_back((C.Name + ": " + *Seen.Value).str());
  ScalarMap Fixed;
  for (const Param &P : Params)
    if (isInCaption(P))
      Fixed.append(P.Name, P.Value);
  if (!Fixed.empty())
    Parts.push_back("every case: " + Fixed.str());
  return Parts;
}

Cell RecordColumns::paramsCell(const Record &R) const {
  ScalarMap Shown = R.Params;
  for (const Param &P : Params)
    if (isInCaption(P))
      Shown.erase(P.Name);
  return {Shown.str()};
}

void RecordColumns::addParams(std::vector<RecordColumn> &Columns) const {
  auto Shown = llvm::make_filter_range(
      Params, [this](const Param &P) { return !isInCaption(P); });
  if (!SameParams || llvm::hasNItemsOrMore(Shown, MostParamColumns + 1)) {
    Columns.push_back(
        {{"params"}, [this](const Record &R) { return paramsCell(R); }});
    return;
  }
  for (const Param &P : Shown)
    Columns.push_back(
        {{P.Name, P.IsNumeric ? Column::Kind::Figure : Column::Kind::Text},
         [&P](const Record &R) { return Cell{R.Params.text(P.Name)}; }});
}

void RecordColumns::addConditions(std::vector<RecordColumn> &Columns) const {
  for (auto [C, Seen] : llvm::zip_equal(Conditions, Agreements)) {
    // A parameter of that name already tells the cases apart.
    if (!Seen.Varies || (SameParams && findParam(C.Name)))
      continue;
    Columns.push_back({shape(C.Name, Column::Kind::Text, C.DropRank),
                       [Name = C.Name](const Record &R) {
                         return Cell{conditionText(R, Name)};
                       }});
  }
}

/// Two columns that name and give each record's primary metric.
static void addLeadColumns(std::vector<RecordColumn> &Columns) {
  Columns.push_back({{"metric"}, [](const Record &R) {
                       const Metric *Lead = leadMetric(R);
                       return Cell{Lead ? Lead->Name : ""};
                     }});
  Columns.push_back({{"value", Column::Kind::Figure}, [](const Record &R) {
                       return resultCell(R, leadMetric(R));
                     }});
}

/// A column for the records in which \p Name is not the primary metric.
static RecordColumn otherMetricColumn(StringRef Name, StringRef Header,
                                      Rank DropRank) {
  return {shape(Header, Column::Kind::Figure, DropRank),
          [Name](const Record &R) {
            const Metric *M = R.findMetric(Name);
            return M == leadMetric(R) ? Cell() : valueCell(M);
          }};
}

void RecordColumns::addMetrics(std::vector<RecordColumn> &Columns) const {
  SmallVector<StringRef> Placed;
  for (const auto &[Name, IsPrimary] : Metrics)
    if (IsPrimary)
      Placed.push_back(Name);
  if (Placed.empty())
    Columns.push_back(
        {{"status"}, [](const Record &R) { return resultCell(R, nullptr); }});
  if (Placed.size() > MostPrimaryColumns) {
    Placed.clear();
    addLeadColumns(Columns);
  }
  for (StringRef Name : Placed)
    Columns.push_back(
        {{Name.str(), Column::Kind::Figure}, [Name](const Record &R) {
           return resultCell(R, R.findMetric(Name));
         }});
  if (ShowsLatency && !llvm::is_contained(Placed, "latency"))
    Columns.push_back(otherMetricColumn(Placed.emplace_back("latency"),
                                        "latency", Essential));
  Columns.push_back(
      {shape("spread", Column::Kind::Figure, Spread), spreadCell});
  Columns.push_back({shape("samples", Column::Kind::Figure, Count), countCell});

  for (const RateMetric &M : Rates) {
    if (!llvm::is_contained(Placed, M.Name))
      Columns.push_back(otherMetricColumn(M.Name, M.Header, M.DropRank));
    Placed.push_back(M.Name);
  }
  for (StringRef Name : llvm::make_first_range(Metrics))
    if (!llvm::is_contained(Placed, Name))
      Columns.push_back(otherMetricColumn(Name, Name, Secondary));
}

static RecordColumn figureColumn(const Figure &Shown) {
  return {shape(Shown.Label, Column::Kind::Figure, Rate),
          [&Shown](const Record &R) {
            std::optional<double> Value = Shown.of(R);
            return Cell{Value ? Shown.format(*Value) : ""};
          }};
}

/// What a kernel takes of a multiprocessor, and how full that leaves it.
static void addResources(std::vector<RecordColumn> &Columns) {
  for (const Figure *Shown : FootprintFigures) {
    Columns.push_back(figureColumn(*Shown));
    if (Shown != &figure::Occupancy)
      continue;
    Columns.push_back(
        {shape("limited by", Column::Kind::Text, Share), [](const Record &R) {
           return Cell{R.Context.text(OccupancyLimitKey)};
         }});
    Columns.push_back(figureColumn(figure::AchievedOccupancy));
  }
}

std::vector<RecordTable> RecordColumns::choose() const {
  std::vector<RecordColumn> Case = {
      {{"name"}, [](const Record &R) { return Cell{displayName(R)}; }}};
  addParams(Case);
  std::vector<RecordTable> Tables;
  auto AddTable = [&]() -> std::vector<RecordColumn> & {
    return Tables.emplace_back(Case).Results;
  };

  std::vector<RecordColumn> &Main = AddTable();
  addConditions(Main);
  addMetrics(Main);
  if (Metrics.empty() && !HasCounters)
    addResources(Main);
  Main.push_back({shape("notes", Column::Kind::Text, Notes),
                  [this](const Record &R) { return notesCell(R); }});

  // Side by side, these would take 140 columns.
  if (HasCounters && HasFootprint)
    addResources(AddTable());
  if (HasCounters) {
    std::vector<RecordColumn> &Counters = AddTable();
    for (const Figure *Shown : CountedFigures)
      if (Shown != &figure::AchievedOccupancy || !HasFootprint)
        Counters.push_back(figureColumn(*Shown));
  }
  if (!NamedCounters.empty()) {
    std::vector<RecordColumn> &Counters = AddTable();
    for (StringRef Name : NamedCounters)
      Counters.push_back(otherMetricColumn(Name, Name, Rate));
  }
  return Tables;
}
