//===- RecordSink.cpp - Writing records -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses the output format, and decides when each is written.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Report/RecordSink.h"
#include "Export.h"
#include "HTMLSink.h"
#include "RecordSpool.h"
#include "gpubench/Output/OutputFile.h"
#include "gpubench/Record/RecordJSON.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <unistd.h>

using namespace gpubench;

namespace {

class JSONLinesSink final : public RecordSink {
public:
  JSONLinesSink(std::unique_ptr<OutputFile> Out, bool Durable)
      : Out(std::move(Out)), Durable(Durable) {}

  Error write(const Record &R) override {
    Line.clear();
    if (Error E = appendRecordLine(Line, R))
      return E;
    *Out << Line;
    return Durable ? Out->commit() : Out->check();
  }

  Error finish() override { return Out->close(); }

private:
  std::unique_ptr<OutputFile> Out;
  bool Durable;
  std::string Line;
};

/// One array with a record on each line. In a durable file the array is always
/// closed, and each record is written over the closing bracket.
class JSONSink final : public RecordSink {
public:
  JSONSink(std::unique_ptr<OutputFile> File, bool Durable)
      : Out(std::move(File)), Durable(Durable),
        StaysClosed(Durable && Out->isRewritable()) {}

  Error write(const Record &R) override {
    Text = IsEmpty ? "[\n" : ",\n";
    if (Error E = appendRecordLine(Text, R))
      return E;
    Text.pop_back();
    if (StaysClosed) {
      Text += Closing;
      if (!IsEmpty)
        Out->backUp(Closing.size());
    }
    IsEmpty = false;
    *Out << Text;
    return Durable ? Out->commit() : Out->check();
  }

  Error finish() override {
    if (IsEmpty)
      *Out << "[]\n";
    else if (!StaysClosed)
      *Out << Closing;
    return Out->close();
  }

private:
  static constexpr StringLiteral Closing = "\n]\n";

  std::unique_ptr<OutputFile> Out;
  bool Durable;
  bool StaysClosed;
  bool IsEmpty = true;
  std::string Text;
};

/// Prints at the end, when the columns are known. A durable file is also
/// extended or printed anew for each record.
class LayoutSink final : public RecordSink {
public:
  LayoutSink(std::unique_ptr<RecordLayout> Layout,
             std::unique_ptr<OutputFile> File, bool Durable)
      : Layout(std::move(Layout)), Out(std::move(File)),
        StaysCurrent(Durable && Out->isRewritable()) {}

  Error write(const Record &R) override {
    Expected<Record> Stored =
        Layout->needsSamples() ? Spool.add(R) : Spool.add(withoutSamples(R));
    if (!Stored)
      return Stored.takeError();
    Layout->observe(*Stored);
    if (!StaysCurrent)
      return Error::success();
    if (Layout->needsReprint())
      return reprint();
    if (Error E = Layout->append(*Out, *Stored))
      return E;
    return Out->commit();
  }

  Error finish() override {
    if (Error E = StaysCurrent ? reprint() : print())
      return E;
    return Out->close();
  }

private:
  Record withoutSamples(Record R) const {
    for (Metric &M : R.Metrics) {
      Layout->summarize(M);
      M.Samples.clear();
    }
    return R;
  }

  Error print() {
    return Layout->print(
        *Out, [this](RecordVisitor Visit) { return Spool.replay(Visit); });
  }

  Error reprint() {
    return Out->rewrite([this] { return print(); });
  }

  std::unique_ptr<RecordLayout> Layout;
  std::unique_ptr<OutputFile> Out;
  bool StaysCurrent;
  RecordSpool Spool;
};

} // namespace

static bool isTerminal(const std::string &Path) {
  if (Path == "-")
    return isatty(STDOUT_FILENO);
  // Opening a pipe or a regular file could have effects.
  if (llvm::sys::fs::get_file_type(Path) !=
      llvm::sys::fs::file_type::character_file)
    return false;
  return isatty(
      FileDescriptor(open(Path.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC))
          .get());
}

std::optional<OutputFormat> OutputOptions::chosenFormat() const {
  if (Format)
    return Format;
  std::string Extension = llvm::sys::path::extension(Path).lower();
  return llvm::StringSwitch<std::optional<OutputFormat>>(Extension)
      .Cases(".jsonl", ".ndjson", OutputFormat::JSONLines)
      .Case(".json", OutputFormat::JSON)
      .Case(".csv", OutputFormat::CSV)
      .Cases(".md", ".markdown", OutputFormat::Markdown)
      .Cases(".html", ".htm", OutputFormat::HTML)
      .Case(".txt", OutputFormat::Table)
      .Default(std::nullopt);
}

OutputFormat OutputOptions::format() const {
  if (std::optional<OutputFormat> Chosen = chosenFormat())
    return *Chosen;
  return isTerminal(Path) ? OutputFormat::Table : OutputFormat::JSONLines;
}

bool OutputOptions::isDirectory() const {
  return Format == OutputFormat::TritonJSON && Path != "-" &&
         (Path.ends_with('/') || llvm::sys::fs::is_directory(Path));
}

static std::unique_ptr<RecordLayout> createLayout(OutputFormat Format,
                                                  const OutputFile &Out) {
  if (Format == OutputFormat::CSV)
    return createCSVLayout(Out.isTerminal());
  if (Format == OutputFormat::TritonJSON)
    return createTritonLayout();
  if (Format == OutputFormat::GoogleBenchmark)
    return createGoogleBenchmarkLayout();
  return createTableLayout(Out.textStyle(Format == OutputFormat::Markdown));
}

Expected<std::unique_ptr<RecordSink>>
RecordSink::create(const OutputOptions &Opts) {
  if (Opts.isDirectory())
    return createTritonDirectorySink(Opts.Path);
  std::unique_ptr<OutputFile> Out;
  if (Error E = OutputFile::create(Opts.Path, Opts.Durable).moveInto(Out))
    return E;
  OutputFormat Format = Opts.format();
  if (Format == OutputFormat::JSONLines)
    return std::make_unique<JSONLinesSink>(std::move(Out), Opts.Durable);
  if (Format == OutputFormat::JSON)
    return std::make_unique<JSONSink>(std::move(Out), Opts.Durable);
  if (Format == OutputFormat::HTML)
    return createHTMLSink(std::move(Out), Opts.Durable);
  if (Format == OutputFormat::KernelBench)
    return createKernelBenchSink(std::move(Out));
  std::unique_ptr<RecordLayout> Layout = createLayout(Format, *Out);
  return std::make_unique<LayoutSink>(std::move(Layout), std::move(Out),
                                      Opts.Durable);
}
