//===- RecordSink.h - Where records are written -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Writes records to a file or to standard output, in any output format.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_REPORT_RECORDSINK_H
#define GPUBENCH_REPORT_RECORDSINK_H

#include "gpubench/Record/Record.h"
#include <memory>

namespace gpubench {

enum class OutputFormat : uint8_t {
  JSONLines,
  JSON,
  Table,
  CSV,
  Markdown,
  HTML,
  TritonJSON,
  GoogleBenchmark,
  KernelBench,
  JUnit
};

inline bool isForPeople(OutputFormat Format) {
  return Format == OutputFormat::Table || Format == OutputFormat::Markdown;
}

struct OutputOptions {
  /// A file, or "-" for standard output.
  std::string Path = "-";
  /// By default the format follows the extension of Path; failing that it is
  /// a table on a terminal and JSON Lines elsewhere.
  std::optional<OutputFormat> Format;
  /// Records come slowly and are costly to lose: each write() leaves the
  /// output readable even if the process is then killed.
  bool Durable = false;

  /// Format, or else the one that the extension of Path names.
  std::optional<OutputFormat> chosenFormat() const;
  /// That, or else the default.
  OutputFormat format() const;
  /// Whether Path is a directory that gets a file for each name, which only
  /// TritonJSON allows.
  bool isDirectory() const;
};

class RecordSink {
public:
  /// Checks that the output can be written, but leaves an earlier file as it
  /// is until the first write() or finish().
  static Expected<std::unique_ptr<RecordSink>>
  create(const OutputOptions &Opts);

  virtual ~RecordSink() = default;

  virtual Error write(const Record &R) = 0;
  /// Completes the output. Call it once, after the last record.
  virtual Error finish() = 0;
};

} // namespace gpubench

#endif // GPUBENCH_REPORT_RECORDSINK_H
