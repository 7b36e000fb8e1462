//===- HIPLibrary.cpp - The calls of the HIP runtime ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HIPLibrary.h"
#include "Installation.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include <sys/utsname.h>

using namespace gpubench;
using hip::HIPLibrary;

Expected<HIPLibrary> HIPLibrary::load() {
  Expected<SharedLibrary> Library = openRuntimeLibrary();
  if (!Library)
    return Library.takeError();
  HIPLibrary Calls;
#define BIND(Name)                                                             \
  if (Error E = Library->bind(Calls.Name, #Name))                              \
    return E;
  GPUBENCH_HIP_CALLS(BIND)
#undef BIND
  llvm::consumeError(Library->bind(Calls.LaunchCooperative,
                                   "hipModuleLaunchCooperativeKernel"));
  hipError_t Code = Calls.hipGetDeviceCount(&Calls.NumDevices);
  if (Code == hipErrorNoDevice || (Code == hipSuccess && Calls.NumDevices == 0))
    return makeError("no AMD GPU is visible");
  if (Error E = Calls.check(Code, "hipGetDeviceCount"))
    return E;
  return Calls;
}

bool HIPLibrary::succeeded(hipError_t Code) const {
  if (Code != hipSuccess)
    (void)hipGetLastError();
  return Code == hipSuccess;
}

Error HIPLibrary::check(hipError_t Code, const Twine &Call) const {
  if (succeeded(Code))
    return Error::success();
  StringRef Name = hipGetErrorName(Code), Text = hipGetErrorString(Code);
  ErrorKind Kind = Code == hipErrorLaunchTimeOut          ? ErrorKind::Timeout
                   : hipDeviceSynchronize() != hipSuccess ? ErrorKind::Crash
                   : Code == hipErrorOutOfMemory ? ErrorKind::OutOfMemory
                                                 : ErrorKind::Launch;
  // Early versions have no words for a code but its name.
  if (Text == Name)
    return makeCaseError(Kind, Name + " from " + Call);
  return makeCaseError(Kind, Text + " (" + Name + " from " + Call + ")");
}

int HIPLibrary::wallClockKHz(int Ordinal) const {
  int KHz = 0;
  hipError_t Code =
      hipDeviceGetAttribute(&KHz, hipDeviceAttributeWallClockRate, Ordinal);
  return succeeded(Code) ? KHz : 0;
}

/// Whether the memory is HBM2, with nothing between it and L2.
static bool hasPlainHBM2(StringRef Arch) {
  return llvm::is_contained<StringRef>({"gfx906", "gfx908", "gfx90a"}, Arch);
}

/// HIP reports only L2, but later GPUs have an Infinity Cache behind it. This
/// is the largest that a product of the architecture has, or 0 if unknown.
static uint64_t infinityCacheBytes(StringRef Arch) {
  uint64_t MiB = llvm::StringSwitch<unsigned>(Arch)
                     .Cases("gfx940", "gfx941", "gfx942", "gfx950", 256)
                     .Case("gfx1030", 128)
                     .Cases("gfx1031", "gfx1100", 96)
                     .Cases("gfx1101", "gfx1201", 64)
                     .Cases("gfx1032", "gfx1102", "gfx1151", "gfx1200", 32)
                     .Default(0);
  return MiB << 20;
}

/// As rocminfo spells it. A GPU without one is known by its place on the bus.
static std::string identify(StringRef UUID, const hipDeviceProp_t &Properties) {
  if (llvm::all_of(UUID, llvm::isHexDigit) && !UUID.ltrim('0').empty())
    return ("GPU-" + UUID).str();
  return llvm::formatv("PCI-{0:x-4}-{1:x-2}-{2:x-2}", Properties.pciDomainID,
                       Properties.pciBusID, Properties.pciDeviceID);
}

DeviceInfo HIPLibrary::describe(int Ordinal,
                                const hipDeviceProp_t &Properties) const {
  DeviceInfo Info;
  Info.Backend = BackendKind::HIP;
  Info.Name = Properties.name;
  hipUUID UUID;
  if (!succeeded(hipDeviceGetUuid(&UUID, Ordinal)))
    UUID = {};
  Info.UUID = identify({UUID.bytes, sizeof(UUID.bytes)}, Properties);
  // Code that names no feature, such as ":xnack-", runs with either setting.
  Info.Arch = StringRef(Properties.gcnArchName).split(':').first;
  Info.Target = Info.Arch;
  Info.MemoryBytes = Properties.totalGlobalMem;
  Info.NumMultiprocessors = Properties.multiProcessorCount;
  Info.MultiprocessorThreads = Properties.maxThreadsPerMultiProcessor;
  Info.PeakClockHz = Properties.clockRate * 1e3;
  Info.CacheBytes = infinityCacheBytes(Info.Arch);
  if (hasPlainHBM2(Info.Arch)) {
    Info.CacheBytes = Properties.l2CacheSize;
    // Other memories make more than two transfers in a cycle of this clock.
    Info.PeakBytesPerSecond =
        2 * (Properties.memoryClockRate * 1e3) * Properties.memoryBusWidth / 8;
  }
  if (int Version = 0; succeeded(hipRuntimeGetVersion(&Version)))
    Info.Runtime = llvm::formatv("HIP {0}.{1}", Version / 10'000'000,
                                 Version / 100'000 % 100);
  if (utsname System; uname(&System) == 0)
    Info.Machine = System.nodename;
  return Info;
}
