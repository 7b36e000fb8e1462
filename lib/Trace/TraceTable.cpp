//===- TraceTable.cpp - A trace for people --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The general table leads with the name, which here may fill a screen, and
/// gives up the total time first. This one does the opposite.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Trace/TraceTable.h"
#include "gpubench/Record/Traces.h"
#include "gpubench/Report/DiagnosisTable.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;

static std::string describeShape(const ScalarMap &Params) {
  auto Extent = [&](StringRef Key) {
    std::string Text = Params.text(Key);
    while (StringRef(Text).ends_with("x1"))
      Text.resize(Text.size() - 2);
    return Text;
  };
  std::string Shape = Extent("grid") + " / " + Extent("block");
  if (std::string Shared = Params.text("shared"); Shared != "0")
    Shape += " / " + Shared;
  return Shape;
}

static SmallVector<Cell, 8> makeRow(const Record &R) {
  constexpr size_t LongestName = 140;
  const Metric &Time = *R.primaryMetric();
  return {{formatPercent(R.findMetric("share")->Value)},
          {formatQuantity(R.findMetric("total_time")->Value, "ns")},
          {std::to_string(Time.N.value_or(0))},
          {formatQuantity(Time.Value, "ns")},
          {describeShape(R.Params)},
          {R.Params.text("device")},
          {shortenKernelName(R.Name, LongestName)}};
}

Error trace::printTable(ArrayRef<Record> Records, raw_ostream &OS,
                        TextStyle Style) {
  auto Kernels = llvm::make_filter_range(Records, isTracedKernel);
  const Record *Total = llvm::find_if(Records, isTraceTotal);
  if (Total == Records.end())
    return Error::success();
  const Record &First = Kernels.empty() ? *Total : *Kernels.begin();
  SmallVector<std::string> Caption = {
      "timer: " + First.Context.text("timer"),
      "shape: grid / block / dynamic shared bytes"};
  if (std::string Device = First.Context.text("device");
      !Device.empty() && !First.Params.find("device"))
    Caption.insert(Caption.begin(), "device: " + Device);

  constexpr auto Figure = Column::Kind::Figure;
  const Column Columns[] = {
      {"share", Figure},  {"total", Figure}, {"launches", Figure},
      {"median", Figure}, {"shape"},         {"device"},
      {"kernel"}};
  TextPrinter Printer(OS, Style);
  Printer.list(Caption);
  if (Error E =
          Printer.table(Columns, [&](function_ref<void(ArrayRef<Cell>)> Emit) {
            for (const Record &R : Kernels)
              Emit(makeRow(R));
            return Error::success();
          }))
    return E;
  Printer.paragraph(
      {"Total: " + formatQuantity(Total->primaryMetric()->Value, "ns") +
       " in kernels, " +
       formatQuantity(Total->findMetric("copy_time")->Value, "ns") +
       " in copies and fills"});
  DiagnosisTable Diagnoses;
  for (const Record &R : Kernels)
    Diagnoses.observe(R);
  Diagnoses.print(Printer);
  // What is missing from a trace is said alike in all its records.
  for (const Warning &W : First.Warnings)
    Printer.note("all kernels", {"warning (" + W.Code + ")", Tone::Caution},
                 W.Message);
  return Error::success();
}
