//===- RecordsCSVColumns.cpp - The columns of our CSV ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The inverse of the headers in docs/Records.md.
///
//===----------------------------------------------------------------------===//

#include "RecordsCSVColumns.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Number.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace gpubench;
using Type = CSVColumn::Type;

/// Fills in \p C for "NAME.unit", "NAME.q0.2" and the like.
static bool readMetricColumn(StringRef Header, CSVColumn &C) {
  auto [Name, Key] = Header.rsplit('.');
  auto [Owner, Level] = Header.rsplit(".q");
  C.Path = {"metrics", Name.str(), Key.str()};
  C.Holds = Type::Number;
  if (llvm::is_contained({"unit", "better", "stat"}, Key)) {
    C.Holds = Type::Text;
  } else if (Key == "extra") {
    C.Path.pop_back();
    C.Holds = Type::Object;
  } else if (parseFloat(Level)) {
    C.Path = {"metrics", Owner.str(), "quantiles", Level.str()};
  } else {
    return llvm::is_contained({"value", "n", "stddev", "min", "max"}, Key);
  }
  return true;
}

/// Fills in \p C for a key of the error, diagnosis or warning at \p C.Path.
static bool readNoteColumn(StringRef Key, CSVColumn &C) {
  C.Holds = Key == "extra" ? Type::Object : Type::Text;
  if (Key != "extra")
    C.Path.push_back(Key.str());
  return llvm::is_contained({"extra", "kind", "code", "limit", "message"}, Key);
}

static bool readDottedColumn(CSVColumn &C) {
  auto [Head, Tail] = StringRef(C.Header).split('.');
  if (Head == "params" || Head == "context") {
    C.Path = {Head.str(), Tail.str()};
    return true;
  }
  if (C.Header == "extra.context") {
    C.Path = {"context"};
    C.Holds = Type::Object;
    return true;
  }
  if (Head == "error" || Head == "diagnosis") {
    C.Path = {Head.str()};
    return readNoteColumn(Tail, C);
  }
  if (Head == "warnings") {
    auto [Number, Key] = Tail.split('.');
    C.Path = {"warnings", Number.str()};
    return readNoteColumn(Key, C);
  }
  return readMetricColumn(Head == "metrics" ? Tail : C.Header, C);
}

static void readPlainColumn(CSVColumn &C, const llvm::StringSet<> &Metrics) {
  StringRef Name = C.Header;
  if (Name == "extra") {
    C.Holds = Type::Object;
  } else if (Name == "gpubench") {
    C.Path = {C.Header};
    C.Holds = Type::Number;
  } else if (llvm::is_contained({"name", "status", "kind", "primary"}, Name)) {
    C.Path = {C.Header};
    C.Holds = Type::Text;
  } else if (Metrics.contains(Name)) {
    C.Path = {"metrics", C.Header, "value"};
    C.Holds = Type::Number;
  } else {
    C.Path = {"params", C.Header};
  }
}

bool gpubench::isRespelled(const CSVRow &Header) {
  return !llvm::is_contained(Header.Cells, "gpubench") ||
         !llvm::is_contained(Header.Cells, "name");
}

Expected<std::vector<CSVColumn>>
gpubench::readCSVColumns(const CSVRow &Header) {
  bool IsRespelled = isRespelled(Header);
  std::vector<CSVColumn> Columns;
  llvm::StringSet<> Seen, Metrics;
  for (StringRef Cell :
       ArrayRef(Header.Cells).take_front(Header.countCells())) {
    CSVColumn &C = Columns.emplace_back();
    C.Header = IsRespelled ? Cell.trim().lower() : Cell.str();
    if (!Seen.insert(C.Header).second)
      return makeError("the column '" + Cell + "' is repeated");
    if (!Cell.contains('.'))
      continue;
    if (!readDottedColumn(C))
      return makeError("unknown column '" + Cell + "'");
    if (C.Path[0] == "metrics" && !C.Header.starts_with("metrics."))
      Metrics.insert(C.Path[1]);
  }
  for (CSVColumn &C : Columns)
    if (!StringRef(C.Header).contains('.'))
      readPlainColumn(C, Metrics);
  return Columns;
}
