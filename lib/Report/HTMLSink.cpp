//===- HTMLSink.cpp - Records as a web page -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each record is appended as it comes. The page's script chooses the columns,
/// so nothing is kept or written twice.
///
//===----------------------------------------------------------------------===//

#include "HTMLSink.h"
#include "gpubench/Analysis/Figures.h"
#include "gpubench/Output/HTMLPage.h"
#include "gpubench/Record/RecordJSON.h"
#include "gpubench/Record/Traces.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace gpubench;

static std::string describeNotes(const Record &R) {
  SmallVector<std::string> Parts;
  if (R.Reason)
    Parts.push_back((R.Reason->kindName() + ": " +
                     StringRef(R.Reason->Message).split('\n').first)
                        .str());
  for (const Warning &Item : R.Warnings)
    Parts.push_back(Item.Code + ": " + Item.Message);
  if (R.Why)
    Parts.push_back("it " + R.Why->Message);
  return llvm::join(Parts, "; ");
}

static void writeFigureNames(json::Writer &W) {
  W.beginObject();
  W.key("figures");
  W.beginArray();
  for (const Figure *Known :
       llvm::concat<const Figure *const>(FootprintFigures, CountedFigures))
    W.string(Known->Name);
  W.endArray();
  W.endObject();
}

static void writeRow(json::Writer &W, Record R) {
  W.beginObject();
  if (isTracedKernel(R))
    W.members({{"label", displayName(R)}});
  W.key("params");
  writePagePairs(W, std::exchange(R.Params, {}));
  if (const Metric *Primary = R.primaryMetric()) {
    W.key("histogram");
    writeHistogram(W, {Primary->Samples});
  }
  for (Metric &M : R.Metrics) {
    if (!M.N && !M.Samples.empty())
      M.N = M.Samples.size();
    M.Samples.clear();
  }
  R.Verbatim.clear();
  W.key("record");
  writeRecord(W, R);
  W.endObject();
}

namespace {

class HTMLSink final : public RecordSink {
public:
  HTMLSink(std::unique_ptr<OutputFile> Out, bool Durable)
      : Out(std::move(Out)), Durable(Durable) {}

  Error write(const Record &R) override {
    begin();
    const Metric *Primary = R.primaryMetric();
    bool HasValue = Primary && std::isfinite(Primary->Value);
    printPageRow(*Out,
                 {describeCase(displayName(R), R.Params),
                  R.Kind.empty() ? toString(R.State).str() : R.Kind, R.Primary,
                  HasValue ? formatQuantity(Primary->Value, Primary->Unit) : "",
                  describeNotes(R)},
                 [&](json::Writer &W) { writeRow(W, R); });
    return Durable ? Out->commit() : Out->check();
  }

  Error finish() override {
    begin();
    endPage(*Out);
    return Out->close();
  }

private:
  void begin() {
    if (std::exchange(HasBegun, true))
      return;
    beginPage(*Out,
              {.Kind = "measurements",
               .Title = "Measurements",
               .Columns = {"case", "status", "metric", "value", "notes"}},
              writeFigureNames);
  }

  std::unique_ptr<OutputFile> Out;
  bool Durable;
  bool HasBegun = false;
};

} // namespace

std::unique_ptr<RecordSink>
gpubench::createHTMLSink(std::unique_ptr<OutputFile> Out, bool Durable) {
  return std::make_unique<HTMLSink>(std::move(Out), Durable);
}
