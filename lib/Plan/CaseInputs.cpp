//===- CaseInputs.cpp - What a kernel's results rest on -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Plan/CaseInputs.h"
#include "gpubench/Compile/SourceScan.h"
#include "gpubench/Kernel/PythonImports.h"
#include "gpubench/Kernel/SourceLanguage.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace gpubench;
namespace fs = llvm::sys::fs;

std::string gpubench::hashText(StringRef Text) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(Text)));
}

// A file that cannot be read fails the cases that need it. Once it can be read,
// the hashes differ.
void CaseInputs::addFile(const std::string &Path) {
  if (Path.empty() || Hashes.contains(Path))
    return;
  if (auto Buffer = expectedToOptional(readFile(Path)))
    Hashes[Path] = hashText((*Buffer)->getBuffer());
}

void CaseInputs::addCode(CompileRequest Code) {
  // A scan evaluates no conditions, so these do not change it.
  Code.Defines.clear();
  Code.Kernel.clear();
  if (llvm::is_contained(Scanned, Code))
    return;
  if (isPythonSource(Code.SourcePath)) {
    PythonImports Imports(Code.SourcePath);
    IsComplete &= Imports.IsComplete;
    for (const auto &[Path, Text] : Imports.Files)
      Hashes[Path] = hashText(Text);
  } else if (auto Scan = expectedToOptional(SourceScan::create(Code))) {
    IsComplete &= Scan->IsComplete;
    for (const ScannedFile &File : Scan->Files)
      Hashes[File.Path] = hashText(File.Text);
  }
  Scanned.push_back(std::move(Code));
}

void CaseInputs::addCase(const KernelCase &Case) {
  if (Case.Python) {
    for (const std::string &Source : pythonSources(Case))
      addCode({.SourcePath = Source});
    Interpreters.insert(Case.Python->Interpreter);
    return;
  }
  addCode(Case.Kernel.Code);
  if (Case.Reference)
    addCode(Case.Reference->Code);
  for (const Argument &Arg : Case.Args) {
    addFile(Arg.Init.Path);
    addFile(Arg.ExpectPath);
  }
}

/// The path is left unresolved, since it tells virtual environments apart.
static std::string describeInterpreter(const std::string &Name) {
  llvm::ErrorOr<std::string> Path = llvm::sys::findProgramByName(Name);
  fs::file_status Status;
  if (!Path || fs::status(*Path, Status))
    return Name;
  return *Path + " " +
         std::to_string(llvm::sys::toTimeT(Status.getLastModificationTime()));
}

// Stored journals are found by this text, so it must never change.
std::string CaseInputs::identity() const {
  std::string Text;
  for (const auto &[Path, Hash] : Hashes)
    Text.append(Hash).append(" ").append(Path).append("\n");
  for (const std::string &Name : Interpreters)
    Text.append(describeInterpreter(Name)).append("\n");
  return Text;
}

bool CaseInputs::contains(StringRef Path) const {
  return llvm::any_of(llvm::make_first_range(Hashes), [&](StringRef Input) {
    return fs::equivalent(Input, Path);
  });
}
