//===- DiagnosisTable.h - What limits each case -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lists the diagnoses of any number of records in a few lines, and in constant
/// memory.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_REPORT_DIAGNOSISTABLE_H
#define GPUBENCH_REPORT_DIAGNOSISTABLE_H

#include "gpubench/Output/TextPrinter.h"
#include "gpubench/Record/Record.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

namespace gpubench {

class DiagnosisTable {
public:
  /// Of a trace, it takes only large kernels whose limit is known.
  void observe(const Record &R);
  void print(TextPrinter &Printer) const;

private:
  /// The cases of one benchmark of which the same is said.
  struct Sentence {
    std::string Name, Message;
    /// The first few.
    std::vector<ScalarMap> Cases;
    size_t NumCases = 0;

    std::string str() const;
  };

  struct Limit {
    /// The first few.
    std::vector<Sentence> Sentences;
    /// The cases for which there was no room in Sentences.
    size_t NumOthers = 0;
  };

  llvm::MapVector<std::string, Limit, llvm::StringMap<unsigned>> Limits;
  bool WouldCountersHelp = false;
};

} // namespace gpubench

#endif // GPUBENCH_REPORT_DIAGNOSISTABLE_H
