//===- Handles.cpp - What the C functions share ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Handles.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Spelling.h"

using namespace gpubench;

gpubench_error *gpubench::toHandle(Error E) {
  if (!E)
    return nullptr;
  Failure Cause = takeFailure(std::move(E));
  return new gpubench_error{Cause.kindName().str(), std::move(Cause.Message)};
}

Expected<OutputOptions> gpubench::readOutput(const char *Path,
                                             const char *Format) {
  OutputOptions Output{Path ? Path : "-"};
  if (!Format)
    return Output;
  static constexpr std::pair<StringLiteral, OutputFormat> Formats[] = {
      {"jsonl", OutputFormat::JSONLines},
      {"json", OutputFormat::JSON},
      {"table", OutputFormat::Table},
      {"csv", OutputFormat::CSV},
      {"markdown", OutputFormat::Markdown},
      {"html", OutputFormat::HTML},
      {"junit", OutputFormat::JUnit},
      {"triton-json", OutputFormat::TritonJSON},
      {"google-benchmark", OutputFormat::GoogleBenchmark},
      {"kernelbench", OutputFormat::KernelBench}};
  SmallVector<StringRef> Names;
  for (auto [Name, Value] : Formats)
    if (Names.emplace_back(Name) == Format)
      Output.Format = Value;
  if (!Output.Format)
    return makeError(Twine("unknown format '") + Format + "'" +
                     didYouMean(Format, Names));
  return Output;
}

// NOLINTBEGIN(readability-identifier-naming)

const char *gpubench_version() { return GPUBENCH_VERSION; }

const char *gpubench_error_message(const gpubench_error *error) {
  return error->Message.c_str();
}

const char *gpubench_error_kind(const gpubench_error *error) {
  return error->Kind.c_str();
}

void gpubench_error_free(gpubench_error *error) { delete error; }

// NOLINTEND(readability-identifier-naming)
