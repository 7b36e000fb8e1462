//===- ShellText.h - Values in a shell's script -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Puts values into a script so that the shell takes them as text.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SUPPORT_SHELLTEXT_H
#define GPUBENCH_SUPPORT_SHELLTEXT_H

#include "gpubench/Support/LLVM.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace gpubench {

/// \p Text as one word of a script.
std::string quoteForShell(StringRef Text);

using ValueFinder = function_ref<std::optional<std::string>(StringRef Name)>;

/// Replaces each "{name}" in \p Script for which \p Find has a value, so that
/// the value arrives as text. "${name}" is left to the shell. Fails where a
/// value would be read as code.
Expected<std::string> substituteInScript(StringRef Script, ValueFinder Find);

/// Whether the word after \p Words is a script for a shell, as after "sh -c".
bool expectsScript(ArrayRef<std::string> Words);

} // namespace gpubench

#endif // GPUBENCH_SUPPORT_SHELLTEXT_H
