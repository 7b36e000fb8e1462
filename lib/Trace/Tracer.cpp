//===- Tracer.cpp - The kernels of any program ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Trace/Tracer.h"
#include "Foreground.h"
#include "gpubench/Git/Git.h"
#include "gpubench/Record/Provenance.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Trace/Collector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <ctime>
#include <sys/utsname.h>

using namespace gpubench;
using namespace gpubench::trace;

static constexpr char InjectionVariable[] = "CUDA_INJECTION64_PATH";

static Expected<ScalarMap> makeSettings(const TraceOptions &Opts,
                                        StringRef Directory) {
  std::string Library = (llvm::sys::path::parent_path(Opts.ToolDirectory) +
                         "/libexec/gpubench/libgpubench-trace-cuda.so")
                            .str();
  if (!llvm::sys::fs::exists(Library))
    return makeError("cannot trace without '" + Library +
                     "', which is built with the CUDA backend");
  if (StringRef Other = std::getenv(InjectionVariable); !Other.empty())
    return makeError("cannot trace under another profiler: " +
                     Twine(InjectionVariable) + " is already '" + Other + "'");
  // The program may change its directory.
  llvm::SmallString<128> Absolute;
  if (std::error_code Code = llvm::sys::fs::real_path(Directory, Absolute))
    return makeError("cannot resolve '" + Directory + "'", Code);
  return ScalarMap{{InjectionVariable, Library},
                   {DirectoryVariable, Absolute.str()}};
}

static void addOutcome(const Collector &Traces, std::optional<Failure> Failed,
                       StringRef Name, std::vector<Record> &Records) {
  auto Add = [&](Status State, Failure Reason) -> Record & {
    return Records.emplace_back(Record{
        .Name = Name.str(), .State = State, .Reason = std::move(Reason)});
  };
  bool HasKernels = !Records.empty();
  for (const std::string &Problem : Traces.problems())
    Add(Status::Failed, {ErrorKind::Other, Problem});
  if (Failed)
    Add(Status::Failed, std::move(*Failed));
  std::vector<std::string> Gaps = Traces.gaps();
  if (Records.empty())
    Add(Status::Skipped,
        {ErrorKind::Other,
         !Gaps.empty() ? "no kernel was recorded"
         : Traces.numProcesses()
             ? "the program launched no kernel"
             : "the program launched no kernel; it never started CUDA"});
  if (!HasKernels)
    for (const std::string &Gap : Gaps)
      Records.front().warn("truncated", Gap);
}

static void completeContext(const TraceOptions &Opts,
                            MutableArrayRef<Record> Records) {
  std::string ID = makeID();
  ScalarMap Job{
      {"run", ID}, {"job", ID}, {"command", llvm::join(Opts.Command, " ")}};
  if (utsname System; uname(&System) == 0)
    Job.set("host", StringRef(System.nodename));
  Job.merge(describeCommit("."));
  Job.set("date", formatDate(std::time(nullptr)));
  Job.merge(Opts.Context);
  for (Record &R : Records)
    R.Context.merge(Job);
}

Expected<std::vector<Record>> trace::traceProgram(const TraceOptions &Opts,
                                                  const Cancellation &Stop) {
  Expected<TemporaryDirectory> Directory =
      TemporaryDirectory::create("gpubench-trace");
  if (!Directory)
    return Directory.takeError();
  Expected<ScalarMap> Settings = makeSettings(Opts, Directory->path());
  if (!Settings)
    return Settings.takeError();
  Expected<std::optional<Failure>> Failed =
      runInForeground(Opts.Command, *Settings, Opts.TimeoutSeconds, Stop);
  if (!Failed)
    return Failed.takeError();

  Collector Traces;
  if (Error E = Traces.addDirectory(Directory->path()))
    return E;
  std::vector<Record> Records = Traces.records(Opts.Quantiles);
  addOutcome(Traces, std::move(*Failed),
             llvm::sys::path::filename(Opts.Command.front()), Records);
  completeContext(Opts, Records);
  return Records;
}
