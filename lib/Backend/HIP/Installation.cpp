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
    return {(Root + "/" + Name).str()};
  return {};
}

/// The folders of libraries, best first. Each ends in a slash.
static Paths listUsualDirs() {
  Paths Dirs;
  for (StringRef Dir : {GPUBENCH_HIP_LIBRARY_DIR, "/opt/rocm/lib",
                        "/usr/lib/" GPUBENCH_MULTIARCH, "/usr/lib64"})
    if (!Dir.empty())
      Dirs.push_back((Dir + "/").str());
  for (const std::string &Prefix : findEnvironments())
    Dirs.push_back(Prefix + "/lib/");
  for (const std::string &Packages : findPythonPackageDirs())
    for (const char *Dir : {"/torch/lib/", "/_rocm_sdk_core/lib/"})
      Dirs.push_back(Packages + Dir);
  return Dirs;
}

/// Appends the paths that the libraries \p Names may have in \p Dirs, the
/// newest version first.
static void spellLibraries(Paths &Candidates, ArrayRef<std::string> Dirs,
                           ArrayRef<StringRef> Names) {
  for (int Major = NewestMajor; Major >= OldestMajor; --Major)
    for (StringRef Dir : Dirs)
      for (StringRef Name : Names) {
        Candidates.push_back((Dir + Name + "." + Twine(Major)).str());
        // PyTorch's copies have no version in their names, so rank them as 6.
        if (Major == 6 && Dir.ends_with("torch/lib/"))
          Candidates.push_back((Dir + Name).str());
      }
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
  Paths Candidates = SharedLibrary::listLoaded(HIPRuntimeName);
  if (Candidates.empty()) {
    Paths Dirs = listUsualDirs();
    // Without a folder, the loader searches.
    Dirs.insert(Dirs.begin(), "");
    spellLibraries(Candidates, underChosenRoot("lib/"), {HIPRuntimeName});
    spellLibraries(Candidates, Dirs, {HIPRuntimeName});
  }
  Expected<SharedLibrary> Library = SharedLibrary::open(Candidates);
  if (!Library) {
    std::string Reason = toString(Library.takeError());
    if (llvm::none_of(Candidates, [](auto &Path) { return fs::exists(Path); }))
      return makeMissingError("found no HIP runtime");
    return makeMissingError("cannot load the HIP runtime: " + Reason);
  }
  Library->keepLoaded();
  if (Error E = checkVersion(*Library))
    return E;
  return Library;
}

Expected<std::string> hip::findHIPRTCLibrary() {
  // Early versions have it inside the runtime.
  const StringRef Names[] = {"libhiprtc.so", HIPRuntimeName};
  Paths Candidates;
  for (const std::string &Runtime : SharedLibrary::listLoaded(HIPRuntimeName))
    spellLibraries(Candidates, path::parent_path(Runtime).str() + "/",
                   Names[0]);
  spellLibraries(Candidates, underChosenRoot("lib/"), Names);
  spellLibraries(Candidates, listUsualDirs(), Names);
  for (const std::string &Path : Candidates)
    if (std::string Real = resolveLinks(Path); !Real.empty())
      return Real;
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
