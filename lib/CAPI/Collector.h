//===- Collector.h - Keeping a tune's records -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_CAPI_COLLECTOR_H
#define GPUBENCH_LIB_CAPI_COLLECTOR_H

#include "Handles.h"
#include "gpubench/Render/TuneWriter.h"

namespace gpubench {

struct Collector : TuneObserver {
  Collector(const gpubench_options &Opts, std::vector<Record> &Out)
      : Opts(Opts), Out(Out) {}
  Error tried(const Attempt &Trial) override {
    llvm::append_range(Out, Trial.Records);
    return Error::success();
  }
  Error overturned(const Attempt &Failure) override {
    const Record &Fresh = Failure.Records.front();
    for (Record &R : llvm::reverse(Out)) {
      if (R.Name == Fresh.Name && R.Params == Fresh.Params) {
        R = Fresh;
        break;
      }
    }
    return Error::success();
  }
  void note(const Twine &Text) override { Opts.tell(Text); }

  const gpubench_options &Opts;
  std::vector<Record> &Out;
};

/// Gives \p Writer a tune that has ended.
inline Error writeTune(TuneWriter &Writer, StringRef Name,
                       const ScalarMap &Axes, const TuneResult &Result) {
  if (Error E = Writer.begin(Name, Axes))
    return E;
  for (const Attempt &Trial : Result.Trials)
    if (Error E = Writer.write(Trial))
      return E;
  return Writer.end(Result);
}

} // namespace gpubench

#endif // GPUBENCH_LIB_CAPI_COLLECTOR_H
