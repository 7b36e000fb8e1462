//===- PythonOutline.h - What a Python source defines -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads Python source without an interpreter, as far as tools need to find its
/// specs, to draft one and to follow its imports.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_KERNEL_PYTHONOUTLINE_H
#define GPUBENCH_KERNEL_PYTHONOUTLINE_H

#include "gpubench/Support/LLVM.h"
#include <string>
#include <vector>

namespace gpubench {

/// Accepts any text. Its StringRefs are views of the source.
struct PythonOutline {
  struct Parameter {
    StringRef Name;
    bool HasDefault = false;
  };

  struct Function {
    StringRef Name;
    /// Without *args and **kwargs.
    std::vector<Parameter> Parameters;
    /// Whether it is device code that needs a grid, as under @triton.jit.
    bool IsKernel = false;
  };

  struct Spec {
    /// As it is written, from the opening brace on.
    StringRef Text;
    /// Whether its quotes are escaped, as they are in a "string" of one line.
    bool HasEscapedQuotes = false;

    /// The JSON, with each character of a string in the column it came from.
    std::string json() const;
  };

  explicit PythonOutline(StringRef Source);

  /// Whether it is a task in KernelBench's form.
  bool isModelTask() const;

  /// Those at the top level, in order.
  std::vector<Function> Functions;
  std::vector<StringRef> Classes;
  /// The strings that open with "gpubench {".
  std::vector<Spec> Specs;
  /// What lies between the quotes of every other string.
  std::vector<StringRef> Strings;
  /// All that may be a module that it imports, such as "a.b" and "..c". For
  /// "from a import b", that is "a.b".
  std::vector<std::string> Imports;
  /// Whether it may load code or data in a way that Imports does not show.
  bool LoadsDynamically = false;
};

} // namespace gpubench

#endif // GPUBENCH_KERNEL_PYTHONOUTLINE_H
