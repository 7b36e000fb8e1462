//===- Journal.cpp - The trials on disk -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Every line is a record with a "journal" key, so that the other tools can
/// read the file too.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Tune/Journal.h"
#include "gpubench/Record/RecordJSON.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/LineReader.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <unistd.h>

using namespace gpubench;

static constexpr int64_t JournalVersion = 1;

namespace {

/// The "journal" member of a line.
struct Stamp {
  StringRef Key, Event;
  ScalarMap Config;
  /// A record's place among those of its trial.
  int64_t Index = 0, Count = 0;

  std::string encode() const;
  static Stamp decode(const json::Node &Object);
};

/// Puts the lines of one key together.
class Replayer {
public:
  void take(Stamp Line, Record R);
  std::vector<Attempt> finish();

  std::optional<Journal::Death> Unfinished;

private:
  llvm::MapVector<std::string, Attempt, llvm::StringMap<unsigned>> Trials;
  Attempt Partial;
  /// Those that were begun and have not ended since.
  llvm::StringSet<> Begun;
};

} // namespace

std::string Stamp::encode() const {
  std::string Text;
  json::Writer W(Text);
  W.beginObject();
  ScalarMap Members{
      {"version", JournalVersion}, {"key", Key}, {"event", Event}};
  if (Count > 1)
    Members.merge({{"index", Index}, {"count", Count}});
  W.members(Members);
  W.key("config");
  W.object(Config);
  W.endObject();
  return Text;
}

Stamp Stamp::decode(const json::Node &Object) {
  auto TextOf = [&](StringRef Name) {
    const json::Node *Value = Object.find(Name);
    return Value ? Value->getString().value_or("") : "";
  };
  auto NumberOf = [&](StringRef Name, int64_t Default) {
    const json::Node *Value = Object.find(Name);
    return Value ? Value->getInt().value_or(Default) : Default;
  };
  Stamp Line{TextOf("key"),
             TextOf("event"),
             {},
             NumberOf("index", 0),
             NumberOf("count", 1)};
  if (const json::Node *Config = Object.find("config"))
    for (const json::Member &M : Config->members())
      Line.Config.append(M.key(), M.Value.getScalar().value_or(Scalar()));
  return Line;
}

void Replayer::take(Stamp Line, Record R) {
  Unfinished.reset();
  std::string Key = caseKey("", Line.Config);
  if (Line.Event == "begin" || Line.Event == "crash") {
    Unfinished = {std::move(Line.Config),
                  !Begun.insert(Key).second || Line.Event == "crash"};
    return;
  }
  Begun.erase(Key);
  if (Line.Event == "retract") {
    Trials.erase(Key);
  } else if (Line.Event == "reset") {
    Trials.clear();
    Begun.clear();
  } else if (Line.Event == "trial") {
    if (Line.Index == 0 || Partial.Config != Line.Config)
      Partial = {std::move(Line.Config), {}, /*IsReused=*/true};
    llvm::erase_if(R.Extra,
                   [](const ExtraField &F) { return F.Key == "journal"; });
    Partial.Records.push_back(std::move(R));
    if (Line.Index + 1 == Line.Count &&
        std::ssize(Partial.Records) == Line.Count)
      Trials[Key] = Partial;
  }
}

std::vector<Attempt> Replayer::finish() {
  std::vector<Attempt> All;
  for (auto &[Key, Trial] : Trials)
    All.push_back(std::move(Trial));
  return All;
}

/// Whether \p Line is the start of a record, as a writer that was killed
/// leaves.
static bool isTorn(StringRef Line) {
  constexpr StringLiteral Start = "{\"gpubench\":";
  Line = Line.trim('\0');
  return Line.starts_with(Start) || Start.starts_with(Line);
}

Error Journal::read() {
  Expected<LineReader> Lines = LineReader::open(Path, MaxRecordBytes);
  if (!Lines)
    return Lines.takeError();
  json::Parser Parser;
  Replayer History;
  for (bool IsJournal = false;;) {
    Expected<std::optional<SourceText>> MaybeLine = Lines->next();
    if (!MaybeLine)
      return MaybeLine.takeError();
    if (!*MaybeLine)
      break;
    const SourceText &Line = **MaybeLine;
    NeedsNewline = Lines->lacksNewline();
    Expected<const json::Node &> Root = Parser.parse(Line);
    const json::Node *Member = Root ? Root->find("journal") : nullptr;
    if (!Member) {
      bool IsWhole = !llvm::errorToBool(Root.takeError());
      // Appending to some other file would damage it.
      if (!IsJournal && (IsWhole || !isTorn(Line.Text)))
        return Line.error(0, "this is not a journal of gpubench");
      continue;
    }
    IsJournal = true;
    if (const json::Node *Version = Member->find("version");
        Version && Version->getInt() > JournalVersion)
      return Line.error(Version->offset(),
                        "the journal is of a newer version; upgrade gpubench");
    Stamp Mark = Stamp::decode(*Member);
    if (Mark.Key != Key)
      continue;
    Expected<Record> R = readRecord(*Root, Line);
    if (!R)
      return R.takeError();
    History.take(std::move(Mark), std::move(*R));
  }
  Trials = History.finish();
  Unfinished = std::move(History.Unfinished);
  return Error::success();
}

Expected<Journal> Journal::open(StringRef Path, StringRef Identity) {
  if (Path == "-")
    return makeError(
        "a journal is read again later, so it needs a file, not '-'");
  Journal Log;
  Log.Key =
      llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(Identity)),
                  /*LowerCase=*/true);
  Log.Path = Path;
  if (Path.empty()) {
    std::string Directory = findCacheDirectory("journals");
    if (Directory.empty())
      return makeError("there is no cache directory");
    if (std::error_code Code = llvm::sys::fs::create_directories(Directory))
      return makeError("cannot create '" + Directory + "'", Code);
    Log.Path = Directory + "/" + Log.Key + ".jsonl";
  }
  Log.File = FileDescriptor(::open(
      Log.Path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  if (!Log.File)
    return makeErrnoError("cannot open the journal '" + Log.Path + "'");
  if (llvm::sys::fs::is_regular_file(Log.Path))
    if (Error E = Log.read())
      return E;
  return Log;
}

Error Journal::append(StringRef Lines) {
  // One write keeps the lines together if another tune is appending too.
  std::string Text =
      ((std::exchange(NeedsNewline, false) ? "\n" : "") + Lines).str();
  if (std::error_code Code = writeAll(File.get(), Text))
    return makeError("cannot write the journal '" + Path + "'", Code);
  // A write outlives the process. To outlive the machine costs more than a
  // fast trial does.
  if (auto Now = std::chrono::steady_clock::now();
      Now - SyncedAt > std::chrono::seconds(1)) {
    fdatasync(File.get());
    SyncedAt = Now;
  }
  return Error::success();
}

Error Journal::add(const Attempt &Trial) {
  std::string Lines;
  Stamp Mark{Key, "trial", Trial.Config, 0, std::ssize(Trial.Records)};
  for (Record R : Trial.Records) {
    R.Extra.push_back({"journal", Mark.encode()});
    ++Mark.Index;
    if (Error E = appendRecordLine(Lines, R))
      return E;
  }
  return append(Lines);
}

std::string Journal::markLine(StringRef Event, const ScalarMap &Config) const {
  return R"({"gpubench":1,"kind":"journal","journal":)" +
         Stamp{Key, Event, Config}.encode() + "}\n";
}

Error Journal::reset() {
  Trials.clear();
  Unfinished.reset();
  return mark("reset", {});
}
