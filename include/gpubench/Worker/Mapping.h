//===- Mapping.h - Structures as JSON ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Writes and reads as JSON the structures that Support/Fields.h says how to
/// describe.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_WORKER_MAPPING_H
#define GPUBENCH_WORKER_MAPPING_H

#include "gpubench/Record/RecordJSON.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Fields.h"
#include "gpubench/Worker/Protocol.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Base64.h"

namespace gpubench::protocol {

template <typename T>
concept Sequence =
    requires(T Value) { Value.begin(); } && !std::same_as<T, std::string>;

template <typename T>
concept Integer = std::integral<T> || std::is_enum_v<T>;

/// The last enumerator of each enum in a message. Receivers index tables by
/// them, so a number past it must not get through.
constexpr auto lastOf(BackendKind) { return BackendKind::HIP; }
constexpr auto lastOf(CacheMode) { return CacheMode::Warm; }
constexpr auto lastOf(ElementType) { return ElementType::F64; }
constexpr auto lastOf(ErrorKind) { return ErrorKind::Other; }
constexpr auto lastOf(Initializer::Kind) { return Initializer::Kind::File; }
constexpr auto lastOf(LoadKind) { return LoadKind::Sustained; }
constexpr auto lastOf(launcher::OutputMode) {
  return launcher::OutputMode::MergeWithErrors;
}
constexpr auto lastOf(Role) { return Role::Scratch; }
constexpr auto lastOf(TaskRole) { return TaskRole::Candidate; }
constexpr auto lastOf(TimerKind) { return TimerKind::Last; }

/// An entry of a ScalarMap. JSON alone would turn 1.0 into an integer.
struct NamedScalar {
  std::string Name;
  Scalar Value;
  bool IsFloat = false;
};

void mapFields(auto &IO, NamedScalar &V) {
  IO.field("name", V.Name);
  IO.field("value", V.Value);
  IO.field("is_float", V.IsFloat);
}

class Encoder {
public:
  explicit Encoder(std::string &Out) : W(Out) {}

  template <typename T> void field(StringRef Key, T &&Value) {
    W.key(Key);
    write(Value);
  }
  template <typename T> void field(StringRef Key, std::optional<T> &Value) {
    if (Value)
      field(Key, *Value);
  }

  void write(std::string &Value) { W.string(Value); }
  void write(bool &Value) { W.boolean(Value); }
  void write(double &Value) { W.number(Value); }
  void write(Scalar &Value) { W.scalar(Value); }
  void write(ScalarMap &Map) {
    std::vector<NamedScalar> Entries;
    for (const auto &[Name, Value] : Map)
      Entries.push_back({Name, Value, Value.kind() == Scalar::Kind::Float});
    write(Entries);
  }
  void write(Record &Value) { writeRecord(W, Value); }
  void write(Binary<std::string> &Value) {
    W.string(llvm::encodeBase64(Value.Data));
  }
  template <Sequence T> void write(Binary<T> &Values) {
    W.beginArray();
    for (const std::string &Value : Values.Data)
      W.string(llvm::encodeBase64(Value));
    W.endArray();
  }
  template <Integer T> void write(T &Value) {
    W.integer(static_cast<int64_t>(Value));
  }
  template <Sequence T> void write(T &Values) {
    W.beginArray();
    for (auto &Value : Values)
      write(Value);
    W.endArray();
  }
  template <typename T> void write(T &Value) {
    W.beginObject();
    mapFields(*this, Value);
    W.endObject();
  }

private:
  json::Writer W;
};

/// Keeps its first failure. A field that is absent keeps its default.
class Decoder {
public:
  explicit Decoder(const SourceText &Source) : Source(Source) {}

  Error takeError() { return std::move(Problem); }

  template <typename T> void field(StringRef Key, T &&Value) {
    if (const json::Node *Member = Object->find(Key))
      read(*Member, Value);
  }
  template <typename T> void field(StringRef Key, std::optional<T> &Value) {
    if (const json::Node *Member = Object->find(Key))
      read(*Member, Value.emplace());
  }

  void read(const json::Node &N, std::string &To) { set(N, To, N.getString()); }
  void read(const json::Node &N, bool &To) { set(N, To, N.getBool()); }
  void read(const json::Node &N, double &To) { set(N, To, N.getNumber()); }
  void read(const json::Node &N, Scalar &To) { set(N, To, N.getScalar()); }
  void read(const json::Node &N, ScalarMap &To) {
    std::vector<NamedScalar> Entries;
    read(N, Entries);
    for (const auto &[Name, Value, IsFloat] : Entries)
      To.set(Name, IsFloat ? Scalar(Value.getNumber().value_or(0)) : Value);
  }
  void read(const json::Node &N, Record &To) {
    keep(readRecord(N, Source).moveInto(To));
  }
  template <Sequence T> void read(const json::Node &N, Binary<T> &To) {
    for (const json::Node &Element : N.elements()) {
      Binary Value{To.Data.emplace_back()};
      read(Element, Value);
    }
  }
  void read(const json::Node &N, Binary<std::string> &To) {
    std::vector<char> Data;
    keep(llvm::decodeBase64(N.getString().value_or("?"), Data));
    To.Data.assign(Data.begin(), Data.end());
  }
  template <Integer T> void read(const json::Node &N, T &To) {
    std::optional<int64_t> Value = N.getInt();
    if constexpr (std::is_enum_v<T>)
      if (Value && (*Value < 0 || *Value > static_cast<int64_t>(lastOf(T()))))
        return keep(Source.error(N.offset(),
                                 "no choice has the number " + Twine(*Value)));
    set(N, To, Value);
  }
  template <Sequence T> void read(const json::Node &N, T &To) {
    if constexpr (requires { To.resize(0); })
      To.resize(N.elements().size());
    if (N.kind() != json::Node::Kind::Array || To.size() != N.elements().size())
      return reject(N);
    for (auto [Element, Value] : llvm::zip_equal(N.elements(), To))
      read(Element, Value);
  }
  template <typename T> void read(const json::Node &N, T &To) {
    if (N.kind() != json::Node::Kind::Object)
      return reject(N);
    const json::Node *Outer = std::exchange(Object, &N);
    mapFields(*this, To);
    Object = Outer;
  }

private:
  template <typename T, typename U>
  void set(const json::Node &N, T &To, std::optional<U> Value) {
    if (!Value)
      return reject(N);
    To = static_cast<T>(*Value);
  }

  void reject(const json::Node &N) {
    keep(Source.error(N.offset(), "did not expect " + N.kindName()));
  }

  void keep(Error E) {
    if (Problem)
      return llvm::consumeError(std::move(E));
    Problem = std::move(E);
  }

  const SourceText &Source;
  const json::Node *Object = nullptr;
  Error Problem = Error::success();
};

} // namespace gpubench::protocol

#endif // GPUBENCH_WORKER_MAPPING_H
