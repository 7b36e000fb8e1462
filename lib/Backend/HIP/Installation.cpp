//===- Installation.cpp - Where ROCm is -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Knows the layouts of AMD's packages, Debian's and PyTorch's.
///
//===----------------------------------------------------------------------===//

#include "Installation.h"
#include "HIPInterface.h"
#include "gpubench/Backend/HIP.h"
#include "gpubench/Support/Environments.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace gpubench;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using Paths = std::vector<std::string>;

/// The major versions that HIPInterface.h is known to fit.
static constexpr int OldestMajor = 5, NewestMajor = 7;

static std::string describeUsableVersions() {
  return (Twine(OldestMajor) + " to " + Twine(NewestMajor)).str();
}

/// "$ROCM_PATH/<Name>", or if there is no such variable, nothing.
static Paths underChosenRoot(const Twine &Name) {
  if (StringRef Root = std::getenv("ROCM_PATH"); !Root.empty())
    return {(Root.rtrim('/') + "/" + Name).str()};
  return {};
}

/// The folders of libraries, best first. An installed ROCm comes before the one
/// that PyTorch brings, since hipcc links entries to its own runtime.
static Paths listLibraryDirs() {
  Paths Dirs = underChosenRoot("lib");
  for (StringRef Dir : llvm::split(std::getenv("LD_LIBRARY_PATH"), ':'))
    Dirs.emplace_back(Dir.rtrim('/'));
  Dirs.emplace_back(GPUBENCH_HIP_LIBRARY_DIR);
  if (std::optional<std::string> HIPCC = hip::findHIPCC())
    Dirs.push_back((path::parent_path(resolveLinks(*HIPCC)) + "/../lib").str());
  Dirs.insert(Dirs.end(), {"/opt/rocm/lib", std::string("/usr/") + MultiarchDir,
                           "/usr/lib64"});
  for (const std::string &Packages : findPythonPackageDirs())
    for (const char *Dir : {"/torch/lib", "/_rocm_sdk_core/lib"})
      Dirs.push_back(Packages + Dir);
  llvm::erase(Dirs, "");
  return Dirs;
}

/// The names that the library \p Name may have, the newest first.
static Paths sonamesOf(StringRef Name) {
  Paths Names;
  for (int Major = NewestMajor; Major >= OldestMajor; --Major)
    Names.push_back((Name + "." + Twine(Major)).str());
  return Names;
}

static std::optional<std::string> findLibrary(StringRef Dir, StringRef Name) {
  Paths Names = sonamesOf(Name);
  // Anywhere else, this would be a link to a version that we cannot use.
  if (Dir.ends_with("torch/lib"))
    Names.emplace_back(Name);
  for (const std::string &File : Names)
    if (std::string Path = (Dir + "/" + File).str(); fs::exists(Path))
      return Path;
  return std::nullopt;
}

/// Its path, or nothing if only the loader could know where it is.
static std::optional<std::string> findRuntime() {
  if (Paths Loaded = SharedLibrary::listLoaded(HIPRuntimeName); !Loaded.empty())
    return Loaded.front();
  for (const std::string &Dir : listLibraryDirs())
    if (std::optional<std::string> Path = findLibrary(Dir, HIPRuntimeName))
      return Path;
  return std::nullopt;
}

static Error makeMissingError(const Twine &Problem) {
  return makeError(Problem + "; install ROCm " + describeUsableVersions() +
                   " or a PyTorch for it, or set ROCM_PATH");
}

static Error checkVersion(const SharedLibrary &Runtime) {
  decltype(&hipRuntimeGetVersion) GetVersion = nullptr;
  if (Error E = Runtime.bind(GetVersion, "hipRuntimeGetVersion"))
    return E;
  // A runtime that cannot start says why at the next call.
  int Version = 0;
  if (GetVersion(&Version) != hipSuccess)
    return Error::success();
  int Major = Version / 10'000'000;
  if (Major >= OldestMajor && Major <= NewestMajor)
    return Error::success();
  return makeError("'" + Runtime.path() + "' is HIP " + Twine(Major) +
                   ", but gpubench needs HIP " + describeUsableVersions());
}

Error hip::checkOneRuntime() {
  Paths Loaded = SharedLibrary::listLoaded(HIPRuntimeName);
  if (Loaded.size() < 2)
    return Error::success();
  return makeError("the process has loaded two HIP runtimes, '" + Loaded[0] +
                   "' and '" + Loaded[1] +
                   "', and neither waits for the other's work; import the "
                   "framework that brings its own runtime first");
}

Expected<SharedLibrary> hip::openRuntimeLibrary() {
  if (Error E = checkOneRuntime())
    return E;
  // If that one is broken, another would not fit the compiler beside it.
  std::optional<std::string> Path = findRuntime();
  Expected<SharedLibrary> Library =
      SharedLibrary::open(Path ? Paths{*Path} : sonamesOf(HIPRuntimeName));
  if (!Library) {
    std::string Reason = toString(Library.takeError());
    return makeMissingError(Path ? "cannot load the HIP runtime: " + Reason
                                 : "found no HIP runtime");
  }
  Library->keepLoaded();
  if (Error E = checkVersion(*Library))
    return E;
  return Library;
}

Expected<std::string> hip::findHIPRTCLibrary() {
  Paths Dirs = listLibraryDirs();
  for (const std::string &Runtime : SharedLibrary::listLoaded(HIPRuntimeName))
    Dirs.insert(Dirs.begin(), path::parent_path(Runtime).str());
  for (const std::string &Dir : Dirs) {
    std::optional<std::string> Path = findLibrary(Dir, "libhiprtc.so");
    // Early versions have it inside the runtime, and only its headers apart.
    if (!Path && findLibrary(Dir, "libhiprtc-builtins.so"))
      Path = findLibrary(Dir, HIPRuntimeName);
    if (Path)
      return resolveLinks(*Path);
  }
  return makeMissingError("cannot find hiprtc");
}

Expected<std::string> hip::findWorker() {
  constexpr StringLiteral Name = "gpubench-worker-hip";
  if (path::filename(fs::getMainExecutable(nullptr, nullptr)).starts_with(Name))
    return "/proc/self/exe";

  if (std::optional<std::string> Prefix = findOwnPrefix())
    if (std::string Path = (*Prefix + "/bin/" + Name).str();
        fs::can_execute(Path))
      return Path;
  if (auto OnPath = llvm::sys::findProgramByName(Name))
    return *OnPath;
  return makeError("cannot find '" + Name + "'; add its folder to PATH");
}

std::optional<std::string> hip::findHIPCC() {
  Paths Candidates = underChosenRoot("bin/hipcc");
  if (auto OnPath = llvm::sys::findProgramByName("hipcc"))
    Candidates.push_back(*OnPath);
  Candidates.emplace_back("/opt/rocm/bin/hipcc");
  for (const std::string &Path : Candidates)
    if (fs::can_execute(Path))
      return Path;
  return std::nullopt;
}
