//===- Sweep.cpp - The cases of a job -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Plan/Sweep.h"
#include "HeaderDefaults.h"
#include "Revision.h"
#include "gpubench/Plan/InputFinder.h"
#include "gpubench/Sampling/Sample.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace gpubench;

Error Sweep::tooManyCases() {
  return makeError("the sweep has more than the limit of a million cases");
}

bool Sweep::hasParameter(StringRef Name) const {
  return llvm::any_of(Sources, [&](const Source &S) {
    return S.Spec.hasParameter(Name) ||
           ((!S.Variant.empty() || S.Posed) && Name == VariantKey);
  });
}

Error Sweep::keepTagged(ArrayRef<std::string> Tags) {
  std::set<std::string> Known;
  for (const Source &S : Sources)
    Known.insert(S.Spec.tags().begin(), S.Spec.tags().end());
  for (const std::string &Tag : Tags)
    if (!Known.contains(Tag))
      return makeError("no benchmark has the tag '" + Tag + "'" +
                       (Known.empty() ? "" : "; the tags are: ") +
                       llvm::join(Known, ", "));
  auto IsTagged = [&](const Source &S) {
    return Tags.empty() ||
           llvm::any_of(S.Spec.tags(), [&](const std::string &Tag) {
             return llvm::is_contained(Tags, Tag);
           });
  };
  // A benchmark whose tag is new keeps its base.
  llvm::StringSet<> Tagged;
  for (const Source &S : Sources)
    if (S.Variant == NewVariant && IsTagged(S))
      Tagged.insert(S.Spec.name());
  llvm::erase_if(Sources, [&](const Source &S) {
    return !IsTagged(S) &&
           !(S.Variant == BaseVariant && Tagged.contains(S.Spec.name()));
  });
  return Error::success();
}

Error Sweep::applyOverride(StringRef Name, ArrayRef<Scalar> Values) {
  if (Name == VariantKey && llvm::is_contained(SideKeys, VariantKey))
    return makeError("-a cannot override the '" + Name +
                     "' of --against; choose a side with --where");
  if (Name == VariantKey && hasTasks())
    return makeError("-a cannot override the '" + Name +
                     "' of --task; choose candidates with --where");
  if (!hasParameter(Name))
    return makeError("no benchmark has a parameter '" + Name +
                     "' for -a to override; --list shows the parameters");
  for (Source &S : Sources)
    if (S.Spec.hasParameter(Name))
      if (Error E = S.Spec.overrideParameter(Name, Values))
        return E;
  return Error::success();
}

/// Whether a filter's variable is known only from a result.
bool Sweep::isResult(StringRef Variable) const {
  StringRef Parameter = Variable;
  Parameter.consume_front("params.");
  if (hasParameter(Parameter))
    return false;
  // A command's output can hold any metric, and if imported, any case.
  if (importsCases() ||
      (Variable != "name" && llvm::any_of(Sources, [](const Source &S) {
         return S.Spec.outputRules();
       })))
    return true;
  return Variable.starts_with("context.") || Variable.starts_with("metrics.") ||
         Variable == "status" || Variable == "diagnosis.limit" ||
         isMeasuredMetric(Variable);
}

bool Sweep::reads(StringRef Path) const {
  InputFinder Finder(Path);
  if (!Finder.hasTarget())
    return false;
  for (StringRef Spec : SpecPaths.keys())
    Finder.searchFile(Spec);
  // The other shards need their files too.
  Sweep Whole = *this;
  Whole.Part = {};
  llvm::consumeError(Whole.forEach([&](PlannedCase &Planned) {
    if (Planned.Command)
      Finder.search(*Planned.Command);
    else
      Finder.search(Planned.Case);
    return Error::success();
  }));
  return Finder.found();
}

Error Sweep::checkDistinct() const {
  // Only cases whose name is in several files are remembered.
  llvm::StringMap<StringRef> FileOfName, FileOfCase;
  llvm::StringSet<> SharedNames;
  for (const Source &S : Sources)
    if (FileOfName.try_emplace(S.Spec.name(), S.Spec.specPath())
            .first->second != S.Spec.specPath())
      SharedNames.insert(S.Spec.name());
  if (SharedNames.empty())
    return Error::success();

  return forEach([&](PlannedCase &Planned) -> Error {
    if (!SharedNames.contains(Planned.Spec->name()))
      return Error::success();
    StringRef File = Planned.Spec->specPath();
    StringRef First =
        FileOfCase.try_emplace(caseKey(Planned.name(), Planned.Params), File)
            .first->second;
    if (First == File)
      return Error::success();
    return makeError("'" + First + "' and '" + File + "' both have the case '" +
                     describeCase(Planned.name(), Planned.Params) +
                     "', so their records look like repeated runs; give each "
                     "its own 'name'");
  });
}

Error Sweep::explainNoCases() const {
  if (!Where)
    return makeError("the specs have no cases");
  for (StringRef Name : Where->variables())
    if ((Name.consume_front("params.") || Name != "name") &&
        !hasParameter(Name))
      return makeError("no case satisfies --where, as no benchmark has a "
                       "parameter '" +
                       Name + "'");
  return makeError("no case satisfies --where");
}

Error Sweep::survey() {
  CompileRequest Latest;
  return forEach([&](PlannedCase &Planned) -> Error {
    if (++NumCases > MaxSweepCases)
      return tooManyCases();
    if (!llvm::is_contained(Work.Backends, Planned.backend()))
      Work.Backends.push_back(Planned.backend());
    if (!llvm::is_contained(Work.Kinds, Planned.Spec->kind()))
      Work.Kinds.push_back(Planned.Spec->kind());
    if (Planned.Command)
      return Error::success();
    const CompileRequest &Code = Planned.Case.Kernel.Code;
    // Python compiles when it is called, and so anew for any arguments.
    if (Code != Latest || Planned.Case.Python)
      Work.NumCompilations += Planned.Case.Reference ? 2 : 1;
    Latest = Code;
    return Error::success();
  });
}

Error Sweep::load(const SweepOptions &Opts) {
  if (Opts.Task)
    return addTasks(Opts);
  for (const std::string &Path : Opts.Paths) {
    Expected<std::vector<Benchmark>> Specs = loadSpecs(Path, Opts.Load);
    if (!Specs)
      return Specs.takeError();
    for (Benchmark &B : *Specs)
      Sources.push_back({std::move(B)});
  }
  if (!Opts.Command)
    return Error::success();
  Expected<Benchmark> Typed = Benchmark::ofCommand(
      *Opts.Command,
      llvm::to_vector_of<StringRef>(llvm::make_first_range(Opts.Overrides)),
      Opts.Load);
  if (!Typed)
    return Typed.takeError();
  Sources.push_back({std::move(*Typed)});
  return Error::success();
}

Expected<std::vector<Benchmark>> Sweep::loadTagged(const SweepOptions &Opts) {
  Sweep S;
  if (Error E = S.load(Opts))
    return E;
  if (Error E = S.keepTagged(Opts.Tags))
    return E;
  std::vector<Benchmark> Result;
  for (Source &From : S.Sources)
    Result.push_back(std::move(From.Spec));
  return Result;
}

Error Sweep::setOutputFormat(StringRef Format) {
  for (Source &S : Sources) {
    if (!S.Spec.isCommand())
      return makeError("'" + S.Spec.name() + "' is a kernel, not a command");
    if (Error E = S.Spec.setOutputFormat(Format))
      return E;
  }
  return Error::success();
}

Error Sweep::settleDefaults(ArrayRef<StringRef> Overridden) {
  for (Source &S : Sources) {
    if (Error E =
            adoptHeaderDefaults(S.Spec, Overridden,
                                S.Files ? S.Files->path() : "", S.IsBorrowed)
                .moveInto(S.HasHeader))
      return E;
    for (StringRef Name : S.Spec.parameters())
      if (!S.Variant.empty() && S.Spec.isTunable(Name) &&
          !llvm::is_contained(Overridden, Name))
        S.OwnDefaults.push_back(Name.str());
  }
  return Error::success();
}

Error Sweep::select(SweepOptions Opts) {
  if (Opts.Parse)
    if (Error E = setOutputFormat(*Opts.Parse))
      return addContext("--parse", std::move(E));
  llvm::StringSet<> Importers;
  for (const Source &S : Sources)
    if (const OutputRules *Rules = S.Spec.outputRules();
        Rules && !Rules->Figure)
      Importers.insert(S.Spec.name());
  NumImporters = Importers.size();
  if (Error E = keepTagged(Opts.Tags))
    return E;
  for (const auto &[Name, Values] : Opts.Overrides)
    if (Error E = applyOverride(Name, Values))
      return E;
  if (Error E = settleDefaults(llvm::to_vector_of<StringRef>(
          llvm::make_first_range(Opts.Overrides))))
    return E;
  if (Opts.Interleave)
    if (Error E = addInterleaved(*Opts.Interleave))
      return E;
  Where = std::move(Opts.Where);
  IsLate = Where && llvm::any_of(Where->variables(), [&](StringRef Name) {
             return isResult(Name);
           });
  return SideKeys.empty() ? Error::success() : formGroups();
}

Expected<Sweep> Sweep::create(SweepOptions Opts) {
  Sweep S;
  if (Error E = S.load(Opts))
    return E;
  if (Opts.Against && !S.Sources.empty())
    if (Error E = S.addBase(Opts))
      return addContext("--against", std::move(E));
  for (const Source &From : S.Sources)
    S.SpecPaths.insert(From.Spec.specPath());

  Shard Part = Opts.Part;
  if (Error E = S.select(std::move(Opts)))
    return E;
  if (Error E = S.survey())
    return E;
  if (S.NumCases == 0)
    return S.explainNoCases();
  if (Error E = S.CountsTasks ? S.countTasks() : Error::success())
    return E;
  if (Part.Count == 1)
    return S;

  // All shards have now agreed on whether the sweep is sound.
  S.Part = Part;
  S.NumCases = 0;
  if (Error E = S.forEach([&](PlannedCase &) {
        ++S.NumCases;
        return Error::success();
      }))
    return E;
  return S;
}

Expected<bool> Sweep::isWanted(const Benchmark &Spec,
                               const ScalarMap &Params) const {
  if (!Where || IsLate)
    return true;
  return Where->matches({Spec.caseName(Params), Params});
}

Error Sweep::forEachChoice(function_ref<Error(const Choice &)> Visit) const {
  for (auto [Index, From] : llvm::enumerate(Sources)) {
    Choice Chosen{Index};
    const Benchmark &B = From.Spec;
    StringRef Variant = From.Variant;
    Error Stopped = B.forEachCase([&](const ScalarMap &Params) -> Error {
      Chosen.Params = Params;
      if (!Variant.empty())
        Chosen.Params.append(VariantKey, Variant);
      // A task's cases are filtered once they have their candidates.
      Expected<bool> IsWanted = hasTasks() ? true : isWanted(B, Chosen.Params);
      if (!IsWanted)
        return IsWanted.takeError();
      return *IsWanted ? Visit(Chosen) : Error::success();
    });
    if (Stopped)
      return Stopped;
  }
  return Error::success();
}

Expected<std::optional<PlannedCase>> Sweep::plan(const Choice &Chosen) const {
  const Source &From = Sources[Chosen.SourceIndex];
  PlannedCase Planned{&From.Spec, Chosen.Params};
  Planned.IsBorrowed = From.IsBorrowed;
  if (From.Spec.isCommand()) {
    Planned.LabelsImports = NumImporters > 1;
    if (Error E = From.Files ? From.Files->planCommand(Planned)
                             : From.Spec.instantiateCommand(Chosen.Params)
                                   .moveInto(Planned.Command))
      return E;
    return Planned;
  }
  if (Error E = From.Spec.instantiate(Chosen.Params).moveInto(Planned.Case))
    return E;
  if (From.Files && !From.Files->apply(Planned))
    return std::nullopt;
  return Planned;
}

Error Sweep::forEachGroup(function_ref<Error(CaseGroup)> Visit) const {
  size_t NumSeen = 0;
  auto IsOwn = [&] { return NumSeen++ % Part.Count == Part.Index; };
  if (hasTasks())
    return forEachChoice([&](const Choice &Chosen) {
      return visitCandidates(Chosen, IsOwn, Visit);
    });
  auto VisitSides = [&](ArrayRef<Choice> Sides) -> Error {
    if (!IsOwn())
      return Error::success();
    CaseGroup Group;
    SmallVector<const Choice *> Origins;
    for (const Choice &Side : Sides) {
      std::optional<PlannedCase> Planned;
      if (Error E = plan(Side).moveInto(Planned))
        return E;
      if (!Planned)
        continue;
      Group.push_back(std::move(*Planned));
      Origins.push_back(&Side);
    }
    if (Error E = pairVariants(Origins, Group))
      return E;
    return Visit(std::move(Group));
  };
  if (SideKeys.empty())
    return forEachChoice(VisitSides);
  for (ArrayRef<Choice> Sides : Groups)
    if (Error E = VisitSides(Sides))
      return E;
  return Error::success();
}

Error Sweep::forEach(function_ref<Error(PlannedCase &)> Visit) const {
  return forEachGroup([&](CaseGroup Group) -> Error {
    for (PlannedCase &Planned : Group)
      if (Planned.Case.Part != TaskRole::Yardstick)
        if (Error E = Visit(Planned))
          return E;
    return Error::success();
  });
}
