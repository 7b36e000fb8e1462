//===- StarterSpec.cpp - A first spec for a source file -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses the kernels of a source file and prints their sketches as a spec.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Kernel/StarterSpec.h"
#include "gpubench/Kernel/KernelSketch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace gpubench;

/// The room given to each element of a type whose size is unknown.
static constexpr unsigned OpaqueElementBytes = 64;

/// Drops the items that \p IsBetter rejects, unless that is all of them.
template <typename T, typename Predicate>
static void prefer(std::vector<T> &Items, Predicate IsBetter) {
  if (llvm::any_of(Items, IsBetter))
    llvm::erase_if(Items, std::not_fn(IsBetter));
}

static std::vector<KernelSketch> sketchKernels(StringRef Source, bool IsHost) {
  std::vector<DeclaredFunction> Functions = findFunctions(Source);
  llvm::erase_if(Functions, [&](const DeclaredFunction &F) {
    return IsHost ? F.Name == "main" : !F.IsKernel;
  });
  if (IsHost)
    prefer(Functions, [](const DeclaredFunction &F) { return !F.IsLocal; });

  std::vector<KernelSketch> Sketches;
  std::vector<StringRef> Names;
  for (const DeclaredFunction &F : Functions) {
    if (!llvm::is_contained(Names, F.Name))
      Sketches.emplace_back(F);
    Names.push_back(F.Name);
  }
  // A spec cannot choose among overloads.
  prefer(Sketches, [&](const KernelSketch &S) {
    return llvm::count(Names, S.Kernel) < 2;
  });
  prefer(Sketches, [](const KernelSketch &S) { return S.isSupported(); });
  if (IsHost)
    prefer(Sketches, [](const KernelSketch &S) { return S.usesSize(); });
  return Sketches;
}

static void printBuffer(raw_ostream &OS, const KernelSketch::Parameter &P,
                        unsigned Rank) {
  std::optional<ElementType> Type = P.Type.Element;
  OS << R"("count": ")";
  if (unsigned Factor = Type ? P.Type.Lanes : OpaqueElementBytes; Factor > 1)
    OS << Factor << " * ";
  OS << llvm::join(std::vector<StringRef>(Rank, "n"), " * ") << '"';
  if (P.Use != Role::In)
    OS << R"(, "role": ")" << (P.Use == Role::Out ? "out" : "inout") << '"';
  if (P.Use == Role::Out || (Type && isFloat(*Type)))
    return;
  OS << R"(, "init": )";
  if (!Type)
    OS << R"("zero")";
  else if (sizeOf(*Type) < 4)
    OS << R"({"random": [0, 1]})";
  else
    OS << R"({"random": [0, "n - 1"]})";
}

static void printArgument(raw_ostream &OS, const KernelSketch::Parameter &P,
                          unsigned Rank) {
  ElementType Unknown = P.Type.IsPointer ? ElementType::U8 : ElementType::I32;
  OS << R"({"name": ")" << P.Name << R"(", "type": ")"
     << toString(P.Type.Element.value_or(Unknown)) << "\", ";
  if (P.Type.IsPointer)
    printBuffer(OS, P, Rank);
  else
    OS << R"("value": )" << P.Value;
  OS << "},";
  if (!P.IsSupported)
    OS << " // A guess: a spec passes only numbers and flat buffers.";
  OS << '\n';
}

static std::string extents(ArrayRef<std::string> Items) {
  return Items.size() == 1 ? Items.front()
                           : "[" + llvm::join(Items, ", ") + "]";
}

static void printShape(raw_ostream &OS, const KernelSketch &Sketch,
                       StringRef Indent) {
  std::vector<std::string> Grid, Block;
  for (unsigned Extent : Sketch.Block) {
    Block.push_back(std::to_string(Extent));
    Grid.push_back(Sketch.usesSize() ? "\"ceil_div(n, " + Block.back() + ")\""
                                     : "1");
  }
  OS << Indent << R"("grid": )" << extents(Grid) << ",\n";
  OS << Indent << R"("block": )" << extents(Block) << ",\n";
  if (Sketch.HasDynamicShared)
    OS << Indent << "\"shared_bytes\": 16384,\n";
}

static void printBenchmark(raw_ostream &OS, const KernelSketch &Sketch,
                           bool IsHost, StringRef Indent) {
  OS << Indent << R"("kernel": ")" << Sketch.Kernel << "\",\n";
  if (Sketch.usesSize()) {
    // About a million elements in a buffer, and fewer on the host.
    unsigned Log2Size = std::max(1u, (IsHost ? 16 : 20) / Sketch.Rank);
    OS << Indent << R"("axes": {"n": [)" << (1u << Log2Size) << "]},\n";
  }
  if (!IsHost)
    printShape(OS, Sketch, Indent);
  if (Sketch.Parameters.empty())
    return;
  OS << Indent << "\"args\": [\n";
  for (const KernelSketch::Parameter &P : Sketch.Parameters)
    printArgument(OS << Indent << "  ", P, Sketch.Rank);
  OS << Indent << "],\n";
}

std::string gpubench::makeStarterSpec(StringRef Source, BackendKind Backend) {
  bool IsHost = Backend == BackendKind::Host;
  std::vector<KernelSketch> Sketches = sketchKernels(Source, IsHost);
  std::string Text;
  if (Sketches.empty())
    return Text;
  llvm::raw_string_ostream OS(Text);
  OS << "/* gpubench {\n";
  if (Sketches.size() == 1) {
    printBenchmark(OS, Sketches.front(), IsHost, "  ");
  } else {
    OS << "  \"benchmarks\": [\n";
    for (const KernelSketch &Sketch : Sketches) {
      printBenchmark(OS << "    {\n", Sketch, IsHost, "      ");
      OS << "    },\n";
    }
    OS << "  ],\n";
  }
  OS << "} */\n";
  return Text;
}
