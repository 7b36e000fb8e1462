//===- TestSupport.h - Helpers for the unit tests ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns Error and Expected into things that GoogleTest can check.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_UNITTESTS_TESTSUPPORT_H
#define GPUBENCH_UNITTESTS_TESTSUPPORT_H

#include "gpubench/Support/Error.h"
#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace gpubench {

/// The message of \p E, or "" for success.
inline std::string errorText(Error E) { return llvm::toString(std::move(E)); }

template <typename T> std::string errorText(Expected<T> Result) {
  return errorText(Result.takeError());
}

/// The value of \p Result. An error ends the test program with its message.
template <typename T> T unwrap(Expected<T> Result) {
  if (!Result)
    llvm::report_fatal_error(Result.takeError(), /*gen_crash_diag=*/false);
  return std::move(*Result);
}

} // namespace gpubench

/// For a test of a rate or a large size, whose code other tests run too.
#ifdef GPUBENCH_CHECK_EXPECTED
#define SKIP_IF_SANITIZED() GTEST_SKIP() << "it is slow under the sanitizers"
#else
#define SKIP_IF_SANITIZED() (void)0
#endif

#endif // GPUBENCH_UNITTESTS_TESTSUPPORT_H
