//===- CUPTITracer.cpp - Activity records from CUPTI ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CUPTITracer.h"
#include "CUPTI.h"
#include "CUPTIRecords.h"
#include "gpubench/Record/CaseError.h"
#include "llvm/Support/MemAlloc.h"
#include <mutex>

using namespace gpubench;
using cuda::CUPTI;
using gpu::Activity;

namespace {
/// CUPTI calls back from threads of its own, with no pointer of ours.
struct Inbox {
  CUPTI API;
  std::mutex Lock;
  std::vector<Activity> Trace;
  size_t NumDropped = 0;

  static Inbox &get() {
    // Never destroyed, as CUPTI may call back while the process exits.
    static Inbox *Only = new Inbox();
    return *Only;
  }
};

class CUPTITracer final : public gpu::Tracer {
public:
  ~CUPTITracer() override;

  Error start();
  Expected<std::vector<Activity>> collect() override;
  Error setPaused(bool IsPaused) override;

private:
  CUPTI &API = Inbox::get().API;
  CUpti_SubscriberHandle Subscriber = nullptr;
};
} // namespace

static void CUPTIAPI provideBuffer(uint8_t **Buffer, size_t *Size,
                                   size_t *MaxRecords) {
  *Size = size_t(256) << 10;
  *Buffer = static_cast<uint8_t *>(llvm::safe_malloc(*Size));
  *MaxRecords = 0;
}

static void CUPTIAPI receiveBuffer(CUcontext Context, uint32_t Stream,
                                   uint8_t *Buffer, size_t, size_t ValidSize) {
  Inbox &Box = Inbox::get();
  std::lock_guard Guard(Box.Lock);
  for (CUpti_Activity *Raw = nullptr;
       Box.API.GetNextRecord(Buffer, ValidSize, &Raw) == CUPTI_SUCCESS;)
    if (std::optional<Activity> Decoded = cuda::decodeActivity(*Raw))
      Box.Trace.push_back(*Decoded);
  size_t NumDropped = 0;
  if (Box.API.GetNumDroppedRecords(Context, Stream, &NumDropped) ==
      CUPTI_SUCCESS)
    Box.NumDropped += NumDropped;
  std::free(Buffer);
}

Error CUPTITracer::start() {
  if (Error E = API.load().takeError())
    return E;
  if (Error E = API.subscribe().moveInto(Subscriber))
    return E;
  if (Error E = API.check(API.RegisterCallbacks(provideBuffer, receiveBuffer),
                          "cuptiActivityRegisterCallbacks"))
    return E;
  return setPaused(false);
}

Error CUPTITracer::setPaused(bool IsPaused) {
  for (CUpti_ActivityKind Kind : cuda::TracedKinds)
    if (Error E = IsPaused
                      ? API.check(API.Disable(Kind), "cuptiActivityDisable")
                      : API.check(API.Enable(Kind), "cuptiActivityEnable"))
      return E;
  return Error::success();
}

CUPTITracer::~CUPTITracer() {
  if (!Subscriber)
    return;
  for (CUpti_ActivityKind Kind : cuda::TracedKinds)
    API.Disable(Kind);
  llvm::consumeError(collect().takeError());
  API.Unsubscribe(Subscriber);
}

Expected<std::vector<Activity>> CUPTITracer::collect() {
  if (Error E = API.check(API.FlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED),
                          "cuptiActivityFlushAll"))
    return makeCaseError(ErrorKind::Other, llvm::toString(std::move(E)));
  Inbox &Box = Inbox::get();
  std::lock_guard Guard(Box.Lock);
  std::vector<Activity> Trace = std::exchange(Box.Trace, {});
  if (size_t NumDropped = std::exchange(Box.NumDropped, 0))
    return makeCaseError(ErrorKind::Other,
                         "CUPTI dropped " + Twine(NumDropped) + " records");
  return Trace;
}

Expected<std::unique_ptr<gpu::Tracer>> cuda::createCUPTITracer() {
  auto Tracer = std::make_unique<CUPTITracer>();
  if (Error E = Tracer->start())
    return E;
  return Tracer;
}
