//===- Export.h - Outputs in other tools' formats ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The writers of formats that other tools read, and what they share.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_REPORT_EXPORT_H
#define GPUBENCH_LIB_REPORT_EXPORT_H

#include "RecordLayout.h"
#include "gpubench/Output/OutputFile.h"
#include "gpubench/Report/RecordSink.h"

namespace gpubench {

/// The time that stands for \p R: its primary metric if that is a time, or else
/// "time". Null if there is neither, or \p R is no successful measurement.
const Metric *findExportedTime(const Record &R);

/// Why findExportedTime() finds none, with the figures that \p R has instead.
std::string explainMissingTime(const Record &R);

std::unique_ptr<RecordLayout> createGoogleBenchmarkLayout();

/// KernelBench's eval_results.json, which takes only the records of tasks.
std::unique_ptr<RecordSink>
createKernelBenchSink(std::unique_ptr<OutputFile> Out);

/// One array. If the records have several names, those become a parameter.
std::unique_ptr<RecordLayout> createTritonLayout();

/// A file for each name in \p Directory, which is made if need be.
Expected<std::unique_ptr<RecordSink>>
createTritonDirectorySink(StringRef Directory);

/// Appends the object that Triton's JSON has for \p R. Unless \p NameKey is
/// empty, it is a further parameter that holds the name.
void appendTritonEntry(std::string &Out, const Record &R, StringRef NameKey);

} // namespace gpubench

#endif // GPUBENCH_LIB_REPORT_EXPORT_H
