//===- ProcessTrace.h - What one process launched ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The file in which a traced process leaves its kernels for the tool.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TRACEDATA_PROCESSTRACE_H
#define GPUBENCH_TRACEDATA_PROCESSTRACE_H

#include "gpubench/TraceData/KernelTable.h"

namespace gpubench::trace {

/// The environment variable that names the directory for these files.
constexpr char DirectoryVariable[] = "GPUBENCH_TRACE_DIR";
constexpr StringLiteral FileExtension = ".trace";

struct TracedDevice {
  std::string Name, Arch, UUID;
  unsigned NumMultiprocessors = 0;
};

struct ProcessTrace {
  KernelTable Table;
  /// By LaunchShape::Device.
  std::map<uint32_t, TracedDevice> Devices;
  /// The sum of all copies and fills.
  uint64_t CopiesNs = 0;
  /// Records that the profiling interface had no room for.
  uint64_t NumDropped = 0;
  /// Launches that came without a start or an end.
  uint64_t NumUntimed = 0;
  /// Why tracing did not start, or ended early.
  std::string Problem;
  /// The end marker: the process reached exit(), and nothing more will come.
  bool IsFinished = false;
};

/// The bytes mean something only to the same build on the same machine.
std::string encode(const ProcessTrace &Trace);

/// Fails if \p Bytes were cut short, or are not what encode() gives.
Expected<ProcessTrace> decode(StringRef Bytes);

} // namespace gpubench::trace

#endif // GPUBENCH_TRACEDATA_PROCESSTRACE_H
