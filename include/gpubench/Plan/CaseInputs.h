//===- CaseInputs.h - What a kernel's results rest on -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Hashes the files that cases read, so that a journal can tell whether its
/// results still hold.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_PLAN_CASEINPUTS_H
#define GPUBENCH_PLAN_CASEINPUTS_H

#include "gpubench/Kernel/KernelCase.h"
#include <map>

namespace gpubench {

class CaseInputs {
public:
  void addCase(const KernelCase &Case);
  /// Only the code under test, with its headers or modules.
  void addSources(const KernelCase &Case);
  void addFile(const std::string &Path);

  /// Text that changes with any of the files, and with Python's interpreter and
  /// the versions of its packages.
  std::string identity() const;
  /// Whether \p Path leads to one of the files.
  bool contains(StringRef Path) const;
  /// False if there may be others.
  bool isComplete() const { return IsComplete; }

private:
  void addCode(CompileRequest Code);
  void addInterpreter(const std::string &Program);

  /// A hash of the contents of each source, header and data file, by its path.
  std::map<std::string, std::string> Hashes;
  /// What stands for each in the identity, by its name.
  std::map<std::string, std::string> Interpreters;
  std::vector<CompileRequest> Scanned;
  bool IsComplete = true;
};

/// A short hash in hexadecimal digits.
std::string hashText(StringRef Text);

} // namespace gpubench

#endif // GPUBENCH_PLAN_CASEINPUTS_H
