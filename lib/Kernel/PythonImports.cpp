//===- PythonImports.cpp - The files behind a Python source ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Kernel/PythonImports.h"
#include "gpubench/Kernel/PythonOutline.h"
#include "gpubench/Kernel/SourceLanguage.h"
#include "gpubench/Support/Files.h"
#include "gpubench/Support/Glob.h"
#include "gpubench/Support/SourceText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cstdlib>

using namespace gpubench;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Whether \p Name is Python's own or a framework's. Any other module that is
/// not found may be a project of the user's, installed in editable form.
static bool isWellKnown(StringRef Name) {
  constexpr StringLiteral Names =
      "__future__ abc argparse collections contextlib copy cupy cupyx "
      "dataclasses enum functools gpubench itertools jax json logging math "
      "numbers numpy operator os pathlib random re sys time torch triton "
      "typing warnings";
  return llvm::is_contained(llvm::split(Names, ' '), Name);
}

static std::vector<std::string> findSearchPath(ArrayRef<std::string> Sources) {
  std::vector<std::string> Roots;
  for (StringRef Directory : Sources) {
    do {
      Directory = path::parent_path(Directory);
      Roots.push_back(Directory.str());
    } while (Directory != "/" && fs::exists(Directory + "/__init__.py"));
  }
  SmallVector<StringRef> Entries;
  llvm::SplitString(std::getenv("PYTHONPATH"), Entries, ":");
  for (StringRef Entry : Entries)
    if (llvm::SmallString<128> Root; !fs::real_path(Entry, Root))
      Roots.emplace_back(Root);
  return Roots;
}

/// Adds the files that "import \p Module" would run if it looked in \p
/// Directory. Returns whether there are any.
static bool findModule(StringRef Module, std::string Directory,
                       std::vector<std::string> &Paths) {
  size_t NumBefore = Paths.size();
  for (StringRef Name : llvm::split(Module, '.')) {
    Directory += "/" + Name.str();
    for (StringRef Ending : {".py", "/__init__.py"})
      if (fs::is_regular_file(Directory + Ending))
        Paths.push_back(Directory + Ending.str());
  }
  return Paths.size() > NumBefore;
}

/// Likewise for an import in the file \p Importer.
static bool findImport(StringRef Module, StringRef Importer,
                       ArrayRef<std::string> Roots,
                       std::vector<std::string> &Paths) {
  if (Module.starts_with(".")) {
    StringRef Package = Importer;
    while (Module.consume_front("."))
      Package = path::parent_path(Package);
    Paths.push_back((Package + "/__init__.py").str());
    return findModule(Module, Package.str(), Paths);
  }
  bool IsFound = false;
  for (const std::string &Root : Roots)
    IsFound |= findModule(Module, Root, Paths);
  return IsFound;
}

PythonImports::PythonImports(const KernelCase &Case) {
  std::vector<std::string> Pending = {Case.Kernel.Code.SourcePath,
                                      Case.Python->ArgsSource};
  if (Case.Reference)
    Pending.push_back(Case.Reference->Code.SourcePath);
  std::vector<std::string> Roots = findSearchPath(Pending);
  while (!Pending.empty()) {
    std::string Current = std::move(Pending.back());
    Pending.pop_back();
    if (Files.contains(Current) || !fs::is_regular_file(Current))
      continue;
    auto Buffer = expectedToOptional(readFile(Current));
    if (!Buffer)
      continue;
    StringRef Text = Files[Current] = (*Buffer)->getBuffer();
    if (!isPythonSource(Current))
      continue;

    Text.consume_front(ByteOrderMark);
    PythonOutline Outline(Text);
    IsComplete &= !Outline.LoadsDynamically;
    for (StringRef Module : Outline.Imports)
      IsComplete &= findImport(Module, Current, Roots, Pending) ||
                    isWellKnown(Module.split('.').first);
    for (StringRef String : Outline.Strings) {
      if (backendOfSource(String) || isPythonSource(String))
        Pending.push_back(absolutePath(String, path::parent_path(Current)));
      // Inline C++ may have headers of the user's.
      IsComplete &= !String.contains("#include \"");
    }
  }
}
