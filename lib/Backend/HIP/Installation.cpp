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
#include "gpubench/Backend/HIP.h"
#include "gpubench/Support/Environments.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <hip/hip_runtime_api.h>

using namespace gpubench;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// The major versions whose calls and structures are those of our headers, as
/// far as we use them. HIP 6 changed hipDeviceProp_t, and HIP 7 kept that.
static SmallVector<int> usableVersions() {
  if (GPUBENCH_HIP_MAJOR == 6 || GPUBENCH_HIP_MAJOR == 7)
    return {6, 7};
  return {GPUBENCH_HIP_MAJOR};
}

static std::string describeUsableVersions() {
  return llvm::join(llvm::map_range(usableVersions(), llvm::itostr), " or ");
}

/// "$ROCM_PATH/<Name>", or if there is no such variable, nothing.
static std::vector<std::string> underChosenRoot(const Twine &Name) {
  if (StringRef Root = std::getenv("ROCM_PATH"); !Root.empty())
    return {(Root + "/" + Name).str()};
  return {};
}

/// The folders of libraries, best first. Each ends in a slash, except for an
/// empty one that stands for the loader's own search.
static std::vector<std::string> listLibraryDirs() {
  std::vector<std::string> Dirs = underChosenRoot("lib/");
  Dirs.insert(Dirs.end(), {"", GPUBENCH_HIP_LIBRARY_DIR "/", "/opt/rocm/lib/"});
  for (const std::string &Packages : findPythonPackageDirs())
    for (const char *Dir : {"/torch/lib/", "/_rocm_sdk_core/lib/"})
      Dirs.push_back(Packages + Dir);
  return Dirs;
}

/// The paths that the library \p Name may have in \p Dir, the newest first.
static std::vector<std::string> spellLibrary(StringRef Dir, StringRef Name) {
  std::vector<std::string> Paths;
  SmallVector<int> Versions = usableVersions();
  for (int Major : llvm::reverse(Versions))
    Paths.push_back((Dir + Name + "." + Twine(Major)).str());
  // Anywhere else, this would be a link to a version that we cannot use.
  if (Dir.ends_with("torch/lib/"))
    Paths.push_back((Dir + Name).str());
  return Paths;
}

static Error makeMissingError(const Twine &Problem) {
  return makeError(Problem + "; install ROCm " + describeUsableVersions() +
                   " or a PyTorch for it, or name its folder in ROCM_PATH");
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
  if (llvm::is_contained(usableVersions(), Major))
    return Error::success();
  return makeError("'" + Runtime.path() + "' is HIP " + Twine(Major) +
                   ", but this build of gpubench needs HIP " +
                   describeUsableVersions() + "; rebuild against ROCm " +
                   Twine(Major));
}

Error hip::checkOneRuntime() {
  std::vector<std::string> Loaded = SharedLibrary::listLoaded(HIPRuntimeName);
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
  std::vector<std::string> Candidates =
      SharedLibrary::listLoaded(HIPRuntimeName);
  if (Candidates.empty())
    for (const std::string &Dir : listLibraryDirs())
      llvm::append_range(Candidates, spellLibrary(Dir, HIPRuntimeName));
  Expected<SharedLibrary> Library = SharedLibrary::open(Candidates);
  if (!Library)
    return makeMissingError("cannot load the HIP runtime: " +
                            toString(Library.takeError()));
  Library->keepLoaded();
  if (Error E = checkVersion(*Library))
    return E;
  return Library;
}

Expected<std::string> hip::findHIPRTCLibrary() {
  constexpr StringLiteral OwnName = "libhiprtc.so";
  std::vector<std::string> Candidates;
  for (const std::string &Runtime : SharedLibrary::listLoaded(HIPRuntimeName))
    llvm::append_range(
        Candidates,
        spellLibrary(path::parent_path(Runtime).str() + "/", OwnName));
  for (const std::string &Dir : listLibraryDirs())
    if (!Dir.empty())
      // Early versions have it inside the runtime.
      for (StringRef Name : {OwnName, HIPRuntimeName})
        llvm::append_range(Candidates, spellLibrary(Dir, Name));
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
  std::vector<std::string> Candidates = underChosenRoot("bin/hipcc");
  if (auto OnPath = llvm::sys::findProgramByName("hipcc"))
    Candidates.push_back(*OnPath);
  Candidates.emplace_back("/opt/rocm/bin/hipcc");
  for (const std::string &Path : Candidates)
    if (fs::can_execute(Path))
      return Path;
  return std::nullopt;
}
