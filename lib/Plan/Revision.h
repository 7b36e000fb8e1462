//===- Revision.h - Cases on older sources ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns a case of today's spec into one on the files of a git revision.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PLAN_REVISION_H
#define GPUBENCH_LIB_PLAN_REVISION_H

#include "gpubench/Git/TreeCache.h"
#include "gpubench/Plan/PlannedCase.h"
#include "gpubench/Spec/SpecLoader.h"
#include "llvm/ADT/StringMap.h"

namespace gpubench {

class Revision {
public:
  /// \p Top is the top of a work tree, and \p Name is the user's text.
  static Expected<std::unique_ptr<Revision>> open(StringRef Top,
                                                  StringRef Name);

  /// The top of a copy of its files, which is only to be read.
  StringRef path() const { return Files.path(); }

  /// The benchmarks that it has at \p Path of the work tree. \p OnFault is as
  /// for loadCopiedSpecs().
  std::vector<Benchmark> loadSpecs(StringRef Path, const LoadOptions &Opts,
                                   function_ref<void(Error)> OnFault) const;
  /// Those of all its files that the work tree no longer has.
  std::vector<Benchmark> loadRemovedSpecs(const LoadOptions &Opts) const;

  /// Makes \p Planned use the revision's files and carry its commit. Returns
  /// false if the revision lacks the kernel's source. Any other file that it
  /// lacks stays as it is, as do those outside the work tree.
  bool apply(PlannedCase &Planned);

  /// The top of the work tree.
  StringRef workTree() const { return Top; }

  /// Gives \p Planned a command that is built and run among the revision's
  /// files, in a copy where no other job builds.
  Error planCommand(PlannedCase &Planned);
  /// Links the shared paths of \p Planned into that copy.
  Error sharePaths(const PlannedCase &Planned) const;

private:
  Revision(StringRef Top, StringRef Hash, CachedTree Files, ScalarMap Commit)
      : Top(Top), Hash(Hash), Files(std::move(Files)),
        Commit(std::move(Commit)) {}

  std::optional<std::string> counterpart(StringRef Path) const;
  void relocate(std::string &Path) const;
  void relocateFlag(std::string &Flag, StringRef Directory) const;
  void relocate(CompileRequest &Code) const;
  void relocateData(std::string &Path);

  std::string Top;
  std::string Hash;
  CachedTree Files;
  /// Where commands are built and run, once there is one.
  std::optional<CachedTree> Claimed;
  ScalarMap Commit;
  /// What relocateData() has made of each path.
  llvm::StringMap<std::string> DataPaths;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_PLAN_REVISION_H
