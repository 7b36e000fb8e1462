//===- DeviceListing.cpp - What --list-devices prints ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Exec/DeviceListing.h"
#include "gpubench/Output/TextPrinter.h"
#include "gpubench/Report/RowWriter.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Units.h"

using namespace gpubench;

static Expected<protocol::Greeting> ask(const WorkerContext &Workers,
                                        BackendKind Backend,
                                        protocol::WorkerRole Role) {
  Expected<std::unique_ptr<WorkerClient>> Client =
      WorkerClient::start(Workers, Backend, Role);
  if (!Client)
    return Client.takeError();
  return (*Client)->greet();
}

static ScalarMap rowOf(const DeviceInfo &Info, bool ForPeople) {
  ScalarMap Row = describeDevice(Info);
  auto Add = [&](StringRef Key, double Value, StringRef Unit) {
    if (Value > 0)
      Row.set(Key, ForPeople ? Scalar(formatQuantity(Value, Unit)) : Value);
  };
  Add("memory", Info.MemoryBytes, "B");
  Add("cache", Info.CacheBytes, "B");
  Add("peak_bandwidth", Info.PeakBytesPerSecond, "B/s");
  return Row;
}

static std::vector<ScalarMap> rowsOf(const WorkerContext &Workers,
                                     BackendKind Backend, bool ForPeople) {
  std::vector<ScalarMap> Rows;
  auto Measuring = ask(Workers, Backend, protocol::WorkerRole::Measure);
  if (Measuring)
    for (const DeviceInfo &Info : Measuring->Devices)
      Rows.push_back(rowOf(Info, ForPeople));
  else
    Rows.push_back({{"backend", toString(Backend)},
                    {"error", llvm::toString(Measuring.takeError())}});

  auto Compiling = ask(Workers, Backend, protocol::WorkerRole::Compile);
  std::string Problem = llvm::toString(Compiling.takeError());
  for (ScalarMap &Row : Rows) {
    if (Problem.empty())
      Row.set("compiler", Compiling->Compiler);
    else if (!Row.find("error"))
      Row.set("error", Problem);
  }
  return Rows;
}

Error gpubench::listDevices(const WorkerContext &Workers,
                            const OutputOptions &Output) {
  bool ForPeople = isForPeople(Output.format());
  std::vector<ScalarMap> Rows;
  std::vector<std::pair<BackendKind, InstalledPart>> Parts;
  for (BackendKind Backend :
       {BackendKind::Host, BackendKind::CUDA, BackendKind::HIP}) {
    std::vector<ScalarMap> Own = rowsOf(Workers, Backend, ForPeople);
    // If the worker cannot start, the rows say so.
    protocol::Greeting Survey;
    llvm::consumeError(
        ask(Workers, Backend, protocol::WorkerRole::Survey).moveInto(Survey));
    for (const InstalledPart &Part : Survey.Parts) {
      Parts.emplace_back(Backend, Part);
      if (!Part.Path.empty())
        for (ScalarMap &Row : Own)
          Row.set(Part.Name, Part.Path);
    }
    llvm::append_range(Rows, Own);
  }

  SmallVector<StringRef> Keys = {"backend", "device", "arch",
                                 "memory",  "cache",  "peak_bandwidth",
                                 "compiler"};
  if (!ForPeople) {
    Keys.append({"device_uuid", "driver", "runtime"});
    for (const auto &[Backend, Part] : Parts)
      Keys.push_back(Part.Name);
  }
  Keys.push_back("error");
  auto List = [&](RowVisitor Visit) {
    llvm::for_each(Rows, Visit);
    return Error::success();
  };
  return writeRows(Output, Keys, List, [&](TextPrinter &Printer) {
    for (const auto &[Backend, Part] : Parts)
      Printer.note(toString(Backend), {Part.Name},
                   Part.Path.empty() ? "not found; " + Part.Advice : Part.Path);
  });
}
