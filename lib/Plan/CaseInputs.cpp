//===- CaseInputs.cpp - What a kernel's results rest on -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Plan/CaseInputs.h"
#include "gpubench/Compile/SourceScan.h"
#include "gpubench/Kernel/PythonImports.h"
#include "gpubench/Support/Files.h"
#include "gpubench/Support/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"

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
  if (auto Scan = expectedToOptional(SourceScan::create(Code))) {
    IsComplete &= Scan->IsComplete;
    for (const ScannedFile &File : Scan->Files)
      Hashes[File.Path] = hashText(File.Text);
  }
  Scanned.push_back(std::move(Code));
}

void CaseInputs::addSources(const KernelCase &Case) {
  if (!Case.Python)
    return addCode(Case.Kernel.Code);
  PythonImports Imports(Case);
  IsComplete &= Imports.IsComplete;
  for (const auto &[Path, Text] : Imports.Files)
    Hashes[Path] = hashText(Text);
}

/// Asks \p Program itself, which may be a script that chooses among several.
void CaseInputs::addInterpreter(const std::string &Program) {
  // The names of these directories hold the versions of the installed packages.
  constexpr char Script[] = R"(
import os, sys
print(sys.executable, sys.version)
for folder in filter(os.path.isdir, sys.path):
    print(folder, sorted(n for n in os.listdir(folder) if n.endswith("-info")))
)";
  auto [Entry, IsNew] = Interpreters.try_emplace(Program, Program);
  if (!IsNew)
    return;
  auto Answer =
      expectedToOptional(runProgram({.Command = {Program, "-c", Script}}));
  if (Answer && Answer->Status.succeeded())
    Entry->second = hashText(Answer->Output);
  else
    IsComplete = false;
}

void CaseInputs::addCase(const KernelCase &Case) {
  addSources(Case);
  if (Case.Python)
    return addInterpreter(Case.Python->Interpreter);
  if (Case.Reference)
    addCode(Case.Reference->Code);
  for (const Argument &Arg : Case.Args) {
    addFile(Arg.Init.Path);
    addFile(Arg.ExpectPath);
  }
}

// Stored journals are found by this text, so it must never change.
std::string CaseInputs::identity() const {
  std::string Text;
  for (const auto &[Path, Hash] : Hashes)
    Text.append(Hash).append(" ").append(Path).append("\n");
  for (const auto &[Program, Description] : Interpreters)
    Text.append(Description).append("\n");
  return Text;
}

bool CaseInputs::contains(StringRef Path) const {
  return llvm::any_of(llvm::make_first_range(Hashes), [&](StringRef Input) {
    return fs::equivalent(Input, Path);
  });
}
