//===- Protocol.cpp - Messages to and from workers ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Describes each message's fields. A message is an object whose one key names
/// its kind. Enumerations travel as numbers, so a change to one needs a new
/// protocol version.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Worker/Protocol.h"
#include "gpubench/Sampling/OptionTable.h"
#include "gpubench/Worker/Mapping.h"

// The Encoder and Decoder find these by the namespace of their own type.
namespace gpubench::protocol {

static void mapFields(auto &IO, Macro &V) {
  IO.field("name", V.Name);
  IO.field("value", V.Value);
}

static void mapFields(auto &IO, CompileRequest &V) {
  IO.field("backend", V.Backend);
  IO.field("source", V.SourcePath);
  IO.field("kernel", V.Kernel);
  IO.field("defines", V.Defines);
  IO.field("flags", V.Flags);
  IO.field("include_dirs", V.IncludeDirs);
  IO.field("directory", V.Directory);
  IO.field("arch", V.Arch);
  IO.field("is_entry", V.IsEntry);
  IO.field("setup", V.Setup);
  IO.field("libraries", V.Libraries);
  IO.field("parts", V.Parts);
}

static void mapShape(auto &IO, LaunchShape &V) {
  IO.field("grid", V.Grid);
  IO.field("block", V.Block);
  IO.field("cluster", V.Cluster);
  IO.field("shared_bytes", V.SharedBytes);
  IO.field("cooperative", V.Cooperative);
}

static void mapFields(auto &IO, KernelLaunch &V) {
  IO.field("code", V.Code);
  mapShape(IO, V.Shape);
}

static void mapFields(auto &IO, TensorMap &V) {
  IO.field("data_type", V.DataType);
  IO.field("swizzle", V.Swizzle);
  IO.field("shape", V.Shape);
  IO.field("strides", V.StridesBytes);
  IO.field("box", V.Box);
  IO.field("pads_with_nan", V.PadsWithNaN);
}

static void mapFields(auto &IO, Argument &V) {
  IO.field("name", V.Name);
  IO.field("type", V.Type);
  IO.field("role", V.Use);
  IO.field("value", V.Value);
  IO.field("count", V.Count);
  IO.field("init", V.Init.Method);
  IO.field("low", V.Init.Low);
  IO.field("high", V.Init.High);
  IO.field("file", V.Init.Path);
  IO.field("expect", V.ExpectPath);
  IO.field("partial", V.IsPartial);
  IO.field("depth", V.Depth);
  IO.field("is_group", V.IsGroup);
  IO.field("part", V.Part);
  IO.field("tensor_map", V.Map);
  IO.field("map_of", V.MapOf);
}

static void mapFields(auto &IO, PythonCalls &V) {
  IO.field("interpreter", V.Interpreter);
  IO.field("args", V.ArgsFunction);
  IO.field("args_source", V.ArgsSource);
  IO.field("params", V.Params);
  IO.field("reference_params", V.ReferenceParams);
  IO.field("is_model", V.IsModel);
  IO.field("reference_is_default", V.ReferenceIsDefault);
  IO.field("inout", V.InOut);
  IO.field("vary_inputs", V.VariesInputs);
  IO.field("work_tree", V.WorkTree);
  IO.field("tree_copy", V.TreeCopy);
}

static void mapFields(auto &IO, CompiledCase &V) {
  IO.field("kernel", V.Case.Kernel);
  IO.field("kernel_code", V.Kernel);
  IO.field("reference", V.Case.Reference);
  IO.field("reference_code", V.Reference);
  IO.field("args", V.Case.Args);
  IO.field("default_args", V.Case.DefaultArgs);
  IO.field("rtol", V.Case.Limits.Rtol);
  IO.field("atol", V.Case.Limits.Atol);
  IO.field("bytes", V.Case.Bytes);
  IO.field("flops", V.Case.Flops);
  IO.field("flops_type", V.Case.FlopsType);
  IO.field("lineage", V.Case.Lineage);
  IO.field("successor", V.Case.IsSuccessor);
  IO.field("part", V.Case.Part);
  IO.field("python", V.Case.Python);
}

static void mapFields(auto &IO, MeasureOptions &V) {
  forEachOption(V, [&](auto &Member, auto, const OptionInfo &Option) {
    IO.field(Option.Key, Member);
  });
}

static void mapFields(auto &IO, InstalledPart &V) {
  IO.field("name", V.Name);
  IO.field("path", V.Path);
  IO.field("advice", V.Advice);
}

static void mapFields(auto &IO, DeviceInfo &V) {
  IO.field("backend", V.Backend);
  IO.field("name", V.Name);
  IO.field("uuid", V.UUID);
  IO.field("arch", V.Arch);
  IO.field("target", V.Target);
  IO.field("driver", V.Driver);
  IO.field("runtime", V.Runtime);
  IO.field("machine", V.Machine);
  IO.field("memory_bytes", V.MemoryBytes);
  IO.field("cache_bytes", V.CacheBytes);
  IO.field("peak_bytes_per_s", V.PeakBytesPerSecond);
  IO.field("peak_clock_hz", V.PeakClockHz);
  IO.field("multiprocessors", V.NumMultiprocessors);
}

static void mapFields(auto &IO, Greeting &V) {
  IO.field("protocol", V.Version);
  IO.field("compiler", V.Compiler);
  IO.field("devices", V.Devices);
  IO.field("parts", V.Parts);
  IO.field("problem", V.Problem);
}

static void mapFields(auto &IO, Open &V) {
  IO.field("device", V.Device);
  IO.field("lease", V.TakeLease);
  IO.field("any", V.TakesAny);
  IO.field("options", V.Opts);
}

static void mapFields(auto &IO, Failure &V) {
  IO.field("kind", V.Kind);
  IO.field("message", V.Message);
}

static void mapFields(auto &IO, Screening &V) {
  IO.field("limit_ns", V.LimitNs);
  IO.field("final", V.IsFinal);
}

static void mapFields(auto &IO, Measure &V) {
  IO.field("group", V.Group);
  IO.field("search", V.Search);
  IO.field("timeout_s", V.TimeoutSeconds);
}

static void mapFields(auto &IO, SharedBlock &V) {
  IO.field("handle", Binary{V.Handle});
  IO.field("bytes", V.Bytes);
}

static void mapFields(auto &IO, CapturedBuffer &V) {
  IO.field("name", V.Name);
  IO.field("first", V.First);
  IO.field("written", V.IsWritten);
  IO.field("read", V.IsRead);
  IO.field("right", V.Right);
}

static void mapFields(auto &IO, CapturedOutput &V) {
  IO.field("name", V.Name);
  IO.field("buffer", V.Buffer);
  IO.field("offset", V.OffsetBytes);
  IO.field("count", V.Count);
  IO.field("type", V.TypeName);
  IO.field("scale", V.Scale);
}

static void mapFields(auto &IO, CapturedParameter &V) {
  IO.field("value", Binary{V.Value});
  IO.field("buffer", V.Buffer);
  IO.field("offset", V.OffsetBytes);
  IO.field("tensor_map", V.Map);
  IO.field("scratch_bytes", V.ScratchBytes);
}

static void mapFields(auto &IO, CapturedLaunch &V) {
  IO.field("image", V.ImagePath);
  IO.field("symbol", V.Symbol);
  mapShape(IO, V.Shape);
  IO.field("buffers", V.Buffers);
  IO.field("outputs", V.Outputs);
  IO.field("parameters", V.Parameters);
  IO.field("rtol", V.Limits.Rtol);
  IO.field("atol", V.Limits.Atol);
  IO.field("precision", V.PrecisionName);
  IO.field("atomics", V.HasAtomics);
  IO.field("sets_right", V.SetsRight);
  IO.field("verified", V.Authority);
}

static void mapFields(auto &IO, Replay &V) {
  IO.field("group", V.Group);
  IO.field("search", V.Search);
}

static void mapFields(auto &IO, Measured &V) { IO.field("records", V.Records); }
static void mapFields(auto &IO, Run &V) {
  IO.field("words", Binary{V.Call.Words});
  IO.field("environment", Binary{V.Call.Environment});
  IO.field("directory", Binary{V.Call.Directory});
  IO.field("noun", V.Noun);
  IO.field("output", V.Mode);
  IO.field("timeout_s", V.TimeoutSeconds);
}

static void mapFields(auto &IO, Completion &V) {
  IO.field("fault", V.Fault);
  IO.field("status", V.Usage.Status);
  IO.field("wall_ns", V.Usage.WallNs);
  IO.field("cpu_ns", V.Usage.CPUNs);
  IO.field("peak_bytes", V.Usage.PeakBytes);
  IO.field("output", Binary{V.Output});
  IO.field("errors", Binary{V.Errors});
  IO.field("lost", V.WasLost);
}

static void mapFields(auto &IO, Step &V) { IO.field("what", V.What); }
static void mapFields(auto &IO, Waiting &V) { IO.field("holder", V.Holder); }
static void mapFields(auto &IO, Note &V) { IO.field("text", V.Text); }

namespace {
/// A message, with the key for each of its alternatives.
template <typename Variant> struct Envelope {
  Variant &Message;
  ArrayRef<StringLiteral> Keys;
  bool WasFound = false;
};
} // namespace

template <typename Variant>
static void mapFields(Encoder &IO, Envelope<Variant> &V) {
  std::visit([&](auto &Body) { IO.field(V.Keys[V.Message.index()], Body); },
             V.Message);
}

template <typename... Bodies>
static void mapFields(Decoder &IO, Envelope<std::variant<Bodies...>> &V) {
  const StringLiteral *Key = V.Keys.begin();
  auto Try = [&](auto Body) {
    IO.field(*Key++, Body);
    if (Body) {
      V.Message = std::move(*Body);
      V.WasFound = true;
    }
  };
  (Try(std::optional<Bodies>()), ...);
}

} // namespace gpubench::protocol

using namespace gpubench;
using namespace gpubench::protocol;

static constexpr StringLiteral RequestKeys[] = {"compile", "open", "measure",
                                                "run", "replay"};
static constexpr StringLiteral ReplyKeys[] = {
    "greeting", "step",   "waiting",  "note",     "failure",
    "compiled", "opened", "measured", "completed"};
static_assert(std::size(RequestKeys) == std::variant_size_v<Request> &&
              std::size(ReplyKeys) == std::variant_size_v<Reply>);

template <typename Variant>
static std::string encodeMessage(Variant &Message,
                                 ArrayRef<StringLiteral> Keys) {
  std::string Line;
  Envelope<Variant> Wrapped{Message, Keys};
  Encoder(Line).write(Wrapped);
  Line += '\n';
  return Line;
}

template <typename Variant>
static Expected<Variant> decodeMessage(StringRef Line,
                                       ArrayRef<StringLiteral> Keys) {
  Expected<json::Document> Doc = json::Document::parse({"message", Line});
  if (!Doc)
    return Doc.takeError();
  Variant Message;
  Envelope<Variant> Wrapped{Message, Keys};
  Decoder IO(Doc->source());
  IO.read(Doc->root(), Wrapped);
  if (Error E = IO.takeError())
    return E;
  if (!Wrapped.WasFound)
    return makeError("a message is of no known kind");
  return Message;
}

std::string protocol::encode(Request Message) {
  return encodeMessage(Message, RequestKeys);
}

std::string protocol::encode(Reply Message) {
  return encodeMessage(Message, ReplyKeys);
}

Expected<Request> protocol::decodeRequest(StringRef Line) {
  return decodeMessage<Request>(Line, RequestKeys);
}

Expected<Reply> protocol::decodeReply(StringRef Line) {
  return decodeMessage<Reply>(Line, ReplyKeys);
}

bool protocol::areAlike(const DeviceInfo &A, const DeviceInfo &B) {
  return A.Name == B.Name && A.Target == B.Target;
}
