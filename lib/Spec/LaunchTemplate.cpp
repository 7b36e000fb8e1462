//===- LaunchTemplate.cpp - How to build and launch a kernel --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchTemplate.h"
#include "gpubench/Support/Error.h"

using namespace gpubench;
using json::Node;

static BackendKind backendOf(SpecReader &Reader, const Pattern &Source,
                             std::optional<BackendKind> Fallback) {
  if (std::optional<BackendKind> Implied = backendOfSource(Source.Text))
    return *Implied;
  if (!Fallback)
    Reader.fail(*Source.At, "cannot tell the backend from the extension of '" +
                                Source.Text + "'; give --backend");
  return Fallback.value_or(BackendKind::Host);
}

LaunchTemplate::LaunchTemplate(SpecReader &Reader, const SpecObject &Spec,
                               const ParameterSpace &Space,
                               std::optional<BackendKind> Override)
    : Source(Reader.ownSource(Spec)) {
  Backend = Override ? *Override : backendOf(Reader, Source, std::nullopt);
  readCode(Reader, Spec);
  readShape(Reader, Spec);
  for (const ParameterSpace::Tunable &T : Space.tunables())
    if (!Kernel.uses(T.Name) && !Setup.uses(T.Name))
      TuneMacros.push_back(T.Name);
}

LaunchTemplate
LaunchTemplate::readReference(SpecReader &Reader, const Node &Entry,
                              std::optional<BackendKind> Override) const {
  SpecObject Spec = Reader.object(Entry, Keys);
  LaunchTemplate Ref = *this;
  if (const Node *Value = Spec.find("source"))
    Ref.Source = Reader.source(*Value);
  if (isPythonSource(Ref.Source.Text))
    Reader.fail(*Ref.Source.At, "compiled code cannot have a Python reference");
  const SpecFile &File = Reader.file();
  if (File.resolve(Ref.Source.Text) != File.resolve(Source.Text)) {
    Ref.Setup = {};
    Ref.Backend = backendOf(Reader, Ref.Source, Override);
    if (Override && Ref.Backend != BackendKind::Host)
      Ref.Backend = *Override;
  }
  if (Ref.Backend != Backend) {
    if (Ref.Backend != BackendKind::Host)
      Reader.fail(*Ref.Source.At, "a " + toString(Backend) +
                                      " kernel cannot have a " +
                                      toString(Ref.Backend) + " reference");
    // These are meant for another compiler.
    Ref.Flags.clear();
    Ref.Libraries.clear();
    Ref.Arch = {};
  }
  // These only suit the kernel's own grid and block.
  if (Spec.find("grid") || Spec.find("block")) {
    Ref.Cluster.clear();
    Ref.SharedBytes = Ref.Cooperative = std::nullopt;
  }
  Ref.readCode(Reader, Spec);
  Ref.readShape(Reader, Spec);
  return Ref;
}

void LaunchTemplate::readFunction(SpecReader &Reader, const SpecObject &Spec) {
  // Either key replaces the other where that is only inherited.
  SpecObject Own{Spec.Own};
  const SpecObject &Nearest =
      Own.find("kernel") || Own.find("entry") ? Own : Spec;
  const Node *Entry = Spec.find("entry") ? Nearest.find("entry") : nullptr;
  if (Entry && Nearest.find("kernel"))
    Reader.fail(*Entry, "give either 'kernel' or 'entry', not both");
  IsEntry = Entry != nullptr;
  Kernel = Reader.pattern(IsEntry ? *Entry : Reader.require(Spec, "kernel"));

  if (const Node *Value = Own.find("setup"); Value && !IsEntry)
    Reader.fail(*Value, "'setup' needs an 'entry' in place of 'kernel'");
  if (const Node *Value = Spec.find("setup"); Value && IsEntry)
    Setup = Reader.pattern(*Value);
  else if (!IsEntry || Spec.Own.find("setup"))
    Setup = {};

  if (const Node *Value = Own.find("libs"); Value && isGPUKernel())
    Reader.fail(*Value,
                "'libs' needs an 'entry', as a GPU kernel is not linked");
  if (Spec.find("libs"))
    Libraries = Reader.patterns(Spec.list("libs"));
}

void LaunchTemplate::readCode(SpecReader &Reader, const SpecObject &Spec) {
  readFunction(Reader, Spec);
  if (const Node *Value = Spec.find("defines")) {
    Defines.clear();
    for (const json::Member &Define : Reader.members(*Value)) {
      StringRef Name = Reader.identifier(Define);
      Defines.emplace_back(Name, Reader.formula(Define.Value));
    }
  }
  if (Spec.find("flags"))
    Flags = Reader.patterns(Reader.elements(Spec, "flags"));
  if (Spec.find("include_dirs"))
    IncludeDirs = Reader.patterns(Spec.list("include_dirs"));
  if (const Node *Value = Spec.find("arch"))
    Arch = Reader.pattern(*Value);
}

static void readExtents(SpecReader &Reader, const SpecObject &Spec,
                        StringRef Key, std::vector<Formula> &Extents) {
  const Node *Value = Spec.find(Key);
  if (!Value)
    return;
  Extents.clear();
  for (const Node &Extent : Spec.list(Key))
    Extents.push_back(Reader.formula(Extent));
  if (Extents.empty() || Extents.size() > 3)
    Reader.fail(*Value, "'" + Key + "' takes one to three extents, found " +
                            Twine(Extents.size()));
}

void LaunchTemplate::readShape(SpecReader &Reader, const SpecObject &Spec) {
  readExtents(Reader, Spec, "grid", Grid);
  readExtents(Reader, Spec, "block", Block);
  readExtents(Reader, Spec, "cluster", Cluster);
  if (const Node *Value = Spec.find("shared_bytes"))
    SharedBytes = Reader.formula(*Value);
  if (const Node *Value = Spec.find("cooperative"))
    Cooperative = Reader.formula(*Value);
  if (isGPUKernel() && (Grid.empty() || Block.empty()))
    Reader.fail(Spec.Own, "missing key '" +
                              Twine(Grid.empty() ? "grid" : "block") +
                              "', which a GPU kernel needs");
}

StringRef LaunchTemplate::functionName() const {
  StringRef Name = StringRef(Kernel.Text).split('<').first.trim();
  return Name.contains('{') ? StringRef() : Name;
}

static void define(std::vector<Macro> &Macros, StringRef Name,
                   const Scalar &Value) {
  llvm::erase_if(Macros, [&](const Macro &M) { return M.Name == Name; });
  if (Value.getBool() == false)
    return;
  std::string Text = Value.getBool() ? "1" : Value.str();
  // The code must see a float where the spec has one.
  if (Value.kind() == Scalar::Kind::Float &&
      Text.find_first_of(".e") == std::string::npos)
    Text += ".0";
  Macros.push_back({Name.str(), std::move(Text)});
}

std::vector<Macro> LaunchTemplate::makeDefines(CaseEvaluator &Eval) const {
  std::vector<Macro> Macros;
  for (StringRef Name : TuneMacros)
    define(Macros, Name, *Eval.params().find(Name));
  for (const auto &[Name, Definition] : Defines) {
    Scalar Value = Eval.value(Definition);
    if (std::optional<StringRef> Text = Value.getString())
      Value = substitute(*Text, Eval.params());
    define(Macros, Name, Value);
  }
  return Macros;
}

static Dim3 makeExtents(CaseEvaluator &Eval, ArrayRef<Formula> Extents,
                        StringRef Key) {
  Dim3 Result = {1, 1, 1};
  for (auto [Value, Extent] : llvm::zip(Result, Extents))
    Value = Eval.integer(Extent, "'" + Key + "'", 1, INT32_MAX);
  return Result;
}

LaunchShape LaunchTemplate::makeShape(CaseEvaluator &Eval) const {
  LaunchShape Shape{makeExtents(Eval, Grid, "grid"),
                    makeExtents(Eval, Block, "block")};
  if (!Cluster.empty())
    Shape.Cluster = makeExtents(Eval, Cluster, "cluster");
  if (SharedBytes)
    Shape.SharedBytes =
        Eval.integer(*SharedBytes, "'shared_bytes'", 0, INT32_MAX);
  Shape.Cooperative = Cooperative && Eval.test(*Cooperative);
  return Shape;
}

static std::vector<std::string> makeLibraries(CaseEvaluator &Eval,
                                              ArrayRef<Pattern> Libraries) {
  std::vector<std::string> Result;
  for (const Pattern &Library : Libraries) {
    std::string Text = Eval.text(Library);
    StringRef Name = Text;
    if (Name.contains('/') || Name.ends_with(".a") || Name.ends_with(".so"))
      Result.push_back(Eval.path(Library));
    else if (Name.consume_front("-l"); !Name.empty())
      Result.push_back(Name.str());
  }
  return Result;
}

KernelLaunch LaunchTemplate::instantiate(CaseEvaluator &Eval) const {
  KernelLaunch Launch;
  CompileRequest &Code = Launch.Code;
  Code.Backend = Backend;
  Code.SourcePath = Eval.source(Source);
  Code.Kernel = Eval.text(Kernel);
  Code.Defines = makeDefines(Eval);
  // A parameter that is the empty string turns a flag off.
  for (const Pattern &Flag : Flags)
    if (std::string Text = Eval.text(Flag); !Text.empty())
      Code.Flags.push_back(std::move(Text));
  for (const Pattern &Directory : IncludeDirs)
    Code.IncludeDirs.push_back(Eval.path(Directory));
  Code.Directory = Eval.file().directory();
  Code.Arch = Eval.text(Arch);
  Code.IsEntry = IsEntry;
  Code.Setup = Eval.text(Setup);
  if (isGPUKernel())
    Launch.Shape = makeShape(Eval);
  else
    Code.Libraries = makeLibraries(Eval, Libraries);
  return Launch;
}
