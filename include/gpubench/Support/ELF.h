//===- ELF.h - Tables of a GPU's binary -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads the 64-bit ELF files that GPUs' compilers make. What lies beyond the
/// end of a file reads as empty.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SUPPORT_ELF_H
#define GPUBENCH_SUPPORT_ELF_H

#include "gpubench/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"
#include <cstring>
#include <elf.h>
#include <vector>

namespace gpubench {

class ELFImage {
public:
  /// \p Image must outlive this.
  explicit ELFImage(StringRef Image) : Image(Image) {
    if (Image.size() < sizeof(Header) || !Image.starts_with(ELFMAG))
      return;
    std::memcpy(&Header, Image.data(), sizeof(Header));
    Sections = split<Elf64_Shdr>(
        Image.substr(Header.e_shoff, Header.e_shnum * sizeof(Elf64_Shdr)));
  }

  const Elf64_Ehdr &header() const { return Header; }
  const std::vector<Elf64_Shdr> &sections() const { return Sections; }
  StringRef contents(const Elf64_Shdr &Section) const {
    return Image.substr(Section.sh_offset, Section.sh_size);
  }
  template <typename T> std::vector<T> entries(const Elf64_Shdr &Table) const {
    return split<T>(contents(Table));
  }
  StringRef nameOf(const Elf64_Shdr &Section) const {
    return text(Header.e_shstrndx, Section.sh_name);
  }
  StringRef nameOf(const Elf64_Sym &Symbol, const Elf64_Shdr &Table) const {
    return text(Table.sh_link, Symbol.st_name);
  }

private:
  template <typename T> static std::vector<T> split(StringRef Bytes) {
    std::vector<T> Entries(Bytes.size() / sizeof(T));
    if (!Entries.empty())
      std::memcpy(Entries.data(), Bytes.data(), Entries.size() * sizeof(T));
    return Entries;
  }
  StringRef text(size_t Section, size_t Offset) const {
    if (Section >= Sections.size())
      return "";
    return contents(Sections[Section]).substr(Offset).split('\0').first;
  }

  StringRef Image;
  std::vector<Elf64_Shdr> Sections;
  Elf64_Ehdr Header = {};
};

} // namespace gpubench

#endif // GPUBENCH_SUPPORT_ELF_H
