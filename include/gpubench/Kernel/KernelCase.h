//===- KernelCase.h - One kernel case, fully evaluated ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a spec says about one case once its expressions have values. Tools
/// make these and workers measure them.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_KERNEL_KERNELCASE_H
#define GPUBENCH_KERNEL_KERNELCASE_H

#include "gpubench/Kernel/ElementType.h"
#include "gpubench/Kernel/TensorMap.h"
#include "gpubench/Support/Scalar.h"
#include <array>

namespace gpubench {

enum class BackendKind : uint8_t { Host, CUDA, HIP };

/// "host", "cuda" or "hip".
StringRef toString(BackendKind Kind);

struct Macro {
  std::string Name;
  std::string Value;

  bool operator==(const Macro &) const = default;
};

/// Everything in a spec that affects the compiled code. Paths are absolute.
struct CompileRequest {
  BackendKind Backend = BackendKind::Host;
  std::string SourcePath;
  /// A C++ expression that names the function, such as "reduce<float, 256>".
  std::string Kernel;
  std::vector<Macro> Defines;
  std::vector<std::string> Flags;
  std::vector<std::string> IncludeDirs;
  /// The spec's directory, to which paths inside Flags are relative.
  std::string Directory;
  /// The target, or empty for the device's own.
  std::string Arch;
  /// Whether Kernel is an entry: a host function that takes a stream after its
  /// arguments, may start any work, and returns a status.
  bool IsEntry = false;
  /// Names the function to call before an entry's first call, or is empty.
  std::string Setup;
  /// Libraries to link: names such as "cublas", or paths.
  std::vector<std::string> Libraries;
  /// The parts of the parameters whose layout the compiler must report: the
  /// result of listParts().
  std::vector<std::string> Parts;

  bool operator==(const CompileRequest &) const = default;
};

using Dim3 = std::array<uint32_t, 3>;

/// How a kernel is launched on a GPU. The host ignores it.
struct LaunchShape {
  Dim3 Grid = {1, 1, 1};
  Dim3 Block = {1, 1, 1};
  std::optional<Dim3> Cluster;
  uint32_t SharedBytes = 0;
  bool Cooperative = false;

  bool operator==(const LaunchShape &) const = default;
};

struct KernelLaunch {
  CompileRequest Code;
  LaunchShape Shape;

  bool operator==(const KernelLaunch &) const = default;
};

/// The first contents of a buffer.
struct Initializer {
  enum class Kind : uint8_t { Constant, Random, Iota, File };

  Kind Method = Kind::Constant;
  /// The constant is Low. Random floats lie in [Low, High), and random
  /// integers in [Low, High]. Both are numbers that fit the buffer's type.
  Scalar Low = 0;
  Scalar High = 0;
  /// The absolute path of a .npy file.
  std::string Path;

  bool operator==(const Initializer &) const = default;
};

enum class Role : uint8_t { Value, In, Out, InOut, Scratch };

/// A scalar, a buffer, a tensor map, or a group of fields: a structure or an
/// array. All but buffers have Role::Value.
///
/// A list of arguments is flat, so that whatever deals with buffers finds them
/// all. A group is followed by its fields, and a tensor map by its buffer if
/// that is passed in no other way. These have a Depth of one more.
struct Argument {
  /// With the groups that hold it, as in "p.rows[1].data".
  std::string Name;
  ElementType Type = ElementType::F32;
  Role Use = Role::In;
  /// A scalar's value: a number that fits Type.
  Scalar Value;
  /// A buffer's length in elements. Its size in bytes fits an int64_t.
  uint64_t Count = 0;
  Initializer Init;
  /// The absolute path of a .npy file that holds the right output, or empty.
  std::string ExpectPath;
  /// Whether an out buffer may be left partly unwritten. It then gets Init in
  /// place of poison.
  bool IsPartial = false;
  unsigned Depth = 0;
  bool IsGroup = false;
  /// What the compiler is asked about: the index of a parameter, and then the
  /// names of members, as in "2.rows.[].data". Beneath an array any name stands
  /// for an element. Empty if the type of the parameter says enough.
  std::string Part;
  std::optional<TensorMap> Map;
  /// The name of the buffer that Map describes, whose type is Type.
  std::string MapOf;

  bool isBuffer() const { return Use != Role::Value; }
  bool isScalar() const { return !isBuffer() && !IsGroup && !Map; }
  bool isOutput() const { return Use == Role::Out || Use == Role::InOut; }
  uint64_t sizeBytes() const { return Count * sizeOf(Type); }
  bool operator==(const Argument &) const = default;
};

/// Absent members take the defaults for the buffer's type.
struct Tolerance {
  std::optional<double> Rtol, Atol;

  bool operator==(const Tolerance &) const = default;
};

/// What a case in Python has beyond a kernel's. Its KernelLaunches give only a
/// backend, a source and the name of a function, and it has no Arguments.
struct PythonCalls {
  /// A program to look up in PATH, or an absolute path.
  std::string Interpreter = "python3";
  /// The function that returns the arguments, and the absolute path of its
  /// source. Without a function there are no arguments.
  std::string ArgsFunction, ArgsSource;
  /// Each function gets those that it names. The reference has its own.
  ScalarMap Params, ReferenceParams;
  /// Whether ArgsSource is a task of KernelBench's. The entry and the reference
  /// are then classes, which are made from its get_init_inputs().
  bool IsModel = false;
  /// Whether the reference is the entry with its "defaults".
  bool ReferenceIsDefault = false;
  /// The arguments that are outputs, even if the reference leaves them alone.
  std::vector<std::string> InOut;
  /// Whether to verify on inputs of other signs and scales too.
  bool VariesInputs = true;
  /// For both sides of a comparison with a revision, the top of the work tree.
  /// For the revision's side, also the top of the copy of its files, in which
  /// its sources lie and from which it imports.
  std::string WorkTree, TreeCopy;
};

/// The part that a case plays in a task.
enum class TaskRole : uint8_t {
  None,
  /// The task's reference, timed in place of a kernel.
  Reference,
  /// The same, but of no use unless a candidate is timed beside it.
  Yardstick,
  /// Code that is not trusted. It starts in a clean process.
  Candidate,
};

struct KernelCase {
  KernelLaunch Kernel;
  /// Takes the same arguments. It may run on the host when Kernel does not.
  std::optional<KernelLaunch> Reference;
  std::vector<Argument> Args;
  Tolerance Limits;
  /// The work in one launch.
  std::optional<double> Bytes, Flops;
  /// One of FlopsTypes, if the spec states it.
  std::string FlopsType;
  /// If there are any, the reference is the kernel with its "defaults", and
  /// takes these.
  std::vector<Argument> DefaultArgs;
  /// Names the two versions of one case. The successor fails unless its outputs
  /// are verified or are those of the other.
  std::string Lineage;
  bool IsSuccessor = false;
  TaskRole Part = TaskRole::None;
  std::optional<PythonCalls> Python;

  bool isTasksReference() const {
    return Part == TaskRole::Reference || Part == TaskRole::Yardstick;
  }
  ArrayRef<Argument> referenceArgs() const {
    return DefaultArgs.empty() ? Args : DefaultArgs;
  }
  /// What messages call the reference.
  StringRef referenceName() const {
    bool IsDefault = Python ? Python->ReferenceIsDefault : !DefaultArgs.empty();
    return IsDefault ? "the default configuration" : "the reference";
  }
};

} // namespace gpubench

#endif // GPUBENCH_KERNEL_KERNELCASE_H
