//===- RunOptions.cpp - Options for measuring -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Declares and reads the options for compiling and measuring.
///
//===----------------------------------------------------------------------===//

#include "RunOptions.h"
#include "CommonOptions.h"
#include "OptionValues.h"
#include "PoolOptions.h"
#include "Tool.h"
#include "gpubench/Compile/Artifact.h"
#include "gpubench/Import/Loader.h"
#include "gpubench/Lease/VisibleDevices.h"
#include "gpubench/Sampling/OptionTable.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace gpubench;
namespace cl = llvm::cl;

cl::OptionCategory &gpubench::measureCategory() {
  static cl::OptionCategory Category("Measurement options");
  return Category;
}

cl::OptionCategory &gpubench::deviceCategory() {
  static cl::OptionCategory Category("Device and build options");
  return Category;
}

static cl::list<std::string>
    Axes("a", cl::cat(inputCategory()), cl::value_desc("name=value,..."),
         cl::desc("Replace the values of a parameter"));

static cl::list<std::string>
    Tags("tag", cl::cat(inputCategory()), cl::CommaSeparated,
         cl::value_desc("tag,..."),
         cl::desc("Keep the benchmarks that have one of these tags"));

static TextOption ShardOption(
    "shard", cl::cat(inputCategory()), cl::value_desc("i/n"),
    cl::desc("Keep part <i> of <n> disjoint parts, counting from 0"));

namespace {
/// The command-line option for one row of the table of measurement options.
class MeasureFlag {
public:
  explicit MeasureFlag(const OptionInfo &Info);

  Error read(MeasureOptions &Opts) const {
    if (!Opt->getNumOccurrences())
      return Error::success();
    return nameOption(*Opt, setMeasureOption(Opts, Opt->ArgStr, GetText()));
  }

private:
  template <typename T> T &declare(const OptionInfo &Info) {
    Opt = std::make_unique<T>(Info.Name, cl::cat(measureCategory()),
                              cl::value_desc(Info.ValueName),
                              cl::desc(Info.Help));
    return static_cast<T &>(*Opt);
  }

  std::unique_ptr<cl::Option> Opt;
  std::function<std::string()> GetText;
};
} // namespace

MeasureFlag::MeasureFlag(const OptionInfo &Info) {
  if (!Info.Choices.empty()) {
    enum class ChoiceIndex : uint8_t {};
    auto &Chosen = declare<cl::opt<ChoiceIndex>>(Info);
    for (auto [Index, Choice] : llvm::enumerate(Info.Choices))
      Chosen.getParser().addLiteralOption(Choice.Name, Index, Choice.Help);
    GetText = [&Chosen, Choices = Info.Choices] {
      return Choices[static_cast<size_t>(Chosen.getValue())].Name.str();
    };
  } else if (Info.ValueName.ends_with(",...")) {
    auto &Lists = declare<cl::list<std::string>>(Info);
    if (Info.IsSwitch)
      Lists.setValueExpectedFlag(cl::ValueOptional);
    GetText = [&Lists] { return llvm::join(Lists, ","); };
  } else {
    auto &Text = declare<TextOption>(Info);
    GetText = [&Text] { return Text.getValue(); };
  }
}

static const auto MeasureFlags =
    llvm::to_vector_of<MeasureFlag>(listMeasureOptions());

static TextOption Timeout(
    "timeout", cl::cat(measureCategory()), cl::value_desc("seconds"),
    cl::desc("Fail a case if one step takes this long (default: the spec's "
             "limit, or 300)"));

static TextOption
    Rtol("rtol", cl::cat(measureCategory()), cl::value_desc("number"),
         cl::desc("The relative tolerance of outputs, in place of the spec's"));
static TextOption
    Atol("atol", cl::cat(measureCategory()), cl::value_desc("number"),
         cl::desc("The absolute tolerance of outputs, in place of the spec's"));
static cl::opt<bool> NoVaryInputs(
    "no-vary-inputs", cl::cat(measureCategory()),
    cl::desc("Do not verify Python code on inputs of other signs and scales"));

static TextOption
    Python("python", cl::cat(deviceCategory()), cl::value_desc("path"),
           cl::desc("The interpreter for Python code (default: python3)"));

static cl::opt<BackendKind>
    Backend("backend", cl::cat(deviceCategory()), cl::value_desc("backend"),
            cl::desc("Where to run (default: by the source's extension)"),
            cl::values(clEnumValN(BackendKind::CUDA, "cuda", "An NVIDIA GPU"),
                       clEnumValN(BackendKind::HIP, "hip", "An AMD GPU"),
                       clEnumValN(BackendKind::Host, "host",
                                  "The CPU, which is then leased like a GPU")));

static TextOption
    Jobs("jobs", cl::cat(deviceCategory()), cl::value_desc("n"),
         cl::desc("Compile <n> kernels at once (default: one for each core)"));

static cl::opt<bool>
    BuildOnly("build-only", cl::cat(deviceCategory()),
              cl::desc("Compile and check the arguments, but measure nothing"));

static TextOption
    Targets("gpu-targets", cl::cat(deviceCategory()),
            cl::value_desc("arch;..."),
            cl::desc("With --build-only, compile for these without a GPU"));
static cl::opt<bool>
    UseCache("use-cache", cl::cat(deviceCategory()),
             cl::desc("Measure the code in --artifact-dir, and build nothing"));
static TextOption ArtifactDir(
    "artifact-dir", cl::cat(deviceCategory()), cl::value_desc("dir"),
    cl::desc("Where --build-only puts code, and --use-cache finds it"));

static Error readShard(Shard &Part) {
  auto [Index, Count] = StringRef(ShardOption).split('/');
  if (ShardOption.getNumOccurrences() &&
      (Index.getAsInteger(10, Part.Index) ||
       Count.getAsInteger(10, Part.Count) || Part.Index >= Part.Count))
    return badValue(ShardOption, "I/N with I from 0 to N-1", ShardOption);
  return Error::success();
}

static BackendKind detectBackend() {
  static const BackendKind Detected = [] {
    // Many processors have an AMD GPU built in that HIP cannot use. Without the
    // driver's topology, only those count that the worker can open.
    auto Devices = expectedToOptional(findVisibleDevices(
        {.WorkerDirectory = toolDirectory(), .Topology = ""}));
    if (!Devices || Devices->empty())
      return BackendKind::Host;
    return cantFail(readChoice<BackendKind::HIP>(Devices->front().Backend));
  }();
  return Detected;
}

static Error readInterpreter(std::string &Interpreter) {
  if (!Python.getNumOccurrences())
    return Error::success();
  if (Python.empty())
    return badValue(Python, "a program", Python);
  // A virtual environment's interpreter is a link, and must be started as that.
  llvm::SmallString<128> Path(Python);
  if (Path.str().contains('/'))
    if (std::error_code Code = llvm::sys::fs::make_absolute(Path))
      return makeError("cannot find '" + Path + "'", Code);
  Interpreter = Path.str();
  return Error::success();
}

static Error readLoadOptions(LoadOptions &Opts) {
  if (Backend.getNumOccurrences())
    Opts.Backend = Backend;
  Opts.CheckFormat = checkFormatName;
  Opts.DetectBackend = detectBackend;
  Opts.VariesInputs = !NoVaryInputs;
  return firstError(readNumber(Rtol, Opts.Limits.Rtol),
                    readNumber(Atol, Opts.Limits.Atol),
                    readInterpreter(Opts.Interpreter));
}

Error gpubench::readSweepOptions(SweepOptions &Opts) {
  if (Error E = readLoadOptions(Opts.Load))
    return E;
  Opts.Tags = Tags;
  for (const std::string &Text : Axes) {
    auto Override = parseAxisOverride(Text);
    if (!Override)
      return addContext("-a", Override.takeError());
    if (llvm::is_contained(llvm::make_first_range(Opts.Overrides),
                           Override->first))
      return makeError("-a names '" + Override->first +
                       "' twice; list its values with commas");
    Opts.Overrides.push_back(std::move(*Override));
  }
  return readShard(Opts.Part);
}

static Error readMeasureOptions(MeasureOptions &Opts) {
  for (const MeasureFlag &Flag : MeasureFlags)
    if (Error E = Flag.read(Opts))
      return E;
  return checkConflicts(Opts,
                        [](StringRef Name) { return ("--" + Name).str(); });
}

/// The value of \p Opt, or else that of the environment's \p Variable.
static std::string valueOr(const TextOption &Opt, const char *Variable) {
  const char *Value = std::getenv(Variable);
  return Opt.getNumOccurrences() || !Value ? Opt.getValue() : Value;
}

/// Sets \p To from \p Opt, or else from the environment's \p Variable, unless
/// the \p Opposite option was given.
static Error readMode(const cl::opt<bool> &Opt, const char *Variable,
                      const cl::opt<bool> &Opposite, bool &To) {
  To = Opt;
  StringRef Value = std::getenv(Variable);
  if (Opt.getNumOccurrences() || Opposite || Value.empty())
    return Error::success();
  if (Value != "0" && Value != "1")
    return makeError(Twine(Variable) + " needs 0 or 1, not '" + Value + "'");
  To = Value == "1";
  return Error::success();
}

static Error readTargets(RunOptions &Opts) {
  if (!Targets.empty() && !Opts.BuildOnly && !Opts.Build.UseCache)
    return makeError("--gpu-targets needs --build-only; to measure code for "
                     "another architecture, set 'arch' in the spec");
  if (!Opts.BuildOnly)
    return Error::success();
  std::string List = valueOr(Targets, "GPUBENCH_GPU_TARGETS");
  SmallVector<StringRef> Names;
  llvm::SplitString(List, Names, ";, ");
  for (StringRef Name : Names)
    if (!backendOfTarget(Name))
      return badValue(Targets, "architectures such as sm_90 or gfx90a", Name);
  Opts.Build.Targets.assign(Names.begin(), Names.end());
  return Error::success();
}

static Error readBuildOptions(RunOptions &Opts) {
  if (Error E = firstError(
          readMode(BuildOnly, "GPUBENCH_BUILD_ONLY", UseCache, Opts.BuildOnly),
          readMode(UseCache, "GPUBENCH_USE_CACHE", BuildOnly,
                   Opts.Build.UseCache)))
    return E;
  if (Opts.BuildOnly && Opts.Build.UseCache)
    return makeError("give either --build-only or --use-cache, not both");
  // The variable is set for a whole suite, whose tests keep their options.
  if (BuildOnly && (Opts.Pool.NumWorkers || Opts.Pool.EachDevice))
    return makeError("--build-only cannot be used with " +
                     Opts.Pool.optionName());
  llvm::SmallString<128> Directory;
  if (Opts.BuildOnly || Opts.Build.UseCache)
    Directory = valueOr(ArtifactDir, "GPUBENCH_ARTIFACT_DIR");
  else if (!ArtifactDir.empty())
    return makeError("--artifact-dir needs --build-only or --use-cache");
  if (Opts.Build.UseCache && Directory.empty())
    return makeError("--use-cache needs --artifact-dir");
  if (!Directory.empty())
    if (std::error_code Code = llvm::sys::fs::make_absolute(Directory))
      return makeError("cannot find '" + Directory + "'", Code);
  Opts.Build.ArtifactDir = Directory.str();
  return readTargets(Opts);
}

Error gpubench::readRunOptions(RunOptions &Opts) {
  constexpr unsigned MaxJobs = 1024;
  std::optional<unsigned> NumJobs;
  if (Error E = firstError(readMeasureOptions(Opts.Measure),
                           readSeconds(Timeout, Opts.TimeoutSeconds),
                           readCount(Jobs, MaxJobs, NumJobs),
                           readPoolOptions(Opts.Pool)))
    return E;
  Opts.NumJobs = NumJobs.value_or(0);
  Opts.LeaseHost = Backend.getNumOccurrences() && Backend == BackendKind::Host;
  return readBuildOptions(Opts);
}

void ConsoleObserver::printed(StringRef Text, bool IsComplete) {
  Messages.quote(Text);
  if (!IsComplete)
    Messages.note("the rest of this case's output is not shown");
}
