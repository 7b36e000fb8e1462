//===- TuneHTML.cpp - Tunes as a web page ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Writes the data that HTML/tuning.js draws.
///
//===----------------------------------------------------------------------===//

#include "TuneDigest.h"
#include "gpubench/Output/HTMLPage.h"

using namespace gpubench;

static constexpr StringLiteral TuningScript =
#include "TuningScript.inc"
    ;

/// Writes members of the object that is open.
static void writeTrial(json::Writer &W, const TrialDigest &Trial) {
  W.key("config");
  writePagePairs(W, Trial.Config);
  W.member("outcome", Trial.Outcome);
  if (!Trial.Message.empty())
    W.member("message", Trial.Message);
  if (Trial.Value)
    W.member("value", *Trial.Value);
  if (Trial.Occupancy)
    W.member("occupancy", *Trial.Occupancy);
  if (!Trial.Limit.empty())
    W.member("limit", Trial.Limit);
}

static void writeFinalists(json::Writer &W, const TuneResult &Result) {
  for (const Finalist &Entrant : Result.Finalists) {
    W.beginObject();
    writeTrial(W, TrialDigest(Entrant.Result));
    W.member("role", describeRole(Result, Entrant));
    W.endObject();
  }
}

static void writeTune(json::Writer &W, const TuneDigest &Tune) {
  W.beginObject();
  W.member("title", Tune.Title);
  auto Measured =
      llvm::find_if(Tune.Trials, [](const TrialDigest &T) { return T.Value; });
  if (Measured != Tune.Trials.end()) {
    W.member("metric", Measured->MetricName);
    W.member("unit", Measured->Unit);
    W.member("higher", Measured->IsHigherBetter);
  }
  W.key("finalists");
  W.beginArray();
  if (Tune.Result)
    writeFinalists(W, *Tune.Result);
  W.endArray();
  W.endObject();
}

static PageHeading makeTuneHeading(ArrayRef<TuneDigest> Tunes) {
  PageHeading Heading{
      .Kind = "tuning",
      .Script = TuningScript,
      .Title = Tunes.size() == 1 ? Tunes.front().Title
                                 : std::to_string(Tunes.size()) + " tunes",
      .Columns = {"tune", "configuration", "outcome", "result"}};
  for (const TuneDigest &Tune : Tunes) {
    std::string Prefix = Tunes.size() == 1 ? "" : Tune.Title + " \u2014 ";
    for (const Cell &Line : Tune.conclusions())
      (Line.Shade == Tone::Bad       ? Heading.Alerts
       : Line.Shade == Tone::Caution ? Heading.Notes
                                     : Heading.Lead)
          .push_back(Prefix + Line.Text);
    Heading.Lead.push_back(Prefix + Tune.counts());
  }
  return Heading;
}

void gpubench::printTunePage(raw_ostream &OS, ArrayRef<TuneDigest> Tunes) {
  beginPage(OS, makeTuneHeading(Tunes), [&](json::Writer &W) {
    W.beginArray();
    for (const TuneDigest &Tune : Tunes)
      writeTune(W, Tune);
    W.endArray();
  });
  for (const TuneDigest &Tune : Tunes)
    for (const TrialDigest &Trial : Tune.Trials)
      printPageRow(
          OS, {Tune.Title, Trial.Config.str(), Trial.Outcome, Trial.figure()},
          [&](json::Writer &W) {
            W.beginObject();
            W.member("tune", &Tune - Tunes.data());
            writeTrial(W, Trial);
            W.endObject();
          });
  endPage(OS);
}
