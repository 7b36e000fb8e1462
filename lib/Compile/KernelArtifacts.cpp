//===- KernelArtifacts.cpp - Kernels in artifacts -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A file counts by its name and contents, wherever it lies.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Compile/KernelArtifacts.h"
#include "gpubench/Compile/Flags.h"
#include "gpubench/Compile/SourceScan.h"
#include "gpubench/Git/Checkout.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "gpubench/Support/Glob.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"

using namespace gpubench;
namespace path = llvm::sys::path;

static std::string hostArchitecture() {
  return StringRef(llvm::sys::getProcessTriple()).split('-').first.str();
}

static std::string targetOf(const CompileRequest &Request) {
  return Request.Backend == BackendKind::Host ? hostArchitecture()
                                              : Request.Arch;
}

static std::vector<std::string> hostFeatures() {
  std::vector<std::string> Names;
  for (const auto &Feature : llvm::sys::getHostCPUFeatures())
    if (Feature.getValue())
      Names.push_back(Feature.getKey().str());
  llvm::sort(Names);
  return Names;
}

/// Whether the code may use all that the builder's processor has.
static bool isNative(const CompileRequest &Request) {
  if (Request.Backend != BackendKind::Host)
    return false;
  for (StringRef Flag : llvm::reverse(Request.Flags))
    if (Flag.consume_front("-march="))
      return Flag == "native";
  return true;
}

CompileRequest gpubench::portableReference(const KernelCase &Case) {
  CompileRequest Code = Case.Reference->Code;
  if (Code.Backend != BackendKind::Host ||
      Case.Kernel.Code.Backend == BackendKind::Host)
    return Code;
  std::string Host = hostArchitecture();
  if (Host == "x86_64" || Host == "aarch64")
    Code.Flags.insert(Code.Flags.begin(),
                      Host == "x86_64" ? "-march=x86-64" : "-march=armv8-a");
  return Code;
}

/// Where a macro names an included file, any header within reach may be it.
static Error addNearbyHeaders(ArtifactID &ID, const CompileRequest &Request) {
  std::vector<std::string> Directories = SortedFlags(Request).IncludeDirs;
  Directories.push_back(path::parent_path(Request.SourcePath).str());
  for (const std::string &Directory : Directories)
    for (const std::string &Path : findFiles({"."}, Directory)) {
      if (!llvm::is_contained<StringRef>(
              {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl", ".def"},
              path::extension(Path)))
        continue;
      auto Buffer = readFile(Path);
      if (!Buffer)
        return Buffer.takeError();
      ID.addFile(path::filename(Path), (*Buffer)->getBuffer());
    }
  return Error::success();
}

Expected<ArtifactID> gpubench::identifyKernel(const CompileRequest &Request,
                                              StringRef Case) {
  // A member that is added to the request cannot be forgotten here. The include
  // directories count by what is found in them.
  const auto &[Backend, Source, Kernel, Defines, Flags, IncludeDirs, Directory,
               Arch, IsEntry, Setup, Libraries, Parts] = Request;
  Expected<SourceScan> Sources = SourceScan::create(Request);
  if (!Sources)
    return Sources.takeError();
  Checkout Tree(Directory);

  std::vector<std::string> Macros, LibraryNames;
  for (const Macro &Define : Defines)
    Macros.push_back(Define.Name + "=" + Define.Value);
  for (StringRef Library : Libraries)
    LibraryNames.push_back(path::filename(Library).str());

  ArtifactID ID{.Subject =
                    (toString(Backend) + (IsEntry ? " entry '" : " kernel '") +
                     Kernel + "' of '" + path::filename(Source) + "'")
                        .str(),
                .Case = Case.str(),
                .Variant = Tree.describe(Macros)};
  ID.add("the way gpubench calls kernels", wrapperVersion());
  ID.add("the defines", ID.Variant);
  ID.add("the flags", Tree.describe(Flags));
  ID.add("the libraries", Tree.describe(LibraryNames));
  ID.add("the setup function", Setup);
  // Artifacts from before there were fields keep their identities.
  if (!Parts.empty())
    ID.add("the fields of the arguments", llvm::join(Parts, " "));
  for (const ScannedFile &File : Sources->Files)
    ID.addFile(path::filename(File.Path), File.Text);
  if (!Sources->IsComplete)
    if (Error E = addNearbyHeaders(ID, Request))
      return E;
  return ID;
}

Error gpubench::saveKernel(const ArtifactStore &Store, const ArtifactID &ID,
                           const CompileRequest &Request,
                           const CompileResult &Result) {
  Expected<ArtifactID> Now = identifyKernel(Request, ID.Case);
  if (!Now)
    return Now.takeError();
  if (Now->Ingredients != ID.Ingredients)
    return makeError("the files of " + ID.Subject +
                     " changed while it was compiled");
  Artifact Built{.ID = ID, .Targets = {targetOf(Request)}};
  if (const auto *Failed = std::get_if<Failure>(&Result)) {
    Built.fail(*Failed);
    return Store.save(Built);
  }
  Built.Kernel = std::get<CompiledKernel>(Result);
  if (isNative(Request))
    Built.Features = hostFeatures();
  return Store.save(Built);
}

Expected<CompileResult> gpubench::loadKernel(const ArtifactStore &Store,
                                             const ArtifactID &ID,
                                             const CompileRequest &Request) {
  Expected<Artifact> Stored = Store.load(ID, targetOf(Request));
  if (!Stored)
    return Stored.takeError();
  if (std::optional<Failure> Fault = Stored->failure())
    return *Fault;

  static const std::vector<std::string> Present = hostFeatures();
  llvm::erase_if(Stored->Features, [](const std::string &Feature) {
    return llvm::binary_search(Present, Feature);
  });
  if (!Stored->Features.empty())
    return makeError("wrong-architecture artifact: " + ID.Subject +
                     " was built for a processor with " +
                     llvm::join(Stored->Features, ", ") +
                     ", which this one lacks; state an -march in 'flags'");
  return std::move(Stored->Kernel);
}
