//===- ActivityLog.cpp - Kernels from CUPTI -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Of each record it reads only the leading fields, which CUDA 12 and 13 share.
///
//===----------------------------------------------------------------------===//

#include "ActivityLog.h"
#include "../UUID.h"
#include "gpubench/Analysis/Cubin.h"
#include "gpubench/Support/Error.h"

using namespace gpubench;
using cuda::ActivityLog;

static constexpr StringLiteral Displaced =
    "another profiler in the program, such as torch.profiler, took CUPTI over";

ActivityLog &ActivityLog::get() {
  static ActivityLog *Only = new ActivityLog();
  return *Only;
}

Error ActivityLog::enable() {
  if (Error E = API.load().takeError())
    return E;
  Expected<CUpti_SubscriberHandle> Subscriber = API.subscribe(receiveModule);
  if (!Subscriber)
    return Subscriber.takeError();
  if (Error E = API.check(API.EnableCallback(/*enable=*/1, *Subscriber,
                                             CUPTI_CB_DOMAIN_RESOURCE,
                                             CUPTI_CBID_RESOURCE_MODULE_LOADED),
                          "cuptiEnableCallback"))
    return E;
  Origin = std::chrono::steady_clock::now();
  if (Error E = API.check(API.GetTimestamp(&OriginNs), "cuptiGetTimestamp"))
    return E;
  if (Error E = API.check(API.RegisterCallbacks(provideBuffer, receiveBuffer),
                          "cuptiActivityRegisterCallbacks"))
    return E;
  for (CUpti_ActivityKind Kind :
       {CUPTI_ACTIVITY_KIND_DEVICE, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
        CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2,
        CUPTI_ACTIVITY_KIND_MEMSET})
    if (Error E = API.check(API.Enable(Kind), "cuptiActivityEnable"))
      return E;
  return Error::success();
}

bool ActivityLog::start() {
  Error E = enable();
  if (!E)
    return true;
  std::lock_guard Guard(Lock);
  reportProblem("cannot start CUPTI: " + llvm::toString(std::move(E)));
  Trace.IsFinished = true;
  return false;
}

void ActivityLog::reportProblem(const Twine &Text) {
  if (!Trace.Problem.empty())
    return;
  Trace.Problem = Text.str();
  HasChanged = true;
}

void ActivityLog::addKernel(const CUpti_ActivityKernel4 &Kernel,
                            uint64_t NowNs) {
  constexpr uint64_t SlackNs = 60'000'000'000;
  if (Kernel.start == 0 || Kernel.end <= Kernel.start) {
    ++Trace.NumUntimed;
    return;
  }
  // A profiler may give CUPTI a clock that does not count nanoseconds.
  if (Kernel.start + SlackNs < OriginNs || Kernel.end > NowNs + SlackNs) {
    ++Trace.NumUntimed;
    return reportProblem(
        "CUPTI's clock was changed, as by another profiler in the program");
  }
  auto Extent = [](uint32_t X, uint32_t Y, uint32_t Z) {
    return std::array{X, Y, Z};
  };
  StringRef Name = Kernel.name ? Kernel.name : "(unnamed)";
  Footprint Uses = decodeFootprint(Kernel);
  Uses.LocalBytes = 0;
  if (auto Named = WithLocalMemory.find(Name); Named != WithLocalMemory.end())
    if (auto Code = Named->second.find(Uses.Registers);
        Code != Named->second.end())
      std::tie(Uses.LocalBytes, Uses.RegisterCap) =
          std::pair(Code->second.LocalBytes, Code->second.RegisterCap);
  Trace.Table.add(Name,
                  {Kernel.deviceId,
                   Extent(Kernel.gridX, Kernel.gridY, Kernel.gridZ),
                   Extent(Kernel.blockX, Kernel.blockY, Kernel.blockZ),
                   static_cast<uint32_t>(Kernel.dynamicSharedMemory)},
                  {Kernel.start, Kernel.end - Kernel.start}, Uses);
  HasChanged = true;
}

static trace::TracedDevice describe(const CUpti_ActivityDevice2 &Raw) {
  unsigned Arch = 10 * Raw.computeCapabilityMajor + Raw.computeCapabilityMinor;
  return {Raw.name ? Raw.name : "", "sm_" + std::to_string(Arch),
          cuda::formatUUID(Raw.uuid.bytes), Raw.numMultiprocessors};
}

/// 0 unless \p Raw is a copy or a fill that has its timestamps.
static uint64_t durationOfCopy(const CUpti_Activity &Raw) {
  auto Duration = [](const auto &Copy) {
    return Copy.start != 0 && Copy.end > Copy.start ? Copy.end - Copy.start : 0;
  };
  switch (Raw.kind) {
  case CUPTI_ACTIVITY_KIND_MEMCPY:
    return Duration(reinterpret_cast<const CUpti_ActivityMemcpy5 &>(Raw));
  case CUPTI_ACTIVITY_KIND_MEMCPY2:
    return Duration(reinterpret_cast<const CUpti_ActivityMemcpyPtoP4 &>(Raw));
  case CUPTI_ACTIVITY_KIND_MEMSET:
    return Duration(reinterpret_cast<const CUpti_ActivityMemset4 &>(Raw));
  default:
    return 0;
  }
}

void ActivityLog::addRecords(uint8_t *Buffer, size_t Size) {
  std::chrono::nanoseconds Elapsed = std::chrono::steady_clock::now() - Origin;
  for (CUpti_Activity *Raw = nullptr;
       API.GetNextRecord(Buffer, Size, &Raw) == CUPTI_SUCCESS;) {
    if (Raw->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      addKernel(*reinterpret_cast<CUpti_ActivityKernel4 *>(Raw),
                OriginNs + Elapsed.count());
    } else if (Raw->kind == CUPTI_ACTIVITY_KIND_DEVICE) {
      const auto &Device = *reinterpret_cast<CUpti_ActivityDevice2 *>(Raw);
      HasChanged |=
          Trace.Devices.try_emplace(uint32_t{Device.id}, describe(Device))
              .second;
    } else if (uint64_t Ns = durationOfCopy(*Raw)) {
      Trace.CopiesNs += Ns;
      HasChanged = true;
    }
  }
}

void ActivityLog::receiveModule(void *, CUpti_CallbackDomain, CUpti_CallbackId,
                                const void *Data) {
  const auto &Module = *static_cast<const CUpti_ModuleResourceData *>(
      static_cast<const CUpti_ResourceData *>(Data)->resourceDescriptor);
  llvm::StringMap<Footprint> Kernels =
      readCubin(StringRef(Module.pCubin, Module.cubinSize));
  ActivityLog &Log = get();
  std::lock_guard Guard(Log.Lock);
  for (const auto &[Name, Code] : Kernels)
    if (Code.LocalBytes > 0)
      Log.WithLocalMemory[Name][Code.Registers] = Code;
}

void ActivityLog::provideBuffer(uint8_t **Buffer, size_t *Size,
                                size_t *MaxRecords) {
  // Small, as a process that dies loses the buffer that is being filled.
  constexpr size_t BufferBytes = size_t(256) << 10;
  // Without a buffer CUPTI drops records, and says so later.
  *Buffer = static_cast<uint8_t *>(std::malloc(BufferBytes));
  *Size = *Buffer ? BufferBytes : 0;
  *MaxRecords = 0;
  ActivityLog &Log = get();
  std::lock_guard Guard(Log.Lock);
  Log.WasAsked = true;
  if (*Buffer)
    Log.LentBuffers.insert(*Buffer);
}

void ActivityLog::receiveBuffer(CUcontext Context, uint32_t Stream,
                                uint8_t *Buffer, size_t, size_t ValidSize) {
  ActivityLog &Log = get();
  size_t NumDropped = 0;
  Log.API.GetNumDroppedRecords(Context, Stream, &NumDropped);
  std::lock_guard Guard(Log.Lock);
  Log.Trace.NumDropped += NumDropped;
  Log.HasChanged |= NumDropped != 0;
  if (!Log.LentBuffers.erase(Buffer))
    return Log.reportProblem(Displaced);
  Log.addRecords(Buffer, ValidSize);
  std::free(Buffer);
}

/// CUPTI lets a second client replace our callbacks without a word, which looks
/// just like an idle program. A request for a record tells the two apart.
bool ActivityLog::isAnswered() {
  std::unique_lock Guard(Lock);
  if (std::exchange(WasAsked, false) || !LentBuffers.empty() ||
      Trace.Devices.empty() || !Trace.Problem.empty())
    return true;
  Guard.unlock();
  bool WasRequested =
      API.EnableAndDump(CUPTI_ACTIVITY_KIND_DEVICE) == CUPTI_SUCCESS;
  Guard.lock();
  return !WasRequested || std::exchange(WasAsked, false);
}

void ActivityLog::poll() {
  bool IsOurs = isAnswered();
  // A forced flush would give up on the kernels that are still running.
  API.FlushAll(0);
  std::lock_guard Guard(Lock);
  if (!IsOurs)
    reportProblem(Displaced);
}

void ActivityLog::finish() {
  // Callbacks that replaced ours may use objects that exit() has destroyed.
  API.RegisterCallbacks(provideBuffer, receiveBuffer);
  Error E = API.check(API.FlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED),
                      "cuptiActivityFlushAll");
  std::lock_guard Guard(Lock);
  if (E)
    reportProblem(llvm::toString(std::move(E)));
  if (!LentBuffers.empty())
    reportProblem(Displaced);
  Trace.IsFinished = HasChanged = true;
}

std::optional<std::string> ActivityLog::takeChanges() {
  std::lock_guard Guard(Lock);
  if (!std::exchange(HasChanged, false))
    return std::nullopt;
  return trace::encode(Trace);
}
