//===- Files.h - Files and descriptors --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Owners for descriptors and temporary directories, and whole-file I/O.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SUPPORT_FILES_H
#define GPUBENCH_SUPPORT_FILES_H

#include "gpubench/Support/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include <string>
#include <utility>

namespace gpubench {

class FileDescriptor {
public:
  explicit FileDescriptor(int FD = -1) : FD(FD) {}
  FileDescriptor(FileDescriptor &&Other) noexcept
      : FD(std::exchange(Other.FD, -1)) {}
  FileDescriptor &operator=(FileDescriptor &&Other) noexcept {
    std::swap(FD, Other.FD);
    return *this;
  }
  ~FileDescriptor() { close(); }

  int get() const { return FD; }
  explicit operator bool() const { return FD >= 0; }
  void close();

private:
  int FD;
};

/// Writes all of \p Data to a blocking descriptor.
std::error_code writeAll(int FD, StringRef Data);

/// Reads what there is, without waiting for more than one byte. Returns how
/// many bytes it read, which is zero only at the end. \p Name is for messages.
Expected<size_t> readSome(int FD, StringRef Name, MutableArrayRef<char> Into);

/// Fails with "cannot read 'path': reason".
Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const Twine &Path);

/// The absolute path without links, or "" if there is no such file.
std::string resolveLinks(const Twine &Path);

/// Readers see the earlier file or the new one, never a part of it.
Error writeFileAtomically(StringRef Path, StringRef Contents);

/// The directory \p Name under $GPUBENCH_CACHE_DIR, or the XDG cache. It need
/// not exist. Empty if there is no place for a cache.
std::string findCacheDirectory(StringRef Name);

/// A private directory that is removed, with its contents, by its destructor.
/// If its process is killed, the next process that makes one removes it.
class TemporaryDirectory {
public:
  /// Makes one under $TMPDIR whose name starts with \p Prefix.
  static Expected<TemporaryDirectory> create(StringRef Prefix);
  TemporaryDirectory(TemporaryDirectory &&Other) noexcept
      : Path(std::exchange(Other.Path, {})), Lock(std::move(Other.Lock)) {}
  ~TemporaryDirectory();

  StringRef path() const { return Path; }
  /// The path of \p Name within it.
  std::string file(const Twine &Name) const;

private:
  TemporaryDirectory(std::string Path, FileDescriptor Lock)
      : Path(std::move(Path)), Lock(std::move(Lock)) {}

  std::string Path;
  FileDescriptor Lock;
};

} // namespace gpubench

#endif // GPUBENCH_SUPPORT_FILES_H
