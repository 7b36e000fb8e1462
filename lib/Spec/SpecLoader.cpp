//===- SpecLoader.cpp - Finding and reading specs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Walks directories and decides which files are specs.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Spec/SpecLoader.h"
#include "SpecFile.h"
#include "ValueList.h"
#include "gpubench/Draft/StarterSpec.h"
#include "gpubench/Kernel/PythonOutline.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "gpubench/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace gpubench;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

char MissingSpecError::ID;

StringRef MissingSpecError::starter() const { return Starter; }

void MissingSpecError::log(raw_ostream &OS) const {
  OS << "'" << Path << "' has no "
     << (isPythonSource(Path) ? "string that opens with 'gpubench {'"
                              : "'/* gpubench { ... } */' comment");
}

std::error_code MissingSpecError::convertToErrorCode() const {
  return llvm::inconvertibleErrorCode();
}

namespace {

class SpecCollector {
public:
  /// If \p OnFault is set, it takes the errors of a directory's files.
  explicit SpecCollector(const LoadOptions &Opts, TreeCopy Tree = {},
                         function_ref<void(Error)> OnFault = nullptr)
      : Opts(Opts), Tree(std::move(Tree)), OnFault(OnFault) {}

  Error loadNamedFile(StringRef Path);
  Error loadDirectory(StringRef Path);
  /// Passes over what is not meant as a spec.
  Error loadEntry(StringRef Path);
  std::vector<Benchmark> take() { return std::move(Benchmarks); }

private:
  Error loadEmbedded(StringRef Path, const FileText &Source);
  Error add(StringRef Path, ArrayRef<SpecText> Specs, bool IsEmbedded);

  const LoadOptions &Opts;
  TreeCopy Tree;
  function_ref<void(Error)> OnFault;
  std::vector<Benchmark> Benchmarks;
  /// The names of the directories that are being read.
  std::vector<std::string> Tags;
  /// A symbolic link can lead to a file twice, or round in a circle.
  std::set<fs::UniqueID> Seen;
};

} // namespace

static bool hasJSONExtension(StringRef Path) {
  return Path.ends_with_insensitive(".json") ||
         Path.ends_with_insensitive(".jsonc");
}

static Error tooLarge(StringRef Path) {
  return makeError("'" + Path + "' exceeds the limit of " +
                   Twine(FileText::MaxMiB) + " MiB for a file with a spec");
}

Error SpecCollector::add(StringRef Path, ArrayRef<SpecText> Specs,
                         bool IsEmbedded) {
  std::vector<std::shared_ptr<const SpecFile>> Files;
  for (const SpecText &Text : Specs)
    if (Error E = SpecFile::parse(Path, Text, IsEmbedded, Tree)
                      .moveInto(Files.emplace_back()))
      return E;
  auto Read = Benchmark::read(Files, Tags, Opts);
  if (!Read)
    return Read.takeError();
  llvm::append_range(Benchmarks, *Read);
  return Error::success();
}

Error SpecCollector::loadEmbedded(StringRef Path, const FileText &Source) {
  std::vector<SpecText> Specs =
      extractEmbeddedSpecs(Source.Text, isPythonSource(Path));
  if (Source.IsCut && !Specs.empty())
    return tooLarge(Path);
  if (Source.WasUTF16 && !Specs.empty())
    return makeError(
        "'" + Path +
        "' is UTF-16, which compilers do not read; save it as UTF-8");
  return add(Path, Specs, /*IsEmbedded=*/true);
}

Error SpecCollector::loadNamedFile(StringRef Path) {
  Expected<FileText> File = FileText::read(Path);
  if (!File)
    return File.takeError();
  if (File->IsCut)
    return tooLarge(Path);
  if (StringRef(File->Text).contains('\0'))
    return makeError("'" + Path + "' is not UTF-8 text: it holds zero bytes");
  if (hasJSONExtension(Path) || SourceLexer(File->Text).next() == "{")
    return add(Path, SpecText{File->Text}, /*IsEmbedded=*/false);

  if (Error E = loadEmbedded(Path, *File))
    return E;
  if (!Benchmarks.empty())
    return Error::success();
  if (isPythonSource(Path)) {
    PythonOutline Source(File->Text);
    if (Source.isModelTask())
      return makeError("'" + Path +
                       "' is a task of KernelBench's, not a spec; use "
                       "gpubench-run --task=" +
                       Path + " CANDIDATE...");
    return llvm::make_error<MissingSpecError>(
        Path, makeStarterSpec(Source, Opts.pythonBackend()));
  }
  std::optional<BackendKind> Backend =
      Opts.Backend ? Opts.Backend : backendOfSource(Path);
  if (!Backend)
    return makeError(
        "'" + Path +
        "' is neither a spec nor a .cu, .hip, .c, .cpp or .py file");
  return llvm::make_error<MissingSpecError>(
      Path, makeStarterSpec(File->Text, Path, *Backend));
}

Error SpecCollector::loadEntry(StringRef Path) {
  fs::file_status Status;
  if (path::filename(Path).starts_with(".") || fs::status(Path, Status))
    return Error::success();
  // A virtual environment holds thousands of other people's sources.
  if (fs::is_directory(Status))
    return fs::exists(Path + "/pyvenv.cfg") ? Error::success()
                                            : loadDirectory(Path);
  bool IsJSON = hasJSONExtension(Path);
  if (!fs::is_regular_file(Status) ||
      !(IsJSON || backendOfSource(Path) || isPythonSource(Path)) ||
      !Seen.insert(Status.getUniqueID()).second)
    return Error::success();

  Expected<FileText> File = FileText::read(Path);
  if (!File)
    return File.takeError();
  if (!IsJSON)
    return loadEmbedded(Path, *File);
  if (!looksLikeSpec(File->Text))
    return Error::success();
  if (File->IsCut)
    return tooLarge(Path);
  return add(Path, SpecText{File->Text}, /*IsEmbedded=*/false);
}

Error SpecCollector::loadDirectory(StringRef Path) {
  fs::UniqueID Identity;
  if (!fs::getUniqueID(Path, Identity) && !Seen.insert(Identity).second)
    return Error::success();

  // Links come last, so that a directory is tagged with its own name.
  std::vector<std::pair<bool, std::string>> Entries;
  std::error_code Code;
  for (fs::directory_iterator It(Path, Code), End; !Code && It != End;
       It.increment(Code))
    Entries.emplace_back(fs::is_symlink_file(It->path()), It->path());
  if (Code)
    return makeError("cannot read the directory '" + Path + "'", Code);
  llvm::sort(Entries);

  llvm::SmallString<128> Absolute(Path);
  if (std::error_code Code = fs::make_absolute(Absolute))
    return makeError("cannot find the directory '" + Path + "'", Code);
  path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  Tags.push_back(path::filename(Absolute).str());
  for (const std::string &Entry : llvm::make_second_range(Entries)) {
    Error E = loadEntry(Entry);
    if (E && !OnFault)
      return E;
    if (E)
      OnFault(std::move(E));
  }
  Tags.pop_back();
  return Error::success();
}

Expected<std::vector<Benchmark>> gpubench::loadSpecs(StringRef Path,
                                                     const LoadOptions &Opts) {
  SpecCollector Specs(Opts);
  if (Error E = fs::is_directory(Path) ? Specs.loadDirectory(Path)
                                       : Specs.loadNamedFile(Path))
    return E;
  std::vector<Benchmark> Benchmarks = Specs.take();
  if (Benchmarks.empty())
    return makeError("there are no specs beneath '" + Path + "'");
  return Benchmarks;
}

std::vector<Benchmark>
gpubench::loadCopiedSpecs(StringRef Path, const LoadOptions &Opts,
                          const TreeCopy &Tree,
                          function_ref<void(Error)> OnFault) {
  SpecCollector Specs(Opts, Tree, OnFault);
  if (Error E = fs::is_directory(Path) ? Specs.loadDirectory(Path)
                                       : Specs.loadEntry(Path))
    OnFault(std::move(E));
  return Specs.take();
}

/// The length of the first value in a list, such as "pair<int, int>,float".
static size_t firstValueLength(StringRef List) {
  size_t Depth = 0;
  for (auto [Index, C] : llvm::enumerate(List)) {
    if (C == ',' && Depth == 0)
      return Index;
    Depth += C == '<' || C == '(';
    Depth -= Depth > 0 && (C == '>' || C == ')');
  }
  return List.size();
}

Expected<std::pair<std::string, std::vector<Scalar>>>
gpubench::parseAxisOverride(StringRef Text) {
  auto [Name, List] = Text.split('=');
  if (!Text.contains('=') || Name.trim().empty())
    return makeError("expected NAME=VALUE,..., found '" + Text + "'");
  std::vector<Scalar> Values;
  do {
    StringRef Value = List.take_front(firstValueLength(List));
    List = List.drop_front(Value.size());
    if (Value.trim().empty())
      return makeError("a value is missing in '" + Text + "'");
    Values.push_back(Scalar::inferExactly(Value.trim()));
  } while (List.consume_front(","));
  if (std::optional<size_t> Index = findRepeat(Values))
    return makeError("the value '" + Values[*Index].str() +
                     "' is listed twice in '" + Text + "'");
  return std::pair(Name.trim().str(), std::move(Values));
}
