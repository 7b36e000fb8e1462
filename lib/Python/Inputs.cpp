//===- Inputs.cpp - The values that calls are given -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Inputs.h"
#include <random>

using namespace gpubench;
using namespace gpubench::python;

/// KernelBench's, with which a guest also makes its first arguments.
static constexpr uint32_t UsualSeed = 42;

Inputs::Inputs(PerMemory<Device *> Devices, Callee &Source, bool IsSecret,
               bool MayVary)
    : Source(Source), Secret(IsSecret ? std::random_device()() : 0),
      MayVary(MayVary), Values(Devices) {}

Expected<std::vector<uint64_t>> Inputs::checksums() const {
  std::vector<uint64_t> Sums;
  for (size_t Index = 0; Index != Values.arrays().size(); ++Index) {
    Expected<ScanResult> Scan =
        Values.scan(Index, {ElementTest::Kind::Checksum});
    if (!Scan)
      return Scan.takeError();
    Sums.push_back(Scan->Checksum);
  }
  return Sums;
}

/// Returns whether the arguments had their first form, and so were written.
Expected<bool> Inputs::draw(uint64_t Number) {
  auto Seed = static_cast<uint32_t>(Number ? randomBits(Secret, 2 * Number)
                                           : UsualSeed);
  Expected<Drawn> Result =
      Source.ask(Draw{.Seed = Seed, .Inputs = Values.areas()});
  if (!Result)
    return Result.takeError();
  DrawnNumber = Number;
  if (!Result->HasSameForm)
    IsFresh.assign(IsFresh.size(), false);
  return Result->HasSameForm;
}

Error Inputs::start() {
  if (Error E = Values.hold(Source.loaded().Inputs).takeError())
    return E;
  IsFresh.assign(Values.arrays().size(), false);
  // The arguments that it has may have been changed by an earlier case.
  Expected<bool> Repeats = draw(0);
  if (!Repeats)
    return Repeats.takeError();
  if (!*Repeats)
    if (Error E = Source.ask(Draw{.Inputs = Values.areas()}).takeError())
      return E;

  for (unsigned Index = 0; Index != Values.arrays().size(); ++Index) {
    if (!isFloat(Values[Index].Type))
      continue;
    Expected<ScanResult> Scan =
        Values.scan(Index, {ElementTest::Kind::HasFraction});
    if (!Scan)
      return Scan.takeError();
    if (Scan->Count)
      Variable.push_back(Index);
  }

  std::vector<uint64_t> First, Second;
  if (Error E = checksums().moveInto(First))
    return E;
  if (Error E = draw(makeNumber()).takeError())
    return E;
  if (Error E = checksums().moveInto(Second))
    return E;
  for (size_t Index = 0; Index != First.size(); ++Index)
    IsFresh[Index] = First[Index] != Second[Index];
  return Error::success();
}

bool Inputs::jitters(unsigned Index) const {
  return !IsFresh[Index] && llvm::is_contained(Variable, Index) &&
         (MayVary || !llvm::is_contained(IsFresh, true));
}

const Array *Inputs::findStale(ArrayRef<unsigned> Outputs) const {
  // Tables of lengths and offsets are often constant, and too small to matter.
  constexpr double LeastShare = 0.1;
  Layout All(Values.arrays());
  for (auto [Index, A] : llvm::enumerate(Values.arrays()))
    if (!IsFresh[Index] && !jitters(Index) &&
        !llvm::is_contained(Outputs, Index) &&
        Values[Index].sizeBytes() > LeastShare * (All.Bytes[0] + All.Bytes[1]))
      return &A;
  return nullptr;
}

Error Inputs::choose(const Trial &Wanted, bool Repeats) {
  if (llvm::is_contained(IsFresh, true) &&
      (Repeats || Wanted.Number != DrawnNumber))
    if (Error E = draw(Wanted.Number).takeError())
      return E;
  // A callee learns this seed, which must not give away the next.
  Present.Seed =
      static_cast<uint32_t>(randomBits(Secret, 2 * Wanted.Number + 1));
  Present.Inputs = Values.areas();
  Present.Changes.clear();
  for (unsigned Index = 0; Index != IsFresh.size(); ++Index) {
    Variation &Change = Present.Changes.emplace_back(
        llvm::is_contained(Wanted.Varied, Index) ? Wanted.Change : Variation());
    if (Wanted.Number && jitters(Index))
      Change.JitterSeed = uint64_t(Present.Seed) + 1;
  }
  return Error::success();
}
