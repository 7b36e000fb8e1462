//===- Artifact.cpp - The format of an artifact ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A line with the version, a line with a checksum and a size, and then the
/// compressed fields.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Compile/Artifact.h"
#include "CacheEntry.h"
#include "Hasher.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Fields.h"
#include "llvm/Support/Compression.h"

using namespace gpubench;
namespace zlib = llvm::compression::zlib;

static constexpr StringLiteral Magic = "gpubench-artifact ";

void ArtifactID::add(const Twine &Name, const Twine &Value) {
  Ingredients.push_back({Name.str(), Value.str()});
}

void ArtifactID::addFile(StringRef Name, StringRef Contents) {
  add("'" + Name + "'", Hasher().add(Contents).finish());
}

StringRef gpubench::wrapperVersion() { return "2"; }

std::optional<BackendKind> gpubench::backendOfTarget(StringRef Target) {
  if (Target.starts_with("sm_") || Target.starts_with("compute_"))
    return BackendKind::CUDA;
  if (Target.starts_with("gfx"))
    return BackendKind::HIP;
  return std::nullopt;
}

std::vector<std::string> gpubench::targetsOf(BackendKind Backend,
                                             ArrayRef<std::string> Targets) {
  std::vector<std::string> Own;
  for (const std::string &Target : Targets)
    if (backendOfTarget(Target) == Backend)
      Own.push_back(Target);
  return Own;
}

namespace gpubench {

static void mapFields(auto &IO, Ingredient &V) {
  IO.field("name", V.Name);
  IO.field("value", V.Value);
}

static void mapFields(auto &IO, PackedFile &V) {
  IO.field("path", V.Path);
  IO.field("is_link", V.IsLink);
  IO.field("mode", V.Mode);
  IO.field("contents", Binary{V.Contents});
}

static void mapFields(auto &IO, Artifact &V) {
  IO.field("subject", V.ID.Subject);
  IO.field("case", V.ID.Case);
  IO.field("variant", V.ID.Variant);
  IO.field("ingredients", V.ID.Ingredients);
  IO.field("targets", V.Targets);
  IO.field("features", V.Features);
  IO.field("failure_kind", V.FailureKind);
  IO.field("failure_message", V.FailureMessage);
  IO.field("kernel", V.Kernel);
  IO.field("files", V.Files);
}

} // namespace gpubench

void Artifact::fail(const Failure &Cause) {
  FailureKind = Cause.kindName();
  FailureMessage = Cause.Message;
}

std::optional<Failure> Artifact::failure() const {
  if (FailureKind.empty())
    return std::nullopt;
  return Failure{parseErrorKind(FailureKind).value_or(ErrorKind::Compile),
                 FailureMessage};
}

std::string Artifact::encode() const {
  PackedEncoder Out;
  Out.write(*this);
  SmallVector<uint8_t, 0> Packed;
  zlib::compress(llvm::arrayRefFromStringRef(Out.Output), Packed);
  std::string Body = " " + llvm::utostr(Out.Output.size()) + "\n";
  Body += llvm::toStringRef(Packed);
  return (Magic + Twine(FormatVersion) + "\n" + Hasher().add(Body).finish() +
          Body)
      .str();
}

Expected<Artifact> Artifact::decode(StringRef Bytes, StringRef Path) {
  auto Damaged = [&](StringRef Why) {
    return makeError("damaged artifact '" + Path + "': " + Why +
                     "; copy or build it again");
  };
  unsigned Version = 0;
  if (!Bytes.consume_front(Magic) || Bytes.consumeInteger(10, Version) ||
      Version == 0 || !Bytes.consume_front("\n"))
    return Damaged("it does not start as an artifact does");
  if (Version > FormatVersion)
    return makeError("newer-format artifact '" + Path + "': it has version " +
                     Twine(Version) + ", and this gpubench reads version " +
                     Twine(FormatVersion) + "; upgrade it");

  StringRef Body = Bytes.substr(Hasher::Digits);
  if (!Bytes.starts_with(Hasher().add(Body).finish()))
    return Damaged("its checksum does not match");

  // No stream of deflate expands by more.
  constexpr size_t MaxRatio = 1032;
  size_t Size = 0;
  SmallVector<uint8_t, 0> Fields;
  if (!Body.consume_front(" ") || Body.consumeInteger(10, Size) ||
      !Body.consume_front("\n") || Size / MaxRatio > Body.size() ||
      llvm::errorToBool(
          zlib::decompress(llvm::arrayRefFromStringRef(Body), Fields, Size)))
    return Damaged("it cannot be decompressed");

  static constexpr StringRef SinceVersion2[] = {"matrix_type"};
  PackedDecoder In(llvm::toStringRef(Fields),
                   Version < 2 ? SinceVersion2 : ArrayRef<StringRef>());
  Artifact Result;
  In.read(Result);
  if (!In.succeeded())
    return Damaged("its fields cannot be read");
  return Result;
}
