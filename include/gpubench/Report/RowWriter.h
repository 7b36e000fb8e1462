//===- RowWriter.h - Writing plain rows -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Writes listings, whose rows are not records, in any output format.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_REPORT_ROWWRITER_H
#define GPUBENCH_REPORT_ROWWRITER_H

#include "gpubench/Report/RecordSink.h"

namespace gpubench {

class TextPrinter;

using RowVisitor = function_ref<void(const ScalarMap &Row)>;

/// Writes the \p Keys of each row that \p Rows passes to its argument. A row
/// need not have them all. \p Rows may be called more than once. A table for
/// people is followed by what \p Footer prints.
Error writeRows(const OutputOptions &Opts, ArrayRef<StringRef> Keys,
                function_ref<Error(RowVisitor)> Rows,
                function_ref<void(TextPrinter &)> Footer = {});

} // namespace gpubench

#endif // GPUBENCH_REPORT_ROWWRITER_H
