//===- Measure.cpp - Measuring in the C interface -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Meter.h"
#include "gpubench/Analysis/Architecture.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Number.h"
#include "gpubench/Support/OptionValue.h"
#include <cmath>

using namespace gpubench;

// NOLINTBEGIN(readability-identifier-naming)

struct gpubench_case {
  Callable Subject;
  gpubench_callback *Run;
  void *Data;
  gpubench_callback *Setup = nullptr;
  gpubench_loop *Loop = nullptr;
};

// NOLINTEND(readability-identifier-naming)

static Error check(int Status, StringRef What, const gpubench_case &Case) {
  if (Status == 0)
    return Error::success();
  return makeError("the " + What + " of '" +
                   describeCase(Case.Subject.Name, Case.Subject.Params) +
                   "' returned " + Twine(Status));
}

Callable gpubench::toCallable(const gpubench_case &Case) {
  Callable Bound = Case.Subject;
  Bound.Op.Launch = [Case](uint64_t Calls) {
    int Status = Case.Loop ? Case.Loop(Case.Data, Calls) : 0;
    for (; !Case.Loop && Calls && Status == 0; --Calls)
      Status = Case.Run(Case.Data);
    return check(Status, "callback", Case);
  };
  if (Case.Setup)
    Bound.Op.Reset = [Case] {
      return check(Case.Setup(Case.Data), "setup", Case);
    };
  return Bound;
}

// NOLINTBEGIN(readability-identifier-naming)

gpubench_case *gpubench_case_create(const char *name, gpubench_callback *run,
                                    void *data) {
  return new gpubench_case{{StringRef(name).str()}, run, data};
}

void gpubench_case_free(gpubench_case *subject) { delete subject; }

void gpubench_case_set_setup(gpubench_case *subject, gpubench_callback *setup) {
  subject->Setup = setup;
}

void gpubench_case_set_loop(gpubench_case *subject, gpubench_loop *loop) {
  subject->Loop = loop;
}

void gpubench_case_set_bytes(gpubench_case *subject, double bytes) {
  subject->Subject.Done.Bytes = bytes;
}

void gpubench_case_set_flops(gpubench_case *subject, double flops) {
  subject->Subject.Done.Flops = flops;
}

gpubench_error *gpubench_case_set_flops_type(gpubench_case *subject,
                                             const char *type) {
  if (!llvm::is_contained(FlopsTypes, StringRef(type)))
    return toHandle(addContext(
        "flops_type",
        refuseValue("one of " + llvm::join(ArrayRef(FlopsTypes), ", "), type)));
  subject->Subject.Done.FlopsType = type;
  return nullptr;
}

void gpubench_case_set_int(gpubench_case *subject, const char *key,
                           int64_t value) {
  subject->Subject.Params.set(key, value);
}

void gpubench_case_set_float(gpubench_case *subject, const char *key,
                             double value) {
  subject->Subject.Params.set(
      key, std::isfinite(value) ? Scalar(value) : Scalar(formatNumber(value)));
}

void gpubench_case_set_bool(gpubench_case *subject, const char *key,
                            int value) {
  subject->Subject.Params.set(key, value != 0);
}

void gpubench_case_set_string(gpubench_case *subject, const char *key,
                              const char *value) {
  subject->Subject.Params.set(key, value ? Scalar(value) : Scalar());
}

gpubench_error *gpubench_measure(gpubench_case *const *cases, size_t count,
                                 const gpubench_options *options,
                                 gpubench_records *records) {
  std::vector<Callable> Group;
  for (const gpubench_case *Case : ArrayRef(cases, count)) {
    if (!Case || (!Case->Run && !Case->Loop))
      return toHandle(makeError("a case has nothing to run"));
    Group.push_back(toCallable(*Case));
  }
  if (Group.empty())
    return toHandle(makeError("there is no case to measure"));
  Expected<std::vector<Record>> Results =
      Meter::get().measure(Group, orDefaults(options));
  if (!Results)
    return toHandle(Results.takeError());
  llvm::move(*Results, std::back_inserter(records->Items));
  return nullptr;
}

// NOLINTEND(readability-identifier-naming)
