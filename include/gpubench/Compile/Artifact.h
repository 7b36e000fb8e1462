//===- Artifact.h - Code built elsewhere ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What one machine builds for another to measure, and the directory that holds
/// it. docs/Artifacts.md describes the format.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_COMPILE_ARTIFACT_H
#define GPUBENCH_COMPILE_ARTIFACT_H

#include "gpubench/Kernel/CompiledKernel.h"
#include "gpubench/Record/Record.h"
#include <string>
#include <vector>

namespace gpubench {

/// One thing that went into a build. Neither member depends on where the
/// checkout lies.
struct Ingredient {
  /// For messages, such as "the flags".
  std::string Name;
  std::string Value;

  bool operator==(const Ingredient &) const = default;
};

/// Says which artifact is meant. Subject and Ingredients find it, and the
/// others only tell a stale one from one that was never built.
struct ArtifactID {
  /// What is built, such as "kernel 'scale' of 'scale.cu'".
  std::string Subject;
  std::vector<Ingredient> Ingredients;
  /// A case that needs it.
  std::string Case;
  /// Tells the configurations of a subject apart.
  std::string Variant;

  void add(const Twine &Name, const Twine &Value);
  /// Adds a hash of \p Contents.
  void addFile(StringRef Name, StringRef Contents);
};

/// One of the outputs of a command's build.
struct PackedFile {
  /// Relative to the spec's directory.
  std::string Path;
  bool IsLink = false;
  unsigned Mode = 0;
  /// For a symbolic link, where it points.
  std::string Contents;
};

struct Artifact {
  static constexpr unsigned FormatVersion = 2;

  ArtifactID ID;
  /// The architectures that it serves. Empty for any.
  std::vector<std::string> Targets;
  /// What host code may ask of the processor.
  std::vector<std::string> Features;
  /// The kind of error with which the build failed, or empty.
  std::string FailureKind;
  std::string FailureMessage;
  CompiledKernel Kernel;
  std::vector<PackedFile> Files;

  void fail(const Failure &Cause);
  /// How the build failed, if it did.
  std::optional<Failure> failure() const;

  std::string encode() const;
  /// \p Path is for messages.
  static Expected<Artifact> decode(StringRef Bytes, StringRef Path);
};

/// Changes with the way in which a kernel is called, which makes every stored
/// artifact unusable.
StringRef wrapperVersion();

/// The backend whose architecture \p Target is, if any.
std::optional<BackendKind> backendOfTarget(StringRef Target);

/// Those of \p Targets that belong to \p Backend.
std::vector<std::string> targetsOf(BackendKind Backend,
                                   ArrayRef<std::string> Targets);

/// What to build for, and whether code comes from artifacts or goes to them.
struct BuildOptions {
  /// What to compile for in place of the GPU's architecture, if nothing is
  /// measured.
  std::vector<std::string> Targets;
  /// Take all code from ArtifactDir, and build none.
  bool UseCache = false;
  /// Absolute, or empty. Unless UseCache is set, what is built is stored here.
  std::string ArtifactDir;
};

/// Any number of threads and processes may use one directory at once.
class ArtifactStore {
public:
  explicit ArtifactStore(std::string Directory)
      : Directory(std::move(Directory)) {}

  StringRef directory() const { return Directory; }

  Error save(const Artifact &Built) const;

  /// The artifact that best serves \p Target, which is empty if it is unknown.
  /// A message starts with what is wrong, as in "stale artifact".
  Expected<Artifact> load(const ArtifactID &ID, StringRef Target) const;

  /// Text that changes when any artifact does.
  std::string fingerprint() const;

private:
  std::string subjectDirectory(const ArtifactID &ID) const;
  std::string buildDirectory(const ArtifactID &ID) const;
  Error explainAbsence(const ArtifactID &ID) const;

  std::string Directory;
};

} // namespace gpubench

#endif // GPUBENCH_COMPILE_ARTIFACT_H
