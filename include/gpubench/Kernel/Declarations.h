//===- Declarations.h - Finding functions in source text --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the definitions of functions and structures in C, C++, CUDA and HIP
/// source without a compiler, so that it works on files that need macros to
/// compile.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_KERNEL_DECLARATIONS_H
#define GPUBENCH_KERNEL_DECLARATIONS_H

#include "gpubench/Support/LLVM.h"
#include "llvm/ADT/StringMap.h"
#include <optional>
#include <string>
#include <vector>

namespace gpubench {

struct DeclaredParameter {
  /// The type without the name. An array is spelled as a pointer to its
  /// innermost element type, and the file's own aliases are spelled out.
  std::string Type;
  /// Empty if the parameter has none.
  std::string Name;
  /// The default argument, or empty.
  std::string Default;
};

struct DeclaredFunction {
  /// With its namespaces.
  std::string Name;
  /// Whether a header defines it.
  bool IsIncluded = false;
  /// Whether it is __global__.
  bool IsKernel = false;
  /// Whether it is static or in an unnamed namespace.
  bool IsLocal = false;
  /// The first argument of __launch_bounds__, if that is a plain number.
  std::optional<unsigned> MaxThreads;
  std::vector<DeclaredParameter> TemplateParameters;
  std::vector<DeclaredParameter> Parameters;
  /// The text of the body, with its braces.
  std::string Body;
};

struct DeclaredMember {
  /// Of an array, that of its innermost elements.
  std::string Type;
  std::string Name;
  /// The text of each bound of an array.
  std::vector<std::string> Bounds;
  /// Where to look Type up, such as "ns::Params::".
  std::string Scope;
  bool IsBitField = false;
};

/// A struct, a class or a union.
struct DeclaredStructure {
  bool IsUnion = false;
  /// Whether a directive or another definition may give it other members.
  bool MayVary = false;
  /// If it has none of its own, those of the template that holds it.
  std::vector<DeclaredParameter> TemplateParameters;
  /// Those of its bases come first.
  std::vector<DeclaredMember> Members;
  /// The names that it, its bases and its holder give to types, in order.
  std::vector<DeclaredMember> Aliases;
};

/// What a source defines. Comments, literals and preprocessor lines are passed
/// over.
struct Declarations {
  struct Definition {
    /// "a::b::" inside b, which is inside a.
    std::string Scope;
    /// What an alias or an enumeration stands for. Empty for a structure.
    std::string Synonym;
    DeclaredStructure Structure;
  };

  /// Those at namespace scope, in order.
  std::vector<DeclaredFunction> Functions;
  /// By their names without scopes.
  llvm::StringMap<std::vector<Definition>> Types;

  /// With the \p Path of \p Source, it also reads the headers that lie beside
  /// their includer or in \p IncludeDirs.
  explicit Declarations(StringRef Source, StringRef Path = "",
                        ArrayRef<std::string> IncludeDirs = {});

  /// The structure that \p Type names in \p Scope, or null, as for a pointer to
  /// one.
  const DeclaredStructure *findStructure(StringRef Type,
                                         StringRef Scope = "") const;
  /// \p Type, or what it is a synonym of. Moves \p Scope to where that is
  /// written.
  StringRef resolve(StringRef Type, StringRef &Scope) const;

private:
  const Definition *lookUp(StringRef Type, StringRef Scope) const;
};

inline std::vector<DeclaredFunction> findFunctions(StringRef Source) {
  return Declarations(Source).Functions;
}

} // namespace gpubench

#endif // GPUBENCH_KERNEL_DECLARATIONS_H
