//===- PythonStarter.cpp - A first spec for a Python source ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Guesses from names and signatures which function makes the arguments, which
/// is the reference, and which are to be timed.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Draft/StarterSpec.h"
#include "gpubench/Kernel/PythonOutline.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace gpubench;
using Function = PythonOutline::Function;
using FunctionList = std::vector<const Function *>;
using NameList = std::vector<StringRef>;

/// Whether a part of \p Name between underscores is one of \p Words.
static bool hasWord(StringRef Name, ArrayRef<StringRef> Words) {
  return llvm::any_of(llvm::split(Name, '_'), [&](StringRef Word) {
    return llvm::is_contained(Words, Word.lower());
  });
}

/// Removes and returns the first function named with one of \p Words, unless
/// that would leave none to be timed.
static const Function *take(FunctionList &Pool, ArrayRef<StringRef> Words) {
  auto Match = llvm::find_if(
      Pool, [&](const Function *F) { return hasWord(F->Name, Words); });
  if (Match == Pool.end() || Pool.size() == 1)
    return nullptr;
  const Function *Taken = *Match;
  Pool.erase(Match);
  return Taken;
}

static bool isTunable(StringRef Name) {
  return Name.starts_with("BLOCK") || Name.starts_with("TILE") ||
         Name == "num_warps" || Name == "num_stages";
}

/// The parameters that a caller must give, other than those to tune.
static NameList requiredOf(const Function &F) {
  NameList Required;
  for (const auto &[Name, HasDefault] : F.Parameters)
    if (!HasDefault && !isTunable(Name))
      Required.push_back(Name);
  return Required;
}

static void printValues(raw_ostream &OS, StringRef Indent, StringRef Key,
                        const NameList &Parameters,
                        function_ref<StringRef(StringRef)> ValuesOf) {
  if (Parameters.empty())
    return;
  OS << Indent << '"' << Key << "\": {";
  llvm::interleaveComma(Parameters, OS, [&](StringRef Name) {
    OS << '"' << Name << "\": [" << ValuesOf(Name) << ']';
  });
  OS << "},\n";
}

static void printEntry(raw_ostream &OS, const Function &Entry,
                       StringRef Indent) {
  OS << Indent << R"("entry": ")" << Entry.Name << "\",\n";
  NameList Tunables;
  for (const PythonOutline::Parameter &P : Entry.Parameters)
    if (isTunable(P.Name))
      Tunables.push_back(P.Name);
  printValues(OS, Indent, "tune", Tunables, [](StringRef Name) -> StringRef {
    return Name.starts_with("num_") ? "2, 4" : "64, 128";
  });
}

/// Prints a function that gives an array for each of \p Parameters.
static void printMaker(raw_ostream &OS, const NameList &Parameters,
                       const PythonOutline &Source, BackendKind Backend) {
  auto Imports = [&](StringRef Package) {
    return llvm::any_of(Source.Imports, [&](StringRef Module) {
      return Module.split('.').first == Package;
    });
  };
  StringRef Package = "numpy", Array = "numpy.random.rand(n)";
  if (Imports("torch") || Imports("triton")) {
    Package = "torch";
    Array = Backend == BackendKind::Host ? "torch.rand(n)"
                                         : R"(torch.rand(n, device="cuda"))";
  } else if (Imports("cupy")) {
    Package = "cupy";
    Array = "cupy.random.rand(n)";
  } else if (Imports("jax")) {
    Package = "jax";
    Array = "jax.numpy.linspace(0, 1, n)";
  }
  OS << "\n\ndef make_inputs(n):\n    import " << Package << "\n\n";
  OS << "    return (\n";
  for (StringRef Name : Parameters)
    OS << "        " << Array << ",  # " << Name << '\n';
  OS << "    )\n";
}

std::string gpubench::makeStarterSpec(const PythonOutline &Source,
                                      BackendKind Backend) {
  FunctionList Entries;
  for (const Function &F : Source.Functions)
    if (!F.IsKernel && !F.Name.starts_with("_") &&
        !hasWord(F.Name, {"main", "test", "check", "bench", "benchmark"}))
      Entries.push_back(&F);
  if (Entries.empty())
    return "";
  const Function *Maker =
      take(Entries, {"input", "inputs", "args", "arguments", "data", "setup"});
  const Function *Reference =
      take(Entries, {"ref", "reference", "baseline", "expected", "naive"});
  if (!Reference)
    Reference = take(Entries, {"torch", "pytorch", "eager", "numpy", "native"});

  // All entries get the same arguments, so the others are helpers.
  NameList Arguments = requiredOf(Reference ? *Reference : *Entries.back());
  auto IsAlike = [&](const Function *F) {
    return requiredOf(*F).size() == Arguments.size();
  };
  if (llvm::any_of(Entries, IsAlike))
    llvm::erase_if(Entries, std::not_fn(IsAlike));

  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << "\"\"\"gpubench {\n";
  if (Entries.size() == 1)
    printEntry(OS, *Entries.front(), "  ");
  bool NeedsMaker = !Maker && !Arguments.empty();
  if (Maker || NeedsMaker) {
    OS << R"(  "args": ")" << (Maker ? Maker->Name : "make_inputs") << "\",\n";
    printValues(OS, "  ", "axes", Maker ? requiredOf(*Maker) : NameList{"n"},
                [](StringRef) -> StringRef { return "1024"; });
  }
  if (Reference)
    OS << R"(  "reference": {"entry": ")" << Reference->Name << "\"},\n";
  if (Entries.size() > 1) {
    OS << "  \"benchmarks\": [\n";
    for (const Function *Entry : Entries) {
      printEntry(OS << "    {\n", *Entry, "      ");
      OS << "    },\n";
    }
    OS << "  ],\n";
  }
  OS << "}\"\"\"\n";
  if (NeedsMaker)
    printMaker(OS, Arguments, Source, Backend);
  return Text;
}
