//===- Benchmark.h - One benchmark of a spec --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A benchmark with its parameter space. docs/Specs.md defines the format.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SPEC_BENCHMARK_H
#define GPUBENCH_SPEC_BENCHMARK_H

#include "gpubench/Spec/CommandCase.h"
#include <memory>

namespace gpubench {

class CommandTemplate;
class KernelTemplate;
class ParameterSpace;
class SpecFile;
class SpecReader;
struct SpecObject;

constexpr uint64_t MaxSweepCases = 1'000'000;

struct LoadOptions {
  /// Overrides the backend that the source's extension implies.
  std::optional<BackendKind> Backend;
  /// Fails unless a command's output can be read in the named format. If it is
  /// null, any name passes.
  Error (*CheckFormat)(StringRef Name) = nullptr;
  /// Outranks the tolerance of every kernel.
  Tolerance Limits;

  /// As in PythonCalls. A spec too may clear VariesInputs.
  std::string Interpreter = "python3";
  bool VariesInputs = true;
  /// The backend of the GPUs that are visible, or the host's if there are none.
  /// It is asked only for Python.
  BackendKind (*DetectBackend)() = [] { return BackendKind::Host; };

  BackendKind pythonBackend() const {
    return Backend ? *Backend : DetectBackend();
  }
};

/// A "tune" parameter.
struct TuneChoices {
  std::string Name;
  /// What a search chooses from. Not empty.
  std::vector<Scalar> Values;
  /// What "defaults" states, if anything.
  std::optional<Scalar> Default;
};

/// Cheap to copy. Its const members may be called from several threads.
class Benchmark {
public:
  /// Reads the benchmarks of the specs of one file, for loadSpecs().
  static Expected<std::vector<Benchmark>>
  read(ArrayRef<std::shared_ptr<const SpecFile>> Files,
       ArrayRef<std::string> Tags, const LoadOptions &Opts);

  /// A benchmark that runs \p Words in the working directory, and is named
  /// after them. The values of \p Axes are to be overridden.
  static Expected<Benchmark> ofCommand(ArrayRef<std::string> Words,
                                       ArrayRef<StringRef> Axes,
                                       const LoadOptions &Opts);

  /// The benchmark of the task in KernelBench's form at \p Path, whose class
  /// Model is both the entry and the reference.
  static Expected<Benchmark> ofModel(StringRef Path, const LoadOptions &Opts);

  /// "kernel", "python" or "command". It chooses the executor.
  StringRef kind() const;
  bool isPython() const { return kind() == "python"; }
  bool isCommand() const { return Command != nullptr; }
  /// Null unless it is a command whose output is parsed.
  const OutputRules *outputRules() const;
  /// Makes a command's output be read as \p Format, as --parse does.
  Error setOutputFormat(StringRef Format);

  /// The name as the spec states it, which may hold "{parameter}".
  StringRef name() const;
  /// Takes the name of \p Other.
  void renameAfter(const Benchmark &Other);
  /// The name for the record of one case.
  std::string caseName(const ScalarMap &Params) const;
  /// The file that the spec was read from.
  StringRef specPath() const;
  ArrayRef<std::string> tags() const;
  BackendKind backend() const;
  /// The spec's limit for each step, if it states one.
  std::optional<double> timeoutSeconds() const;

  /// Text that changes with all that the spec and the options say of a kernel,
  /// but for the values of its parameters.
  StringRef kernelDefinition() const { return Definition; }

  /// The keys of "cases", the axes and the "tune" parameters.
  ArrayRef<StringRef> parameters() const;
  bool hasParameter(StringRef Parameter) const;
  bool isTunable(StringRef Parameter) const;
  /// Replaces the values of a parameter, as -a does. For a key of "cases", a
  /// value that some cases already have selects those. Text that spells a
  /// number becomes one, unless the parameter has text among its values.
  Error overrideParameter(StringRef Parameter, ArrayRef<Scalar> Values);
  /// Sets the default of a "tune" parameter. Null stands for a value that is
  /// not known, so the constraints that read it are dropped.
  void setDefault(StringRef Parameter, const Scalar &Value);

  /// Calls \p Visit with the parameters of each case that satisfies the
  /// constraints, in order and in constant memory, until it fails. "tune"
  /// parameters have their defaults. A sweep of over a million cases is
  /// refused, and so is one with none.
  Error forEachCase(function_ref<Error(const ScalarMap &)> Visit) const;

  /// The "tune" parameters, with the values that overrideParameter() left.
  Expected<std::vector<TuneChoices>> tuneChoices() const;

  /// Like forEachCase(), but without the "tune" parameters and the constraints
  /// that read them.
  Error forEachPoint(function_ref<Error(const ScalarMap &)> Visit) const;
  /// Whether \p Params, a point and a configuration, satisfy the constraints.
  Expected<bool> allows(const ScalarMap &Params) const;
  /// The configuration in use at \p Point, whatever has been overridden: the
  /// stated defaults, and else the first valid values. Nothing if those break a
  /// constraint there.
  Expected<std::optional<ScalarMap>> defaultsAt(const ScalarMap &Point) const;

  /// Evaluates the spec of a kernel for one case. Errors give the position in
  /// the spec.
  Expected<KernelCase> instantiate(const ScalarMap &Params) const;
  /// Likewise for a command. If given, \p Root is a copy of the spec's work
  /// tree in which to build and run it.
  Expected<CommandCase> instantiateCommand(const ScalarMap &Params,
                                           StringRef Root = "") const;
  /// Any one case of a command, for what all have in common.
  Expected<CommandCase> sampleCommand(StringRef Root = "") const;

  /// A command's "inputs" and "outputs" alone, for any text in \p Params.
  BuildFiles buildFiles(const ScalarMap &Params) const;

private:
  Benchmark(std::shared_ptr<const SpecFile> Owner, SpecReader &Reader,
            const SpecObject &Spec, ArrayRef<std::string> DirectoryTags,
            const LoadOptions &Opts);

  Error checkComplete(const ScalarMap &Params) const;

  /// Owns the text that the space and the templates refer to.
  std::shared_ptr<const SpecFile> File;
  std::shared_ptr<const ParameterSpace> Space;
  /// Exactly one of these two is set.
  std::shared_ptr<const KernelTemplate> Kernel;
  std::shared_ptr<const CommandTemplate> Command;
  std::string Name, Definition;
  /// Whether a "{parameter}" in the name stays as it is.
  bool IsNameLiteral = false;
  bool IsModel = false;
  std::vector<std::string> Tags;
  std::optional<double> TimeoutSeconds;
};

} // namespace gpubench

#endif // GPUBENCH_SPEC_BENCHMARK_H
