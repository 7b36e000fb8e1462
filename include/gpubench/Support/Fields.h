//===- Fields.h - Writes and reads structures -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A structure is described once, by a function mapFields(IO &, T &) in its
/// namespace that calls IO::field(Key, Member) for each member. The same
/// description then writes and reads it: as JSON in a worker's messages, and in
/// the packed form here in files.
///
/// The packed form has no keys. A string is "<length>:<bytes>", a flag is '0'
/// or '1', a count is the string of its digits, and a list ends with ';'. Other
/// plain data is the string of its bytes, which means something only to the
/// same build on the same machine.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SUPPORT_FIELDS_H
#define GPUBENCH_SUPPORT_FIELDS_H

#include "gpubench/Support/LLVM.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>
#include <map>
#include <vector>

namespace gpubench {

/// Marks a string, or a list of them, as holding any bytes and not text.
template <typename T> struct Binary {
  T &Data;
};
template <typename T> Binary(T &) -> Binary<T>;

template <typename T>
concept PlainData = std::is_trivially_copyable_v<T> && !std::integral<T>;

class PackedEncoder {
public:
  std::string Output;

  void field(StringRef, const auto &Value) { write(Value); }

  void write(const std::string &Text) {
    writeArray(ArrayRef(Text.data(), Text.size()));
  }
  void write(const Binary<std::string> &Text) { write(Text.Data); }
  void write(bool Flag) { Output += Flag ? '1' : '0'; }
  template <typename T> void write(const std::vector<T> &List) {
    if constexpr (PlainData<T>)
      return writeArray(ArrayRef(List));
    for (const T &Item : List)
      write(Item);
    Output += ';';
  }
  template <typename... Ts> void write(const std::map<Ts...> &Map) {
    for (const auto &[Key, Value] : Map) {
      write(Key);
      write(Value);
    }
    Output += ';';
  }
  template <typename T> void write(const T &Value) {
    if constexpr (std::unsigned_integral<T>)
      write(llvm::utostr(Value));
    else if constexpr (PlainData<T>)
      writeArray(ArrayRef(Value));
    else // The description is also for reading, and so cannot take a const.
      mapFields(*this, const_cast<T &>(Value));
  }

private:
  template <typename T> void writeArray(ArrayRef<T> Items) {
    size_t Size = Items.size() * sizeof(T);
    Output.append(llvm::utostr(Size)).append(":");
    Output.append(reinterpret_cast<const char *>(Items.data()), Size);
  }
};

class PackedDecoder {
public:
  /// The fields with the keys \p Absent are newer than \p Input, and keep their
  /// defaults.
  explicit PackedDecoder(StringRef Input, ArrayRef<StringRef> Absent = {})
      : Rest(Input), Absent(Absent) {}

  /// Whether all was read, and was as its description says.
  bool succeeded() const { return !Failed && Rest.empty(); }

  void field(StringRef Key, auto &&Value) {
    if (!llvm::is_contained(Absent, Key))
      read(Value);
  }

  void read(std::string &Text) { Text = takeString(); }
  void read(Binary<std::string> &Text) { read(Text.Data); }
  void read(bool &Flag) {
    Flag = Rest.consume_front("1");
    Failed |= !Flag && !Rest.consume_front("0");
  }
  template <typename T> void read(std::vector<T> &List) {
    if constexpr (PlainData<T>) {
      StringRef Items = takeString();
      List.resize(Items.size() / sizeof(T));
      copy(Items, MutableArrayRef(List));
    } else {
      while (hasItem())
        read(List.emplace_back());
    }
  }
  template <typename K, typename... Ts> void read(std::map<K, Ts...> &Map) {
    for (K Key{}; hasItem(); read(Map[Key]))
      read(Key);
  }
  template <typename T> void read(T &Value) {
    if constexpr (std::unsigned_integral<T>)
      Failed |= !llvm::to_integer(takeString(), Value, 10);
    else if constexpr (PlainData<T>)
      copy(takeString(), MutableArrayRef(Value));
    else
      mapFields(*this, Value);
  }

private:
  bool hasItem() { return !Failed && !Rest.consume_front(";"); }
  StringRef takeString() {
    size_t Size = 0;
    Failed |= Rest.consumeInteger(10, Size) || !Rest.consume_front(":") ||
              Size > Rest.size();
    return std::exchange(Rest, Rest.substr(Size)).take_front(Size);
  }
  template <typename T> void copy(StringRef From, MutableArrayRef<T> To) {
    Failed |= From.size() != To.size() * sizeof(T);
    if (!Failed)
      std::ranges::copy(From, reinterpret_cast<char *>(To.data()));
  }

  StringRef Rest;
  ArrayRef<StringRef> Absent;
  bool Failed = false;
};

} // namespace gpubench

#endif // GPUBENCH_SUPPORT_FIELDS_H
