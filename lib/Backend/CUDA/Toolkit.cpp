//===- Toolkit.cpp - Finding CUDA's parts ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Knows the layouts of NVIDIA's installer, conda-forge, Debian and pip.
///
//===----------------------------------------------------------------------===//

#include "Toolkit.h"
#include "gpubench/Backend/CUDA.h"
#include "gpubench/Support/Environments.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VersionTuple.h"
#include <cuda.h>

using namespace gpubench;
namespace fs = llvm::sys::fs;
using llvm::VersionTuple;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;
using Paths = std::vector<std::string>;

#ifdef __aarch64__
static constexpr StringLiteral TargetDir = "targets/sbsa-linux";
#else
static constexpr StringLiteral TargetDir = "targets/x86_64-linux";
#endif

/// The major versions that work, the best first.
static constexpr unsigned Majors[] = {13, 12};
static constexpr VersionTuple Oldest(12, 4);

namespace {
/// Parts of CUDA that came together. Any of them may be missing.
struct Installation {
  Paths LibraryDirs, IncludeDirs, Compilers;
  /// Empty if its libraries do not tell.
  VersionTuple Version;
  /// Whether a variable of the user's points to it.
  bool IsChosen = false;
};
} // namespace

/// A driver cannot load the code of a later version than its own.
static ArrayRef<unsigned> findMajors() {
  static const int DriverVersion = [] {
    int Version = 0;
    // This call does not start the driver.
    if (auto Driver = expectedToOptional(SharedLibrary::open({"libcuda.so.1"})))
      if (void *Get = Driver->find("cuDriverGetVersion")) {
        Driver->keepLoaded();
        reinterpret_cast<decltype(&cuDriverGetVersion)>(Get)(&Version);
      }
    return Version;
  }();
  return ArrayRef(Majors).drop_front(DriverVersion / 1000 == 12);
}

/// Each "<root>/<name>" that exists.
static Paths collect(ArrayRef<std::string> Roots, ArrayRef<std::string> Names) {
  Paths Existing;
  for (const std::string &Root : Roots)
    for (const std::string &Name : Names)
      if (std::string Path = Root + "/" + Name; fs::exists(Path))
        Existing.push_back(std::move(Path));
  return Existing;
}

static Paths libraryDirsOf(const std::string &Root) {
  return collect(Root, {"lib64", "lib", (TargetDir + "/lib").str(),
                        MultiarchDir, "extras/CUPTI/lib64"});
}

/// Only the names of these two libraries hold CUDA's own minor version.
static VersionTuple findVersion(ArrayRef<std::string> LibraryDirs) {
  VersionTuple Newest;
  for (const std::string &Dir : LibraryDirs) {
    std::error_code Code;
    for (fs::directory_iterator Entry(Dir, Code), End; !Code && Entry != End;
         Entry.increment(Code)) {
      auto [Stem, Suffix] = filename(Entry->path()).split(".so.");
      VersionTuple Named;
      if ((Stem == "libnvrtc-builtins" || Stem == "libcudart") &&
          !Named.tryParse(Suffix) && Named.getMinor())
        Newest = std::max(Newest, VersionTuple(Named.getMajor(),
                                               Named.getMinor().value_or(0)));
    }
  }
  return Newest;
}

static Installation inToolkit(const std::string &Root) {
  Installation Toolkit{.LibraryDirs = libraryDirsOf(Root),
                       .Compilers = collect(Root, {"bin/nvcc"})};
  Paths Halves = collect(Root, {"include/cuda_fp16.h",
                                (TargetDir + "/include/cuda_fp16.h").str()});
  if (!Halves.empty()) {
    std::string Headers = parent_path(Halves.front()).str();
    Toolkit.IncludeDirs = {Headers};
    llvm::append_range(Toolkit.IncludeDirs, collect(Headers, {"cccl"}));
  }
  return Toolkit;
}

/// The wheels of one version, whose \p Folders lie in "<Packages>/nvidia".
static Installation inWheels(const std::string &Packages,
                             ArrayRef<std::string> Folders) {
  Paths Roots = collect(Packages + "/nvidia", Folders);
  Installation Wheels{collect(Roots, {"lib"}),
                      collect(Roots, {"include", "include/cccl"})};
  if (collect(Wheels.IncludeDirs, {"cuda_fp16.h"}).empty())
    return {Wheels.LibraryDirs};
  // PyTorch brings no wheel with the headers under crt/, which mma.h needs, but
  // it brings Triton, which has them.
  llvm::append_range(Wheels.IncludeDirs,
                     collect(Packages, {"triton/backends/nvidia/include"}));
  return Wheels;
}

/// The root of the toolkit that has the compiler at \p NVCCPath, or nothing.
static std::string rootOf(const Twine &NVCCPath) {
  return parent_path(parent_path(resolveLinks(NVCCPath))).str();
}

/// The best first: what the user chose, since their own programs are built with
/// that, and then the newest.
static std::vector<Installation> findInstallations() {
  std::vector<Installation> All;
  auto AddToolkits = [&](ArrayRef<std::string> Roots) {
    for (const std::string &Root : Roots)
      if (std::string Real = resolveLinks(Root); !Real.empty())
        All.push_back(inToolkit(Real));
  };
  for (const char *Variable : {"CUDA_HOME", "CUDA_PATH"})
    AddToolkits(StringRef(std::getenv(Variable)).str());
  SmallVector<StringRef> LoaderDirs;
  llvm::SplitString(std::getenv("LD_LIBRARY_PATH"), LoaderDirs, ":");
  for (StringRef Dir : LoaderDirs)
    All.push_back({.LibraryDirs = {Dir.str()}});
  if (auto NVCC = llvm::sys::findProgramByName("nvcc"))
    AddToolkits(rootOf(*NVCC));
  for (Installation &Entry : All)
    Entry.IsChosen = true;

  AddToolkits(findEnvironments());
  AddToolkits({"/usr/local/cuda", GPUBENCH_CUDA_ROOT, rootOf(GPUBENCH_NVCC),
               "/opt/cuda", "/usr"});
  for (const std::string &Packages : findPythonPackageDirs()) {
    All.push_back(inWheels(Packages, {"cu13"}));
    All.push_back(
        inWheels(Packages, {"cuda_nvrtc", "cuda_cupti", "cuda_runtime",
                            "cuda_nvcc", "cuda_cccl"}));
  }
  // A cluster's module may name only the libraries of its toolkit.
  for (StringRef Dir : LoaderDirs)
    if (!collect(Dir.str(), {"../include/nvrtc.h"}).empty())
      AddToolkits((Dir + "/..").str());

  for (Installation &Entry : All)
    Entry.Version = findVersion(Entry.LibraryDirs);
  std::ranges::stable_sort(All, std::greater(), [](const Installation &Entry) {
    return std::tuple(Entry.Version.empty() || Entry.Version >= Oldest,
                      Entry.IsChosen,
                      Entry.IsChosen ? VersionTuple() : Entry.Version);
  });
  return All;
}

/// A compiler asks for several parts as it starts, and one search serves all.
static ArrayRef<Installation> knownInstallations() {
  static const std::vector<Installation> All = findInstallations();
  return All;
}

static Paths sonamesOf(StringRef Stem, ArrayRef<unsigned> Versions) {
  Paths Names;
  for (unsigned Major : Versions)
    Names.push_back(("lib" + Stem + ".so." + Twine(Major)).str());
  return Names;
}

static std::string adviseOnToolkit() {
  return "set CUDA_HOME to a toolkit of CUDA " +
         llvm::join(llvm::map_range(llvm::reverse(findMajors()), llvm::itostr),
                    " or ");
}

std::string cuda::adviseOn(StringRef Package) {
  return ("install the Python package nvidia-" + Package +
          (findMajors().front() == 12 ? "-cu12" : "") + ", or " +
          adviseOnToolkit())
      .str();
}

static Expected<std::string> findLibrary(StringRef Stem,
                                         ArrayRef<Installation> Places) {
  Paths Sonames = sonamesOf(Stem, findMajors());
  for (const Installation &Entry : Places)
    if (Paths Files = collect(Entry.LibraryDirs, Sonames); !Files.empty())
      return Files.front();

  std::optional<SharedLibrary> Library =
      expectedToOptional(SharedLibrary::open(Sonames));
  if (!Library)
    return makeError("found no " + llvm::join(Sonames, " or ") + "; " +
                     cuda::adviseOn(("cuda-" + Stem).str()));
  Library->keepLoaded();
  return Library->path();
}

Expected<std::string> cuda::findToolkitLibrary(StringRef Stem) {
  return findLibrary(Stem, knownInstallations());
}

Expected<SharedLibrary> cuda::openToolkitLibrary(StringRef Stem) {
  if (std::optional<SharedLibrary> Loaded =
          SharedLibrary::findLoaded(sonamesOf(Stem, Majors)))
    return std::move(*Loaded);
  // The user of a notebook may have installed it since the last try.
  Expected<std::string> Path = findLibrary(Stem, findInstallations());
  if (!Path)
    return Path.takeError();
  return SharedLibrary::open(*Path);
}

std::optional<std::string> cuda::findNVCC() {
  for (const Installation &Entry : knownInstallations())
    if (!Entry.Compilers.empty() &&
        Entry.Version.getMajor() <= findMajors().front())
      return Entry.Compilers.front();
  return std::nullopt;
}

Paths cuda::findToolkitLibraryDirs(StringRef NVCCPath) {
  std::string Root = rootOf(NVCCPath);
  return Root.empty() ? Paths() : libraryDirsOf(Root);
}

Paths cuda::findToolkitIncludeDirs(StringRef LibraryPath) {
  VersionTuple Wanted = findVersion(parent_path(LibraryPath).str());
  if (Wanted.empty())
    Wanted = VersionTuple(findMajors().front(), 99);
  std::vector<Installation> Usable = knownInstallations();
  llvm::erase_if(Usable, [&](const Installation &Entry) {
    return Entry.IncludeDirs.empty() ||
           Entry.Version.getMajor() > Wanted.getMajor();
  });
  auto Number = [](VersionTuple Version) -> int {
    return 1000 * Version.getMajor() + Version.getMinor().value_or(0);
  };
  auto Best = std::ranges::min_element(Usable, {}, [&](const auto &Entry) {
    return std::abs(Number(Entry.Version) - Number(Wanted));
  });
  return Best == Usable.end() ? Paths() : Best->IncludeDirs;
}

std::vector<InstalledPart> gpubench::listCUDAParts() {
  auto Library = [](StringRef Stem, StringRef Use) {
    return InstalledPart{
        Stem.str(),
        expectedToOptional(cuda::findToolkitLibrary(Stem)).value_or(""),
        Use.str() + ", " + cuda::adviseOn(("cuda-" + Stem).str())};
  };
  InstalledPart NVRTC = Library("nvrtc", "to compile kernels");
  Paths Halves =
      collect(cuda::findToolkitIncludeDirs(NVRTC.Path), {"cuda_fp16.h"});
  return {NVRTC,
          {"headers", Halves.empty() ? "" : parent_path(Halves.front()).str(),
           "for cuda_fp16.h and the like, " + cuda::adviseOn("cuda-runtime")},
          Library("cupti", "for the truest times, traces and counters"),
          {"nvcc", cuda::findNVCC().value_or(""),
           "for entries and sources with host code, install cuda-nvcc from "
           "conda-forge, or " +
               adviseOnToolkit()}};
}
