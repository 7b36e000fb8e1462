//===- CacheEntry.cpp - One file of the compile cache ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An entry is a checksum followed by its packed fields.
///
//===----------------------------------------------------------------------===//

#include "CacheEntry.h"
#include "Hasher.h"
#include "gpubench/Support/Fields.h"

using namespace gpubench;

namespace gpubench {
static void mapFields(auto &IO, CacheEntry &V) {
  IO.field("dependencies", V.Dependencies);
  IO.field("dependency_hash", V.DependencyHash);
  IO.field("kernel", V.Kernel);
  IO.field("remarks", V.Remarks);
}
} // namespace gpubench

static std::string checksum(StringRef Key, StringRef Fields) {
  return Hasher().add(Key).add(Fields).finish();
}

std::string CacheEntry::encode(StringRef Key) const {
  PackedEncoder Out;
  Out.write(*this);
  return checksum(Key, Out.Output) + Out.Output;
}

std::optional<CacheEntry> CacheEntry::decode(StringRef Bytes, StringRef Key) {
  StringRef Fields = Bytes.substr(Hasher::Digits);
  if (!Bytes.starts_with(checksum(Key, Fields)))
    return std::nullopt;
  PackedDecoder In(Fields);
  CacheEntry Entry;
  In.read(Entry);
  if (!In.succeeded())
    return std::nullopt;
  return Entry;
}
