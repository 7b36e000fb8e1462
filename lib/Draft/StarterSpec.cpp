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

#include "gpubench/Draft/StarterSpec.h"
#include "KernelSketch.h"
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

static std::vector<KernelSketch> sketchKernels(StringRef Source, StringRef Path,
                                               bool IsHost) {
  Declarations Known(Source, Path);
  std::vector<DeclaredFunction> &Functions = Known.Functions;
  llvm::erase_if(Functions, [&](const DeclaredFunction &F) {
    return F.IsIncluded || (IsHost ? F.Name == "main" : !F.IsKernel);
  });
  if (IsHost)
    prefer(Functions, [](const DeclaredFunction &F) { return !F.IsLocal; });

  std::vector<KernelSketch> Sketches;
  std::vector<StringRef> Names;
  for (const DeclaredFunction &F : Functions) {
    if (!llvm::is_contained(Names, F.Name))
      Sketches.emplace_back(F, Known, Source);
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

static void printMap(raw_ostream &OS, const KernelSketch::Parameter &P,
                     const std::string &Indent) {
  OS << "\"tensor_map\": { // Match the type and the box to the kernel.\n"
     << Indent << R"(  "of": {"name": ")" << P.Name
     << R"(_data", "type": "f32", "count": "n * n")"
     << (P.Use == Role::Out ? R"(, "role": "out")" : "") << "},\n"
     << Indent << R"(  "shape": ["n", "n"], "box": [32, 32], "swizzle": 0,)"
     << '\n'
     << Indent << '}';
}

static void printArgument(raw_ostream &OS, const KernelSketch::Parameter &P,
                          unsigned Rank, const std::string &Indent) {
  OS << Indent << R"({"name": ")" << P.Name << "\", ";
  if (P.Length)
    OS << R"("length": )" << P.Length << ", ";
  if (P.IsStructure) {
    OS << R"("fields": [)" << (P.Fields.empty() ? "" : "\n");
    for (const KernelSketch::Parameter &Field : P.Fields)
      printArgument(OS, Field, Rank, Indent + "  ");
    OS << (P.Fields.empty() ? "" : Indent) << ']';
  } else if (P.Type.IsTensorMap && !P.Type.IsPointer) {
    printMap(OS, P, Indent);
  } else {
    OS << R"("type": ")" << toString(P.Type.Element.value_or(ElementType::U8))
       << "\", ";
    if (P.Type.IsPointer)
      printBuffer(OS, P, Rank);
    else
      OS << R"("value": )" << P.Value;
  }
  OS << "}," << (P.Doubt.empty() ? "" : " // ") << P.Doubt << '\n';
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
    printArgument(OS, P, Sketch.Rank, Indent.str() + "  ");
  OS << Indent << "],\n";
}

std::string gpubench::makeStarterSpec(StringRef Source, StringRef Path,
                                      BackendKind Backend) {
  bool IsHost = Backend == BackendKind::Host;
  std::vector<KernelSketch> Sketches = sketchKernels(Source, Path, IsHost);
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
