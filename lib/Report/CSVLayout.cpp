//===- CSVLayout.cpp - Records as CSV -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Flattens records into rows that can be read back. docs/Records.md defines
/// the columns and the cells.
///
//===----------------------------------------------------------------------===//

#include "CSVCell.h"
#include "RecordLayout.h"
#include "gpubench/Record/RecordJSON.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <map>

using namespace gpubench;

namespace {

/// The parts of a row, from left to right: what people look for comes first.
enum class Section : uint8_t {
  Name,
  Param,
  Status,
  Value,
  Detail,
  Outcome,
  Warning,
  Context,
  Trailer,
};

struct ColumnKey {
  Section Part;
  /// The name of the parameter or the metric, or else the header.
  std::string Name;
  /// Which detail of a metric, such as "unit".
  std::string Detail;

  auto operator<=>(const ColumnKey &) const = default;
};

using CellVisitor = function_ref<void(ColumnKey, const Scalar &)>;

class CSVLayout final : public RecordLayout {
public:
  explicit CSVLayout(bool ForTerminal);

  void observe(const Record &R) override;
  Error print(raw_ostream &OS, RecordSource Records) override;
  bool needsReprint() const override { return Order.size() != Columns.size(); }
  Error append(raw_ostream &OS, const Record &R) override {
    printRow(OS, R);
    return Error::success();
  }

private:
  using ColumnMap = std::map<ColumnKey, size_t>;

  void addColumn(ColumnKey Key) {
    Columns.try_emplace(std::move(Key), Columns.size());
  }
  std::string header(const ColumnKey &Key) const;
  void printRow(raw_ostream &OS, const Record &R) const;
  void printCell(raw_ostream &OS, StringRef Text) const {
    printCSVCell(OS, Text, ForTerminal);
  }

  bool ForTerminal;
  /// Numbers the columns in the order in which they were first seen.
  ColumnMap Columns;
  /// The columns as they were last printed.
  std::vector<const ColumnMap::value_type *> Order;
};

} // namespace

static void visitExtra(ColumnKey Key, const ExtraFields &Fields,
                       CellVisitor Visit) {
  if (Fields.empty())
    return;
  std::string Object;
  json::Writer W(Object);
  W.beginObject();
  writeExtraFields(W, Fields);
  W.endObject();
  Visit(std::move(Key), Object);
}

static void visitMetric(const Metric &M, CellVisitor Visit) {
  auto VisitDetail = [&](std::string Detail, const Scalar &Value) {
    Visit({Section::Detail, M.Name, std::move(Detail)}, Value);
  };
  Visit({Section::Value, M.Name}, M.Value);
  VisitDetail("unit", M.Unit);
  VisitDetail("better", toString(M.Direction));
  if (!M.Stat.empty())
    VisitDetail("stat", M.Stat);
  if (M.N)
    VisitDetail("n", *M.N);
  if (M.Stddev)
    VisitDetail("stddev", *M.Stddev);
  if (M.Min)
    VisitDetail("min", *M.Min);
  if (M.Max)
    VisitDetail("max", *M.Max);
  for (const Quantile &Q : M.Quantiles)
    VisitDetail("q" + formatNumber(Q.Level), Q.Value);
  visitExtra({Section::Detail, M.Name, "extra"}, M.Extra, Visit);
}

static void visitOutcome(const Record &R, CellVisitor Visit) {
  if (!R.Kind.empty())
    Visit({Section::Status, "kind"}, R.Kind);
  if (R.Kind.empty() || R.State != Status::Ok)
    Visit({Section::Status, "status"}, toString(R.State));
  if (!R.Primary.empty())
    Visit({Section::Outcome, "primary"}, R.Primary);
  if (R.Reason) {
    Visit({Section::Outcome, "error.kind"}, R.Reason->kindName());
    Visit({Section::Outcome, "error.message"}, R.Reason->Message);
    visitExtra({Section::Outcome, "error.extra"}, R.Reason->Extra, Visit);
  }
  if (R.Why) {
    Visit({Section::Outcome, "diagnosis.limit"}, R.Why->Limit);
    Visit({Section::Outcome, "diagnosis.message"}, R.Why->Message);
    visitExtra({Section::Outcome, "diagnosis.extra"}, R.Why->Extra, Visit);
  }
  for (auto [Index, W] : llvm::enumerate(R.Warnings)) {
    std::string Prefix = "warnings." + std::to_string(Index + 1);
    Visit({Section::Warning, Prefix + ".code"}, W.Code);
    Visit({Section::Warning, Prefix + ".message"}, W.Message);
    visitExtra({Section::Warning, Prefix + ".extra"}, W.Extra, Visit);
  }
}

static void visitCells(const Record &R, CellVisitor Visit) {
  Visit({Section::Name, "name"}, R.Name);
  for (const auto &[Key, Value] : R.Params)
    Visit({Section::Param, Key}, Value);
  for (const Metric &M : R.Metrics)
    visitMetric(M, Visit);
  visitOutcome(R, Visit);
  for (const auto &[Key, Value] : R.Context)
    Visit({Section::Context, "context." + Key}, Value);
  visitExtra({Section::Context, "extra.context"}, R.ExtraContext, Visit);
  visitExtra({Section::Context, "extra"}, R.Extra, Visit);
  Visit({Section::Trailer, "gpubench"}, RecordVersion);
}

/// Whether \p Name can be a header by itself without being misread.
static bool isPlainName(StringRef Name) {
  static constexpr StringLiteral Reserved[] = {
      "name",   "status",  "kind",    "primary", "error",    "warnings",
      "params", "metrics", "context", "extra",   "gpubench", "diagnosis"};
  return !Name.empty() && !llvm::isDigit(Name.front()) &&
         llvm::all_of(Name,
                      [](char C) { return llvm::isAlnum(C) || C == '_'; }) &&
         !llvm::is_contained(Reserved, Name);
}

CSVLayout::CSVLayout(bool ForTerminal) : ForTerminal(ForTerminal) {
  observe(Record());
}

void CSVLayout::observe(const Record &R) {
  visitCells(
      R, [this](ColumnKey Key, const Scalar &) { addColumn(std::move(Key)); });
}

std::string CSVLayout::header(const ColumnKey &Key) const {
  bool IsPlain = isPlainName(Key.Name);
  switch (Key.Part) {
  case Section::Param:
    if (IsPlain && !Columns.contains({Section::Value, Key.Name}))
      return Key.Name;
    return "params." + Key.Name;
  case Section::Value:
    return IsPlain ? Key.Name : "metrics." + Key.Name + ".value";
  case Section::Detail:
    return (IsPlain ? "" : "metrics.") + Key.Name + "." + Key.Detail;
  default:
    return Key.Name;
  }
}

void CSVLayout::printRow(raw_ostream &OS, const Record &R) const {
  std::vector<std::string> Cells(Columns.size());
  visitCells(R, [&](const ColumnKey &Key, const Scalar &Value) {
    Cells[Columns.at(Key)] = formatCSVValue(Value);
  });
  llvm::interleave(
      Order, OS, [&](const auto *C) { printCell(OS, Cells[C->second]); }, ",");
  OS << '\n';
}

Error CSVLayout::print(raw_ostream &OS, RecordSource Records) {
  Order.clear();
  llvm::append_range(Order, llvm::make_pointer_range(Columns));
  // The details of one metric stay together, whenever they were first seen.
  auto Position = [this](const ColumnMap::value_type *C) {
    const auto &[Key, Number] = *C;
    bool IsDetail = Key.Part == Section::Detail;
    size_t Group = IsDetail ? Columns.at({Section::Value, Key.Name}) : 0;
    return std::tuple(Key.Part, Group, Number);
  };
  llvm::sort(Order, [&](const auto *A, const auto *B) {
    return Position(A) < Position(B);
  });

  llvm::interleave(
      Order, OS, [&](const auto *C) { printCell(OS, header(C->first)); }, ",");
  OS << '\n';
  return Records([&](const Record &R) { printRow(OS, R); });
}

std::unique_ptr<RecordLayout> gpubench::createCSVLayout(bool ForTerminal) {
  return std::make_unique<CSVLayout>(ForTerminal);
}
