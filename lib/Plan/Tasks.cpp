//===- Tasks.cpp - Tasks and their candidates -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tasks.h"
#include "gpubench/Kernel/PythonOutline.h"
#include "gpubench/Kernel/SourceLanguage.h"
#include "gpubench/Spec/SpecLoader.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "gpubench/Support/SourceText.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace gpubench;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace {

/// What KernelBench's names of files and directories tell.
struct Numbers {
  std::optional<unsigned> Level, Problem, Sample;

  /// From "levelL/P_Name.py".
  static Numbers ofTask(StringRef Path);
  /// From "level_L_problem_P_sample_S_kernel.py".
  static Numbers ofCandidate(StringRef Path);

  /// Whether both tell a level or a problem, and differ in it.
  bool contradicts(const Numbers &Other) const {
    return (Level && Other.Level && Level != Other.Level) ||
           (Problem && Other.Problem && Problem != Other.Problem);
  }
  ScalarMap toContext() const;
};

} // namespace

/// Removes \p Prefix and a number from the start of \p Text.
static std::optional<unsigned> takeNumber(StringRef &Text, StringRef Prefix) {
  unsigned Number = 0;
  if (!Text.consume_front(Prefix) || Text.consumeInteger(10, Number))
    return std::nullopt;
  return Number;
}

static std::optional<unsigned> levelOf(StringRef Directory) {
  StringRef Name = path::filename(Directory);
  std::optional<unsigned> Level = takeNumber(Name, "level");
  return Name.empty() ? Level : std::nullopt;
}

/// The absolute form of \p Path. Its last part stays as it is, even as a link.
static std::string makeAbsolute(StringRef Path) {
  llvm::SmallString<128> Result;
  StringRef Parent = path::parent_path(Path);
  if (fs::real_path(Parent.empty() ? "." : Parent, Result))
    return Path.str();
  path::append(Result, path::filename(Path));
  return Result.str().str();
}

Numbers Numbers::ofTask(StringRef Path) {
  StringRef Name = path::filename(Path);
  std::optional<unsigned> Problem = takeNumber(Name, "");
  if (!Problem || !Name.starts_with("_"))
    return {};
  std::optional<unsigned> Level = levelOf(path::parent_path(Path));
  return {Level ? Level : levelOf(path::parent_path(makeAbsolute(Path))),
          Problem};
}

Numbers Numbers::ofCandidate(StringRef Path) {
  StringRef Name = path::stem(Path);
  Numbers Told{takeNumber(Name, "level_"), takeNumber(Name, "_problem_"),
               takeNumber(Name, "_sample_")};
  return Told.Level && Told.Problem && Told.Sample && Name == "_kernel"
             ? Told
             : Numbers();
}

ScalarMap Numbers::toContext() const {
  ScalarMap Context;
  for (auto [Key, Value] :
       {std::pair("level", Level), {"problem", Problem}, {"sample", Sample}})
    if (Value)
      Context.append(Key, *Value);
  return Context;
}

/// The entries that are not hidden, with "2" before "10".
static Expected<std::vector<std::string>> listDirectory(StringRef Directory) {
  std::vector<std::string> Paths;
  std::error_code Code;
  for (fs::directory_iterator It(Directory, Code), End; !Code && It != End;
       It.increment(Code))
    if (!path::filename(It->path()).starts_with("."))
      Paths.push_back(It->path());
  if (Code)
    return makeError("cannot read the directory '" + Directory + "'", Code);
  llvm::sort(Paths,
             [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
  return Paths;
}

/// \p Paths, with each directory replaced by its files that \p IsWanted.
static Expected<std::vector<std::string>>
findCandidates(ArrayRef<std::string> Paths,
               function_ref<bool(StringRef)> IsWanted) {
  std::vector<std::string> Files;
  for (const std::string &Path : Paths) {
    fs::file_status Status;
    if (std::error_code Code = fs::status(Path, Status))
      return makeError("cannot read '" + Path + "'", Code);
    if (fs::is_regular_file(Status)) {
      Files.push_back(Path);
      continue;
    }
    Expected<std::vector<std::string>> Entries = listDirectory(Path);
    if (!Entries)
      return Entries.takeError();
    size_t NumBefore = Files.size();
    for (std::string &Entry : *Entries)
      if (fs::is_regular_file(Entry) && IsWanted(Entry))
        Files.push_back(std::move(Entry));
    if (Files.size() == NumBefore)
      return makeError("there are no candidates for the task in '" + Path +
                       "'");
  }
  return Files;
}

static bool isPythonCandidate(StringRef Path) {
  return isPythonSource(Path) && path::filename(Path) != "__init__.py";
}

static Expected<Task> makeTask(Benchmark Spec, ArrayRef<std::string> Files) {
  Task Result{std::move(Spec)};
  Result.Context = Numbers::ofTask(Result.Spec.specPath()).toContext();
  Result.Context.append("task", true);
  llvm::StringMap<StringRef> FileOfName;
  for (const std::string &File : Files) {
    StringRef Name = path::stem(File);
    if (isPythonSource(File) != Result.Spec.isPython())
      return makeError("the candidate '" + File +
                       "' is not in the language of '" +
                       Result.Spec.specPath() + "'");
    if (Name == ReferenceVariant)
      return makeError("the candidate '" + File +
                       "' would be taken for the reference; rename it");
    auto [Earlier, IsNew] = FileOfName.try_emplace(Name, File);
    if (IsNew)
      Result.Candidates.push_back({makeAbsolute(File), Name.str(),
                                   Numbers::ofCandidate(File).toContext()});
    else if (!fs::equivalent(Earlier->second, File))
      return makeError("the candidates '" + Earlier->second + "' and '" + File +
                       "' would both be called '" + Name + "'; rename one");
  }
  return Result;
}

/// The files of tasks in \p Directory and in its levels, in order.
static Error findTaskFiles(StringRef Directory,
                           std::vector<std::pair<Numbers, std::string>> &Files,
                           bool IsLevel = false) {
  Expected<std::vector<std::string>> Entries = listDirectory(Directory);
  if (!Entries)
    return Entries.takeError();
  for (const std::string &Path : *Entries) {
    if (!IsLevel && levelOf(Path) && fs::is_directory(Path)) {
      if (Error E = findTaskFiles(Path, Files, /*IsLevel=*/true))
        return E;
    } else if (Numbers Told = Numbers::ofTask(Path);
               Told.Problem && isPythonSource(Path)) {
      Files.emplace_back(Told, Path);
    }
  }
  return Error::success();
}

static Expected<std::vector<Task>> loadLevels(StringRef Directory,
                                              ArrayRef<std::string> Candidates,
                                              const LoadOptions &Opts) {
  std::vector<std::pair<Numbers, std::string>> TaskFiles;
  if (Error E = findTaskFiles(Directory, TaskFiles))
    return E;
  if (TaskFiles.empty())
    return makeError("there are no tasks in '" + Directory +
                     "'; their names have the form level1/19_ReLU.py");
  auto Files = findCandidates(Candidates, isPythonCandidate);
  if (!Files)
    return Files.takeError();

  std::map<size_t, std::vector<std::string>> FilesOfTask;
  for (const std::string &File : *Files) {
    Numbers Told = Numbers::ofCandidate(File);
    if (!Told.Problem)
      return makeError("cannot tell the task of '" + File +
                       "'; name it level_L_problem_P_sample_S_kernel.py");
    auto Matches = [&](const auto &T) { return !T.first.contradicts(Told); };
    if (size_t Count = llvm::count_if(TaskFiles, Matches); Count != 1)
      return makeError("'" + Directory + "' has " +
                       (Count ? "more than one" : "no") + " problem " +
                       Twine(*Told.Problem) + " of level " +
                       Twine(*Told.Level) + ", which '" + File + "' is for");
    FilesOfTask[llvm::find_if(TaskFiles, Matches) - TaskFiles.begin()]
        .push_back(File);
  }

  std::vector<Task> Tasks;
  for (const auto &[Index, Own] : FilesOfTask) {
    auto Spec = Benchmark::ofModel(TaskFiles[Index].second, Opts);
    if (!Spec)
      return Spec.takeError();
    Expected<Task> Made = makeTask(std::move(*Spec), Own);
    if (!Made)
      return Made.takeError();
    Tasks.push_back(std::move(*Made));
  }
  return Tasks;
}

static Expected<std::vector<Benchmark>> loadTaskFile(StringRef Path,
                                                     const LoadOptions &Opts) {
  if (!isPythonSource(Path))
    return loadSpecs(Path, Opts);
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front(ByteOrderMark);
  PythonOutline Outline(Text);
  if (!Outline.Specs.empty())
    return loadSpecs(Path, Opts);
  if (!Outline.isModelTask())
    return makeError("'" + Path +
                     "' is not a task: it has neither a spec, nor 'Model' and "
                     "'get_inputs'");
  Expected<Benchmark> Spec = Benchmark::ofModel(Path, Opts);
  if (!Spec)
    return Spec.takeError();
  return std::vector{std::move(*Spec)};
}

/// The first case of \p Spec, for what all have in common. A command's is
/// empty.
static Expected<KernelCase> sampleCase(const Benchmark &Spec) {
  std::optional<KernelCase> First;
  if (Error E = Spec.forEachCase([&](const ScalarMap &Params) -> Error {
        if (First || Spec.isCommand())
          return Error::success();
        return Spec.instantiate(Params).moveInto(First);
      }))
    return E;
  return First.value_or(KernelCase());
}

/// Whether \p File, which lies among candidates, is one for \p Spec.
static bool isCandidateFor(StringRef File, const Benchmark &Spec,
                           const KernelCase &Sample) {
  StringRef Source = Sample.Kernel.Code.SourcePath;
  StringRef Reference = Sample.Reference->Code.SourcePath;
  bool HasLanguage =
      Sample.Python ? isPythonCandidate(File)
                    : path::extension(File) == path::extension(Source) ||
                          (backendOfSource(File) && !File.ends_with(".cuh") &&
                           backendOfSource(File) == backendOfSource(Source));
  return HasLanguage && !fs::equivalent(File, Spec.specPath()) &&
         (Reference == Source || !fs::equivalent(File, Reference)) &&
         !Numbers::ofCandidate(File).contradicts(
             Numbers::ofTask(Spec.specPath()));
}

Expected<std::vector<Task>>
gpubench::loadTasks(StringRef Path, ArrayRef<std::string> Candidates,
                    const LoadOptions &Opts) {
  if (fs::is_directory(Path))
    return loadLevels(Path, Candidates, Opts);
  Expected<std::vector<Benchmark>> Specs = loadTaskFile(Path, Opts);
  if (!Specs)
    return Specs.takeError();

  std::vector<Task> Tasks;
  for (const Benchmark &Spec : *Specs) {
    Expected<KernelCase> Sample = sampleCase(Spec);
    if (!Sample)
      return Sample.takeError();
    if (!Sample->Reference)
      continue;
    if (Spec.hasParameter("variant"))
      return makeError("'" + Path +
                       "' already has a parameter 'variant'; rename it");
    auto Files = findCandidates(Candidates, [&](StringRef File) {
      return isCandidateFor(File, Spec, *Sample);
    });
    if (!Files)
      return Files.takeError();
    Expected<Task> Made = makeTask(Spec, *Files);
    if (!Made)
      return Made.takeError();
    Tasks.push_back(std::move(*Made));
  }
  if (Tasks.empty())
    return makeError("'" + Path +
                     "' is not a task: it has no 'reference' to judge by");
  return Tasks;
}

void gpubench::useReference(PlannedCase &Planned) {
  KernelCase &Case = Planned.Case;
  Planned.Params.append("variant", ReferenceVariant);
  // A host reference cannot alternate with a GPU's kernel, and may take minutes
  // a sample. The spec's own kernel is the next best measure, if there is one.
  if (Case.Reference->Code.Backend != Case.Kernel.Code.Backend) {
    Planned.IsBorrowed = true;
    Planned.Context.set("stand_in", Case.Kernel.Code.Kernel);
    return;
  }
  Case.Kernel = *Case.Reference;
  if (Case.Python)
    Case.Python->Params = Case.Python->ReferenceParams;
}

void gpubench::useCandidate(PlannedCase &Planned,
                            const TaskCandidate &Candidate) {
  KernelCase &Case = Planned.Case;
  Planned.Params.set("variant", Candidate.Name);
  Planned.Context.merge(Candidate.Context);
  Case.Part = TaskRole::Candidate;
  CompileRequest &Code = Case.Kernel.Code;
  // It may include the headers that lie beside the source that it replaces.
  if (!Case.Python)
    Code.IncludeDirs.push_back(path::parent_path(Code.SourcePath).str());
  else if (Case.Python->IsModel)
    Code.Kernel = "ModelNew";
  Code.SourcePath = Candidate.Path;
}
