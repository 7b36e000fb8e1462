//===- Journal.h - The trials on disk ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A file of JSON Lines that is only ever appended to. docs/Tuning.md defines
/// its format. Several jobs may share one, each under a key of its own.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TUNE_JOURNAL_H
#define GPUBENCH_TUNE_JOURNAL_H

#include "gpubench/Support/Files.h"
#include "gpubench/Tune/Subject.h"
#include <chrono>

namespace gpubench {

class Journal {
public:
  /// A configuration that was begun and never ended.
  struct Death {
    ScalarMap Config;
    /// Whether it crashed, or has been running at two deaths of the process.
    bool IsBlamed = false;
  };

  /// Reads what \p Path, or by default a file in the cache, holds for
  /// \p Identity. Lines that were cut short are passed over.
  static Expected<Journal> open(StringRef Path, StringRef Identity);

  StringRef path() const { return Path; }
  /// The latest trial of each configuration, in order.
  std::vector<Attempt> takeTrials() { return std::move(Trials); }
  const std::optional<Death> &death() const { return Unfinished; }

  Error add(const Attempt &Trial);
  /// Says that \p Config is about to run, in case the process dies of it.
  Error begin(const ScalarMap &Config) { return mark("begin", Config); }
  /// Forgets \p Config, and that it was begun.
  Error retract(const ScalarMap &Config) { return mark("retract", Config); }
  /// Forgets all that was journalled for this identity.
  Error reset();

  /// What a signal handler must write to descriptor() to blame \p Config.
  std::string crashLine(const ScalarMap &Config) const {
    return markLine("crash", Config);
  }
  int descriptor() const { return File.get(); }

private:
  Journal() = default;
  Error read();
  std::string markLine(StringRef Event, const ScalarMap &Config) const;
  Error mark(StringRef Event, const ScalarMap &Config) {
    return append(markLine(Event, Config));
  }
  Error append(StringRef Lines);

  std::string Path, Key;
  FileDescriptor File;
  std::vector<Attempt> Trials;
  std::optional<Death> Unfinished;
  bool NeedsNewline = false;
  std::chrono::steady_clock::time_point SyncedAt =
      std::chrono::steady_clock::now();
};

} // namespace gpubench

#endif // GPUBENCH_TUNE_JOURNAL_H
