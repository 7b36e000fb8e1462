//===- Scalar.cpp - Dynamically typed values ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Support/Scalar.h"
#include "gpubench/Support/Number.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

using namespace gpubench;

Scalar Scalar::infer(StringRef Text) {
  if (Text == "true" || Text == "false")
    return Text == "true";

  StringRef Number = Text;
  if (!Number.starts_with("+-"))
    Number.consume_front("+");
  // As a number, a label such as "007" would lose its zeros.
  if (Number.size() > 1 && Number[0] == '0' && llvm::isDigit(Number[1]))
    return Text;
  if (std::optional<int64_t> Int = parseInteger(Number))
    return *Int;
  if (std::optional<double> Float = parseFloat(Number))
    return *Float;
  return Text;
}

std::optional<bool> Scalar::getBool() const {
  if (const auto *Value = std::get_if<bool>(&Storage))
    return *Value;
  return std::nullopt;
}

std::optional<int64_t> Scalar::getInt() const {
  if (const auto *Value = std::get_if<int64_t>(&Storage))
    return *Value;
  if (const auto *Value = std::get_if<double>(&Storage))
    return exactInteger(*Value);
  return std::nullopt;
}

std::optional<double> Scalar::getNumber() const {
  if (const auto *Value = std::get_if<int64_t>(&Storage))
    return static_cast<double>(*Value);
  if (const auto *Value = std::get_if<double>(&Storage))
    return *Value;
  return std::nullopt;
}

std::optional<StringRef> Scalar::getString() const {
  if (const auto *Value = std::get_if<std::string>(&Storage))
    return StringRef(*Value);
  return std::nullopt;
}

std::string Scalar::str() const {
  switch (kind()) {
  case Kind::Null:
    return "null";
  case Kind::Bool:
    return std::get<bool>(Storage) ? "true" : "false";
  case Kind::Int:
    return std::to_string(std::get<int64_t>(Storage));
  case Kind::Float:
    return formatNumber(std::get<double>(Storage));
  case Kind::String:
    return std::get<std::string>(Storage);
  }
  llvm_unreachable("unknown kind of scalar");
}

bool Scalar::operator==(const Scalar &Other) const {
  if (kind() == Other.kind())
    return Storage == Other.Storage;
  // Comparing as floats would confuse integers beyond 2^53.
  std::optional<int64_t> Whole = getInt();
  return Whole && Whole == Other.getInt();
}

const Scalar *ScalarMap::find(StringRef Key) const {
  for (const auto &[Name, Value] : Entries)
    if (Name == Key)
      return &Value;
  return nullptr;
}

std::string ScalarMap::text(StringRef Key) const {
  const Scalar *Value = find(Key);
  return Value ? Value->str() : "";
}

void ScalarMap::set(StringRef Key, Scalar Value) {
  for (auto &[Name, Old] : Entries) {
    if (Name == Key) {
      Old = std::move(Value);
      return;
    }
  }
  append(Key, std::move(Value));
}

void ScalarMap::merge(const ScalarMap &Other) {
  for (const auto &[Name, Value] : Other)
    set(Name, Value);
}

void ScalarMap::erase(StringRef Key) {
  auto Found =
      llvm::find_if(Entries, [Key](const Entry &E) { return E.first == Key; });
  if (Found != Entries.end())
    Entries.erase(Found);
}

std::string ScalarMap::str() const {
  std::string Text;
  for (const auto &[Name, Value] : Entries) {
    if (!Text.empty())
      Text += ' ';
    Text += Name + '=' + Value.str();
  }
  return Text;
}

bool ScalarMap::operator==(const ScalarMap &Other) const {
  return size() == Other.size() && llvm::all_of(Entries, [&](const Entry &E) {
           const Scalar *Value = Other.find(E.first);
           return Value && *Value == E.second;
         });
}
