//===- SharedLibrary.cpp - Libraries loaded at run time -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Implements SharedLibrary on dlopen().
///
//===----------------------------------------------------------------------===//

#include "gpubench/Support/SharedLibrary.h"
#include "gpubench/Support/Error.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

using namespace gpubench;

static constexpr int Mode = RTLD_NOW | RTLD_LOCAL;

std::optional<SharedLibrary>
SharedLibrary::findLoaded(ArrayRef<std::string> Candidates) {
  for (const std::string &Name : Candidates)
    if (void *Handle = dlopen(Name.c_str(), Mode | RTLD_NOLOAD))
      return SharedLibrary(Handle);
  return std::nullopt;
}

std::vector<std::string> SharedLibrary::listLoaded(StringRef Prefix) {
  std::vector<std::string> Paths;
  auto Visit = [&](StringRef Path) {
    if (llvm::sys::path::filename(Path).starts_with(Prefix))
      Paths.emplace_back(Path);
  };
  dl_iterate_phdr(
      [](dl_phdr_info *Library, size_t, void *Visitor) {
        (*static_cast<decltype(Visit) *>(Visitor))(Library->dlpi_name);
        return 0;
      },
      &Visit);
  return Paths;
}

Expected<SharedLibrary> SharedLibrary::open(ArrayRef<std::string> Candidates) {
  if (std::optional<SharedLibrary> Loaded = findLoaded(Candidates))
    return std::move(*Loaded);

  std::string Reason = "no library was named";
  for (const std::string &Name : Candidates) {
    if (void *Handle = dlopen(Name.c_str(), Mode))
      return SharedLibrary(Handle);
    // What is wrong with a file says more than that another is missing.
    if (&Name == Candidates.begin() || access(Name.c_str(), F_OK) == 0)
      Reason = dlerror();
  }
  return makeError(Reason);
}

void SharedLibrary::preload(const Twine &Path) {
  if (auto Library = expectedToOptional(open(Path.str())))
    Library->keepLoaded();
}

SharedLibrary::~SharedLibrary() {
  if (Handle)
    dlclose(Handle);
}

void *SharedLibrary::find(const char *Name) const {
  return dlsym(Handle, Name);
}

std::string SharedLibrary::path() const {
  link_map *Map = nullptr;
  return dlinfo(Handle, RTLD_DI_LINKMAP, static_cast<void *>(&Map)) == 0
             ? Map->l_name
             : "";
}

void SharedLibrary::keepLoaded() {
  // The reference that this adds is never given back.
  dlopen(path().c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
}

Error SharedLibrary::missingSymbol(const char *Name) const {
  return makeError("'" + path() + "' has no symbol '" + Name + "'");
}
