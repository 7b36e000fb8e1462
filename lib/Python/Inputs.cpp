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

Inputs::Inputs(PerMemory<Device *> Devices, Callee &Source, bool IsSecret)
    : Source(Source), Secret(IsSecret ? std::random_device()() : 0),
      Values(Devices) {}

Expected<uint64_t> Inputs::checksum() const {
  uint64_t Sum = 0;
  for (size_t Index = 0; Index != Values.arrays().size(); ++Index) {
    Expected<ScanResult> Scan =
        Values.scan(Index, {ElementTest::Kind::Checksum});
    if (!Scan)
      return Scan.takeError();
    Sum += Scan->Checksum;
  }
  return Sum;
}

Error Inputs::draw(uint64_t Number) {
  auto Seed = static_cast<uint32_t>(Number ? randomBits(Secret, 2 * Number)
                                           : UsualSeed);
  Expected<Drawn> Result =
      Source.ask(Draw{.Seed = Seed, .Inputs = Values.areas()});
  if (!Result)
    return Result.takeError();
  CanDraw = Result->HasSameForm;
  DrawnNumber = Number;
  return Error::success();
}

Error Inputs::start() {
  if (Error E = Values.hold(Source.loaded().Inputs).takeError())
    return E;
  // The arguments that it has may have been changed by an earlier case.
  if (Error E = draw(0))
    return E;
  if (!CanDraw)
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
  if (!CanDraw)
    return Error::success();

  uint64_t First = 0, Second = 0;
  if (Error E = checksum().moveInto(First))
    return E;
  if (Error E = draw(makeNumber()))
    return E;
  Error E = checksum().moveInto(Second);
  CanDraw &= First != Second;
  return E;
}

Error Inputs::choose(const Trial &Wanted, bool Repeats) {
  if (CanDraw && (Repeats || Wanted.Number != DrawnNumber))
    if (Error E = draw(Wanted.Number))
      return E;
  // A callee learns this seed, which must not give away the next.
  auto Seed = static_cast<uint32_t>(randomBits(Secret, 2 * Wanted.Number + 1));
  Present = {Values.areas(), Wanted.Change, Wanted.Varied, Seed};
  if (!CanDraw && Wanted.Number) {
    Present.Change.JitterSeed = uint64_t(Seed) + 1;
    if (Present.Varied.empty())
      Present.Varied = Variable;
  }
  return Error::success();
}
