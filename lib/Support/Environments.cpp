//===- Environments.cpp - Where pip and conda install ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Support/Environments.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <dlfcn.h>

using namespace gpubench;
namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

static void addFolder(std::vector<std::string> &Folders, const Twine &Path) {
  std::string Real = resolveLinks(Path);
  if (fs::is_directory(Real) && !llvm::is_contained(Folders, Real))
    Folders.push_back(std::move(Real));
}

std::optional<std::string> gpubench::findOwnPrefix() {
  static const char Anchor = 0;
  Dl_info Own{};
  dladdr(&Anchor, &Own);
  std::string File = resolveLinks(StringRef(Own.dli_fname));
  for (StringRef Dir = File; !Dir.empty(); Dir = parent_path(Dir))
    if (fs::can_execute(Dir + "/bin/gpubench-run"))
      return Dir.str();
  return std::nullopt;
}

std::vector<std::string> gpubench::findEnvironments() {
  std::vector<std::string> Prefixes;
  auto AddThatOf = [&](StringRef Program) {
    if (filename(parent_path(Program)) == "bin")
      addFolder(Prefixes, parent_path(parent_path(Program)));
  };
  addFolder(Prefixes, findOwnPrefix().value_or(""));
  AddThatOf(resolveLinks("/proc/self/exe"));
  for (const char *Variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    addFolder(Prefixes, StringRef(std::getenv(Variable)));
  if (auto Python = llvm::sys::findProgramByName("python3"))
    AddThatOf(*Python);
  // A virtual environment links to its base, whose packages it may be using.
  for (const std::string &Prefix : std::vector(Prefixes))
    AddThatOf(resolveLinks(Prefix + "/bin/python3"));
  return Prefixes;
}

std::vector<std::string> gpubench::findPythonPackageDirs() {
  std::vector<std::string> Dirs, Prefixes = findEnvironments();
  for (StringRef Dir : llvm::split(std::getenv("PYTHONPATH"), ':'))
    addFolder(Dirs, Dir);
  if (const char *Home = std::getenv("HOME"))
    addFolder(Prefixes, Twine(Home) + "/.local");
  addFolder(Prefixes, "/usr/local");

  for (const std::string &Prefix : Prefixes) {
    std::error_code Code;
    for (fs::directory_iterator Entry(Prefix + "/lib", Code), End;
         !Code && Entry != End; Entry.increment(Code))
      if (filename(Entry->path()).starts_with("python3"))
        for (const char *Name : {"/site-packages", "/dist-packages"})
          addFolder(Dirs, Entry->path() + Name);
  }
  return Dirs;
}
