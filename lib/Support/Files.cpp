//===- Files.cpp - Files and descriptors ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Implements whole-file I/O and the owners of descriptors and directories.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Support/Files.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <cstdlib>
#include <fcntl.h>
#include <mutex>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace gpubench;
namespace fs = llvm::sys::fs;

void FileDescriptor::close() {
  if (FD >= 0)
    ::close(std::exchange(FD, -1));
}

std::error_code gpubench::writeAll(int FD, StringRef Data) {
  while (!Data.empty()) {
    ssize_t Written =
        llvm::sys::RetryAfterSignal(-1, ::write, FD, Data.data(), Data.size());
    if (Written < 0)
      return llvm::errnoAsErrorCode();
    Data = Data.drop_front(Written);
  }
  return {};
}

Expected<size_t> gpubench::readSome(int FD, StringRef Name,
                                    MutableArrayRef<char> Into) {
  ssize_t Size =
      llvm::sys::RetryAfterSignal(-1, ::read, FD, Into.data(), Into.size());
  if (Size < 0)
    return makeErrnoError("cannot read '" + Name + "'");
  return Size;
}

Expected<std::unique_ptr<llvm::MemoryBuffer>>
gpubench::readFile(const Twine &Path) {
  // A mapped file that an editor truncates would end the process with SIGBUS.
  auto Buffer = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/true,
                                            /*IsVolatile=*/true);
  if (!Buffer)
    return makeError("cannot read '" + Path + "'", Buffer.getError());
  return std::move(*Buffer);
}

static std::error_code replaceFile(StringRef Path, StringRef Contents) {
  // createUniqueFile() would also replace any '%' in the path itself.
  std::string Draft;
  int FD = -1;
  std::error_code Code;
  unsigned Attempt = 0;
  do {
    Draft =
        (Path + "." + Twine(getpid()) + "-" + Twine(Attempt++) + ".tmp").str();
    Code = fs::openFileForWrite(Draft, FD, fs::CD_CreateNew);
  } while (Code == std::errc::file_exists);
  if (Code)
    return Code;

  Code = writeAll(FD, Contents);
  if (::close(FD) != 0 && !Code)
    Code = llvm::errnoAsErrorCode();
  if (!Code)
    Code = fs::rename(Draft, Path);
  if (Code)
    ::unlink(Draft.c_str());
  return Code;
}

std::string gpubench::resolveLinks(const Twine &Path) {
  llvm::SmallString<128> Real;
  return fs::real_path(Path, Real) ? "" : std::string(Real);
}

Error gpubench::writeFileAtomically(StringRef Path, StringRef Contents) {
  if (std::error_code Code = replaceFile(Path, Contents))
    return makeError("cannot write '" + Path + "'", Code);
  return Error::success();
}

/// Tells our directories from others'. It names the machine, since a lock on a
/// directory does not reach another that shares the file system.
static std::string scratchMark() {
  char Host[256] = {};
  gethostname(Host, sizeof(Host) - 1);
  return ".scratch" +
         llvm::utohexstr(llvm::xxh3_64bits(StringRef(Host)) >> 32,
                         /*LowerCase=*/true) +
         "-";
}

static FileDescriptor openDirectory(const std::string &Path) {
  return FileDescriptor(
      ::open(Path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

static void removeAbandoned(StringRef Parent) {
  std::string Mark = scratchMark();
  std::error_code Code;
  for (fs::directory_iterator It(Parent, Code), End; It != End && !Code;
       It.increment(Code)) {
    if (!llvm::sys::path::filename(It->path()).contains(Mark))
      continue;
    FileDescriptor Directory = openDirectory(It->path());
    if (struct stat Info = {}; fstat(Directory.get(), &Info) == 0 &&
                               Info.st_uid == geteuid() &&
                               flock(Directory.get(), LOCK_EX | LOCK_NB) == 0)
      fs::remove_directories(It->path());
  }
}

Expected<TemporaryDirectory> TemporaryDirectory::create(StringRef Prefix) {
  const char *Variable = std::getenv("TMPDIR");
  llvm::SmallString<128> Parent(Variable && *Variable ? Variable : "/tmp");
  if (std::error_code Code = fs::make_absolute(Parent))
    return makeError("cannot find the directory '" + Parent + "'", Code);
  static std::once_flag Swept;
  std::call_once(Swept, removeAbandoned, Parent.str());
  llvm::SmallString<128> Pattern = Parent;
  llvm::sys::path::append(Pattern, Prefix + scratchMark() + "XXXXXX");
  // Until it is locked, another process may take it for abandoned.
  for (;;) {
    std::string Name(Pattern);
    if (!mkdtemp(Name.data()))
      return makeErrnoError("cannot create a directory in '" + Parent + "'");
    FileDescriptor Lock = openDirectory(Name);
    llvm::sys::RetryAfterSignal(-1, flock, Lock.get(), LOCK_SH);
    if (fs::exists(Name))
      return TemporaryDirectory(std::move(Name), std::move(Lock));
  }
}

TemporaryDirectory::~TemporaryDirectory() {
  if (!Path.empty())
    fs::remove_directories(Path);
}

std::string TemporaryDirectory::file(const Twine &Name) const {
  return (Path + "/" + Name).str();
}

std::string gpubench::findCacheDirectory(StringRef Name) {
  const char *Variable = std::getenv("GPUBENCH_CACHE_DIR");
  llvm::SmallString<128> Path(Variable ? Variable : "");
  if (Path.empty()) {
    // The XDG rules say to ignore an empty or relative value.
    const char *XDG = std::getenv("XDG_CACHE_HOME");
    if (XDG && llvm::sys::path::is_absolute(XDG))
      Path = XDG;
    else if (llvm::sys::path::home_directory(Path))
      Path += "/.cache";
    else
      return "";
    llvm::sys::path::append(Path, "gpubench");
  }
  llvm::sys::path::append(Path, Name);
  return std::string(Path);
}
