//===- Helpers.cpp - Launching the helper kernels -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Helpers.h"
#include "gpubench/Record/CaseError.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>

using namespace gpubench;
using namespace gpubench::gpu;

static constexpr StringLiteral HelperPrefix = "gpubench_helper_";
static constexpr unsigned WordBytes = 16;

Activity::Kind Activity::classifyKernel(StringRef Name) {
  if (!Name.consume_front(HelperPrefix))
    return Kind::Work;
  return Name == "marker" ? Kind::Marker : Kind::Helper;
}

Expected<std::unique_ptr<Helpers>> Helpers::create(Runtime &Vendor) {
  static constexpr StringLiteral Names[] = {"flush", "marker", "gate", "watch",
                                            "copy",  "repack", "fill", "scan"};
  std::unique_ptr<Helpers> H(new Helpers(Vendor));
  if (Error E = Vendor.loadModule(Vendor.helperImage()).moveInto(H->Module))
    return E;
  for (auto [Name, Kernel] : llvm::zip_equal(Names, H->Functions))
    if (Error E =
            Vendor.findFunction(H->Module, (HelperPrefix + Name).str(), {})
                .moveInto(Kernel))
      return E;
  if (Error E = Vendor.allocateShared(sizeof(Mailbox)).moveInto(H->Box))
    return E;
  if (Error E = Vendor.allocateShared(H->maxBlocks() * sizeof(ScanResult))
                    .moveInto(H->ScanResults))
    return E;
  if (Error E = Vendor.allocate(MaxBatchSamples * sizeof(ClockReading))
                    .moveInto(H->Clocks))
    return E;
  return H;
}

LaunchShape Helpers::shapeFor(uint64_t NumItems) const {
  auto NumBlocks = static_cast<uint32_t>(std::clamp<uint64_t>(
      llvm::divideCeil(NumItems, HelperBlockSize), 1, maxBlocks()));
  return {.Grid = {NumBlocks, 1, 1}, .Block = {HelperBlockSize, 1, 1}};
}

Error Helpers::copy(void *To, const void *From, uint64_t Bytes) {
  return launch(Copy, shapeFor(Bytes / WordBytes), To, From, Bytes);
}

Error Helpers::repack(const Repacking &Work) {
  const ElementSpan &Span = Work.Array.Elements;
  auto IsAligned = [](const void *Data) {
    return llvm::isAddrAligned(llvm::Align(WordBytes), Data);
  };
  if (Work.isPlain() && IsAligned(Span.Data) && IsAligned(Work.Packed))
    return copy(Work.destination(), Work.source(), Span.sizeBytes());
  return launch(Repack, shapeFor(Span.Count), Work);
}

Error Helpers::fill(const ElementSpan &Span, const FillPattern &Pattern) {
  return launch(Fill, shapeFor(Span.Count), Span, Pattern);
}

Expected<ScanResult> Helpers::scan(const ElementSpan &Span,
                                   const ElementTest &Test) {
  LaunchShape Shape = shapeFor(Span.Count);
  auto *Parts = static_cast<ScanResult *>(ScanResults.get());
  if (Error E = launch(Scan, Shape, Span, Test, Parts))
    return E;
  if (Error E = Vendor.synchronize())
    return E;
  ScanResult Total;
  for (const ScanResult &Part : ArrayRef(Parts, Shape.Grid[0]))
    Total.merge(Part);
  return Total;
}

Error Helpers::reserve(CacheMode Cache) {
  if (Cache == CacheMode::Warm || Ballast)
    return Error::success();
  if (Error E = Vendor.allocate(ballastBytes()).moveInto(Ballast))
    return addCaseContext("cannot allocate the buffer that flushes the cache",
                          std::move(E));
  return fill({Ballast.get(), ballastBytes() / 8, ElementType::U64}, {});
}

Error Helpers::flush(CacheMode Cache) {
  if (Cache == CacheMode::Warm)
    return Error::success();
  uint64_t NumWords = ballastBytes() / WordBytes;
  return launch(Flush, shapeFor(NumWords), Ballast.get(), NumWords,
                Cache == CacheMode::Dirty);
}

Error Helpers::rest(double Ns) {
  if (Ns <= 0)
    return Error::success();
  return launch(Gate, {}, static_cast<Mailbox *>(nullptr),
                static_cast<uint64_t>(Ns));
}

Error Helpers::mark(unsigned Slot, bool IsEnd) {
  assert(Slot < MaxBatchSamples && "the batch is too long");
  return launch(Marker, {}, static_cast<ClockReading *>(Clocks.get()) + Slot,
                IsEnd);
}

Error Helpers::readClocks(MutableArrayRef<Sample> Samples) {
  std::array<ClockReading, MaxBatchSamples> Readings;
  if (Error E = Vendor.transfer(Readings.data(), Clocks.get(),
                                Samples.size() * sizeof(ClockReading)))
    return E;
  for (auto [S, Reading] : llvm::zip_first(Samples, Readings))
    S.set(quantity::Clock, std::round(Reading.MHz) * 1e6);
  return Error::success();
}

Error Helpers::closeGate(double LimitNs) {
  mailbox()->GateIsOpen = 0;
  return launch(Gate, {}, mailbox(), static_cast<uint64_t>(LimitNs));
}

void Helpers::openGate() { mailbox()->GateIsOpen = 1; }

Expected<uint64_t> Helpers::watch() {
  if (Error E = launch(Watch, {}, mailbox()))
    return E;
  if (Error E = Vendor.synchronize())
    return E;
  return mailbox()->WatchedNs;
}

Expected<bool> Helpers::isShared() {
  // A switch to another context and back takes longer than this.
  constexpr uint64_t HarmlessGapNs = 100'000;
  // The driver itself interrupts a kernel now and then, but not twice running.
  for (unsigned Look = 0; Look != 2; ++Look) {
    if (Error E = watch().takeError())
      return E;
    if (mailbox()->LongestGapNs <= HarmlessGapNs)
      return false;
  }
  return true;
}
