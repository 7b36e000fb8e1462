//===- Comparer.h - Comparing records ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Pairs records by case and judges each pair. docs/Statistics.md has the
/// method.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_COMPARE_COMPARER_H
#define GPUBENCH_COMPARE_COMPARER_H

#include "gpubench/Compare/Report.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace gpubench {

class Collection;

class Comparer {
public:
  explicit Comparer(CompareOptions Opts);
  ~Comparer();

  /// Starts the next input. Unless there is a split or a history, the first is
  /// the base and the second the new side, or all are parts of one ranking.
  void beginInput(StringRef Label);
  /// Keeps what it needs of a measurement, and passes over any other record.
  void add(Record R);
  /// Takes note of a record that was filtered out, so that its job is not found
  /// to be short.
  void passOver(const Record &R);

  /// Call it once. Fails if nothing pairs, or if the sides were not measured
  /// alike.
  Expected<Report> finish();

private:
  CompareOptions Opts;
  std::unique_ptr<Collection> Results;
};

} // namespace gpubench

#endif // GPUBENCH_COMPARE_COMPARER_H
