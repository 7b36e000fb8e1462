//===- Autotune.cpp - What gpubench.autotune calls ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Autotune.h"
#include "CapturedSubject.h"
#include "Collector.h"
#include "DeviceHold.h"
#include "Meter.h"
#include "gpubench/Render/TuneWriter.h"
#include "gpubench/Worker/Mapping.h"
#include "llvm/ADT/ScopeExit.h"

using namespace gpubench;

// NOLINTBEGIN(readability-identifier-naming)

struct gpubench_block {
  SharedMemory Shared;
  std::string Text;
};

struct gpubench_replayer final : WorkerObserver {
  gpubench_replayer(StringRef Tools, unsigned Device,
                    const gpubench_options &Opts)
      : Context{Tools.str(), *this, Stop},
        // Each tune takes the lease, so that an idle worker holds none.
        Session(Context, Opts.Backend.value_or(BackendKind::CUDA),
                {.Device = Device, .TakeLease = false, .Opts = Opts.Measure}) {}

  // It waits for no lease, and what a kernel prints in a trial is of no use.
  void note(const Twine &) override {}
  void printed(StringRef, bool) override {}

  Cancellation Stop;
  WorkerContext Context;
  DeviceSession Session;
  bool HasOpened = false;
  /// Of the callback that is running.
  std::string Request, Answer;
};

struct gpubench_search {
  Record Prototype;
  TuneResult Result;
};

// NOLINTEND(readability-identifier-naming)

namespace {
struct Job {
  CapturedSubject::Options Subject;
  /// Indices of configurations, as in TuneOptions.
  std::vector<size_t> Hints, Doubts;
};

void mapFields(auto &IO, Job &V) {
  IO.field("name", V.Subject.Prototype.Name);
  IO.field("params", V.Subject.Prototype.Params);
  IO.field("configs", V.Subject.Configs);
  IO.field("width", V.Subject.Width);
  IO.field("timeout_s", V.Subject.TimeoutSeconds);
  IO.field("hints", V.Hints);
  IO.field("doubts", V.Doubts);
}

struct ProgressCollector final : Collector {
  ProgressCollector(const gpubench_options &Opts, std::vector<Record> &Out,
                    CapturedSubject::Asker Ask)
      : Collector(Opts, Out), Ask(std::move(Ask)) {}

  void progressed(const TuneProgress &Progress) override {
    std::string Request;
    json::Writer(Request).object({{"progress", describeProgress(Progress)}});
    // If it fails, so does the next request.
    llvm::consumeError(Ask(Request).takeError());
  }

  CapturedSubject::Asker Ask;
};
} // namespace

static Expected<Job> readJob(StringRef JSON) {
  Expected<json::Document> Doc = json::Document::parse({"job", JSON});
  if (!Doc)
    return Doc.takeError();
  Job Result;
  protocol::Decoder IO(Doc->source());
  IO.read(Doc->root(), Result);
  if (Error E = IO.takeError())
    return E;
  return Result;
}

static Expected<gpubench_search> runJob(gpubench_replayer &Worker,
                                        StringRef JSON,
                                        const CapturedSubject::Asker &Ask,
                                        gpubench_options Opts,
                                        std::vector<Record> &Out) {
  Expected<Job> Given = readJob(JSON);
  if (!Given)
    return Given.takeError();
  ArrayRef<ScalarMap> Configs = Given->Subject.Configs;
  Expected<Space> Choices = Space::fromList(Configs);
  if (!Choices)
    return Choices.takeError();
  for (size_t Index : Given->Hints)
    Opts.Tune.Hints.push_back(Configs[Index]);
  for (size_t Index : Given->Doubts)
    Opts.Tune.Doubts.push_back(Configs[Index]);

  if (Error E = Worker.Session.open())
    return E;
  Worker.HasOpened = true;
  DeviceHold Held;
  if (Error E = Held.take(Worker.Session.info(), Opts, [&] {
        llvm::consumeError(Ask(R"({"waiting":true})").takeError());
      }))
    return E;

  CapturedSubject Target(Worker.Session, Ask, Given->Subject);
  auto Release = llvm::make_scope_exit([&] { Target.release(); });
  ProgressCollector Observer(Opts, Out, Ask);
  Expected<TuneResult> Tuned =
      tune(Target, *Choices, std::nullopt, Opts.Tune, Observer);
  if (!Tuned)
    return Tuned.takeError();
  llvm::append_range(Out, Tuned->Winners);
  return gpubench_search{Given->Subject.Prototype, std::move(*Tuned)};
}

static Error writeSearches(ArrayRef<const gpubench_search *> Searches,
                           const char *Path) {
  std::unique_ptr<TuneWriter> Writer;
  if (Error E = TuneWriter::create({Path}).moveInto(Writer))
    return E;
  for (const auto &[Prototype, Result] : llvm::make_pointee_range(Searches))
    if (Error E = writeTune(*Writer, Prototype.Name, Prototype.Params, Result))
      return E;
  return Writer->finish();
}

// NOLINTBEGIN(readability-identifier-naming)

gpubench_error *gpubench_block_create(uint64_t bytes,
                                      const gpubench_options *options,
                                      gpubench_block **block) {
  Expected<SharedMemory> Shared =
      Meter::get().share(bytes, options->Backend.value_or(BackendKind::CUDA));
  if (!Shared)
    return toHandle(Shared.takeError());
  std::string Text = llvm::encodeBase64(Shared->Handle);
  *block = new gpubench_block{std::move(*Shared), std::move(Text)};
  return nullptr;
}

void gpubench_block_free(gpubench_block *block) { delete block; }

void *gpubench_block_address(const gpubench_block *block) {
  return block->Shared.Memory.get();
}

const char *gpubench_block_handle(const gpubench_block *block) {
  return block->Text.c_str();
}

gpubench_replayer *gpubench_replayer_create(const char *tools, unsigned device,
                                            const gpubench_options *options) {
  return new gpubench_replayer(tools, device, *options);
}

void gpubench_replayer_free(gpubench_replayer *replayer) { delete replayer; }

const char *gpubench_replayer_request(const gpubench_replayer *replayer) {
  return replayer->Request.c_str();
}

void gpubench_replayer_answer(gpubench_replayer *replayer, const char *answer) {
  replayer->Answer = answer;
}

int gpubench_replayer_has_opened(const gpubench_replayer *replayer) {
  return replayer->HasOpened;
}

gpubench_error *gpubench_replayer_tune(gpubench_replayer *replayer,
                                       const char *job,
                                       gpubench_callback *serve,
                                       const gpubench_options *options,
                                       gpubench_records *records,
                                       gpubench_search **search) {
  auto Ask = [=](StringRef Request) -> Expected<std::string> {
    replayer->Request = Request;
    replayer->Answer.clear();
    if (serve(nullptr) != 0 || options->givesUp())
      return makeError("interrupted");
    return replayer->Answer;
  };
  Expected<gpubench_search> Done =
      runJob(*replayer, job, Ask, *options, records->Items);
  if (!Done)
    return toHandle(Done.takeError());
  *search = new gpubench_search(std::move(*Done));
  return nullptr;
}

void gpubench_search_free(gpubench_search *search) { delete search; }

gpubench_error *gpubench_search_write(const gpubench_search *const *searches,
                                      size_t count, const char *path) {
  return toHandle(writeSearches({searches, count}, path));
}
// NOLINTEND(readability-identifier-naming)
