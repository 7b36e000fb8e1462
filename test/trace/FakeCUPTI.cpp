//===- FakeCUPTI.cpp - CUPTI without a GPU --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The part of CUPTI that tracing uses, and functions with which a test plays
/// the driver and the device.
///
//===----------------------------------------------------------------------===//

#include <cstdlib>
#include <cstring>
#include <cupti.h>
#include <dlfcn.h>
#include <mutex>
#include <utility>

namespace {
union Slot {
  CUpti_ActivityKernel4 Kernel;
  CUpti_ActivityDevice2 Device;
};
} // namespace

static std::mutex Lock;
static CUpti_BuffersCallbackRequestFunc Request;
static CUpti_BuffersCallbackCompleteFunc Complete;
static CUpti_CallbackFunc Subscriber, OnModule;
static uint8_t *Buffer;
static size_t Capacity, Used, NumDropped;
static uint64_t NowNs = 1'800'000'000'000'000'000;
static bool IsSubscribed, AreKernelsEnabled;
static const char *DeviceName;

static void deliver() {
  if (Buffer)
    Complete(nullptr, 0, std::exchange(Buffer, nullptr), Capacity,
             std::exchange(Used, 0));
}

static void emit(const Slot &Record) {
  std::scoped_lock Guard(Lock);
  if (Used + sizeof(Slot) > Capacity)
    deliver();
  if (size_t MaxRecords = 0; !Buffer)
    Request(&Buffer, &Capacity, &MaxRecords);
  std::memcpy(Buffer + Used, &Record, sizeof(Slot));
  Used += sizeof(Slot);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *,
                           CUpti_CallbackFunc Callback, void *) {
  if (!IsSubscribed)
    Subscriber = Callback;
  return std::exchange(IsSubscribed, true)
             ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
             : CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle,
                                CUpti_CallbackDomain, CUpti_CallbackId ID) {
  if (ID == CUPTI_CBID_RESOURCE_MODULE_LOADED)
    OnModule = Subscriber;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult, const char **Name) {
  *Name = "CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetTimestamp(uint64_t *Time) {
  *Time = NowNs;
  return CUPTI_SUCCESS;
}

CUptiResult
cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc OnRequest,
                               CUpti_BuffersCallbackCompleteFunc OnComplete) {
  std::scoped_lock Guard(Lock);
  Request = OnRequest;
  Complete = OnComplete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind Kind) {
  if (Kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
    AreKernelsEnabled = true;
  if (Kind == CUPTI_ACTIVITY_KIND_DEVICE)
    emit({.Device = {.kind = Kind,
                     .numMultiprocessors = 10,
                     .computeCapabilityMajor = 9,
                     .name = DeviceName}});
  return CUPTI_SUCCESS;
}

// Only the timer calls these two, but they are bound with the rest.
CUptiResult cuptiActivityDisable(CUpti_ActivityKind) { return CUPTI_SUCCESS; }
CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle) { return CUPTI_SUCCESS; }

CUptiResult cuptiActivityEnableAndDump(CUpti_ActivityKind Kind) {
  return cuptiActivityEnable(Kind);
}

CUptiResult cuptiActivityFlushAll(uint32_t) {
  std::scoped_lock Guard(Lock);
  deliver();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *Start, size_t Size,
                                       CUpti_Activity **Record) {
  uint8_t *Next =
      *Record ? reinterpret_cast<uint8_t *>(*Record) + sizeof(Slot) : Start;
  *Record = reinterpret_cast<CUpti_Activity *>(Next);
  return Next < Start + Size ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, uint32_t,
                                              size_t *Count) {
  *Count = std::exchange(NumDropped, 0);
  return CUPTI_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/// What cuInit() does. Strings must last as long as the process.
void fakeInit(const char *Device) {
  DeviceName = Device;
  void *Library = dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
  reinterpret_cast<int (*)()>(dlsym(Library, "InitializeInjection"))();
}

void fakeLoad(const char *Cubin, int Size) {
  CUpti_ModuleResourceData Module{.cubinSize = size_t(Size), .pCubin = Cubin};
  CUpti_ResourceData Data{.resourceDescriptor = &Module};
  OnModule(nullptr, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED,
           &Data);
}

void fakeLaunch(const char *Name, int Grid, int DurationNs, int Count,
                int Registers) {
  for (; AreKernelsEnabled && Count > 0; --Count, NowNs += DurationNs)
    emit({.Kernel = {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                     .registersPerThread = uint16_t(Registers),
                     .start = NowNs,
                     .end = NowNs + DurationNs,
                     .gridX = Grid,
                     .gridY = 1,
                     .gridZ = 1,
                     .blockX = 256,
                     .blockY = 1,
                     .blockZ = 1,
                     .name = Name}});
}

void fakeDrop(int Count) {
  std::scoped_lock Guard(Lock);
  NumDropped += Count;
}

/// What follows from a timestamp callback that reads the processor's counter.
void fakeChangeClock() { NowNs = 1'000'000; }

/// What a second profiler does, which keeps what it gets to itself.
void fakeTakeOver() {
  cuptiActivityRegisterCallbacks(
      [](uint8_t **Start, size_t *Size, size_t *) {
        static Slot Only;
        *Start = reinterpret_cast<uint8_t *>(&Only);
        *Size = sizeof(Only);
      },
      [](CUcontext, uint32_t, uint8_t *, size_t, size_t) {});
}
}
