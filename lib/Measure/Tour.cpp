//===- Tour.cpp - A kernel's buffers at many addresses --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tour.h"
#include "llvm/Support/MathExtras.h"

using namespace gpubench;

std::unique_ptr<Tour> Tour::plan(Device &Dev, ArrayRef<Workspace *> Spaces) {
  // With three times as many bytes, the moves themselves slowed a kernel by 2%.
  constexpr uint64_t MostBytes = uint64_t(256) << 20;
  constexpr uint64_t FewestSites = 4, MostSites = 16;
  std::unique_ptr<Tour> Planned(new Tour(Dev));
  uint64_t &Bytes = Planned->SiteBytes;
  for (Workspace *Space : Spaces) {
    for (Workspace::Buffer &B : Space->buffers()) {
      Planned->Travellers.push_back({&B, Bytes});
      Bytes += llvm::alignTo(B.guardedBytes(), Workspace::GuardBytes);
    }
  }
  if (Bytes == 0 || Bytes > MostBytes / FewestSites)
    return nullptr;
  Planned->NumSites = std::min(MostSites, MostBytes / Bytes);
  // The timer may not have allocated the buffer of its flush yet.
  std::optional<DeviceMemory> Reserve =
      expectedToOptional(Dev.allocate(evictionBytes(Dev.info())));
  llvm::consumeError(
      Dev.allocate(Planned->NumSites * Bytes).moveInto(Planned->Sites));
  return Reserve && Planned->Sites ? std::move(Planned) : nullptr;
}

Error Tour::visit(uint64_t Round) {
  return moveTo(static_cast<char *>(Sites.get()) +
                Round % NumSites * SiteBytes);
}

Error Tour::end() {
  if (Error E = moveTo(nullptr))
    return E;
  return Dev.synchronize();
}

Error Tour::copy(char *To, char *From) {
  if (To && From)
    return Dev.copy(To, From, SiteBytes);
  for (const Traveller &T : Travellers)
    if (Error E = Dev.copy(T.at(To), T.at(From), T.Buffer->guardedBytes()))
      return E;
  return Error::success();
}

Error Tour::moveTo(char *Site) {
  if (Site == Present)
    return Error::success();
  for (const Traveller &T : Travellers)
    T.Buffer->placeAt(T.at(Site));
  return copy(Site, std::exchange(Present, Site));
}
