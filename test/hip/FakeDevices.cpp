//===- FakeDevices.cpp - The stand-in's devices ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lists devices through the masks. ROCR_VISIBLE_DEVICES applies first; then
/// HIP_VISIBLE_DEVICES, or if that is unset CUDA_VISIBLE_DEVICES, counts among
/// what is left. A mask ends at its first entry that names no new device.
///
//===----------------------------------------------------------------------===//

#include "FakeHIP.h"
#include "FirstProperties.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <numeric>
#include <sstream>
#include <unistd.h>
#include <vector>

static int CurrentOrdinal = 0;

static int readNumber(const char *Variable, int Default) {
  const char *Text = std::getenv(Variable);
  return Text ? std::stoi(Text) : Default;
}

static std::vector<std::string> splitAtCommas(const char *Text) {
  std::vector<std::string> Parts;
  std::istringstream Stream(Text);
  for (std::string Part; std::getline(Stream, Part, ',');)
    Parts.push_back(Part);
  return Parts;
}

static std::string uuidOf(int Device) {
  char Text[32];
  std::snprintf(Text, sizeof(Text), "fa4e%012x", Device);
  return std::getenv("FAKE_HIP_NO_UUID") ? "XX" : Text;
}

static std::vector<int> applyMask(std::vector<int> Devices, const char *Mask) {
  if (!Mask)
    return Devices;
  std::vector<int> Kept;
  for (const std::string &Entry : splitAtCommas(Mask)) {
    size_t Index = 0;
    while (Index != Devices.size() && Entry != std::to_string(Index) &&
           Entry != "GPU-" + uuidOf(Devices[Index]))
      ++Index;
    if (Index == Devices.size() || std::ranges::count(Kept, Devices[Index]))
      break;
    Kept.push_back(Devices[Index]);
  }
  return Kept;
}

/// The machine's number for each ordinal.
static const std::vector<int> &visibleDevices() {
  static const std::vector<int> Visible = [] {
    std::vector<int> All(readNumber("FAKE_HIP_DEVICES", 1));
    std::iota(All.begin(), All.end(), 0);
    const char *Mask = std::getenv("HIP_VISIBLE_DEVICES");
    return applyMask(applyMask(All, std::getenv("ROCR_VISIBLE_DEVICES")),
                     Mask ? Mask : std::getenv("CUDA_VISIBLE_DEVICES"));
  }();
  return Visible;
}

static bool isOrdinal(int Ordinal) {
  return static_cast<size_t>(Ordinal) < visibleDevices().size();
}

static std::string archOf(size_t Device) {
  const char *List = std::getenv("FAKE_HIP_ARCH");
  std::vector<std::string> Names = splitAtCommas(List ? List : "gfx90a");
  return Names[std::min(Device, Names.size() - 1)];
}

void fakehip::logLaunch(std::string_view What) {
  if (const char *Path = std::getenv("FAKE_HIP_LOG"))
    std::ofstream(Path, std::ios::app)
        << visibleDevices()[CurrentOrdinal] << ' ' << getpid() << ' ' << What
        << '\n';
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

hipError_t hipGetDeviceCount(int *Count) {
  *Count = static_cast<int>(visibleDevices().size());
  return *Count ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipGetDevice(int *Ordinal) {
  *Ordinal = CurrentOrdinal;
  return hipSuccess;
}

hipError_t hipSetDevice(int Ordinal) {
  if (!isOrdinal(Ordinal))
    return hipErrorInvalidDevice;
  CurrentOrdinal = Ordinal;
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(FirstProperties *Properties, int Ordinal) {
  if (!isOrdinal(Ordinal))
    return hipErrorInvalidDevice;
  int Device = visibleDevices()[Ordinal];
  std::string Arch = archOf(Device);
  *Properties = {};
  ("Stand-in " + Arch).copy(Properties->name, sizeof(Properties->name) - 1);
  (Arch + ":sramecc+:xnack-")
      .copy(Properties->gcnArchName, sizeof(Properties->gcnArchName) - 1);
  Properties->totalGlobalMem = size_t(1) << 30;
  Properties->l2CacheSize = readNumber("FAKE_HIP_L2", 1 << 20);
  Properties->multiProcessorCount = 2;
  Properties->maxThreadsPerMultiProcessor = 2048;
  Properties->clockRate = 1'700'000;
  Properties->memoryClockRate = 1'600'000;
  Properties->memoryBusWidth = 4096;
  Properties->sharedMemPerBlock = 64 << 10;
  Properties->pciBusID = Device + 1;
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int *Value, hipDeviceAttribute_t Attribute,
                                 int Ordinal) {
  constexpr int WallClockRate = 10017;
  if (!isOrdinal(Ordinal) || Attribute != WallClockRate ||
      std::getenv("FAKE_HIP_NO_CLOCK"))
    return fakehip::remember(hipErrorInvalidValue);
  *Value = 25'000;
  return hipSuccess;
}

hipError_t hipDeviceGetUuid(hipUUID *UUID, hipDevice_t Ordinal) {
  if (!isOrdinal(Ordinal))
    return hipErrorInvalidDevice;
  *UUID = {};
  uuidOf(visibleDevices()[Ordinal]).copy(UUID->bytes, sizeof(UUID->bytes));
  return hipSuccess;
}

hipError_t hipRuntimeGetVersion(int *Version) {
  *Version = readNumber("FAKE_HIP_MAJOR", HIP_VERSION_MAJOR) * 10'000'000 +
             HIP_VERSION_MINOR * 100'000;
  return hipSuccess;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
