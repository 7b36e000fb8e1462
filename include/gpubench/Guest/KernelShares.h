//===- KernelShares.h - Which kernels a call runs ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_GUEST_KERNELSHARES_H
#define GPUBENCH_GUEST_KERNELSHARES_H

#include "gpubench/Support/Scalar.h"

namespace gpubench::python {

/// The name of a kernel without its template arguments and parameters, which
/// for a library's kernel fill many lines.
std::string shortenKernelName(const std::string &Symbol);

void addKernelTime(ScalarMap &TimesNs, StringRef Name, double Ns);

/// Such as "gemm 93%, relu 7%", with the largest share first.
std::string describeKernelShares(const ScalarMap &TimesNs);

} // namespace gpubench::python

#endif // GPUBENCH_GUEST_KERNELSHARES_H
