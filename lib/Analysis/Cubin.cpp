//===- Cubin.cpp - What ptxas knows of a kernel ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The sections ".nv.info" and ".nv.info.SYMBOL" are lists of attributes, as
/// "cuobjdump -elf" prints them. Each starts with a byte for its format, a byte
/// for its kind, and two for either its value or the size of what follows.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Analysis/Cubin.h"
#include "gpubench/Support/ELF.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/DataExtractor.h"

using namespace gpubench;

namespace {
enum Attribute : uint8_t {
  MinStackSize = 0x12,
  MaxRegisterCount = 0x1b,
  RegisterCount = 0x2f,
};
} // namespace

/// Gives \p Visit each attribute's kind, and its value as far as that is two
/// words. A value in the header is the first.
static void
forEachAttribute(StringRef List,
                 function_ref<void(uint8_t, uint32_t, uint32_t)> Visit) {
  constexpr uint8_t SizedFormat = 4;
  while (List.size() >= 4) {
    llvm::DataExtractor Data(List, /*IsLittleEndian=*/true, /*AddressSize=*/8);
    uint64_t Offset = 0;
    bool IsSized = Data.getU8(&Offset) == SizedFormat;
    uint8_t Kind = Data.getU8(&Offset);
    uint16_t Short = Data.getU16(&Offset);
    List = List.substr(Offset + (IsSized ? Short : 0));
    uint32_t First = IsSized ? Data.getU32(&Offset) : Short;
    Visit(Kind, First, Data.getU32(&Offset));
  }
}

/// Such as 90 for sm_90. Version 8 of the format has moved it up by a byte.
static uint8_t architectureOf(const Elf64_Ehdr &Header) {
  return Header.e_flags >> (Header.e_ident[EI_ABIVERSION] < 8 ? 0 : 8);
}

llvm::StringMap<Footprint> gpubench::readCubin(StringRef Cubin) {
  ELFImage File(Cubin);
  auto FindSection = [&](StringRef Name) -> const Elf64_Shdr * {
    auto Match = llvm::find_if(File.sections(), [&](const Elf64_Shdr &S) {
      return File.nameOf(S) == Name;
    });
    return Match == File.sections().end() ? nullptr : &*Match;
  };
  const Elf64_Shdr *Table = FindSection(".symtab"),
                   *Common = FindSection(".nv.info");
  llvm::StringMap<Footprint> Kernels;
  if (!Table || !Common)
    return Kernels;

  auto Symbols = File.entries<Elf64_Sym>(*Table);
  forEachAttribute(File.contents(*Common),
                   [&](uint8_t Kind, uint32_t Symbol, uint32_t Value) {
                     if (Symbol >= Symbols.size())
                       return;
                     StringRef Name = File.nameOf(Symbols[Symbol], *Table);
                     if (Kind == RegisterCount)
                       Kernels[Name].Registers = Value;
                     // With recursion, no size is known.
                     if (Kind == MinStackSize && Value != UINT32_MAX)
                       Kernels[Name].LocalBytes = Value;
                   });

  // From sm_90 on, a kernel's shared memory starts with the driver's.
  uint64_t Reserved = architectureOf(File.header()) >= 90 ? 1024 : 0;
  for (const Elf64_Shdr &Section : File.sections()) {
    StringRef Name = File.nameOf(Section);
    bool IsShared = Name.consume_front(".nv.shared.");
    auto Owner = IsShared || Name.consume_front(".nv.info.")
                     ? Kernels.find(Name)
                     : Kernels.end();
    if (Owner == Kernels.end())
      continue;
    if (IsShared)
      Owner->second.SharedBytes =
          Section.sh_size - std::min(Reserved, Section.sh_size);
    else
      forEachAttribute(File.contents(Section),
                       [&](uint8_t Kind, uint32_t Value, uint32_t) {
                         if (Kind == MaxRegisterCount)
                           Owner->second.RegisterCap = Value;
                       });
  }
  return Kernels;
}
