//===- Session.cpp - The import of one input ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Session.h"
#include "JSONRepair.h"
#include "gpubench/Record/Spread.h"
#include "gpubench/Record/StandardUnits.h"
#include "gpubench/Record/Tasks.h"
#include "gpubench/Record/Traces.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/JSONWriter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace gpubench;

void Session::identify(StringRef Contents) {
  // Dates and timings differ near either end, so the middle need not be read.
  constexpr size_t EndBytes = size_t(1) << 20;
  uint64_t Hash = llvm::xxh3_64bits(Contents.take_front(EndBytes)) * 31 +
                  llvm::xxh3_64bits(Contents.take_back(EndBytes));
  RunID = llvm::utohexstr(Hash, /*LowerCase=*/true, /*Width=*/16);
}

const SourceText &Session::repairedSource() {
  if (!Repaired) {
    RepairedText = repairJSON(Source.Text);
    Repaired = {Source.Name, RepairedText, Source.FirstLine};
  }
  return *Repaired;
}

Expected<const json::Node &> Session::expand(json::Parser &Parser,
                                             size_t Offset) {
  Expected<json::Excerpt> Item =
      Parser.parseForeign(Repaired.value_or(Source), Offset, {});
  if (Item && !Item->Problem.empty() && !Repaired)
    Item = Parser.parseForeign(repairedSource(), Offset, {});
  if (!Item)
    return Item.takeError();
  if (!Item->Problem.empty())
    return makeError(Item->Problem);
  if (Item->IsTruncated)
    return Source.error(Offset, "this object is never closed");
  return *Item->Root;
}

void Session::report(Error E) {
  ++Tally.NumErrors;
  Observer.error(llvm::toString(std::move(E)));
  if (++NumErrors == MaxMessages)
    Observer.error(Source.Name + ": too many errors; the rest was not read");
}

void Session::warn(size_t Offset, const Twine &Message) {
  if (++NumWarnings <= MaxMessages)
    Observer.warning(Source.position(Offset) + ": " + Message);
}

void Session::truncated(std::string Position) {
  if (CutAt.empty() && !IsDamaged)
    CutAt = std::move(Position);
}

void Session::supplyUnit(Record &R) const {
  bool IsNamed = !Opts.MetricName.empty();
  auto Found = llvm::find_if(R.Metrics, [&](const Metric &M) {
    return M.Name == (IsNamed ? Opts.MetricName : R.Primary);
  });
  if (Found == R.Metrics.end())
    return;
  Better Stated = Found->Direction;
  if (!Opts.Unit.empty() && Found->Unit.empty()) {
    Metric Converted = *Found;
    assignUnit(Converted, Opts.Unit);
    if (IsNamed || R.findMetric(Converted.Name))
      Converted.Name = Found->Name;
    else
      R.Primary = Converted.Name;
    *Found = std::move(Converted);
  }
  Found->Direction = Stated != Better::Unknown
                         ? Stated
                         : Opts.Direction.value_or(Found->Direction);
}

Error Session::addParams(Record &R) const {
  for (const auto &[Key, Value] : Opts.Params) {
    const Scalar *Present = R.Params.find(Key);
    if (Present && *Present != Value)
      return makeError(Source.Name + ": cannot add the parameter '" + Key +
                       "' to '" + describeCase(R.Name, R.Params) +
                       "', which has it already");
    R.Params.set(Key, Value);
  }
  return Error::success();
}

Error Session::apply(Record &R) {
  if (R.Kind.empty()) {
    if (!Opts.Unit.empty() || Opts.Direction)
      supplyUnit(R);
    if (Opts.Statistic)
      NumUncentered += !recenter(R, *Opts.Statistic);
    if (Error E = addParams(R))
      return E;
    R.Context.merge(Opts.Context);
  }
  if (Opts.Where) {
    Expected<bool> IsKept = Opts.Where->matches(R);
    if (!IsKept || !*IsKept)
      return IsKept.takeError();
    R.Context.erase("planned");
    if (isOfTask(R))
      R.Context.erase("tasks");
  }
  ++Tally.NumKept;
  Error E = Held ? Consume(*Held) : Error::success();
  Held.emplace(std::move(R));
  return E;
}

void Session::accept(Record &R) {
  ++NumRead;
  ++Tally.NumRead;
  if (Error E = apply(R))
    Stopped = std::move(E);
}

void Session::acceptForeign(Record &R) {
  if (IsDamaged && R.State != Status::Ok && R.Params.empty())
    return;
  R.Context.set("run", RunID);
  R.Context.set("source_format", FormatName);
  // One kernel of a program may be launched for many sizes.
  if (!isTracedKernel(R))
    warnOfSpread(R);
  accept(R);
}

/// The offset of the brace that closes the context of \p Object, which is all
/// of \p Text. Nothing unless the context has keys, and none that \p Added has.
static std::optional<size_t> findContextEnd(StringRef Text,
                                            const json::Node &Object,
                                            const ScalarMap &Added) {
  ArrayRef<json::Member> Rest = Object.members().drop_until(
      [](const json::Member &M) { return M.key() == "context"; });
  if (Rest.empty() || Rest[0].Value.members().empty() ||
      llvm::any_of(Added, [&](const ScalarMap::Entry &Entry) {
        return Rest[0].Value.find(Entry.first);
      }))
    return std::nullopt;
  size_t Next = Rest.size() > 1 ? Rest[1].Key.offset() : Text.rfind('}');
  return Text.take_front(Next).rfind('}');
}

/// Gives \p R the line that it was read from, unless apply() will do more to it
/// than add to its context.
void Session::keepText(Record &R, const json::Node &Object) const {
  if (!Opts.Unit.empty() || Opts.Direction || Opts.Statistic ||
      !Opts.Params.empty() ||
      (Opts.Where && (R.Context.find("planned") ||
                      Opts.Context.find("planned") || isOfTask(R))))
    return;
  StringRef Line = Source.Text;
  if (Opts.Context.empty()) {
    R.Verbatim = Line;
    return;
  }
  std::optional<size_t> End = findContextEnd(Line, Object, Opts.Context);
  if (!End || !R.Kind.empty())
    return;
  constexpr size_t UsualGrowth = 128;
  R.Verbatim.reserve(Line.size() + UsualGrowth);
  R.Verbatim += Line.take_front(*End);
  R.Verbatim += ',';
  json::Writer(R.Verbatim).members(Opts.Context);
  R.Verbatim += Line.drop_front(*End);
}

void Session::acceptOwn(Record &R, const json::Node *Object) {
  // Lines are parsed strictly, but a document as if it were another tool's.
  if (Object && !IsLineBased)
    if (const json::Member *Twin = json::findRepeatedKey(*Object))
      return fail(Twin->Key, "duplicate key '" + Twin->key() + "'");
  if (Opts.KeepsText && Object && IsLineBased && Source.Text.starts_with("{"))
    keepText(R, *Object);
  accept(R);
}

Error Session::finish() {
  if (Stopped)
    return std::move(*Stopped);
  if (NumWarnings > MaxMessages)
    warnOfInput(Twine(NumWarnings - MaxMessages) +
                " more warnings are not shown");
  if (NumUncentered && Opts.Statistic)
    warnOfInput(Twine(NumUncentered) + " of " + Twine(NumRead) +
                " results lack the samples for '" + Opts.Statistic->str() +
                "', and keep their values");
  if (!CutAt.empty()) {
    std::string Message = CutAt + ": the input is truncated";
    if (NumRead == 0)
      report(makeError(Message + " before its first whole result"));
    else
      Observer.warning(Message + "; the whole results before this were read");
    if (Held && Held->Kind.empty()) {
      Held->Verbatim.clear();
      Held->warn("truncated", Message);
    }
  }
  return Held ? Consume(*Held) : Error::success();
}
