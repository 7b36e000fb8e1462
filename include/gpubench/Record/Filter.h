//===- Filter.h - Selecting records with --where ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Evaluates an expression against a record.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_RECORD_FILTER_H
#define GPUBENCH_RECORD_FILTER_H

#include "gpubench/Expr/Expr.h"
#include "gpubench/Record/Record.h"

namespace gpubench {

/// An expression over a record's parameters, name, status, metric values,
/// diagnosis.limit and context.KEY. A comparison with an absent one is false. A
/// parameter hides a metric of the same name; params.KEY and metrics.KEY are
/// never ambiguous.
class Filter {
public:
  static Expected<Filter> create(StringRef Text);

  Expected<bool> matches(const Record &R) const;

  /// The names that the expression reads.
  ArrayRef<std::string> variables() const { return Variables; }

private:
  explicit Filter(Expr Parsed);

  Expr Condition;
  std::vector<std::string> Variables;
};

} // namespace gpubench

#endif // GPUBENCH_RECORD_FILTER_H
