//===- CodeObject.cpp - Reading AMD's code objects ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Follows a dynamic relocation from one symbol to another.
///
//===----------------------------------------------------------------------===//

#include "CodeObject.h"
#include "gpubench/Support/ELF.h"
#include "llvm/ADT/STLExtras.h"
#include <vector>

using namespace gpubench;

namespace {
struct DynamicTables {
  explicit DynamicTables(StringRef Image);

  StringRef nameOf(const Elf64_Sym &Symbol) const {
    return File.nameOf(Symbol, SymbolTable);
  }
  const Elf64_Sym *find(StringRef Name) const {
    auto Match = llvm::find_if(
        Symbols, [&](const Elf64_Sym &S) { return nameOf(S) == Name; });
    return Match == Symbols.end() ? nullptr : &*Match;
  }
  /// The address that the loader stores at \p Place, or 0.
  uint64_t targetAt(uint64_t Place) const {
    for (const Elf64_Rela &R : Relocations)
      if (size_t Index = ELF64_R_SYM(R.r_info);
          R.r_offset == Place && Index < Symbols.size())
        return Symbols[Index].st_value + R.r_addend;
    return 0;
  }

  ELFImage File;
  Elf64_Shdr SymbolTable = {};
  std::vector<Elf64_Sym> Symbols;
  std::vector<Elf64_Rela> Relocations;
};
} // namespace

DynamicTables::DynamicTables(StringRef Image) : File(Image) {
  for (const Elf64_Shdr &S : File.sections()) {
    if (S.sh_type == SHT_RELA && S.sh_flags & SHF_ALLOC)
      Relocations = File.entries<Elf64_Rela>(S);
    if (S.sh_type == SHT_DYNSYM) {
      Symbols = File.entries<Elf64_Sym>(S);
      SymbolTable = S;
    }
  }
}

StringRef hip::findPointedKernel(StringRef Image, StringRef Pointer) {
  DynamicTables Tables(Image);
  const Elf64_Sym *Variable = Tables.find(Pointer);
  uint64_t Target = Variable ? Tables.targetAt(Variable->st_value) : 0;
  // Only a kernel has a descriptor.
  for (const Elf64_Sym &S : Tables.Symbols)
    if (S.st_value == Target && Tables.find((Tables.nameOf(S) + ".kd").str()))
      return Tables.nameOf(S);
  return "";
}
