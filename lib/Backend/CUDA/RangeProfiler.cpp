//===- RangeProfiler.cpp - Hardware counters ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// CUPTI makes a range of each kernel. The counters do not fit in one pass, and
/// we launch the work again for each, so that we can restore its buffers and
/// flush the cache in between.
///
//===----------------------------------------------------------------------===//

#include "RangeProfiler.h"
#include "CUPTI.h"
#include "gpubench/Analysis/Nsight.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

using namespace gpubench;
using gpu::Handle;

// clang-format off
#define GPUBENCH_PROFILER_CALLS(X)                                             \
  X(DeviceGetChipName, Device_GetChipName)                                     \
  X(ProfilerInitialize, Profiler_Initialize)                                   \
  X(ProfilerHostInitialize, Profiler_Host_Initialize)                          \
  X(ProfilerHostDeinitialize, Profiler_Host_Deinitialize)                      \
  X(ProfilerHostGetMetricProperties, Profiler_Host_GetMetricProperties)        \
  X(ProfilerHostConfigAddMetrics, Profiler_Host_ConfigAddMetrics)              \
  X(ProfilerHostGetConfigImageSize, Profiler_Host_GetConfigImageSize)          \
  X(ProfilerHostGetConfigImage, Profiler_Host_GetConfigImage)                  \
  X(ProfilerHostEvaluateToGpuValues, Profiler_Host_EvaluateToGpuValues)        \
  X(RangeProfilerEnable, RangeProfiler_Enable)                                 \
  X(RangeProfilerDisable, RangeProfiler_Disable)                               \
  X(RangeProfilerGetCounterDataSize, RangeProfiler_GetCounterDataSize)         \
  X(RangeProfilerCounterDataImageInitialize,                                   \
    RangeProfiler_CounterDataImage_Initialize)                                 \
  X(RangeProfilerSetConfig, RangeProfiler_SetConfig)                           \
  X(RangeProfilerStart, RangeProfiler_Start)                                   \
  X(RangeProfilerStop, RangeProfiler_Stop)                                     \
  X(RangeProfilerDecodeData, RangeProfiler_DecodeData)                         \
  X(RangeProfilerGetCounterDataInfo, RangeProfiler_GetCounterDataInfo)
// clang-format on

namespace {
/// Each function takes one structure, whose type here chooses the function.
class ProfilerAPI {
public:
  Error load();

#define DEFINE(Name, Params)                                                   \
  Error operator()(CUpti_##Params##_Params &Arguments) const {                 \
    Arguments.structSize = CUpti_##Params##_Params_STRUCT_SIZE;                \
    return check(Name(&Arguments), "cupti" #Name);                             \
  }                                                                            \
  Error operator()(CUpti_##Params##_Params &&Arguments) const {                \
    return (*this)(Arguments);                                                 \
  }
  GPUBENCH_PROFILER_CALLS(DEFINE)
#undef DEFINE

private:
  Error check(CUptiResult Result, StringRef Call) const;

  cuda::CUPTI Common = {};
#define DECLARE(Name, Params) decltype(&cupti##Name) Name = nullptr;
  GPUBENCH_PROFILER_CALLS(DECLARE)
#undef DECLARE
};

/// Which counters to read in which pass, and how to make metrics of them.
struct Schedule {
  /// As they were asked for, and with the units that CUPTI gives.
  std::vector<Counts::Reading> Metrics;
  /// Their full names.
  std::vector<std::string> Names;
  Handle Evaluator;
  std::vector<uint8_t> Image;

  std::vector<const char *> names() const {
    std::vector<const char *> Pointers;
    for (const std::string &Name : Names)
      Pointers.push_back(Name.c_str());
    return Pointers;
  }
  CUpti_Profiler_Host_Object *evaluator() const {
    return static_cast<CUpti_Profiler_Host_Object *>(Evaluator.get());
  }
};

class RangeProfiler final : public gpu::Profiler {
public:
  RangeProfiler(int Ordinal, CUcontext Context)
      : Ordinal(Ordinal), Context(Context) {}

  Expected<Counts> count(ArrayRef<std::string> Names, Step Prepare,
                         Step Launch) override;
  void release() override { Session.reset(); }

private:
  Error start();
  Expected<Schedule> schedule(ArrayRef<std::string> Names) const;
  Error plan(ArrayRef<std::string> Names);
  Error beginRanges();
  Expected<size_t> runPasses(Step Prepare, Step Launch);
  Expected<Counts> evaluate(size_t NumRanges) const;
  Expected<Counts> measure(ArrayRef<std::string> Names, Step Prepare,
                           Step Launch);

  CUpti_RangeProfiler_Object *session() const {
    return static_cast<CUpti_RangeProfiler_Object *>(Session.get());
  }

  int Ordinal;
  CUcontext Context;
  ProfilerAPI API;
  std::string Chip;

  /// The plan serves these names, apart from the unknown ones.
  std::vector<std::string> Asked, Unknown;
  Schedule Plan;

  /// A range takes a megabyte, and a millisecond to set up.
  static constexpr size_t FewRanges = 4, Growth = 8, MostRanges = 256;
  size_t MaxRanges = FewRanges;
  std::vector<uint8_t> Data;
  /// It takes 0.2 s to open, and while it is idle it slows nothing down.
  Handle Session;
};
} // namespace

Error ProfilerAPI::load() {
  Expected<SharedLibrary> Library = Common.load();
  if (!Library)
    return Library.takeError();
  // CUPTI asks for these by name alone, which does not find them in a wheel.
  for (const char *Name : {"/libnvperf_host.so", "/libnvperf_target.so"})
    SharedLibrary::preload(llvm::sys::path::parent_path(Library->path()) +
                           Name);
#define BIND(Name, Params)                                                     \
  if (llvm::errorToBool(Library->bind(Name, "cupti" #Name)))                   \
    return makeError("counters need the CUPTI of CUDA 12.6 or later, and '" +  \
                     Library->path() + "' is older");
  GPUBENCH_PROFILER_CALLS(BIND)
#undef BIND
  return Error::success();
}

Error ProfilerAPI::check(CUptiResult Result, StringRef Call) const {
  if (Result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES)
    return makeError(
        "only administrators may read this GPU's counters; run as root, give "
        "the container CAP_SYS_ADMIN, or load the driver with "
        "NVreg_RestrictProfilingToAdminUsers=0");
  if (Result == CUPTI_ERROR_HARDWARE_BUSY)
    return makeError("another program, such as a profiler or DCGM, holds this "
                     "GPU's counters");
  return addContext("cannot read the counters", Common.check(Result, Call));
}

Error RangeProfiler::start() {
  if (Error E = API.load())
    return E;
  if (Error E = API(CUpti_Profiler_Initialize_Params{}))
    return E;
  CUpti_Device_GetChipName_Params Name{.deviceIndex = size_t(Ordinal)};
  if (Error E = API(Name))
    return E;
  Chip = Name.pChipName;
  return Error::success();
}

/// What a name without a suffix stands for.
static StringRef defaultSuffix(CUpti_MetricType Type) {
  if (Type == CUPTI_METRIC_TYPE_THROUGHPUT)
    return ".avg.pct_of_peak_sustained_elapsed";
  return Type == CUPTI_METRIC_TYPE_RATIO ? ".ratio" : ".sum";
}

Expected<Schedule> RangeProfiler::schedule(ArrayRef<std::string> Names) const {
  CUpti_Profiler_Host_Initialize_Params Host{
      .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
      .pChipName = Chip.c_str()};
  if (Error E = API(Host))
    return E;
  CUpti_Profiler_Host_Object *Object = Host.pHostObject;
  Schedule New;
  New.Evaluator = Handle(Object, [this, Object](void *) {
    llvm::consumeError(
        API(CUpti_Profiler_Host_Deinitialize_Params{.pHostObject = Object}));
  });

  for (const std::string &Name : Names) {
    std::string &Full = New.Names.emplace_back(Name);
    CUpti_Profiler_Host_GetMetricProperties_Params Kind{
        .pHostObject = Object, .pMetricName = Full.c_str()};
    if (!StringRef(Name).contains('.')) {
      if (Error E = API(Kind))
        return E;
      Full += defaultSuffix(Kind.metricType);
      Kind.pMetricName = Full.c_str();
    }
    if (Error E = API(Kind))
      return E;
    New.Metrics.push_back({Name, Kind.pDimUnit ? Kind.pDimUnit : ""});
  }

  std::vector<const char *> Pointers = New.names();
  if (Error E = API(CUpti_Profiler_Host_ConfigAddMetrics_Params{
          .pHostObject = Object,
          .ppMetricNames = Pointers.data(),
          .numMetrics = Pointers.size()}))
    return E;
  CUpti_Profiler_Host_GetConfigImageSize_Params Size{.pHostObject = Object};
  if (Error E = API(Size))
    return E;
  New.Image.resize(Size.configImageSize);
  if (Error E = API(CUpti_Profiler_Host_GetConfigImage_Params{
          .pHostObject = Object,
          .configImageSize = New.Image.size(),
          .pConfigImage = New.Image.data()}))
    return E;
  return New;
}

Error RangeProfiler::plan(ArrayRef<std::string> Names) {
  if (llvm::equal(Names, Asked))
    return Error::success();
  release();
  Asked.clear();
  Unknown.clear();
  if (Error Whole = schedule(Names).moveInto(Plan)) {
    // CUPTI does not say which name it refused, and takes no more after it.
    std::vector<std::string> Known;
    for (const std::string &Name : Names)
      (llvm::errorToBool(schedule(Name).takeError()) ? Unknown : Known)
          .push_back(Name);
    if (Known.empty())
      return Whole;
    llvm::consumeError(std::move(Whole));
    if (Error E = schedule(Known).moveInto(Plan))
      return E;
  }
  Asked = Names;
  return Error::success();
}

Error RangeProfiler::beginRanges() {
  if (!Session) {
    CUpti_RangeProfiler_Enable_Params Opened{.ctx = Context};
    if (Error E = API(Opened))
      return E;
    CUpti_RangeProfiler_Object *Object = Opened.pRangeProfilerObject;
    Session = Handle(Object, [this, Object](void *) {
      llvm::consumeError(API(
          CUpti_RangeProfiler_Disable_Params{.pRangeProfilerObject = Object}));
    });
  }
  std::vector<const char *> Names = Plan.names();
  CUpti_RangeProfiler_GetCounterDataSize_Params Size{
      .pRangeProfilerObject = session(),
      .pMetricNames = Names.data(),
      .numMetrics = Names.size(),
      .maxNumOfRanges = MaxRanges,
      .maxNumRangeTreeNodes = uint32_t(MaxRanges)};
  if (Error E = API(Size))
    return E;
  Data.resize(Size.counterDataSize);
  if (Error E = API(CUpti_RangeProfiler_CounterDataImage_Initialize_Params{
          .pRangeProfilerObject = session(),
          .counterDataSize = Data.size(),
          .pCounterData = Data.data()}))
    return E;
  return API(
      CUpti_RangeProfiler_SetConfig_Params{.pRangeProfilerObject = session(),
                                           .configSize = Plan.Image.size(),
                                           .pConfig = Plan.Image.data(),
                                           .counterDataImageSize = Data.size(),
                                           .pCounterDataImage = Data.data(),
                                           .range = CUPTI_AutoRange,
                                           .replayMode = CUPTI_UserReplay,
                                           .maxRangesPerPass = MaxRanges,
                                           .numNestingLevels = 1,
                                           .minNestingLevel = 1,
                                           .targetNestingLevel = 1});
}

/// Gives the number of kernels, which stops rising at MaxRanges.
Expected<size_t> RangeProfiler::runPasses(Step Prepare, Step Launch) {
  if (Error E = beginRanges())
    return E;
  CUpti_RangeProfiler_Stop_Params Stop{.pRangeProfilerObject = session()};
  while (!Stop.isAllPassSubmitted) {
    if (Error E = Prepare())
      return E;
    if (Error E = API(CUpti_RangeProfiler_Start_Params{.pRangeProfilerObject =
                                                           session()}))
      return E;
    if (Error E = Launch()) {
      llvm::consumeError(API(Stop));
      return E;
    }
    if (Error E = API(Stop))
      return makeError(toString(std::move(E)) +
                       "; the kernels of a CUDA graph cannot be counted");
  }
  CUpti_RangeProfiler_DecodeData_Params Decoded{.pRangeProfilerObject =
                                                    session()};
  if (Error E = API(Decoded))
    return E;
  CUpti_RangeProfiler_GetCounterDataInfo_Params Info{
      .pCounterDataImage = Data.data(), .counterDataImageSize = Data.size()};
  if (Error E = API(Info))
    return E;
  // The kernels that are left would pass for the whole operation.
  if (Decoded.numOfRangeDropped && Info.numTotalRanges < MaxRanges)
    return makeError("CUPTI lost the counters of some kernels; try again while "
                     "nothing else uses the GPU");
  return Info.numTotalRanges;
}

Expected<Counts> RangeProfiler::evaluate(size_t NumRanges) const {
  std::vector<const char *> Names = Plan.names();
  std::vector<std::vector<Counts::Reading>> Kernels;
  std::vector<double> Values(Names.size());
  for (size_t Range = 0; Range != NumRanges; ++Range) {
    if (Error E = API(CUpti_Profiler_Host_EvaluateToGpuValues_Params{
            .pHostObject = Plan.evaluator(),
            .pCounterDataImage = Data.data(),
            .counterDataImageSize = Data.size(),
            .rangeIndex = Range,
            .ppMetricNames = Names.data(),
            .numMetrics = Names.size(),
            .pMetricValues = Values.data()}))
      return E;
    for (auto [Reading, Value] :
         llvm::zip_equal(Kernels.emplace_back(Plan.Metrics), Values))
      Reading.Value = Value;
  }
  Counts Result = Counts::merge(Kernels);
  if (!Unknown.empty())
    Result.Problem = "this GPU has no counter '" +
                     llvm::join(Unknown, "' or '") +
                     "'; 'ncu --query-metrics' lists them";
  return Result;
}

Expected<Counts> RangeProfiler::measure(ArrayRef<std::string> Names,
                                        Step Prepare, Step Launch) {
  if (Error E = Chip.empty() ? start() : Error::success())
    return E;
  if (Error E = plan(Names))
    return E;
  for (;; MaxRanges *= Growth, release()) {
    Expected<size_t> NumRanges = runPasses(Prepare, Launch);
    if (!NumRanges)
      return NumRanges.takeError();
    if (*NumRanges == 0)
      return makeError("it launches no kernel, so there is nothing to count");
    if (*NumRanges < MaxRanges) {
      // The next case is most likely like this one.
      for (; MaxRanges > FewRanges && *NumRanges < MaxRanges / Growth;
           release())
        MaxRanges /= Growth;
      return evaluate(*NumRanges);
    }
    if (MaxRanges == MostRanges)
      return makeError("only an operation of fewer than " + Twine(MostRanges) +
                       " kernels can be counted");
  }
}

Expected<Counts> RangeProfiler::count(ArrayRef<std::string> Names, Step Prepare,
                                      Step Launch) {
  bool HasWorkFailed = false;
  auto Watch = [&](Step Work) {
    return [&, Work] {
      Error E = Work();
      HasWorkFailed = static_cast<bool>(E);
      return E;
    };
  };
  Expected<Counts> Result = measure(Names, Watch(Prepare), Watch(Launch));
  if (Result)
    return Result;
  // A session that has failed refuses all else.
  release();
  if (HasWorkFailed)
    return Result;
  return Counts{.Problem = toString(Result.takeError())};
}

std::unique_ptr<gpu::Profiler> cuda::createRangeProfiler(int Ordinal,
                                                         CUcontext Context) {
  return std::make_unique<RangeProfiler>(Ordinal, Context);
}
