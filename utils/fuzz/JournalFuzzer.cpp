//===- JournalFuzzer.cpp - Fuzzes journals --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A journal that opens must keep what is added to it, however it was damaged.
///
//===----------------------------------------------------------------------===//

#include "Fuzzer.h"
#include "gpubench/Tune/Journal.h"

using namespace gpubench;
using namespace gpubench::fuzz;

static constexpr StringLiteral Identity = "fuzz", KeyMark = R"("key":")";

static std::string findOwnKey() {
  std::string Path = writeScratchFile("empty.jsonl", "");
  require(require(Journal::open(Path, Identity)).reset());
  return require(readFile(Path))
      ->getBuffer()
      .split(KeyMark)
      .second.split('"')
      .first.str();
}

/// Gives the lines of \p Text our key, a hash that no mutation would find.
static std::string adopt(StringRef Text) {
  static const std::string Key = findOwnKey();
  std::string Result = Text.str();
  for (size_t At = 0; (At = Text.find(KeyMark, At)) != StringRef::npos;) {
    At += KeyMark.size();
    if (Text.find('"', At) == At + Key.size())
      Result.replace(At, Key.size(), Key);
  }
  return Result;
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::string Path =
      writeScratchFile("journal.jsonl", adopt(toText(Data, Size)));
  Expected<Journal> Log = Journal::open(Path, Identity);
  if (!succeeds(Log))
    return 0;
  std::vector<Attempt> Trials = Log->takeTrials();
  for (const Attempt &Trial : Trials)
    require(Log->add(Trial));
  const ScalarMap Config{{"TILE", 8}};
  require(Log->begin(Config));

  Journal Reopened = require(Journal::open(Path, Identity));
  require(Reopened.takeTrials().size() == Trials.size(),
          "a trial replaces its earlier self");
  require(Reopened.death().value_or(Journal::Death()).Config == Config,
          "the latest line is read");
  return 0;
}
