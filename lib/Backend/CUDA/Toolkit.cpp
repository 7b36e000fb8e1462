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
#include "gpubench/Support/Error.h"
#include "gpubench/Support/PythonPackages.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace gpubench;
namespace fs = llvm::sys::fs;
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

/// A driver cannot load the code of a later version than its own.
static ArrayRef<unsigned> findMajors() {
  static const int DriverVersion = [] {
    int Version = 0;
    // This call does not start the driver.
    if (auto Driver = expectedToOptional(SharedLibrary::open({"libcuda.so.1"})))
      if (void *Get = Driver->find("cuDriverGetVersion")) {
        Driver->keepLoaded();
        reinterpret_cast<int (*)(int *)>(Get)(&Version);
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

static Paths rootsFrom(ArrayRef<const char *> Variables) {
  Paths Roots;
  for (const char *Name : Variables)
    if (llvm::SmallString<128> Root;
        !fs::real_path(StringRef(std::getenv(Name)), Root))
      Roots.emplace_back(Root);
  return Roots;
}

/// The toolkits that the user has named.
static Paths chosenRoots() { return rootsFrom({"CUDA_HOME", "CUDA_PATH"}); }

static Paths usualRoots() {
  Paths Roots;
  llvm::SmallString<128> Real;
  if (auto NVCC = llvm::sys::findProgramByName("nvcc");
      NVCC && !fs::real_path(*NVCC, Real))
    Roots.emplace_back(parent_path(parent_path(Real)));
  llvm::append_range(Roots, rootsFrom({"CONDA_PREFIX"}));
  llvm::append_range(Roots, Paths{"/usr/local/cuda", GPUBENCH_CUDA_ROOT,
                                  parent_path(parent_path(GPUBENCH_NVCC)).str(),
                                  "/opt/cuda", "/usr"});
  llvm::erase(Roots, "");
  return Roots;
}

/// CUDA 13's wheels share a folder, and each of CUDA 12's has its own.
static Paths wheelRoots() {
  return collect(findPythonPackageDirs(),
                 {"nvidia/cu13", "nvidia/cuda_nvrtc", "nvidia/cuda_cupti"});
}

static Paths allRoots() {
  Paths Roots = chosenRoots();
  llvm::append_range(Roots, usualRoots());
  return Roots;
}

static Paths libraryDirsOf(ArrayRef<std::string> Roots) {
  return collect(Roots, {"lib64", "lib", (TargetDir + "/lib").str(),
                         "extras/CUPTI/lib64"});
}

static Paths sonamesOf(StringRef Stem, ArrayRef<unsigned> Versions) {
  Paths Names;
  for (unsigned Major : Versions)
    Names.push_back(("lib" + Stem + ".so." + Twine(Major)).str());
  return Names;
}

std::string cuda::adviseOn(StringRef Package) {
  std::string Major = std::to_string(findMajors().front());
  return ("install the Python package nvidia-" + Package +
          (Major == "12" ? "-cu12" : "") +
          ", or set CUDA_HOME to a toolkit of " +
          (Major == "12" ? "CUDA 12" : "CUDA 12 or 13"))
      .str();
}

Expected<std::string> cuda::findToolkitLibrary(StringRef Stem) {
  Paths Sonames = sonamesOf(Stem, findMajors()),
        Dirs = libraryDirsOf(chosenRoots());
  SmallVector<StringRef> LoaderDirs;
  llvm::SplitString(std::getenv("LD_LIBRARY_PATH"), LoaderDirs, ":");
  Dirs.insert(Dirs.end(), LoaderDirs.begin(), LoaderDirs.end());
  llvm::append_range(Dirs, libraryDirsOf(usualRoots()));
  Paths Existing = collect(Dirs, Sonames);
  if (Existing.empty())
    Existing = collect(libraryDirsOf(wheelRoots()), Sonames);
  if (!Existing.empty())
    return Existing.front();

  std::optional<SharedLibrary> Library =
      expectedToOptional(SharedLibrary::open(Sonames));
  if (!Library)
    return makeError("found no " + llvm::join(Sonames, " or ") + "; " +
                     adviseOn(("cuda-" + Stem).str()));
  Library->keepLoaded();
  return Library->path();
}

Expected<SharedLibrary> cuda::openToolkitLibrary(StringRef Stem) {
  if (std::optional<SharedLibrary> Loaded =
          SharedLibrary::findLoaded(sonamesOf(Stem, Majors)))
    return std::move(*Loaded);
  Expected<std::string> Path = findToolkitLibrary(Stem);
  if (!Path)
    return Path.takeError();
  return SharedLibrary::open(*Path);
}

std::optional<std::string> cuda::findNVCC() {
  Paths Existing = collect(allRoots(), {"bin/nvcc"});
  return Existing.empty() ? std::nullopt : std::optional(Existing.front());
}

Paths cuda::findToolkitLibraryDirs(StringRef NVCCPath) {
  llvm::SmallString<128> Real;
  if (fs::real_path(NVCCPath, Real))
    return {};
  return libraryDirsOf(parent_path(parent_path(Real)).str());
}

Paths cuda::findToolkitIncludeDirs(StringRef LibraryPath) {
  std::string Root = parent_path(parent_path(LibraryPath)).str();
  // PyTorch brings no wheel with the headers under crt/, which mma.h needs, but
  // it brings Triton, which has them.
  if (std::string Vendor = parent_path(Root).str();
      filename(Vendor) == "nvidia")
    return collect(Vendor,
                   {(filename(Root) + "/include").str(),
                    (filename(Root) + "/include/cccl").str(),
                    "cuda_runtime/include", "cuda_nvcc/include",
                    "cuda_cccl/include", "../triton/backends/nvidia/include"});

  Paths Roots = allRoots();
  Roots.insert(Roots.begin(), Root);
  Paths Existing = collect(Roots, {"include/cuda_fp16.h",
                                   (TargetDir + "/include/cuda_fp16.h").str()});
  if (Existing.empty())
    return {};
  std::string Headers = parent_path(Existing.front()).str();
  Paths Dirs = collect(Headers, {"cccl"});
  Dirs.insert(Dirs.begin(), Headers);
  return Dirs;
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
           "for entries and sources with host code, set CUDA_HOME to a "
           "toolkit, or install cuda-nvcc from conda-forge"}};
}
