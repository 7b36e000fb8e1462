//===- CachingCompiler.cpp - The compile cache ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps compiled code in files that are named by all that went into it.
///
//===----------------------------------------------------------------------===//

#include "CacheEntry.h"
#include "Hasher.h"
#include "gpubench/Compile/Compiler.h"
#include "gpubench/Compile/Diagnostics.h"
#include "gpubench/Compile/SourceScan.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cstdlib>
#include <fcntl.h>
#include <random>
#include <sys/stat.h>

using namespace gpubench;
namespace fs = llvm::sys::fs;
using Clock = std::chrono::system_clock;

static std::string makeKey(StringRef Fingerprint, const CompileRequest &Request,
                           const SourceScan &Sources) {
  // A member that is added to the request cannot be forgotten here.
  const auto &[Backend, Source, Kernel, Defines, Flags, IncludeDirs, Directory,
               Arch, IsEntry, Setup, Libraries, Parts] = Request;
  Hasher Hash;
  Hash.add(CacheEntry::FormatVersion).add(Fingerprint).add(toString(Backend));
  Hash.add(Source).add(Kernel).add(Directory).add(Arch);
  Hash.add(IsEntry ? "entry" : "kernel").add(Setup);
  Hash.addList(Flags).addList(IncludeDirs).addList(Libraries).addList(Parts);
  for (const Macro &Define : Defines)
    Hash.addList({Define.Name, Define.Value});
  for (const ScannedFile &File : Sources.Files)
    Hash.add(File.Path).add(File.Text);
  return Hash.finish();
}

static std::optional<std::string> hashFiles(ArrayRef<std::string> Paths) {
  Hasher Hash;
  for (const std::string &Path : Paths) {
    auto Buffer = expectedToOptional(readFile(Path));
    if (!Buffer)
      return std::nullopt;
    Hash.add((*Buffer)->getBuffer());
  }
  return Hash.finish();
}

static bool wasWrittenSince(StringRef Path, Clock::time_point Start) {
  fs::file_status Status;
  if (fs::status(Path, Status))
    return true;
  // A time in the future comes from another machine's clock, not from an edit.
  auto Time = Status.getLastModificationTime();
  return Time >= Start && Time <= Clock::now();
}

/// Gives nothing unless it is certain what \p Result was compiled from.
static std::optional<CacheEntry> makeEntry(const Compilation &Result,
                                           const CompileRequest &Request,
                                           const SourceScan &Sources,
                                           Clock::time_point Start) {
  if (!Result.Dependencies && !Sources.IsComplete)
    return std::nullopt;
  auto Paths = Result.Dependencies.value_or(std::vector<std::string>());
  std::optional<std::string> Hash = hashFiles(Paths);
  if (!Hash ||
      llvm::any_of(
          Paths,
          [&](StringRef Path) { return wasWrittenSince(Path, Start); }) ||
      expectedToOptional(SourceScan::create(Request)) != Sources)
    return std::nullopt;
  return CacheEntry{Result.Kernel, std::move(Paths), std::move(*Hash),
                    Result.Log};
}

/// Reads a size such as "4096", "500M" or "1.5GiB".
static std::optional<uint64_t> parseSize(StringRef Text) {
  StringRef Number =
      Text.take_while([](char C) { return llvm::isDigit(C) || C == '.'; });
  std::string Unit = Text.drop_front(Number.size()).trim().lower();
  int Shift = llvm::StringSwitch<int>(Unit)
                  .Cases("", "b", 0)
                  .Cases("k", "kb", "kib", 10)
                  .Cases("m", "mb", "mib", 20)
                  .Cases("g", "gb", "gib", 30)
                  .Cases("t", "tb", "tib", 40)
                  .Default(-1);
  double Value = 0;
  if (Shift < 0 || Number.getAsDouble(Value))
    return std::nullopt;
  return std::min(Value * double(uint64_t(1) << Shift), 0x1p62);
}

static llvm::CachePruningPolicy
readPolicy(function_ref<void(const Twine &)> Warn) {
  llvm::CachePruningPolicy Policy;
  Policy.Expiration = std::chrono::days(30);
  Policy.MaxSizeBytes = uint64_t(1) << 30;
  if (const char *Text = std::getenv("GPUBENCH_CACHE_LIMIT"); Text && *Text) {
    if (std::optional<uint64_t> Size = parseSize(StringRef(Text).trim()))
      // To pruneCache(), zero is no limit.
      Policy.MaxSizeBytes = std::max<uint64_t>(*Size, 1);
    else
      Warn("ignoring GPUBENCH_CACHE_LIMIT, which needs a size such as 500M, "
           "not '" +
           Twine(Text) + "'");
  }
  // Pruning looks at every entry, which only a small cache can afford each
  // time.
  constexpr uint64_t SmallBytes = uint64_t(64) << 20;
  Policy.Interval =
      std::chrono::seconds(Policy.MaxSizeBytes <= SmallBytes ? 0 : 60);
  return Policy;
}

namespace {

class CachingCompiler final : public Compiler {
public:
  CachingCompiler(std::unique_ptr<Compiler> Inner,
                  std::function<void(const Twine &)> Warn)
      : Inner(std::move(Inner)), Warn(std::move(Warn)) {}

  std::string name() const override { return Inner->name(); }
  void prepare() override { Inner->prepare(); }
  std::string fingerprint() const override { return Inner->fingerprint(); }
  Expected<Compilation> build(const CompileRequest &Request,
                              const SourceScan &Sources) override;

private:
  /// pruneCache() removes only files that have this prefix.
  std::string pathOf(StringRef Key) const {
    return (Directory + "/llvmcache-" + Key).str();
  }
  std::optional<CacheEntry> load(StringRef Key) const;
  Error store(StringRef Key, const CacheEntry &Entry);
  void showRemarks(const CompileRequest &Request, StringRef Remarks) const;

  std::unique_ptr<Compiler> Inner;
  std::function<void(const Twine &)> Warn;
  std::string Directory = findCacheDirectory("kernels");
  std::optional<llvm::CachePruningPolicy> Policy;
  bool HasWarned = false;
};

} // namespace

std::optional<CacheEntry> CachingCompiler::load(StringRef Key) const {
  if (Directory.empty())
    return std::nullopt;
  auto Buffer = expectedToOptional(readFile(pathOf(Key)));
  if (!Buffer)
    return std::nullopt;
  std::optional<CacheEntry> Entry =
      CacheEntry::decode((*Buffer)->getBuffer(), Key);
  if (!Entry || hashFiles(Entry->Dependencies) != Entry->DependencyHash)
    return std::nullopt;
  // Pruning goes by the time of access, which few mounts update on each read.
  utimensat(AT_FDCWD, pathOf(Key).c_str(), /*times=*/nullptr, /*flags=*/0);
  return Entry;
}

Error CachingCompiler::store(StringRef Key, const CacheEntry &Entry) {
  if (Directory.empty())
    return makeError("there is no home directory");
  if (std::error_code Code = fs::create_directories(Directory))
    return makeError("cannot create '" + Directory + "'", Code);
  // Under its final name, another job might prune it while it is written.
  std::string Draft =
      (Directory + "/new-" + Key + "-" + Twine(std::random_device()())).str();
  if (Error E = writeFileAtomically(Draft, Entry.encode(Key)))
    return E;
  if (std::error_code Code = fs::rename(Draft, pathOf(Key)))
    return makeError("cannot write '" + pathOf(Key) + "'", Code);
  if (!Policy)
    Policy = readPolicy(Warn);
  llvm::pruneCache(Directory, *Policy);
  return Error::success();
}

void CachingCompiler::showRemarks(const CompileRequest &Request,
                                  StringRef Remarks) const {
  if (Remarks.empty())
    return;
  std::string Macros;
  for (const Macro &Define : Request.Defines)
    Macros += " " + Define.Name + "=" + Define.Value;
  Warn("the compiler's remarks on '" + Request.Kernel + "'" +
       (Macros.empty() ? "" : " with") + Macros + ":\n" + Remarks.rtrim());
}

Expected<Compilation> CachingCompiler::build(const CompileRequest &Request,
                                             const SourceScan &Sources) {
  std::string Key = makeKey(fingerprint(), Request, Sources);
  if (std::optional<CacheEntry> Entry = load(Key)) {
    showRemarks(Request, Entry->Remarks);
    return Compilation{std::move(Entry->Kernel), std::move(Entry->Dependencies),
                       std::move(Entry->Remarks)};
  }

  Clock::time_point Start = Clock::now();
  Expected<Compilation> Result = Inner->build(Request, Sources);
  if (!Result)
    return Result;
  Result->Log = findRemarks(Result->Log, Result->Kernel);
  showRemarks(Request, Result->Log);
  if (auto Entry = makeEntry(*Result, Request, Sources, Start)) {
    std::string Problem = toString(store(Key, *Entry));
    if (!Problem.empty() && !std::exchange(HasWarned, true))
      Warn("compiled code is not cached: " + Problem +
           "; set GPUBENCH_CACHE_DIR to a directory that you can write");
  }
  return Result;
}

std::unique_ptr<Compiler>
gpubench::createCachingCompiler(std::unique_ptr<Compiler> Inner,
                                std::function<void(const Twine &)> Warn) {
  return std::make_unique<CachingCompiler>(std::move(Inner), std::move(Warn));
}
