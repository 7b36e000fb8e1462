//===- CapturedSubject.h - Configurations that Python compiles --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// gpubench.autotune compiles a Triton kernel and describes its launches. This
/// has a worker measure them.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_CAPI_CAPTUREDSUBJECT_H
#define GPUBENCH_LIB_CAPI_CAPTUREDSUBJECT_H

#include "Handles.h"
#include "gpubench/Worker/DeviceSession.h"
#include "llvm/ADT/StringMap.h"

namespace gpubench {

class CapturedSubject final : public Subject {
public:
  /// Passes a request to Python, and gives its answer. Both are JSON.
  using Asker = std::function<Expected<std::string>(StringRef Request)>;

  struct Options {
    /// It has the name and the axes of each record.
    Record Prototype;
    /// Python knows a configuration by its index among these.
    std::vector<ScalarMap> Configs;
    unsigned Width = 1;
    /// By default, it follows the best time.
    std::optional<double> TimeoutSeconds;
  };

  CapturedSubject(DeviceSession &Session, Asker Ask, Options Given);

  SubjectTraits traits() const override { return {.Width = Opts.Width}; }
  Error submit(const ScalarMap &Config) override;
  Expected<Attempt> next(const Attempt *Best) override;
  void discard() override { Submitted.clear(); }
  Expected<std::vector<Attempt>> measure(ArrayRef<ScalarMap> Configs) override;

  /// Has the worker let go of the caller's memory.
  void release();

private:
  /// A configuration that has been compiled, or why it cannot be launched.
  struct Built {
    size_t Index = 0;
    std::variant<CapturedLaunch, Failure> Launch;
  };

  Expected<Built> takeBuilt(ArrayRef<size_t> Indices);
  Attempt complete(size_t Index, Record R) const;
  Expected<Attempt> attempt(const Built &Ready, const Screening &Search);
  Expected<std::vector<Record>> replay(protocol::Replay Request);

  DeviceSession &Session;
  Asker Ask;
  Options Opts;
  llvm::StringMap<size_t> IndexOf;
  std::vector<size_t> Submitted;
  double BestSeconds = 0;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_CAPI_CAPTUREDSUBJECT_H
