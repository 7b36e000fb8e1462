//===- KernelShares.cpp - Which kernels a call runs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Guest/KernelShares.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace gpubench;
using namespace gpubench::python;

std::string python::shortenKernelName(const std::string &Symbol) {
  llvm::ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()) || !Parts.isFunction())
    return Symbol;
  using Text = std::unique_ptr<char, llvm::FreeDeleter>;
  Text Scope(Parts.getFunctionDeclContextName(nullptr, nullptr)),
      Name(Parts.getFunctionBaseName(nullptr, nullptr));
  StringRef Outer = StringRef(Scope.get()).split('<').first.split("::(").first;
  return (Outer + (Outer.empty() ? "" : "::") + Name.get()).str();
}

void python::addKernelTime(ScalarMap &TimesNs, StringRef Name, double Ns) {
  const Scalar *Before = TimesNs.find(Name);
  TimesNs.set(Name, Ns + (Before ? Before->getNumber().value_or(0) : 0));
}

std::string python::describeKernelShares(const ScalarMap &TimesNs) {
  std::vector<std::pair<double, StringRef>> Kernels;
  double TotalNs = 0;
  for (const auto &[Name, Ns] : TimesNs)
    TotalNs += Kernels.emplace_back(Ns.getNumber().value_or(0), Name).first;
  llvm::sort(Kernels, std::greater<>());
  std::vector<std::string> Shares;
  for (auto [Ns, Name] : Kernels)
    Shares.push_back(llvm::formatv("{0} {1:F1}%", Name, 100 * Ns / TotalNs));
  return llvm::join(Shares, ", ");
}
