//===- CUPTI.cpp - CUPTI's functions --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CUPTI.h"
#include "Toolkit.h"

using namespace gpubench;
using cuda::CUPTI;

Expected<SharedLibrary> CUPTI::load() {
  Expected<SharedLibrary> Library = cuda::openToolkitLibrary("cupti");
  if (!Library)
    return Library.takeError();
  Library->keepLoaded();
  Error Result = Error::success();
  auto Bind = [&](auto *&Function, const char *Name) {
    if (!Result)
      Result = Library->bind(Function, Name);
  };
  Bind(Disable, "cuptiActivityDisable");
  Bind(Enable, "cuptiActivityEnable");
  Bind(EnableAndDump, "cuptiActivityEnableAndDump");
  Bind(FlushAll, "cuptiActivityFlushAll");
  Bind(GetNextRecord, "cuptiActivityGetNextRecord");
  Bind(GetNumDroppedRecords, "cuptiActivityGetNumDroppedRecords");
  Bind(RegisterCallbacks, "cuptiActivityRegisterCallbacks");
  Bind(EnableCallback, "cuptiEnableCallback");
  Bind(GetResultString, "cuptiGetResultString");
  Bind(GetTimestamp, "cuptiGetTimestamp");
  Bind(Subscribe, "cuptiSubscribe");
  Bind(Unsubscribe, "cuptiUnsubscribe");
  if (Result)
    return Result;
  return Library;
}

Error CUPTI::check(CUptiResult Result, StringRef Call) const {
  if (Result == CUPTI_SUCCESS)
    return Error::success();
  const char *Name = "an unknown error";
  GetResultString(Result, &Name);
  return makeError(Call + " failed with " + Name + " (" +
                   Twine(unsigned(Result)) + ")");
}

Expected<CUpti_SubscriberHandle>
CUPTI::subscribe(CUpti_CallbackFunc Callback) const {
  CUpti_SubscriberHandle Subscriber = nullptr;
  if (Error E =
          check(Subscribe(&Subscriber, Callback, nullptr), "cuptiSubscribe"))
    return E;
  return Subscriber;
}
