//===- TableLayout.cpp - Records as a table -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prints a caption, a row for each record, and then diagnoses, failures and
/// warnings in words.
///
//===----------------------------------------------------------------------===//

#include "RecordColumns.h"
#include "RecordLayout.h"
#include "gpubench/Record/Traces.h"
#include "gpubench/Report/DiagnosisTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>
#include <numeric>

using namespace gpubench;

namespace {

/// Prints each record's failure and warnings, but a repeated log, or a
/// warning of every measured case, only once.
class NotePrinter {
public:
  NotePrinter(TextPrinter &Printer, const RecordColumns &Choice)
      : Printer(Printer), Choice(Choice) {}

  void print(const Record &R);

private:
  void note(const Record &R, const Cell &Label, StringRef Message);

  TextPrinter &Printer;
  const RecordColumns &Choice;
  /// The shared warnings that have been printed.
  llvm::StringSet<> Shared;
  /// The first case with each of the recent logs.
  llvm::StringMap<std::string> Logs;
  size_t LogBytes = 0;
};

class TableLayout final : public RecordLayout {
public:
  explicit TableLayout(TextStyle Style) : Style(Style) {}

  void summarize(Metric &M) const override;
  void observe(const Record &R) override;
  Error print(raw_ostream &OS, RecordSource Records) override;
  bool needsReprint() const override;
  Error append(raw_ostream &OS, const Record &R) override;

private:
  TextStyle Style;
  RecordColumns Choice;
  DiagnosisTable Diagnoses;
  size_t NumObserved = 0;
  size_t NumPrinted = 0;
  bool HasNotes = false;
};

} // namespace

/// "failed (compile)", for a record that is not ok.
static Cell describeFailure(const Record &R) {
  Cell Label = statusCell(R);
  if (StringRef Cause = failureCause(R); !Cause.empty())
    Label.Text += " (" + Cause.str() + ")";
  return Label;
}

void NotePrinter::note(const Record &R, const Cell &Label, StringRef Message) {
  constexpr size_t MostLogBytes = size_t(1) << 20;
  std::string Case = describeCase(displayName(R), R.Params);
  if (Message.trim().contains('\n')) {
    if (LogBytes > MostLogBytes) {
      Logs.clear();
      LogBytes = 0;
    }
    auto [First, IsNew] = Logs.try_emplace(Message, Case);
    if (!IsNew)
      return Printer.note(Case, Label, "as for " + First->second);
    LogBytes += Message.size() + Case.size();
  }
  Printer.note(Case, Label, Message);
}

void NotePrinter::print(const Record &R) {
  if (R.State != Status::Ok && R.Reason)
    note(R, describeFailure(R), R.Reason->Message);
  for (const Warning &W : R.Warnings) {
    Cell Label = {"warning (" + W.Code + ")", Tone::Caution};
    if (!Choice.isShared(W))
      note(R, Label, W.Message);
    else if (Shared.insert(Label.Text + W.Message).second)
      Printer.note("all measured cases", Label, W.Message);
  }
  // What a record with a kind has to say has no column.
  if (R.Kind.empty() || R.Extra.empty())
    return;
  std::string Fields;
  for (const ExtraField &Field : R.Extra)
    Fields += Field.Key + "=" + Field.JSON + " ";
  Printer.note(R.Name.empty() ? "record" : describeCase(R.Name, R.Params),
               {R.Kind}, Fields);
}

void TableLayout::summarize(Metric &M) const {
  size_t Size = M.Samples.size();
  if (!M.N && Size != 0)
    M.N = Size;
  if (M.Stddev || Size < 2)
    return;
  auto Count = static_cast<double>(Size);
  double Mean = std::reduce(M.Samples.begin(), M.Samples.end()) / Count;
  double Squares = 0;
  for (double Sample : M.Samples)
    Squares += (Sample - Mean) * (Sample - Mean);
  M.Stddev = std::sqrt(Squares / (Count - 1));
}

void TableLayout::observe(const Record &R) {
  Choice.observe(R);
  Diagnoses.observe(R);
  ++NumObserved;
  HasNotes |= R.Reason || !R.Warnings.empty() || !R.Kind.empty();
}

/// Leaves out the records of which \p Table has nothing to tell, unless it
/// \p IsMain.
static Error printRows(TextPrinter &Printer, const RecordTable &Table,
                       bool IsMain, RecordSource Records) {
  auto Columns = llvm::concat<const RecordColumn>(Table.Case, Table.Results);
  std::vector<Column> Shapes;
  for (const RecordColumn &C : Columns)
    Shapes.push_back(C.Shape);

  std::vector<Cell> Row(Shapes.size());
  return Printer.table(Shapes, [&](function_ref<void(ArrayRef<Cell>)> Emit) {
    return Records([&](const Record &R) {
      llvm::transform(Columns, Row.begin(),
                      [&](const RecordColumn &C) { return C.Fill(R); });
      if (IsMain || llvm::any_of(llvm::drop_begin(Row, Table.Case.size()),
                                 [](const Cell &C) { return !C.Text.empty(); }))
        Emit(Row);
    });
  });
}

Error TableLayout::print(raw_ostream &OS, RecordSource Records) {
  NumPrinted = NumObserved;
  TextPrinter Printer(OS, Style);
  Printer.list(Choice.caption());
  std::vector<RecordTable> Tables = Choice.choose();
  for (const RecordTable &Table : Tables)
    if (Error E = printRows(Printer, Table, &Table == Tables.data(), Records))
      return E;
  Diagnoses.print(Printer);
  if (!HasNotes)
    return Error::success();
  NotePrinter Notes(Printer, Choice);
  return Records([&](const Record &R) { Notes.print(R); });
}

/// Each reprint of a long table is a quarter longer than the one before, which
/// keeps their total cost proportional to the number of records.
bool TableLayout::needsReprint() const {
  constexpr size_t LongTable = 100;
  return NumObserved <= LongTable || NumObserved >= NumPrinted + NumPrinted / 4;
}

/// The record may not fit the columns above, and notes may lie in between, so
/// it gets a table of its own until the next reprint.
Error TableLayout::append(raw_ostream &OS, const Record &R) {
  TableLayout Single(Style);
  Single.observe(R);
  OS << '\n';
  return Single.print(OS, [&](RecordVisitor Visit) {
    Visit(R);
    return Error::success();
  });
}

std::unique_ptr<RecordLayout> gpubench::createTableLayout(TextStyle Style) {
  return std::make_unique<TableLayout>(Style);
}
