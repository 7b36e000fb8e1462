//===- VisibleDevices.cpp - The devices to lease from ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Applies the visibility masks as the runtimes do.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Lease/VisibleDevices.h"
#include "Inventory.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/JSON.h"
#include "gpubench/Support/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <cstdlib>

using namespace gpubench;

static constexpr char CUDAMask[] = "CUDA_VISIBLE_DEVICES";
static constexpr char HIPMask[] = "HIP_VISIBLE_DEVICES";
static constexpr char ROCRMask[] = "ROCR_VISIBLE_DEVICES";

/// The entries of the mask in \p Variable, without repeats.
static SmallVector<StringRef> readMask(const char *Variable,
                                       bool KeepRepeats = false) {
  SmallVector<StringRef> Entries;
  for (StringRef Entry : llvm::split(std::getenv(Variable), ','))
    if (KeepRepeats || !llvm::is_contained(Entries, Entry.trim()))
      Entries.push_back(Entry.trim());
  return Entries;
}

/// \p Entry is an index, or the start of exactly one UUID.
static std::optional<size_t> resolve(StringRef Entry,
                                     ArrayRef<std::string> UUIDs) {
  if (size_t Index = 0; llvm::to_integer(Entry, Index, 10))
    return Index < UUIDs.size() ? std::optional(Index) : std::nullopt;
  auto Matches = [&](StringRef UUID) {
    return UUID.starts_with_insensitive(Entry);
  };
  if (!Entry.starts_with("GPU-") || llvm::count_if(UUIDs, Matches) != 1)
    return std::nullopt;
  return llvm::find_if(UUIDs, Matches) - UUIDs.begin();
}

/// A mask ends at its first entry that names no device. Runtimes differ over a
/// device that is named twice, so that is left to them.
static Inventory applyMask(const char *Variable, Inventory All) {
  if (!All || !std::getenv(Variable))
    return All;
  std::vector<std::string> Kept;
  for (StringRef Entry : readMask(Variable, /*KeepRepeats=*/true)) {
    std::optional<size_t> Index = resolve(Entry, *All);
    if (!Index)
      break;
    if (llvm::is_contained(Kept, (*All)[*Index]))
      return std::nullopt;
    Kept.push_back((*All)[*Index]);
  }
  return Kept;
}

/// The first line that a worker writes. Its input stays open meanwhile, as it
/// exits when that ends.
static std::string readGreeting(const std::string &Program) {
  std::optional<ChildProcess> Worker = expectedToOptional(
      ChildProcess::start({.Command = {Program, "measure"}}));
  std::string Text;
  char Buffer[4096];
  while (Worker && Text.find('\n') == std::string::npos) {
    size_t Size =
        expectedToOptional(readSome(Worker->output().get(), Program, Buffer))
            .value_or(0);
    if (Size == 0)
      break;
    Text.append(Buffer, Size);
  }
  return Text;
}

/// A worker that is missing or cannot work has no devices.
static std::vector<std::string> askWorker(StringRef Backend,
                                          StringRef Directory) {
  std::string Program = (Directory + (Directory.empty() ? "" : "/") +
                         "gpubench-worker-" + Backend)
                            .str();
  std::string Line = readGreeting(Program);
  auto Reply = expectedToOptional(json::Document::parse({Program, Line}));
  const json::Node *Greeting = Reply ? Reply->root().find("greeting") : nullptr;
  const json::Node *Devices = Greeting ? Greeting->find("devices") : nullptr;
  if (!Devices)
    return {};
  std::vector<std::string> IDs;
  for (const json::Node &Device : Devices->elements()) {
    const json::Node *Field = Device.find("uuid");
    StringRef UUID = Field ? Field->getString().value_or("") : "";
    IDs.emplace_back(UUID.empty() ? Backend : UUID);
  }
  return IDs;
}

static bool hidesAll(const char *Variable) {
  const char *Value = std::getenv(Variable);
  return Value && !*Value;
}

static std::vector<VisibleDevice> findGPUs(StringRef Backend,
                                           const DeviceQuery &Query) {
  bool IsHIP = Backend == "hip";
  // HIP numbers what ROCr lets through, and obeys CUDA's mask if it has none.
  const char *Mask = IsHIP && std::getenv(HIPMask) ? HIPMask : CUDAMask;
  if (hidesAll(Mask) || (IsHIP && hidesAll(ROCRMask)))
    return {};
  Inventory Known;
  if (!IsHIP)
    Known = listNVIDIADevices();
  else if (!Query.Topology.empty())
    Known =
        applyMask(ROCRMask, listAMDDevices(Query.Topology, Query.RenderNodes));
  Known = applyMask(Mask, Known);
  std::vector<std::string> IDs =
      Known ? *Known : askWorker(Backend, Query.WorkerDirectory);

  // A runtime that keeps repeats lists more devices than there are names.
  SmallVector<StringRef> Entries =
      readMask(Mask, IDs.size() > readMask(Mask).size());
  bool SetsCUDA =
      !IsHIP || (std::getenv(CUDAMask) && readMask(CUDAMask) == readMask(Mask));
  std::vector<VisibleDevice> Devices;
  for (unsigned I = 0; I < IDs.size(); ++I) {
    std::string Name = std::getenv(Mask) && I < Entries.size()
                           ? Entries[I].str()
                           : std::to_string(I);
    Devices.push_back({Backend.str(), IDs[I], I});
    if (IsHIP)
      Devices.back().Environment.emplace_back(HIPMask, Name);
    if (SetsCUDA)
      Devices.back().Environment.emplace_back(CUDAMask, Name);
  }
  return Devices;
}

static Expected<std::vector<VisibleDevice>> choose(ArrayRef<VisibleDevice> All,
                                                   StringRef Selection) {
  std::vector<VisibleDevice> Chosen;
  auto Add = [&](const VisibleDevice &Device) {
    if (std::ranges::count(Chosen, Device.ID, &VisibleDevice::ID) == 0)
      Chosen.push_back(Device);
  };
  if (Selection.empty() || Selection == "all") {
    llvm::for_each(All, Add);
    return Chosen;
  }
  for (StringRef Entry : llvm::split(Selection, ',')) {
    size_t Index = 0;
    if (!llvm::to_integer(Entry.trim(), Index, 10))
      return makeError("expected 'all' or numbers of devices, not '" +
                       Selection + "'");
    if (Index >= All.size())
      return makeError("there is no device " + Twine(Index) + " among the " +
                       Twine(All.size()) + " visible");
    Add(All[Index]);
  }
  return Chosen;
}

Expected<std::vector<VisibleDevice>>
gpubench::findVisibleDevices(const DeviceQuery &Query) {
  if (Query.Backend == "host")
    return choose(VisibleDevice{"host", "host"}, Query.Selection);
  if (!llvm::is_contained<StringRef>({"", "cuda", "hip"}, Query.Backend))
    return makeError("expected the backend 'cuda', 'hip' or 'host', not '" +
                     Query.Backend + "'");
  std::vector<VisibleDevice> All;
  for (StringRef Backend : {"cuda", "hip"})
    if (All.empty() && (Query.Backend.empty() || Query.Backend == Backend))
      All = findGPUs(Backend, Query);
  return choose(All, Query.Selection);
}
