//===- EmitJSON.cpp - Winners as a JSON object ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Writes a line for each key, in the order of the keys, so that the file is
/// the same whichever sizes were tuned first.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Render/EmitJSON.h"
#include "gpubench/Output/OutputFile.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/JSON.h"
#include "gpubench/Support/JSONWriter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <sys/file.h>

using namespace gpubench;
namespace fs = llvm::sys::fs;

/// The text of each key's value.
using WinnerTable = llvm::StringMap<std::string>;

static bool belongsInTable(const json::Member &Entry) {
  // vLLM's own files state this beside their configurations.
  if (Entry.key() == "triton_version")
    return true;
  return Entry.Value.kind() == json::Node::Kind::Object &&
         llvm::all_of(Entry.Value.members(), [](const json::Member &M) {
           return M.Value.getScalar().has_value();
         });
}

static Expected<WinnerTable> parseTable(const SourceText &Source) {
  Expected<json::Document> Parsed = json::Document::parse(Source);
  if (!Parsed)
    return Parsed.takeError();
  const json::Node &Root = Parsed->root();
  if (Root.kind() != json::Node::Kind::Object)
    return Source.error(Root.offset(),
                        "expected an object, found " + Root.kindName());
  WinnerTable Table;
  for (const json::Member &Entry : Root.members()) {
    if (!belongsInTable(Entry))
      return Source.error(Entry.Value.offset(),
                          "expected a configuration for '" + Entry.key() + "'");
    Table[Entry.key()] = json::toCompactText(Entry.Value, Source);
  }
  return Table;
}

static Expected<WinnerTable> readTable(StringRef Path) {
  if (!fs::is_regular_file(Path))
    return WinnerTable();
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  StringRef Text = (*File)->getBuffer();
  if (Text.trim().empty())
    return WinnerTable();
  Expected<WinnerTable> Table = parseTable({Path, Text});
  if (!Table)
    return makeError("--emit-json would overwrite '" + Path +
                     "', which is not a table of winners (" +
                     llvm::toString(Table.takeError()) +
                     "); remove it or name another file");
  return Table;
}

Error gpubench::checkWinnersJSON(StringRef Path) {
  return readTable(Path).takeError();
}

static Expected<WinnerTable> tabulate(ArrayRef<TunedProblem> Winners) {
  WinnerTable Table;
  for (const TunedProblem &Winner : Winners) {
    SmallVector<std::string> Values;
    for (const auto &[Name, Value] : Winner.Axes)
      Values.push_back(Value.str());
    auto [Entry, IsNew] = Table.try_emplace(llvm::join(Values, ","));
    if (!IsNew)
      return makeError("two winners have the key '" + Entry->first() + "'");
    json::Writer W(Entry->second);
    W.beginObject();
    // A null stands for a parameter that is best left as it was.
    for (const auto &[Name, Value] : Winner.Config)
      if (!Value.isNull())
        W.member(Name, Value);
    W.endObject();
  }
  return Table;
}

/// Keeps other writers of \p Path, such as other shards, waiting until the
/// result goes. Where the file cannot be locked, they are not held up.
static FileDescriptor lockTable(StringRef Path) {
  while (fs::is_regular_file(Path) || !fs::exists(Path)) {
    FileDescriptor Lock(
        ::open(Path.str().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    fs::file_status Held, Named;
    if (!Lock ||
        llvm::sys::RetryAfterSignal(-1, ::flock, Lock.get(), LOCK_EX) != 0 ||
        fs::status(Lock.get(), Held) || fs::status(Path, Named))
      break;
    // The writer before may have put a new file in this one's place.
    if (fs::equivalent(Held, Named))
      return Lock;
  }
  return FileDescriptor();
}

static void printTable(raw_ostream &OS, const WinnerTable &Table) {
  auto Keys = llvm::to_vector(Table.keys());
  llvm::sort(Keys,
             [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
  llvm::ListSeparator Comma(",");
  OS << '{';
  for (StringRef Key : Keys) {
    std::string Quoted;
    json::Writer(Quoted).string(Key);
    OS << Comma << "\n  " << Quoted << ": " << Table.at(Key);
  }
  OS << "\n}\n";
}

Error gpubench::emitJSON(StringRef Path, ArrayRef<TunedProblem> Winners) {
  Expected<WinnerTable> Table = tabulate(Winners);
  if (!Table)
    return addContext("cannot write '" + Path + "'", Table.takeError());
  FileDescriptor Lock = lockTable(Path);
  Expected<WinnerTable> Earlier = readTable(Path);
  if (!Earlier)
    return Earlier.takeError();
  for (const auto &[Key, Value] : *Earlier)
    Table->try_emplace(Key, Value);
  Expected<std::unique_ptr<OutputFile>> File = OutputFile::create(Path);
  if (!File)
    return File.takeError();
  printTable(**File, *Table);
  return (*File)->close();
}
