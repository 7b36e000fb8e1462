//===- ProcessTrace.cpp - What one process launched -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A trace is a hash followed by its packed fields.
///
//===----------------------------------------------------------------------===//

#include "gpubench/TraceData/ProcessTrace.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Fields.h"
#include "llvm/Support/xxhash.h"

using namespace gpubench;
using namespace gpubench::trace;

namespace gpubench::trace {

static void mapFields(auto &IO, KernelTimes &V) {
  IO.field("totals", V.Totals);
  IO.field("halvings", V.Halvings);
  IO.field("samples", V.Samples);
  IO.field("uses", V.Uses);
}

static void mapFields(auto &IO, TracedDevice &V) {
  IO.field("name", V.Name);
  IO.field("arch", V.Arch);
  IO.field("uuid", V.UUID);
  IO.field("multiprocessors", V.NumMultiprocessors);
}

/// All but the table, which can only be added to.
static void mapFields(auto &IO, ProcessTrace &V) {
  IO.field("devices", V.Devices);
  IO.field("copies_ns", V.CopiesNs);
  IO.field("dropped", V.NumDropped);
  IO.field("untimed", V.NumUntimed);
  IO.field("problem", V.Problem);
  IO.field("finished", V.IsFinished);
}

} // namespace gpubench::trace

static std::string hashOf(StringRef Fields) {
  return llvm::utohexstr(llvm::xxh3_64bits(Fields));
}

std::string trace::encode(const ProcessTrace &Trace) {
  PackedEncoder Out;
  Out.write(Trace.Table.kernels());
  Out.write(Trace);
  return hashOf(Out.Output) + "\n" + Out.Output;
}

Expected<ProcessTrace> trace::decode(StringRef Bytes) {
  auto [Hash, Fields] = Bytes.split('\n');
  PackedDecoder In(Fields);
  KernelTable::Kernels Kernels;
  ProcessTrace Trace;
  In.read(Kernels);
  In.read(Trace);
  if (Hash != hashOf(Fields) || !In.succeeded())
    return makeError("it is cut short or damaged");
  for (auto &[Name, Shapes] : Kernels)
    for (auto &[Shape, Times] : Shapes)
      Trace.Table.merge(Name, Shape, std::move(Times));
  return Trace;
}
