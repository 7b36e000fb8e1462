//===- Request.h - What the user asks for -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The command line of gpubench-tune, read and checked.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TOOLS_GPUBENCH_TUNE_REQUEST_H
#define GPUBENCH_TOOLS_GPUBENCH_TUNE_REQUEST_H

#include "CommonOptions.h"
#include "gpubench/TuneSpec/TuneJob.h"

namespace gpubench {

struct Request {
  enum class Mode : uint8_t { Tune, DryRun, Build, List, ListDevices };

  Mode Action = Mode::Tune;
  CommonOptions Common;
  SweepOptions Selection;
  TuneJobOptions Job;
  /// If not empty, the results to search in place of specs.
  std::string ReplayPath;
  /// If not empty, where to write the winners as a header.
  std::string HeaderPath;
  /// If not empty, the JSON table to put the winners in.
  std::string JSONPath;

  static Expected<Request> fromCommandLine();
};

} // namespace gpubench

#endif // GPUBENCH_TOOLS_GPUBENCH_TUNE_REQUEST_H
