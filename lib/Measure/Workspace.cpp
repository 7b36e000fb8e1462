//===- Workspace.cpp - The buffers of a case ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workspace.h"
#include "gpubench/Kernel/Npy.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <array>

using namespace gpubench;

ElementBits gpubench::poisonBits(Poison Which, ElementType Type) {
  ElementBits Mask = maskOf(Type);
  if (isFloat(Type))
    return Which == Poison::First ? Mask : Mask >> 1;
  return Mask &
         (Which == Poison::First ? 0xa5a5a5a5a5a5a5a5 : 0x5a5a5a5a5a5a5a5a);
}

ElementBits gpubench::encodeScalar(const Scalar &Value, ElementType Type) {
  double Number = Value.getNumber().value_or(0);
  if (isFloat(Type))
    return encodeFloat(Number, Type);
  if (std::optional<int64_t> Whole = Value.getInt())
    return static_cast<ElementBits>(*Whole);
  return static_cast<ElementBits>(Number);
}

static FillPattern patternFor(const Argument &Arg, uint64_t Seed) {
  const Initializer &Init = Arg.Init;
  FillPattern Pattern{.Bits = encodeScalar(Init.Low, Arg.Type)};
  if (Init.Method == Initializer::Kind::Iota)
    Pattern.Method = FillPattern::Kind::Iota;
  if (Init.Method == Initializer::Kind::Random) {
    Pattern.Method = FillPattern::Kind::Random;
    Pattern.NumChoices = encodeScalar(Init.High, Arg.Type) - Pattern.Bits + 1;
    Pattern.Low = Init.Low.getNumber().value_or(0);
    Pattern.High = Init.High.getNumber().value_or(0);
    Pattern.Seed = Seed;
  }
  return Pattern;
}

static std::array<ElementSpan, 2> guardsOf(const Workspace::Buffer &B) {
  char *Start = static_cast<char *>(B.Elements.Data);
  uint64_t Count = Workspace::GuardBytes / sizeOf(B.Arg.Type);
  return {ElementSpan{Start - Workspace::GuardBytes, Count, B.Arg.Type},
          ElementSpan{Start + B.Arg.sizeBytes(), Count, B.Arg.Type}};
}

/// An ordinary number that differs between buffers. A NaN would hide stray
/// updates, and a shared value would hide a copy from one guard to another.
static ElementBits guardBits(size_t BufferIndex, ElementType Type) {
  ElementBits Mask = maskOf(Type);
  ElementBits Mantissa = randomBits(0, BufferIndex) & (Mask >> 5);
  return (Mask & ~(Mask >> 1)) | ((Mask >> 2) & ~(Mask >> 5)) | Mantissa;
}

Error Workspace::add(const Argument &Arg) {
  auto Allocate = [&](uint64_t Bytes, DeviceMemory &Memory) {
    return addCaseContext("cannot allocate " +
                              formatQuantity(Arg.sizeBytes(), "B") + " for '" +
                              Arg.Name + "'",
                          Dev.allocate(Bytes).moveInto(Memory));
  };
  Buffer &B = Buffers.emplace_back(Arg);
  if (Error E = Allocate(B.guardedBytes(), B.Memory))
    return E;
  B.Elements = {.Count = Arg.Count, .Type = Arg.Type};
  B.placeAt(B.Memory.get());
  for (const ElementSpan &Guard : guardsOf(B))
    if (Error E =
            Dev.fill(Guard, {.Bits = guardBits(Buffers.size() - 1, Arg.Type)}))
      return E;
  if (Arg.Use == Role::InOut)
    return Allocate(Arg.sizeBytes(), B.Original);
  return Error::success();
}

const Workspace::Buffer *Workspace::find(StringRef Name) const {
  auto Named = llvm::find_if(
      Buffers, [&](const Buffer &B) { return B.Arg.Name == Name; });
  return Named == Buffers.end() ? nullptr : &*Named;
}

void Workspace::chooseStreams(const Workspace *Model) {
  auto Inputs = llvm::make_filter_range(
      Buffers, [](const Buffer &B) { return isInput(B.Arg); });
  for (Buffer &B : Inputs)
    if (const Buffer *Namesake = Model ? Model->find(B.Arg.Name) : nullptr)
      B.Stream = Namesake->Stream;
  // Inputs are numbered apart from the rest, so that a variant with one more
  // scratch buffer gets the same inputs.
  uint64_t Unused = 1;
  for (Buffer &B : Inputs) {
    if (B.Stream != 0)
      continue;
    while (llvm::any_of(
        Inputs, [&](const Buffer &Other) { return Other.Stream == Unused; }))
      ++Unused;
    B.Stream = Unused;
  }
}

Expected<std::unique_ptr<Workspace>> Workspace::create(Device &Dev,
                                                       ArrayRef<Argument> Args,
                                                       const Workspace *Model) {
  std::unique_ptr<Workspace> Space(new Workspace(Dev));
  for (const Argument &Arg : Args)
    if (Arg.isBuffer())
      if (Error E = Space->add(Arg))
        return E;
  Space->chooseStreams(Model);
  if (Error E = Space->initialize(/*Seed=*/0))
    return E;
  return Space;
}

bool Workspace::suits(ArrayRef<Argument> Args) const {
  return llvm::equal(
      llvm::make_filter_range(Args, std::mem_fn(&Argument::isBuffer)),
      llvm::map_range(Buffers, std::mem_fn(&Buffer::Arg)));
}

static bool isRandomInput(const Workspace::Buffer &B) {
  return isInput(B.Arg) && B.Arg.Init.Method == Initializer::Kind::Random;
}

bool Workspace::hasRandomInput() const {
  return llvm::any_of(Buffers, isRandomInput);
}

bool Workspace::needsRestoring() const {
  return llvm::any_of(Buffers,
                      [](const Buffer &B) { return B.Arg.Use == Role::InOut; });
}

Error Workspace::initialize(Buffer &B, uint64_t Seed) {
  B.Checksum.reset();
  ElementSpan Target = B.Elements;
  if (B.Original)
    Target.Data = B.Original.get();
  if (B.Arg.Init.Method != Initializer::Kind::File)
    return Dev.fill(Target, patternFor(B.Arg, randomBits(Seed, B.Stream)));
  Expected<std::string> Bytes =
      readNpy(B.Arg.Init.Path, B.Arg.Type, B.Arg.Count);
  if (!Bytes)
    return Bytes.takeError();
  return Dev.upload(Target.Data, Bytes->data(), Bytes->size());
}

Error Workspace::initialize(uint64_t Seed) {
  PresentSeed = Seed;
  for (Buffer &B : Buffers)
    if (B.Arg.Use != Role::Out)
      if (Error E = initialize(B, Seed))
        return E;
  return Error::success();
}

Error Workspace::renew() {
  PresentSeed = ++NewestSeed;
  if (Error E = poison(Poison::First))
    return E;
  return redraw();
}

Error Workspace::redraw() {
  for (Buffer &B : llvm::make_filter_range(Buffers, isRandomInput))
    if (Error E = initialize(B, PresentSeed))
      return E;
  return restore();
}

Error Workspace::restore() {
  for (const Buffer &B : Buffers)
    if (B.Original)
      if (Error E =
              Dev.copy(B.Elements.Data, B.Original.get(), B.Arg.sizeBytes()))
        return E;
  return Error::success();
}

Error Workspace::poison(Poison Which) {
  for (Buffer &B : Buffers)
    if (B.Arg.Use == Role::Out)
      if (Error E = B.Arg.IsPartial
                        ? initialize(B, /*Seed=*/0)
                        : Dev.fill(B.Elements,
                                   {.Bits = poisonBits(Which, B.Arg.Type)}))
        return E;
  return Error::success();
}

Expected<uint64_t> Workspace::checksum(const Buffer &B) const {
  // The last word may reach into the guard zone, which is checked first.
  ElementSpan Words{B.Elements.Data, llvm::divideCeil(B.Arg.sizeBytes(), 8),
                    ElementType::U64};
  Expected<ScanResult> Scan = Dev.scan(Words, {ElementTest::Kind::Checksum});
  if (!Scan)
    return Scan.takeError();
  return Scan->Checksum;
}

Error Workspace::seal() {
  for (Buffer &B : Buffers)
    if (B.Arg.Use == Role::In && !B.Checksum)
      if (Error E = checksum(B).moveInto(B.Checksum))
        return E;
  return Error::success();
}

Error Workspace::checkSeals() const {
  for (const Buffer &B : Buffers) {
    std::optional<uint64_t> Present;
    if (Error E = B.Checksum ? checksum(B).moveInto(Present) : Error::success())
      return E;
    if (Present != B.Checksum)
      return makeCaseError(ErrorKind::WrongResult,
                           "changed its input '" + B.Arg.Name +
                               "'; a buffer that is both read and written "
                               "needs the role 'inout'");
  }
  return Error::success();
}

Error Workspace::checkGuards() const {
  for (auto [Index, B] : llvm::enumerate(Buffers)) {
    for (const ElementSpan &Guard : guardsOf(B)) {
      Expected<ScanResult> Changed =
          Dev.scan(Guard, {.Bits = guardBits(Index, Guard.Type)});
      if (!Changed)
        return Changed.takeError();
      if (Changed->Count == 0)
        continue;
      bool IsBefore = Guard.Data < B.Elements.Data;
      auto First = static_cast<int64_t>(
          Changed->First + (IsBefore ? -Guard.Count : B.Arg.Count));
      return makeCaseError(
          ErrorKind::WrongResult,
          "wrote " + Twine(IsBefore ? "before the start" : "past the end") +
              " of '" + B.Arg.Name + "', which has " + Twine(B.Arg.Count) +
              " elements: first at index " + Twine(First) + ", " +
              Twine(Changed->Count) + " in all");
    }
  }
  return Error::success();
}
