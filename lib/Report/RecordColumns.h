//===- RecordColumns.h - What a table shows ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses the columns of a table of records from what the records hold.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_REPORT_RECORDCOLUMNS_H
#define GPUBENCH_LIB_REPORT_RECORDCOLUMNS_H

#include "gpubench/Output/TextPrinter.h"
#include "gpubench/Record/Record.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include <functional>

namespace gpubench {

struct RecordColumn {
  Column Shape;
  std::function<Cell(const Record &)> Fill;
};

/// The columns that name a case, and those that tell of it.
struct RecordTable {
  std::vector<RecordColumn> Case, Results;
};

class RecordColumns {
public:
  RecordColumns();

  void observe(const Record &R);

  /// What all the records share, which so gets no column.
  SmallVector<std::string> caption() const;
  /// The main table, and then any that show counters. They are valid until the
  /// next observe().
  std::vector<RecordTable> choose() const;
  /// Whether several cases were measured, and \p W is a warning of them all.
  bool isShared(const Warning &W) const;

private:
  /// What the records say about one condition, such as the device.
  struct Agreement {
    std::optional<std::string> Value;
    bool Varies = false;
  };

  /// A parameter of the first record.
  struct Param {
    std::string Name;
    Scalar Value;
    bool Varies = false;
    bool IsNumeric = true;
  };

  void observeParams(const ScalarMap &Map);
  void observeWarnings(ArrayRef<Warning> Warnings);
  const Param *findParam(StringRef Name) const;
  bool isInCaption(const Param &P) const;
  Cell paramsCell(const Record &R) const;
  Cell notesCell(const Record &R) const;
  void addParams(std::vector<RecordColumn> &Columns) const;
  void addConditions(std::vector<RecordColumn> &Columns) const;
  void addMetrics(std::vector<RecordColumn> &Columns) const;

  bool IsFirst = true;
  /// Whether some case is host-bound, so that its time alone would mislead.
  bool ShowsLatency = false;
  /// The parameters of the first record, and whether all have just those.
  std::vector<Param> Params;
  bool SameParams = true;
  std::vector<Agreement> Agreements;
  size_t NumMeasured = 0;
  std::vector<Warning> SharedWarnings;
  /// Whether some record has one of FootprintFigures, or of CountedFigures.
  bool HasFootprint = false, HasCounters = false;
  /// The counters that were asked for by Nsight Compute's names.
  llvm::SetVector<std::string, std::vector<std::string>, llvm::StringSet<>>
      NamedCounters;
  /// Each other metric that is no figure, or is the primary one of some record,
  /// and whether it is that.
  llvm::MapVector<std::string, bool, llvm::StringMap<unsigned>> Metrics;
};

/// The status of \p R, in its colour.
Cell statusCell(const Record &R);
/// The kind of error in \p R, or nothing if it has none that tells anything.
StringRef failureCause(const Record &R);

} // namespace gpubench

#endif // GPUBENCH_LIB_REPORT_RECORDCOLUMNS_H
