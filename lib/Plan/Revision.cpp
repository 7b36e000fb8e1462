//===- Revision.cpp - Cases on older sources ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Maps the paths of a case from the work tree into a copy of a commit.
///
//===----------------------------------------------------------------------===//

#include "Revision.h"
#include "gpubench/Git/Git.h"
#include "gpubench/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace gpubench;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

Expected<std::unique_ptr<Revision>> Revision::open(StringRef Top,
                                                   StringRef Name) {
  Expected<std::string> Hash = resolveCommit(Top, Name);
  if (!Hash)
    return Hash.takeError();
  Expected<CachedTree> Files = CachedTree::open(Top, *Hash);
  if (!Files)
    return Files.takeError();
  return std::unique_ptr<Revision>(
      new Revision(Top, *Hash, std::move(*Files), describeCommit(Top, *Hash)));
}

/// Where the revision would have the absolute \p Path, unless that is outside
/// the work tree.
std::optional<std::string> Revision::counterpart(StringRef Path) const {
  auto Map = [&](StringRef Rest) -> std::optional<std::string> {
    if (!Rest.consume_front(Top) || !(Rest.empty() || Rest.starts_with("/")))
      return std::nullopt;
    return (Files.path() + Rest).str();
  };
  std::optional<std::string> Copy = Map(Path);
  // A link may lead into the work tree, or out of it.
  llvm::SmallString<128> Real;
  if ((Copy && fs::exists(*Copy)) || fs::real_path(Path, Real))
    return Copy;
  return Map(Real);
}

std::vector<Benchmark>
Revision::loadSpecs(StringRef Path, const LoadOptions &Opts,
                    function_ref<void(Error)> OnFault) const {
  llvm::SmallString<128> Real;
  std::optional<std::string> Copy =
      fs::real_path(Path, Real) ? std::nullopt : counterpart(Real);
  if (!Copy)
    return {};
  return loadCopiedSpecs(*Copy, Opts, {Top, path().str()}, OnFault);
}

std::vector<Benchmark>
Revision::loadRemovedSpecs(const LoadOptions &Opts) const {
  std::vector<Benchmark> Removed;
  std::error_code Code;
  for (fs::recursive_directory_iterator
           It(path(), Code, /*follow_symlinks=*/false),
       End;
       !Code && It != End; It.increment(Code)) {
    if (fs::exists(Top + It->path().substr(path().size())))
      continue;
    It.no_push();
    llvm::append_range(Removed,
                       loadCopiedSpecs(It->path(), Opts, {Top, path().str()},
                                       llvm::consumeError));
  }
  return Removed;
}

void Revision::relocate(std::string &Path) const {
  if (std::optional<std::string> Copy = counterpart(Path);
      Copy && fs::exists(*Copy))
    Path = std::move(*Copy);
}

/// Handles a flag that is a path, or ends in one as "-Ix" and "--a=x" do. It is
/// relative to \p Directory, which the revision may lack.
void Revision::relocateFlag(std::string &Flag, StringRef Directory) const {
  StringRef Name = Flag;
  if (!Name.consume_front("-I") && !Name.consume_front("-L") &&
      !Name.consume_front("-isystem") && !Name.consume_front("-iquote") &&
      !Name.consume_front("-include") && !Name.consume_front("@") &&
      Name.starts_with("-"))
    Name = Name.starts_with("--") ? Name.split('=').second : "";
  llvm::SmallString<128> Absolute(Name);
  fs::make_absolute(Directory, Absolute);
  path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  std::string Path(Absolute);
  relocate(Path);
  // A bare word may be an option's value that only happens to name a file.
  if (Name.empty() || !fs::exists(Path) ||
      (Name == Flag && !Name.contains('/') && !Name.contains('.')))
    return;
  Flag.replace(Flag.size() - Name.size(), Name.size(), Path);
}

void Revision::relocate(CompileRequest &Code) const {
  relocate(Code.SourcePath);
  for (std::string &Flag : Code.Flags)
    relocateFlag(Flag, Code.Directory);
  for (std::string &Directory : Code.IncludeDirs)
    relocate(Directory);
  relocate(Code.Directory);
}

/// An unchanged file keeps its path, so that the sides can share its buffer.
void Revision::relocateData(std::string &Path) {
  if (Path.empty())
    return;
  auto [Known, IsNew] = DataPaths.try_emplace(Path, Path);
  if (IsNew) {
    relocate(Known->second);
    auto Old = expectedToOptional(readFile(Known->second));
    auto New = expectedToOptional(readFile(Path));
    if (Old && New && (*Old)->getBuffer() == (*New)->getBuffer())
      Known->second = Path;
  }
  Path = Known->second;
}

bool Revision::apply(PlannedCase &Planned) {
  KernelCase &Case = Planned.Case;
  if (std::optional<std::string> Copy =
          counterpart(Case.Kernel.Code.SourcePath);
      Copy && !fs::exists(*Copy))
    return false;
  relocate(Case.Kernel.Code);
  if (Case.Reference)
    relocate(Case.Reference->Code);
  if (Case.Python) {
    relocate(Case.Python->ArgsSource);
    Case.Python->WorkTree = Top;
    Case.Python->TreeCopy = path();
  }
  for (Argument &Arg : Case.Args) {
    relocateData(Arg.Init.Path);
    relocateData(Arg.ExpectPath);
  }
  Planned.Context.merge(Commit);
  return true;
}

/// Makes \p Copy lead to \p Original. What the revision has of its own stays.
static std::error_code share(const std::string &Original,
                             const std::string &Copy) {
  // An earlier job may have come from another work tree.
  if (fs::is_symlink_file(Copy) && !fs::equivalent(Original, Copy))
    fs::remove(Copy);
  if (!fs::exists(Copy)) {
    std::error_code Code = fs::create_directories(path::parent_path(Copy));
    return Code ? Code : fs::create_link(Original, Copy);
  }
  std::error_code Code;
  if (!fs::is_directory(Copy) || fs::equivalent(Original, Copy))
    return Code;
  for (fs::directory_iterator It(Original, Code), End; !Code && It != End;
       It.increment(Code))
    if (std::error_code Failed =
            share(It->path(), (Copy + "/" + path::filename(It->path())).str()))
      return Failed;
  return Code;
}

Error Revision::planCommand(PlannedCase &Planned) {
  if (!Claimed) {
    Expected<CachedTree> Tree = CachedTree::claim(Top, Hash);
    if (!Tree)
      return Tree.takeError();
    Claimed.emplace(std::move(*Tree));
  }
  Expected<CommandCase> Case =
      Planned.Spec->instantiateCommand(Planned.Params, Claimed->path());
  if (!Case)
    return Case.takeError();
  // The spec may be newer than the revision.
  if (std::error_code Code = fs::create_directories(Case->Command.Directory))
    return makeError("cannot create '" + Case->Command.Directory + "'", Code);
  Planned.Command = std::move(*Case);
  Planned.Context.merge(Commit);
  return Error::success();
}

Error Revision::sharePaths(const PlannedCase &Planned) const {
  if (!Claimed || !Planned.Command)
    return Error::success();
  for (const std::string &Path : Planned.Command->SharedPaths) {
    StringRef Rest = Path;
    std::error_code Code = fs::access(Path, fs::AccessMode::Exist);
    if (!Code && Rest.consume_front(Top + "/"))
      Code = share(Path, (Claimed->path() + "/" + Rest).str());
    if (Code)
      return makeError(
          Planned.Spec->specPath() + ": cannot share '" + Path + "'", Code);
  }
  return Error::success();
}
