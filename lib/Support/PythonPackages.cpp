//===- PythonPackages.cpp - Where pip installs ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Support/PythonPackages.h"
#include "gpubench/Support/LLVM.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <dlfcn.h>

using namespace gpubench;
namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

/// The folders above the file that holds this code, and above this program.
static std::vector<std::string> findOwnPrefixes() {
  static const char Anchor = 0;
  Dl_info Own{};
  dladdr(&Anchor, &Own);
  std::vector<std::string> Prefixes;
  for (const char *File : {Own.dli_fname, "/proc/self/exe"})
    if (llvm::SmallString<128> Path; File && !fs::real_path(File, Path))
      for (StringRef Dir = parent_path(Path); Dir.size() > 1;
           Dir = parent_path(Dir))
        Prefixes.push_back(Dir.str());
  return Prefixes;
}

std::vector<std::string> gpubench::findPythonPackageDirs() {
  std::vector<std::string> Dirs;
  auto Add = [&](const Twine &Dir) {
    if (fs::is_directory(Dir) && !llvm::is_contained(Dirs, Dir.str()))
      Dirs.push_back(Dir.str());
  };
  for (StringRef Dir : llvm::split(std::getenv("PYTHONPATH"), ':'))
    if (Dir.starts_with("/"))
      Add(Dir);

  std::vector<std::string> Prefixes = findOwnPrefixes();
  for (const char *Variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const char *Prefix = std::getenv(Variable))
      Prefixes.emplace_back(Prefix);
  // In a virtual environment this is a link, which must not be followed.
  if (auto Python = llvm::sys::findProgramByName("python3"))
    Prefixes.emplace_back(parent_path(parent_path(*Python)));
  if (const char *Home = std::getenv("HOME"))
    Prefixes.push_back(std::string(Home) + "/.local");
  Prefixes.emplace_back("/usr/local");

  for (const std::string &Prefix : Prefixes) {
    std::error_code Code;
    for (fs::directory_iterator Entry(Prefix + "/lib", Code), End;
         !Code && Entry != End; Entry.increment(Code))
      if (llvm::sys::path::filename(Entry->path()).starts_with("python3"))
        for (const char *Name : {"/site-packages", "/dist-packages"})
          Add(Entry->path() + Name);
  }
  return Dirs;
}
