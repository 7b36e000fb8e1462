//===- NVBenchMarkdown.cpp - NVBench's console output ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The log names every state and is alone in telling of skips and failures. The
/// tables after it have the figures, but are missing if the run died.
///
//===----------------------------------------------------------------------===//

#include "Format.h"
#include "NVBenchState.h"
#include "gpubench/Record/StandardUnits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <cmath>
#include <map>

using namespace gpubench;
using namespace gpubench::nvbench;

using Cells = SmallVector<StringRef, 0>;

static Cells splitNVBenchRow(StringRef Line) {
  Cells Row;
  Line.consume_front("|");
  Line.consume_back("|");
  Line.split(Row, '|');
  for (StringRef &Cell : Row)
    Cell = Cell.trim();
  return Row;
}

static bool isNVBenchHeader(StringRef Line) {
  return Line.starts_with("|") && Line.contains("Samples") &&
         (Line.contains(" CPU Time ") || Line.contains(" Batch GPU "));
}

static bool isNVBenchMarkdown(StringRef Text) {
  while (!Text.empty()) {
    StringRef Line = takeLine(Text).trim();
    if (isNVBenchHeader(Line) || Line.starts_with("* SM Version: ") ||
        (Line.starts_with("Run: ") && Line.contains(" [Device=")))
      return true;
  }
  return false;
}

/// Reads a cell such as "463.909 us", "1078x", "72.330G" or "inf%".
static Summary parseCell(StringRef Label, StringRef Cell) {
  static constexpr struct {
    StringLiteral Suffix;
    Hint Kind;
    double Factor;
  } Units[] = {{"", Hint::None, 1},
               {"x", Hint::None, 1},
               {"%", Hint::Fraction, 1e-2},
               {"s", Hint::Duration, 1},
               {"ms", Hint::Duration, 1e-3},
               {"us", Hint::Duration, 1e-6},
               {"ns", Hint::Duration, 1e-9},
               {"B", Hint::Bytes, 1},
               {"KiB", Hint::Bytes, 0x1p10},
               {"MiB", Hint::Bytes, 0x1p20},
               {"GiB", Hint::Bytes, 0x1p30},
               {"B/s", Hint::ByteRate, 1},
               {"KB/s", Hint::ByteRate, 1e3},
               {"MB/s", Hint::ByteRate, 1e6},
               {"GB/s", Hint::ByteRate, 1e9},
               {"TB/s", Hint::ByteRate, 1e12},
               {"PB/s", Hint::ByteRate, 1e15},
               {"K", Hint::ItemRate, 1e3},
               {"M", Hint::ItemRate, 1e6},
               {"G", Hint::ItemRate, 1e9},
               {"T", Hint::ItemRate, 1e12},
               {"P", Hint::ItemRate, 1e15},
               {"Hz", Hint::Frequency, 1},
               {"KHz", Hint::Frequency, 1e3},
               {"MHz", Hint::Frequency, 1e6},
               {"GHz", Hint::Frequency, 1e9}};
  for (const auto &Unit : Units) {
    StringRef Digits = Cell;
    if (!Digits.consume_back(Unit.Suffix))
      continue;
    Digits = Digits.rtrim();
    if (std::optional<double> Value = parseFloat(Digits))
      return {"", Label, Unit.Kind, convertFigure(*Value, Unit.Factor)};
    if (Digits.ltrim('-') == "inf" || Digits.ltrim('-') == "nan")
      return {"", Label, Unit.Kind, NAN};
  }
  return {.Label = Label, .Text = Cell};
}

/// Reads "A=1 Array Size=2^4". Names and values may both hold spaces, so a name
/// is one of \p Known if possible, and otherwise a value is one word.
static ScalarMap parseAxes(StringRef Text, ArrayRef<StringRef> Known) {
  ScalarMap Axes;
  auto [Name, Rest] = Text.split('=');
  while (!Name.empty()) {
    size_t End = StringRef::npos;
    for (StringRef Next : Known)
      End = std::min(End, Rest.find((" " + Next + "=").str()));
    if (Known.empty() && Rest.contains('='))
      End = Rest.find(' ');
    Axes.set(Name, parseAxisValue(Rest.take_front(End)));
    std::tie(Name, Rest) = Rest.substr(End).ltrim().split('=');
  }
  return Axes;
}

namespace {

struct State {
  Record Result;
  int64_t Device = -1;
  /// As the log gives them, without the device.
  StringRef Axes;
  SmallVector<Summary, 0> Summaries;
  bool IsInTable = false;
};

struct Table {
  StringRef Benchmark;
  int64_t Device = -1;
  Cells Header;
  std::vector<Cells> Rows;
};

/// The output of one run.
class ReportReader {
public:
  explicit ReportReader(Importer &In) : In(In) {}
  /// Removes it from the start of \p Text.
  void read(StringRef &Text);
  void emit();

private:
  void readHeading(StringRef Level, StringRef Title);
  void readRun(StringRef Line);
  void readOutcome(StringRef Line);
  void readRow(StringRef Line, bool IsLast);
  size_t countAxes(const Table &T) const;
  void mergeRow(const Table &T, size_t NumAxes, const Cells &Row,
                llvm::StringMap<SmallVector<size_t, 1>> &Logged);
  void mergeTables();

  Importer &In;
  std::map<int64_t, ScalarMap> Devices;
  std::vector<State> States;
  std::vector<Table> Tables;
  /// The axes of each benchmark's first state in the log.
  llvm::StringMap<StringRef> FirstAxes;
  StringRef Benchmark;
  int64_t Device = -1;
  bool IsInTable = false, HasResults = false;
  std::optional<size_t> CutAt;
};

} // namespace

void ReportReader::readHeading(StringRef Level, StringRef Title) {
  StringRef Rest = Title;
  int64_t ID = 0;
  bool IsDevice = Rest.consume_front("[") && !Rest.consumeInteger(10, ID) &&
                  Rest.consume_front("] ");
  if (IsDevice && (Level == "###" || !HasResults)) {
    Device = ID;
    Devices[ID].set("device", Rest.trim('`'));
  } else if (Level == "##") {
    Benchmark = Title;
    Device = -1;
  } else if (Title == "Benchmark Results") {
    HasResults = true;
  }
}

/// Reads "[3/12] name [Device=0 n=2^4]", whose counter is optional.
void ReportReader::readRun(StringRef Line) {
  auto [Counter, Rest] = Line.split("] ");
  if (Counter.starts_with("[") &&
      Counter.find_first_not_of("[/0123456789") == StringRef::npos)
    Line = Rest;
  size_t Open = Line.find(" [Device=");
  if (Open == StringRef::npos)
    Open = Line.rfind(" [");
  if (Open == StringRef::npos || !Line.consume_back("]"))
    return;
  State &S = States.emplace_back();
  S.Result.Name = Line.take_front(Open);
  S.Axes = Line.drop_front(Open + 2);
  if (S.Axes.consume_front("Device=") && S.Axes.consumeInteger(10, S.Device))
    S.Device = -1;
  S.Axes = S.Axes.ltrim();
  FirstAxes.try_emplace(S.Result.Name, S.Axes);
}

/// Reads "Cold: 0.46ms GPU, 0.47ms CPU, 0.50s total GPU, 1078x".
static void readPass(StringRef Line, State &S) {
  auto [Kind, Figures] = Line.split(": ");
  bool IsBatch = Kind == "Batch";
  for (StringRef Figure : llvm::split(Figures, ", ")) {
    auto [Cell, What] = Figure.split(' ');
    Summary Parsed = parseCell("", Cell);
    if (What == "GPU")
      Parsed.Tag = IsBatch ? tags::BatchTime : tags::GPUTime;
    else if (What == "CPU" || What == "mean CPU")
      Parsed.Tag = tags::CPUTime;
    else if (What.empty() && Cell.ends_with("x"))
      Parsed.Tag = IsBatch ? tags::BatchSamples : tags::Samples;
    if (!Parsed.Tag.empty() && !Parsed.Text)
      S.Summaries.push_back(Parsed);
  }
}

void ReportReader::readOutcome(StringRef Line) {
  State &S = States.back();
  if (Line.consume_front("Pass: ")) {
    readPass(Line, S);
  } else if (Line.consume_front("Skip: ")) {
    markSkipped(S.Result, Line);
  } else if (Line.consume_front("Fail: ")) {
    markSkipped(S.Result, Line);
    S.Result.State = Status::Failed;
  } else if (Line.consume_front("Warn: ")) {
    StringRef Code = Line.contains("throttled")   ? "throttled"
                     : Line.contains("timed out") ? "noisy"
                                                  : "";
    if (!Code.empty() && !S.Result.hasWarning(Code))
      S.Result.warn(Code, Line);
  }
}

void ReportReader::readRow(StringRef Line, bool IsLast) {
  if (isNVBenchHeader(Line) && Line.ends_with("|")) {
    Tables.push_back({Benchmark.empty() ? In.stem() : Benchmark, Device,
                      splitNVBenchRow(Line)});
    IsInTable = HasResults = true;
    return;
  }
  if (!IsInTable || Line.find_first_not_of("|-: ") == StringRef::npos)
    return;
  Cells Row = splitNVBenchRow(Line);
  size_t Wanted = Tables.back().Header.size();
  if (IsLast && (Row.size() < Wanted || !Line.ends_with("|")))
    CutAt = In.offsetOf(Line);
  else if (Row.size() == Wanted)
    Tables.back().Rows.push_back(std::move(Row));
  else
    In.entry([&] {
      In.fail(In.offsetOf(Line), "expected " + Twine(Wanted) +
                                     " cells, found " + Twine(Row.size()));
    });
}

void ReportReader::read(StringRef &Text) {
  size_t LastOffset = 0;
  for (StringRef Rest = Text; !Rest.empty(); Text = Rest) {
    StringRef Line = takeLine(Rest).trim();
    bool IsRun = Line.starts_with("Run: ");
    if ((HasResults && IsRun) ||
        (Line == "# Devices" && (HasResults || !States.empty())))
      break;
    if (!Line.empty())
      LastOffset = In.offsetOf(Line);
    auto [Mark, Remainder] = Line.split(' ');
    unsigned Version = 0;
    if (Line.starts_with("|")) {
      readRow(Line, Rest.ltrim().empty());
    } else if (Mark == "#" || Mark == "##" || Mark == "###") {
      IsInTable = false;
      readHeading(Mark, Remainder.trim());
    } else if (IsRun) {
      readRun(Remainder.ltrim());
    } else if (Line.consume_front("* SM Version: ")) {
      if (!Line.consumeInteger(10, Version))
        Devices[Device].set("arch", "sm_" + std::to_string(Version / 10));
    } else if (!States.empty() && !HasResults) {
      readOutcome(Line);
    }
  }
  if (!HasResults && !States.empty())
    CutAt = LastOffset;
}

/// Old versions follow a power of two with its value, headed "(name)".
static bool repeatsAxis(const Table &T, size_t I) {
  return I && T.Header[I] == ("(" + T.Header[I - 1] + ")").str();
}

/// How many of the first columns belong to axes.
size_t ReportReader::countAxes(const Table &T) const {
  size_t Count = 0;
  if (auto Logged = FirstAxes.find(T.Benchmark); Logged != FirstAxes.end()) {
    std::string Axes = (" " + Logged->second).str();
    for (StringRef Rest = Axes; Count != T.Header.size(); ++Count) {
      size_t At = Rest.find((" " + T.Header[Count] + "=").str());
      if (At != StringRef::npos)
        Rest = Rest.drop_front(At + 1);
      else if (!repeatsAxis(T, Count))
        break;
    }
    return Count;
  }
  size_t NumSure = 0;
  std::vector<std::vector<Scalar>> Values(T.Rows.size());
  for (; Count != T.Header.size() && !T.Rows.empty(); ++Count) {
    StringRef Cell = T.Rows.front()[Count];
    if (T.Header[Count] == "Samples" ||
        (Cell.contains('.') && parseCell("", Cell).Kind != Hint::None))
      break;
    if (Cell.starts_with("2^") || repeatsAxis(T, Count))
      NumSure = Count + 1;
    for (auto [Row, Parsed] : llvm::zip(T.Rows, Values))
      Parsed.push_back(parseAxisValue(Row[Count]));
  }
  return NumSure + guessNumAxes(Values, NumSure, Count - NumSure);
}

static std::string keyOf(const State &S) {
  return std::to_string(S.Device) + ' ' +
         caseKey(S.Result.Name, S.Result.Params);
}

void ReportReader::mergeRow(const Table &T, size_t NumAxes, const Cells &Row,
                            llvm::StringMap<SmallVector<size_t, 1>> &Logged) {
  State New{.Device = T.Device, .IsInTable = true};
  New.Result.Name = T.Benchmark;
  for (auto [I, Label, Cell] : llvm::enumerate(T.Header, Row)) {
    if (I < NumAxes && !repeatsAxis(T, I))
      New.Result.Params.set(Label, parseAxisValue(Cell));
    if (I < NumAxes || Cell.empty())
      continue;
    const Summary &S = New.Summaries.emplace_back(parseCell(Label, Cell));
    StringRef Tag = tagOfLabel(Label);
    bool IsTime = Tag.contains("/time/");
    if (!Tag.empty() && (S.Text || (IsTime && S.Kind != Hint::Duration)))
      In.fail(In.offsetOf(Cell), Twine("expected a ") +
                                     (IsTime ? "time" : "number") + " for '" +
                                     Label + "', found '" + Cell + "'");
  }
  if (In.hasFailed())
    return;
  tagByPosition(New.Summaries);
  for (size_t Index : Logged[keyOf(New)]) {
    if (State &S = States[Index]; !std::exchange(S.IsInTable, true)) {
      S.Summaries = std::move(New.Summaries);
      return;
    }
  }
  States.push_back(std::move(New));
}

void ReportReader::mergeTables() {
  llvm::StringMap<ArrayRef<StringRef>> AxisNames;
  SmallVector<size_t> NumAxes;
  for (const Table &T : Tables) {
    NumAxes.push_back(countAxes(T));
    AxisNames[T.Benchmark] = ArrayRef(T.Header).take_front(NumAxes.back());
  }
  llvm::StringMap<SmallVector<size_t, 1>> Logged;
  for (auto [Index, S] : llvm::enumerate(States)) {
    S.Result.Params = parseAxes(S.Axes, AxisNames.lookup(S.Result.Name));
    Logged[keyOf(S)].push_back(Index);
  }
  for (auto [T, Count] : llvm::zip(Tables, NumAxes))
    for (const Cells &Row : T.Rows)
      In.entry([&, &T = T, Count = Count] { mergeRow(T, Count, Row, Logged); });
}

void ReportReader::emit() {
  In.beginRun();
  mergeTables();
  int64_t Highest = -1;
  for (const State &S : States)
    Highest = std::max(Highest, S.Device);
  bool HasSeveralDevices = llvm::any_of(States, [&](const State &S) {
    return S.Device >= 0 && S.Device != Highest;
  });
  for (State &S : States) {
    Record &R = S.Result;
    if (S.Device >= 0) {
      R.Context = Devices[S.Device];
      R.Context.set("device_id", S.Device);
      if (HasSeveralDevices)
        addDeviceParam(R, S.Device);
    }
    if (R.State == Status::Ok && S.Summaries.empty())
      R.fail(HasResults ? ErrorKind::Other : ErrorKind::Crash,
             "the log has no result for this state");
    addSummaries(R, S.Summaries);
    In.entry([&] { In.emit(std::move(R)); });
  }
  if (CutAt)
    In.truncated(*CutAt);
}

static void readReports(Importer &In) {
  // The tables would go unrecognised, and the log pass for that of a dead run.
  if (size_t At = In.text().find("CPU\u00a0Time"); At != StringRef::npos)
    return In.fail(At, "found no-break spaces; replace them with plain ones");
  if (!isNVBenchMarkdown(In.text()))
    return In.fail(0, "expected NVBench's log or one of its tables");
  for (StringRef Text = In.text(); !Text.empty() && !In.isStopped();) {
    ReportReader Run(In);
    Run.read(Text);
    Run.emit();
  }
}

const TextFormat formats::NVBenchMarkdown = {
    "nvbench-md", "NVBench's console output and --md", isNVBenchMarkdown,
    readReports};
