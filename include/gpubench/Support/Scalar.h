//===- Scalar.h - Values of parameters and expressions ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The one dynamically typed value, and an ordered map of them.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_SUPPORT_SCALAR_H
#define GPUBENCH_SUPPORT_SCALAR_H

#include "gpubench/Support/LLVM.h"
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace gpubench {

/// Null, a boolean, a 64-bit integer, a float or a string.
class Scalar {
public:
  enum class Kind : uint8_t { Null, Bool, Int, Float, String };

  Scalar() = default;
  Scalar(bool V) : Storage(V) {}
  template <std::integral T> Scalar(T V) : Storage(static_cast<int64_t>(V)) {}
  Scalar(double V) : Storage(V) {}
  Scalar(std::string V) : Storage(std::move(V)) {}
  Scalar(StringRef V) : Storage(V.str()) {}
  Scalar(const char *V) : Storage(std::string(V)) {}

  /// Reads text as people type it: true, false, a finite number, or else the
  /// text itself as a string. Digits with a leading zero stay text.
  static Scalar infer(StringRef Text);
  /// The same, but only if the value would be written as \p Text again, so that
  /// a hash such as 12e34 stays text.
  static Scalar inferExactly(StringRef Text) {
    Scalar Value = infer(Text);
    return Value.str() == Text ? Value : Text;
  }

  Kind kind() const { return static_cast<Kind>(Storage.index()); }
  bool isNull() const { return kind() == Kind::Null; }

  std::optional<bool> getBool() const;
  /// An integer, or a float that holds one exactly.
  std::optional<int64_t> getInt() const;
  /// An integer or a float.
  std::optional<double> getNumber() const;
  std::optional<StringRef> getString() const;

  /// The value as text, with no quotes around a string. A float takes the
  /// shortest form that reads back exactly.
  std::string str() const;

  /// Numbers are equal by value, so 1024 equals 1024.0.
  bool operator==(const Scalar &Other) const;

private:
  std::variant<std::monostate, bool, int64_t, double, std::string> Storage;
};

/// A small map that keeps its keys in the order in which they were added.
class ScalarMap {
public:
  using Entry = std::pair<std::string, Scalar>;

  ScalarMap() = default;
  ScalarMap(std::initializer_list<Entry> Init) : Entries(Init) {}

  /// Returns null if \p Key is absent.
  const Scalar *find(StringRef Key) const;
  /// The str() of its value, or "" if \p Key is absent.
  std::string text(StringRef Key) const;
  /// Adds \p Key, or replaces its value in place.
  void set(StringRef Key, Scalar Value);
  /// Adds \p Key, which must be absent, without searching for it.
  void append(StringRef Key, Scalar Value) {
    Entries.emplace_back(Key, std::move(Value));
  }
  /// Calls set() for each entry of \p Other.
  void merge(const ScalarMap &Other);
  void erase(StringRef Key);
  void reserve(size_t Size) { Entries.reserve(Size); }

  auto begin() const { return Entries.begin(); }
  auto end() const { return Entries.end(); }
  size_t size() const { return Entries.size(); }
  bool empty() const { return Entries.empty(); }

  /// "n=1024 T=float", for messages and tables.
  std::string str() const;

  /// The order of the keys does not matter.
  bool operator==(const ScalarMap &Other) const;

private:
  std::vector<Entry> Entries;
};

} // namespace gpubench

#endif // GPUBENCH_SUPPORT_SCALAR_H
