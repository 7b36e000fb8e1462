//===- RecordTest.cpp - Tests of records ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Covers the JSON form of records, the reader, case keys and filters.
///
//===----------------------------------------------------------------------===//

#include "TestSupport.h"
#include "gpubench/Record/Filter.h"
#include "gpubench/Record/RecordJSON.h"
#include <cmath>

using namespace gpubench;

/// The start of the least record, to which tests add keys and a brace.
static const std::string Start = R"({"gpubench":1,"name":"k","status":"ok")";

static const std::string Triad =
    R"({"gpubench":1,"name":"triad","params":{"n":1024,"T":"float"},)"
    R"("status":"ok","primary":"time","metrics":{"time":{"unit":"ns",)"
    R"("better":"lower","value":4224,"stat":"median","n":3,"stddev":32.5,)"
    R"("min":4192,"max":4256,"quantiles":{"0.2":4200},)"
    R"("samples":[4224,4192,4256]}},"context":{"timer":"cupti"},)"
    R"("warnings":[{"code":"noisy","message":"m"}]})";

static Expected<Record> decode(StringRef Text) {
  json::Document Doc = unwrap(json::Document::parse({"in", Text}));
  return readRecord(Doc.root(), Doc.source());
}

static std::string encode(const Record &R) {
  std::string Text;
  json::Writer W(Text);
  writeRecord(W, R);
  return Text;
}

TEST(RecordJSON, RoundTrips) {
  Record R = unwrap(decode(Triad));
  EXPECT_EQ(describeCase(R.Name, R.Params), "triad n=1024 T=float");
  ASSERT_NE(R.primaryMetric(), nullptr);
  EXPECT_EQ(R.primaryMetric()->Direction, Better::Lower);
  EXPECT_EQ(R.primaryMetric()->Samples,
            std::vector<double>({4224, 4192, 4256}));
  EXPECT_EQ(encode(R), Triad);
}

TEST(RecordJSON, KeepsUnknownKeysAtEveryLevel) {
  std::string Text =
      R"({"gpubench":1,"name":"k","params":{},"status":"failed",)"
      R"("error":{"kind":"melted","message":"m","a":[1]},)"
      R"("metrics":{"x":{"unit":"","better":"unknown","value":1,"b":{"c":2}}},)"
      R"("context":{"d":null,"e":["f"]},)"
      R"("warnings":[{"code":"new","message":"m","g":true}],)"
      R"("h":18446744073709551615})";
  EXPECT_EQ(encode(unwrap(decode(Text))), Text);
}

TEST(RecordJSON, PassesOtherKindsOnUnchanged) {
  std::string Text = R"({"gpubench":1,"kind":"summary","name":7,"pairs":3})";
  Record R = unwrap(decode(Text));
  EXPECT_EQ(R.Kind, "summary");
  EXPECT_EQ(encode(R), Text);
}

TEST(RecordJSON, TakesNullForAnAbsentKey) {
  Record R = unwrap(
      decode(Start + R"(,"error":null,"metrics":{"x":{"value":1,"better":null,)"
                     R"("stddev":null}}})"));
  EXPECT_EQ(R.Metrics.at(0).Direction, Better::Unknown);
  EXPECT_FALSE(R.Metrics.at(0).Stddev);
}

TEST(RecordJSON, LeavesOutWhatIsNotFinite) {
  Record R{.Name = "k", .Context = {{"tick", NAN}}};
  R.Metrics = {{.Name = "x", .Value = INFINITY},
               {.Name = "y", .Value = 1, .Stddev = NAN, .Samples = {1, NAN}}};
  EXPECT_EQ(encode(R),
            R"({"gpubench":1,"name":"k","params":{},"status":"ok","metrics":)"
            R"({"y":{"unit":"","better":"unknown","value":1,"samples":[1]}},)"
            R"("context":{}})");
}

TEST(RecordJSON, GivesCauseAndPosition) {
  const std::pair<std::string, const char *> Cases[] = {
      {"[]", "in:1:1: expected an object for a record, found an array"},
      {"{}", "in:1:1: not a gpubench record: it has no 'gpubench' key"},
      {R"({"name":5,"gpubench":2})",
       "in:1:22: record format version 2 is newer than version 1, which this "
       "gpubench reads; upgrade gpubench"},
      {R"({"gpubench":1,"name":"k"})", "in:1:1: record has no 'status'"},
      {R"({"gpubench":1,"status":"OK"})",
       "in:1:24: expected 'ok', 'skipped' or 'failed' for 'status', found "
       "'OK'"},
      {Start + R"(,"params":{"n":[1]}})",
       "in:1:54: expected a scalar for parameter 'n', found an array"},
      {Start + R"(,"metrics":{"t":{}}})", "in:1:55: metric 't' has no 'value'"},
      {Start + R"(,"metrics":{"t":{"value":"1"}}})",
       "in:1:64: expected a number for 'value', found a string"},
      {Start + R"(,"metrics":{"t":{"n":-1}}})",
       "in:1:60: expected a count for 'n', found -1"},
      {Start + R"(,"error":{}})",
       "in:1:48: a record with status 'ok' cannot have an 'error'"},
  };
  for (const auto &[Text, Message] : Cases)
    EXPECT_EQ(errorText(decode(Text)), Message);
}

TEST(RecordJSON, WritesNoLineBeyondTheLimit) {
  Record R{.Name = "k"};
  R.fail(ErrorKind::Compile, "");
  R.fail(ErrorKind::Compile,
         std::string(MaxRecordBytes - encode(R).size(), 'x'));
  std::string Lines;
  ASSERT_EQ(errorText(appendRecordLine(Lines, R)), "");

  R.Name = "k2";
  EXPECT_EQ(errorText(appendRecordLine(Lines, R)),
            "the record of 'k2' exceeds the limit of 16 MiB");
  EXPECT_EQ(Lines.size(), MaxRecordBytes + 1);
}

TEST(CaseKey, IsEqualExactlyForEqualCases) {
  EXPECT_EQ(caseKey("k", {{"a", 1024}, {"b", 0}}),
            caseKey("k", {{"b", -0.0}, {"a", 1024.0}}));
  EXPECT_NE(caseKey("k", {{"a", 1}}), caseKey("k", {{"a", "1"}}));
  EXPECT_NE(caseKey("k", {{"a", 1}}), caseKey("j", {{"a", 1}}));
  EXPECT_NE(caseKey("k", {{"a", "x"}, {"b", "y"}}),
            caseKey("k", {{"a", R"(x","b":"y)"}}));
}

static bool matches(StringRef Text, const Record &R) {
  return unwrap(unwrap(Filter::create(Text)).matches(R));
}

TEST(Filter, SeesTheCaseItsMetricsAndItsContext) {
  Record R = unwrap(decode(Triad));
  EXPECT_TRUE(matches(R"(name == "triad" && status == "ok")", R));
  EXPECT_TRUE(matches(R"(n == 1024 && matches(T, "^f"))", R));
  EXPECT_TRUE(matches(R"(time < 5000 && context.timer == "cupti")", R));
  EXPECT_FALSE(matches("time < 4000", R));
}

TEST(Filter, ComparisonsWithAbsentValuesAreFalse) {
  Record R = unwrap(decode(Triad));
  for (StringRef Text : {"m == 1", "m != 1", "flops > 0", "context.x < 1"})
    EXPECT_FALSE(matches(Text, R)) << Text.str();
  EXPECT_TRUE(matches("m == 1 || n == 1024", R));
}

TEST(Filter, PrefixesTellAParameterFromAMetric) {
  Record R = unwrap(decode(Triad));
  R.Params.set("time", 1);
  R.Params.set("name", 2);
  EXPECT_TRUE(matches("time == 1 && metrics.time == 4224", R));
  EXPECT_TRUE(matches(R"(name == "triad" && params.name == 2)", R));
}

TEST(Filter, ReportsBadExpressions) {
  EXPECT_THAT(errorText(Filter::create("n >")),
              testing::StartsWith("column 4"));
  EXPECT_THAT(errorText(unwrap(Filter::create("1 / 0")).matches(Record())),
              testing::HasSubstr("division by zero"));
}

TEST(SummarizeMessage, KeepsTheLineThatTellsTheCause) {
  const std::string Frames = "Traceback (most recent call last):\n"
                             "  File \"k.py\", line 3, in forward\n"
                             "    raise error\n";
  EXPECT_EQ(summarizeMessage(""), "");
  EXPECT_EQ(summarizeMessage("\nfirst\nsecond\n"), "first");
  EXPECT_EQ(summarizeMessage(Frames + "KeyError: 1\nmore"), "KeyError: 1");
  EXPECT_EQ(summarizeMessage("it raised:\n" + Frames + "KeyError: 1"),
            "it raised: KeyError: 1");
  EXPECT_EQ(summarizeMessage("KeyError: 1\n" + Frames + "KeyError: 1"),
            "KeyError: 1");
  EXPECT_EQ(summarizeMessage(Frames + "KeyError: 1\n\n" + Frames + "OSError"),
            "OSError");
  EXPECT_EQ(summarizeMessage(Frames), "Traceback (most recent call last):");
  EXPECT_EQ(summarizeMessage("ninja failed\nnvcc k.cu\nk.cu(3): error: no x"),
            "ninja failed: k.cu(3): error: no x");
  EXPECT_EQ(summarizeMessage("k.cu(3): error: no x\n1 error detected"),
            "k.cu(3): error: no x");
}
