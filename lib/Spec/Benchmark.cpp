//===- Benchmark.cpp - One benchmark of a spec ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Splits a spec into benchmarks, and joins each one's space to its kernel.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Spec/Benchmark.h"
#include "CommandTemplate.h"
#include "KernelTemplate.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace gpubench;
using json::Node;

static constexpr StringRef CommonKeys[] = {"name", "tags", "timeout"};

static void checkKeys(SpecReader &Reader, const Node &Object, bool IsRoot) {
  SmallVector<StringRef, 48> Known;
  for (ArrayRef<StringRef> Keys : std::initializer_list<ArrayRef<StringRef>>{
           CommonKeys, ParameterSpace::Keys, LaunchTemplate::Keys,
           KernelTemplate::Keys, PythonTemplate::Keys, CommandTemplate::Keys})
    llvm::append_range(Known, Keys);
  if (IsRoot)
    Known.append({"benchmarks", "$schema"});
  else if (const Node *Nested = Object.find("benchmarks"))
    Reader.fail(*Nested, "'benchmarks' cannot be nested");
  Reader.object(Object, Known);
}

/// The objects that describe the benchmarks of a spec.
static std::vector<SpecObject> splitSpec(SpecReader &Reader) {
  SpecObject Root{Reader.file().root()};
  checkKeys(Reader, Root.Own, /*IsRoot=*/true);
  const Node *List = Root.find("benchmarks");
  if (!List)
    return {Root};
  std::vector<SpecObject> Specs;
  for (const Node &Entry : Reader.elements(Root, "benchmarks")) {
    checkKeys(Reader, Entry, /*IsRoot=*/false);
    Specs.push_back({Entry, &Root.Own});
  }
  if (Specs.empty())
    Reader.fail(*List, "the list of benchmarks is empty");
  return Specs;
}

/// A line for the value of each of \p Keys.
static std::string textOf(ArrayRef<StringRef> Keys, const SpecObject &Spec,
                          const SpecFile &File) {
  std::string Text;
  for (StringRef Key : Keys) {
    if (const Node *Value = Spec.find(Key))
      Text += json::toCompactText(*Value, File.source());
    Text += '\n';
  }
  return Text;
}

Expected<std::vector<Benchmark>>
Benchmark::read(ArrayRef<std::shared_ptr<const SpecFile>> Files,
                ArrayRef<std::string> Tags, const LoadOptions &Opts) {
  std::vector<Benchmark> Result;
  llvm::StringSet<> Identities;
  for (const std::shared_ptr<const SpecFile> &File : Files) {
    SpecReader Reader(*File);
    for (const SpecObject &Spec : splitSpec(Reader)) {
      Benchmark New(File, Reader, Spec, Tags, Opts);
      // Equal for two benchmarks whose records could not be told apart.
      std::string Identity =
          textOf(ParameterSpace::Keys, Spec, *File) + New.Name;
      if (!Identities.insert(Identity).second)
        Reader.fail(Spec.Own, "another benchmark is named '" + New.Name +
                                  "' and has the same cases; give each its "
                                  "own 'name'");
      Result.push_back(std::move(New));
    }
    if (Error E = Reader.takeError())
      return E;
  }
  return Result;
}

Benchmark::Benchmark(std::shared_ptr<const SpecFile> Owner, SpecReader &Reader,
                     const SpecObject &Spec,
                     ArrayRef<std::string> DirectoryTags,
                     const LoadOptions &Opts)
    : File(std::move(Owner)),
      Space(std::make_shared<ParameterSpace>(Reader, Spec)) {
  if (Spec.find("command")) {
    constexpr StringLiteral Why = "is for a kernel, but this is a 'command'";
    Reader.refuse(Spec, LaunchTemplate::Keys, Why);
    Reader.refuse(Spec, PythonTemplate::Keys, Why);
    Reader.refuse(Spec, {"args", "reference", "tolerance"}, Why);
    Command = std::make_shared<CommandTemplate>(Reader, Spec, Opts);
  } else {
    Reader.refuse(Spec, CommandTemplate::Keys, "needs a 'command'");
    Kernel = std::make_shared<KernelTemplate>(Reader, Spec, *Space, Opts);
    Definition = textOf(LaunchTemplate::Keys, Spec, *File) +
                 textOf(KernelTemplate::Keys, Spec, *File);
    // Stored journals are found by this text, so the usual case adds nothing.
    if (Opts.Limits.Rtol)
      Definition += "rtol " + Scalar(*Opts.Limits.Rtol).str() + "\n";
    if (Opts.Limits.Atol)
      Definition += "atol " + Scalar(*Opts.Limits.Atol).str() + "\n";
    if (Kernel->isPython())
      Definition += textOf(PythonTemplate::Keys, Spec, *File) +
                    (Opts.VariesInputs ? "" : "no-vary-inputs\n");
  }
  if (const Node *Value = Spec.find("name"))
    Name = Reader.string(*Value);
  else if (Kernel)
    Name = Kernel->functionName();
  if (Name.empty())
    Name = llvm::sys::path::stem(File->path());

  auto AddTag = [&](StringRef Tag) {
    if (!llvm::is_contained(Tags, Tag))
      Tags.push_back(Tag.str());
  };
  llvm::for_each(DirectoryTags, AddTag);
  for (const Node &Tag : Spec.list("tags"))
    AddTag(Reader.string(Tag));

  if (const Node *Value = Spec.find("timeout")) {
    TimeoutSeconds = Reader.number(*Value);
    if (*TimeoutSeconds <= 0)
      Reader.fail(*Value, "'timeout' must be more than 0 seconds");
  }
}

Expected<Benchmark> Benchmark::ofCommand(ArrayRef<std::string> Words,
                                         ArrayRef<StringRef> Axes,
                                         const LoadOptions &Opts) {
  if (Words.empty())
    return makeError("a command must follow '--'");
  // The words need not be UTF-8, so they do not pass through the JSON.
  std::string Text = R"({"command": ["true"], "axes": {)";
  for (StringRef Axis : Axes) {
    if (!isIdentifier(Axis))
      return makeError("-a: the name '" + Axis + "' is not an identifier");
    // An axis of text, so that the command gets 3.10 as it was typed.
    Text += ("\"" + Axis + R"(": ["text"],)").str();
  }
  auto File =
      SpecFile::parse("<command line>", {Text + "}}"}, /*IsEmbedded=*/false);
  if (!File)
    return File.takeError();
  Expected<std::vector<Benchmark>> Read = read(*File, {}, Opts);
  if (!Read)
    return Read.takeError();
  Benchmark &Result = Read->front();
  auto Changed = std::make_shared<CommandTemplate>(*Result.Command);
  Changed->setWords(Words);
  Result.Command = std::move(Changed);
  Result.Name = llvm::join(Words, " ");
  // Cases that differ in a parameter can be compared only under one name.
  Result.IsNameLiteral = true;
  return std::move(Result);
}

Expected<Benchmark> Benchmark::ofModel(StringRef Path,
                                       const LoadOptions &Opts) {
  auto File = SpecFile::parse(Path, {R"({"entry": "Model", "args": "get_inputs",
                                   "reference": {"entry": "Model"}})"},
                              /*IsEmbedded=*/true);
  if (!File)
    return File.takeError();
  Expected<std::vector<Benchmark>> Read = read(*File, {}, Opts);
  if (!Read)
    return Read.takeError();
  Benchmark &Result = Read->front();
  Result.Name = llvm::sys::path::stem(Path);
  Result.IsModel = true;
  return std::move(Result);
}

StringRef Benchmark::kind() const {
  if (Command)
    return "command";
  return Kernel->isPython() ? "python" : "kernel";
}

const OutputRules *Benchmark::outputRules() const {
  return Command && Command->outputRules() ? &*Command->outputRules() : nullptr;
}

Error Benchmark::setOutputFormat(StringRef Format) {
  auto Changed = std::make_shared<CommandTemplate>(*Command);
  if (Error E = Changed->setFormat(Format))
    return E;
  Command = std::move(Changed);
  return Error::success();
}

StringRef Benchmark::name() const { return Name; }

void Benchmark::renameAfter(const Benchmark &Other) {
  Name = Other.Name;
  IsNameLiteral = Other.IsNameLiteral;
}

std::string Benchmark::caseName(const ScalarMap &Params) const {
  return IsNameLiteral ? Name : substitute(Name, Params);
}

StringRef Benchmark::specPath() const { return File->path(); }

ArrayRef<std::string> Benchmark::tags() const { return Tags; }

BackendKind Benchmark::backend() const {
  return Command ? Command->backend() : Kernel->backend();
}

std::optional<double> Benchmark::timeoutSeconds() const {
  return TimeoutSeconds;
}

ArrayRef<StringRef> Benchmark::parameters() const { return Space->names(); }

bool Benchmark::hasParameter(StringRef Parameter) const {
  return llvm::is_contained(Space->names(), Parameter);
}

bool Benchmark::isTunable(StringRef Parameter) const {
  return llvm::any_of(Space->tunables(), [&](const ParameterSpace::Tunable &T) {
    return T.Name == Parameter;
  });
}

Error Benchmark::overrideParameter(StringRef Parameter,
                                   ArrayRef<Scalar> Values) {

  // Copies of this benchmark share the space.
  auto Changed = std::make_shared<ParameterSpace>(*Space);
  if (Error E = Changed->overrideParameter(Parameter, Values))
    return E;
  Space = std::move(Changed);
  return Error::success();
}

void Benchmark::setDefault(StringRef Parameter, const Scalar &Value) {
  auto Changed = std::make_shared<ParameterSpace>(*Space);
  Changed->setDefault(Parameter, Value);
  Space = std::move(Changed);
}

Error Benchmark::forEachCase(
    function_ref<Error(const ScalarMap &)> Visit) const {
  return Space->forEachCase(Visit);
}

Expected<std::vector<TuneChoices>> Benchmark::tuneChoices() const {
  return Space->tuneChoices();
}

Error Benchmark::forEachPoint(
    function_ref<Error(const ScalarMap &)> Visit) const {
  return Space->withoutTunables().forEachCase(Visit);
}

Expected<bool> Benchmark::allows(const ScalarMap &Params) const {
  return Space->allows(Params);
}

Expected<std::optional<ScalarMap>>
Benchmark::defaultsAt(const ScalarMap &Point) const {
  Expected<ScalarMap> Params = Space->withDefaults(Point);
  if (!Params)
    return Params.takeError();
  ScalarMap Config;
  for (const ParameterSpace::Tunable &T : Space->tunables()) {
    const Scalar *Value = Params->find(T.Name);
    if (!Value)
      return std::nullopt;
    Config.append(T.Name, *Value);
  }
  return Config;
}

Error Benchmark::checkComplete(const ScalarMap &Params) const {
  for (StringRef Parameter : Space->names())
    if (!Params.find(Parameter))
      return makeError(specPath() + ": the case has no value for '" +
                       Parameter + "'");
  return Error::success();
}

Expected<KernelCase> Benchmark::instantiate(const ScalarMap &Params) const {
  assert(Kernel && "not a kernel");
  if (Error E = checkComplete(Params))
    return E;
  Expected<KernelCase> Case = Kernel->instantiate(*Space, Params);
  if (Case && IsModel)
    Case->Python->IsModel = true;
  return Case;
}

Expected<CommandCase> Benchmark::instantiateCommand(const ScalarMap &Params,
                                                    StringRef Root) const {
  assert(Command && "not a command");
  if (Error E = checkComplete(Params))
    return E;
  Expected<CommandCase> Case = Command->instantiate(Params, Root);
  if (Case && llvm::any_of(Space->tunables(), [&](const auto &T) {
        return T.Override && Command->needsHeaderFor(T.Name);
      }))
    for (const ParameterSpace::Tunable &T : Space->tunables())
      Case->Defines.append(T.Name, *Params.find(T.Name));
  return Case;
}

Expected<CommandCase> Benchmark::sampleCommand(StringRef Root) const {
  std::optional<ScalarMap> First;
  if (Error E = forEachPoint([&](const ScalarMap &Point) {
        if (!First)
          First = Point;
        return Error::success();
      }))
    return E;
  Expected<std::vector<TuneChoices>> Choices = tuneChoices();
  if (!Choices)
    return Choices.takeError();
  ScalarMap Params = First.value_or(ScalarMap());
  for (const TuneChoices &Parameter : *Choices)
    Params.set(Parameter.Name, Parameter.Values.front());
  return instantiateCommand(Params, Root);
}

BuildFiles Benchmark::buildFiles(const ScalarMap &Params) const {
  assert(Command && "not a command");
  return Command->buildFiles(Params);
}
