//===- OptionValues.h - The values of options -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads quantities as people type them. Each error names the option.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TOOLS_COMMON_OPTIONVALUES_H
#define GPUBENCH_TOOLS_COMMON_OPTIONVALUES_H

#include "gpubench/Support/Scalar.h"
#include "llvm/Support/CommandLine.h"

namespace gpubench {

using TextOption = llvm::cl::opt<std::string>;

/// "--name needs <Wanted>, not 'Value'".
Error badValue(const llvm::cl::Option &Opt, const Twine &Wanted,
               StringRef Value);

/// Rewords a BadValue in that way.
Error nameOption(const llvm::cl::Option &Opt, Error E);

// Each of these leaves \p To as it is if the option was not given.

/// A whole number from 1 to \p Max.
Error readCount(const TextOption &Opt, unsigned Max,
                std::optional<unsigned> &To);
/// A positive time such as "2", "2s", "500ms" or "5min".
Error readSeconds(const TextOption &Opt, std::optional<double> &To);
/// A number that is not negative.
Error readNumber(const TextOption &Opt, std::optional<double> &To);
/// A fraction from 0 to below 1, such as "0.25%" or "0.0025".
Error readFraction(const TextOption &Opt, std::optional<double> &To);

/// Reads each KEY=VALUE. A value is a number or a boolean only if that would be
/// written the same way, so that a hash such as 12e34 stays text.
Expected<ScalarMap> readAssignments(const llvm::cl::list<std::string> &Opt);

/// Fails if both were given.
Error checkExclusive(const llvm::cl::Option &A, const llvm::cl::Option &B);

/// Whether \p A and \p B name one regular file, which need not exist yet.
bool isSameFile(StringRef A, StringRef B);

/// The first failure among \p Errors.
template <typename... Ts> Error firstError(Ts... Errors) {
  Error First = Error::success();
  auto Keep = [&](Error E) {
    if (First)
      return llvm::consumeError(std::move(E));
    First = std::move(E);
  };
  (Keep(std::move(Errors)), ...);
  return First;
}

} // namespace gpubench

#endif // GPUBENCH_TOOLS_COMMON_OPTIONVALUES_H
