//===- Replayer.cpp - Launches that a program has captured ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Measure/Replayer.h"
#include "gpubench/Kernel/TypeNames.h"
#include "gpubench/Measure/Tolerance.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include <cmath>
#include <deque>

using namespace gpubench;

class Replayer::LaunchTarget final : public Target {
public:
  LaunchTarget(Replayer &Owner, const CapturedLaunch &Launch)
      : Owner(Owner), Dev(Owner.Dev), Launch(Launch) {}

  Error prepare() override;
  TargetTraits traits() override {
    return {.NeedsReset = llvm::any_of(Launch.Buffers,
                                       [](const CapturedBuffer &B) {
                                         return B.IsWritten && B.IsRead;
                                       }),
            .Kernel = Kernel->footprint()};
  }
  Error reset() override { return restore(/*OnlyIfRead=*/true); }
  Error launch(uint64_t Calls) override {
    return Kernel->launch(Pointers, Calls);
  }
  /// A race has a second chance to show.
  Expected<std::string> compareOutputs() override {
    return runChecked(/*SetsRight=*/false);
  }

  void annotate(Record &R) const override {
    R.Context.set("verified", Launch.Authority);
  }

private:
  /// What follows each copy, so that a write beyond its end shows.
  static constexpr size_t GuardBytes = 4096;
  static constexpr uint8_t GuardValue = 0xa5;

  /// Where a buffer's three versions lie.
  struct Place {
    Mapping *First = nullptr;
    char *Used = nullptr, *Right = nullptr;
  };

  Error placeBuffers();
  Error bindParameters();
  Error restore(bool OnlyIfRead);
  Expected<std::string> runChecked(bool SetsRight);
  Expected<std::string> findChangedInput();
  Expected<std::string> findOverrun();
  Tolerance toleranceFor(ElementType Type) const;
  Expected<std::string> compare(const CapturedOutput &Out);

  Replayer &Owner;
  Device &Dev;
  const CapturedLaunch &Launch;
  std::unique_ptr<LoadedKernel> Kernel;
  std::vector<Place> Places;
  std::vector<DeviceMemory> Scratch;
  std::vector<std::string> Values;
  std::vector<void *> Pointers;
};

Expected<Replayer::Mapping &> Replayer::map(const SharedBlock &Block) {
  Mapping &Known = Mapped[Block.Handle];
  if (!Known.Memory)
    if (Error E = Dev.attach(Block.Handle, Block.Bytes).moveInto(Known.Memory))
      return E;
  return Known;
}

Error Replayer::LaunchTarget::placeBuffers() {
  Places.assign(Launch.Buffers.size(), {});
  for (auto [Index, B, Where] : llvm::enumerate(Launch.Buffers, Places)) {
    Expected<Mapping &> First = Owner.map(B.First);
    if (!First)
      return First.takeError();
    DeviceMemory &Used = B.IsWritten ? Owner.Copies[Index] : First->Memory;
    if (!Used)
      if (Error E = Dev.allocate(B.First.Bytes + GuardBytes).moveInto(Used))
        return addCaseContext("cannot copy '" + B.Name + "'", std::move(E));
    Where = {&*First, static_cast<char *>(Used.get())};
    if (B.IsWritten)
      if (Error E = Dev.fill(
              {Where.Used + B.First.Bytes, GuardBytes, ElementType::U8},
              {.Bits = GuardValue}))
        return E;
    if (B.Right.Handle.empty())
      continue;
    Expected<Mapping &> Right = Owner.map(B.Right);
    if (!Right)
      return Right.takeError();
    Where.Right = static_cast<char *>(Right->Memory.get());
  }
  return Error::success();
}

Error Replayer::LaunchTarget::bindParameters() {
  Values.clear();
  for (const CapturedParameter &P : Launch.Parameters) {
    void *Address = P.Buffer ? Places[*P.Buffer].Used + P.OffsetBytes : nullptr;
    if (P.ScratchBytes) {
      if (Error E =
              Dev.allocate(P.ScratchBytes).moveInto(Scratch.emplace_back()))
        return E;
      Address = Scratch.back().get();
    }
    std::string &Value = Values.emplace_back(P.Value);
    if (P.Map) {
      Expected<TensorMap::Encoded> Map = Dev.encode(*P.Map, Address);
      if (!Map)
        return Map.takeError();
      Value.assign(Map->begin(), Map->end());
    } else if (Address) {
      Value.assign(reinterpret_cast<const char *>(&Address), sizeof(Address));
    }
  }
  Pointers.clear();
  for (std::string &Value : Values)
    Pointers.push_back(Value.data());
  return Error::success();
}

Error Replayer::LaunchTarget::restore(bool OnlyIfRead) {
  for (auto [B, Where] : llvm::zip_equal(Launch.Buffers, Places))
    if (B.IsWritten && (B.IsRead || !OnlyIfRead))
      if (Error E =
              Dev.copy(Where.Used, Where.First->Memory.get(), B.First.Bytes))
        return E;
  return Error::success();
}

/// The first time that it sees an input, it only learns its checksum.
Expected<std::string> Replayer::LaunchTarget::findChangedInput() {
  for (auto [B, Where] : llvm::zip_equal(Launch.Buffers, Places)) {
    if (B.IsWritten)
      continue;
    Expected<ScanResult> Scan = Dev.scan(
        {Where.Used, B.First.Bytes / sizeof(uint64_t), ElementType::U64},
        {ElementTest::Kind::Checksum});
    if (!Scan)
      return Scan.takeError();
    std::optional<uint64_t> &Known = Where.First->Checksum;
    if (Known.value_or(Scan->Checksum) != Scan->Checksum)
      return "it changes '" + B.Name + "', which it should only read";
    Known = Scan->Checksum;
  }
  return "";
}

Expected<std::string> Replayer::LaunchTarget::findOverrun() {
  for (auto [B, Where] : llvm::zip_equal(Launch.Buffers, Places)) {
    if (!B.IsWritten)
      continue;
    Expected<ScanResult> Scan =
        Dev.scan({Where.Used + B.First.Bytes, GuardBytes, ElementType::U8},
                 {.What = ElementTest::Kind::Changed, .Bits = GuardValue});
    if (!Scan)
      return Scan.takeError();
    if (Scan->Count)
      return "it writes beyond the end of '" + B.Name + "'";
  }
  return "";
}

Tolerance Replayer::LaunchTarget::toleranceFor(ElementType Type) const {
  // A sum of atomics is rounded after every term. The limit is what an 8-bit
  // float gets.
  constexpr double AtomicsFactor = 8, MaxRtol = 0.25;
  double Rtol = std::max(
      defaultRtol(Type),
      defaultRtol(parseElementType(Launch.PrecisionName).value_or(Type)));
  if (Launch.HasAtomics)
    Rtol = std::min(AtomicsFactor * Rtol, MaxRtol);
  return {.Rtol = Launch.Limits.Rtol.value_or(Rtol),
          .Atol = Launch.Limits.Atol};
}

static Expected<bool> areWithinOne(Device &Dev, const ElementSpan &A,
                                   const ElementSpan &B) {
  std::vector<int8_t> Left(A.Count), Right(B.Count);
  if (Error E = Dev.download(Left.data(), A.Data, A.Count))
    return E;
  if (Error E = Dev.download(Right.data(), B.Data, B.Count))
    return E;
  return std::ranges::equal(Left, Right,
                            [](int X, int Y) { return std::abs(X - Y) <= 1; });
}

/// Tells the poison, in which every bit is set, from a NaN of the kernel's.
static std::string describeElement(ElementBits Bits, ElementType Type) {
  bool IsPoison = isFloat(Type) && Bits == maskOf(Type);
  return IsPoison ? "unwritten" : formatElement(Bits, Type);
}

/// How \p Out differs from the right values, or empty.
Expected<std::string>
Replayer::LaunchTarget::compare(const CapturedOutput &Out) {
  const Place &Where = Places[Out.Buffer];
  ElementType Type = parseElementType(Out.TypeName).value_or(ElementType::U8);
  ElementSpan Own{Where.Used + Out.OffsetBytes, Out.Count, Type},
      Right{Where.Right + Out.OffsetBytes, Out.Count, Type};
  std::optional<double> Scale = Out.Scale;
  if (!Scale) {
    Expected<ScanResult> Survey =
        Dev.scan(Right, {ElementTest::Kind::NotFinite});
    if (!Survey)
      return Survey.takeError();
    Scale = rootMeanSquare(*Survey, Out.Count);
  }
  ElementTest Test =
      toleranceTest(toleranceFor(Type), Type, Right.Data, *Scale);
  Test.What = ElementTest::Kind::Deviates;
  Expected<ScanResult> Wrong = Dev.scan(Own, Test);
  if (!Wrong)
    return Wrong.takeError();
  if (Wrong->Count == 0)
    return "";
  // A float that lies near a half may be rounded either way. Small integers are
  // more likely masks or counts.
  constexpr double MaxShare = 0.01, MinScale = 4;
  if (Type == ElementType::I8 && !Launch.PrecisionName.empty() &&
      Out.Scale >= MinScale &&
      Wrong->Count <= std::ceil(MaxShare * Out.Count)) {
    Expected<bool> AreNear = areWithinOne(Dev, Own, Right);
    if (!AreNear || *AreNear)
      return AreNear ? Expected<std::string>("") : AreNear.takeError();
  }

  ElementBits Actual = 0, Wanted = 0;
  if (Error E = readElement(Dev, Own, Wrong->First).moveInto(Actual))
    return E;
  if (Error E = readElement(Dev, Right, Wrong->First).moveInto(Wanted))
    return E;
  std::string Message;
  llvm::raw_string_ostream OS(Message);
  OS << "element " << Wrong->First << " of '" << Out.Name << "' is "
     << describeElement(Actual, Type) << ", expected "
     << describeElement(Wanted, Type) << "; " << Wrong->Count << " of "
     << Out.Count << " elements differ";
  if (isFloat(Type))
    OS << llvm::format(" beyond rtol %.3g and atol %.3g", Test.Rtol, Test.Atol);
  return Message;
}

/// Launches once on the first contents. Gives what is wrong, or nothing.
Expected<std::string> Replayer::LaunchTarget::runChecked(bool SetsRight) {
  Owner.OnStep("running the kernel");
  if (Error E = restore(/*OnlyIfRead=*/false))
    return E;
  if (Error E = launch(1))
    return E;
  if (Error E = Dev.synchronize())
    return E;
  if (Expected<std::string> Wrong = findOverrun(); !Wrong || !Wrong->empty())
    return Wrong;
  for (auto [B, Where] : llvm::zip_equal(Launch.Buffers, Places))
    if (SetsRight && Where.Right)
      if (Error E = Dev.copy(Where.Right, Where.Used, B.First.Bytes))
        return E;
  for (const CapturedOutput &Out : Launch.Outputs)
    if (Expected<std::string> Wrong = compare(Out); !Wrong || !Wrong->empty())
      return Wrong;
  return findChangedInput();
}

Error Replayer::LaunchTarget::prepare() {
  Owner.OnStep("loading the kernel");
  if (Error E = placeBuffers())
    return E;
  if (Error E = bindParameters())
    return E;
  auto Image = readFile(Launch.ImagePath);
  if (!Image)
    return Image.takeError();
  if (Error E =
          Dev.load({(*Image)->getBuffer().str(), Launch.Symbol}, Launch.Shape)
              .moveInto(Kernel))
    return E;
  if (llvm::any_of(llvm::zip_equal(Launch.Buffers, Places),
                   [](const auto &Each) {
                     return !std::get<0>(Each).IsWritten &&
                            !std::get<1>(Each).First->Checksum;
                   }))
    if (Error E = findChangedInput().takeError())
      return E;

  Expected<std::string> Wrong = runChecked(Launch.SetsRight);
  if (!Wrong || Wrong->empty())
    return Wrong.takeError();
  return makeCaseError(ErrorKind::WrongResult, *Wrong);
}

Expected<std::vector<Record>> Replayer::measure(ArrayRef<CapturedLaunch> Group,
                                                const Screening &Search) {
  if (Group.empty()) {
    Mapped.clear();
    Copies.clear();
    return std::vector<Record>();
  }
  std::deque<LaunchTarget> Sides;
  SmallVector<Target *> Targets;
  for (const CapturedLaunch &Launch : Group)
    Targets.push_back(&Sides.emplace_back(*this, Launch));
  return Timing.measure(Targets, Search);
}
