//===- KernelLog.cpp - The kernels of an operation ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Sampling/KernelLog.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace gpubench;

void KernelLog::add(const KernelRuns &More) {
  auto [Known, IsNew] =
      ByKind.try_emplace({More.Name, More.Uses ? More.Uses->Blocks : 0}, More);
  if (IsNew)
    return;
  Known->second.TotalNs += More.TotalNs;
  Known->second.Count += More.Count;
  Known->second.OverlapNs += More.OverlapNs;
}

std::vector<KernelRuns> KernelLog::entries() const {
  std::vector<KernelRuns> All;
  llvm::copy(llvm::make_second_range(ByKind), std::back_inserter(All));
  return All;
}

const KernelRuns *KernelLog::longest() const {
  const KernelRuns *Longest = nullptr;
  for (const KernelRuns &Runs : llvm::make_second_range(ByKind))
    if (Runs.Uses && (!Longest || Runs.meanNs() > Longest->meanNs()))
      Longest = &Runs;
  return Longest;
}

double KernelLog::totalNs(bool OnlyCopies) const {
  double Ns = 0;
  for (const KernelRuns &Runs : llvm::make_second_range(ByKind))
    Ns += OnlyCopies && Runs.Uses ? 0 : Runs.TotalNs;
  return Ns;
}

/// Without its template arguments and parameters, which for a library's kernel
/// fill many lines.
static std::string baseNameOf(const std::string &Symbol) {
  llvm::ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()) || !Parts.isFunction())
    return Symbol;
  using Text = std::unique_ptr<char, llvm::FreeDeleter>;
  Text Scope(Parts.getFunctionDeclContextName(nullptr, nullptr)),
      Name(Parts.getFunctionBaseName(nullptr, nullptr));
  StringRef Outer = StringRef(Scope.get()).split('<').first.split("::(").first;
  return (Outer + (Outer.empty() ? "" : "::") + Name.get()).str();
}

std::string KernelLog::describeShares() const {
  std::map<std::string, double> TimesNs;
  for (const KernelRuns &Runs : llvm::make_second_range(ByKind))
    TimesNs[baseNameOf(Runs.Name)] += Runs.TotalNs;
  std::vector<std::pair<double, StringRef>> Kernels;
  for (const auto &[Name, Ns] : TimesNs)
    Kernels.emplace_back(Ns, Name);
  double TotalNs = totalNs();
  llvm::sort(Kernels, std::greater<>());
  std::vector<std::string> Shares;
  for (auto [Ns, Name] : Kernels)
    Shares.push_back(llvm::formatv("{0} {1:F1}%", Name, 100 * Ns / TotalNs));
  return llvm::join(Shares, ", ");
}
