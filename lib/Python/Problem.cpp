//===- Problem.cpp - Inputs, and the right outputs for them ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Problem.h"
#include "gpubench/Support/Units.h"

using namespace gpubench;
using namespace gpubench::python;

Problem::Problem(PerMemory<Device *> Devices, std::shared_ptr<Callee> Source,
                 Options Chosen)
    : Oracle(std::move(Source)), Opts(std::move(Chosen)),
      Given(Devices, *Oracle, Opts.IsSecret, Opts.VariesInputs), Truth(Devices),
      Actual(Devices), OutputArgs(Opts.InOut) {
  Regimes.push_back({.Limits = Gauge(Opts.Limits)});
}

Error Problem::blameOracle(Error E) const {
  return Opts.OracleName.empty()
             ? std::move(E)
             : addCaseContext(Opts.OracleName, std::move(E));
}

Error Problem::start() {
  if (Error E = blameOracle(Given.start()))
    return E;
  Given.setRestores(true);
  if (Error E = choose(usual(), Given.drawnNumber()))
    return E;
  if (Error E = learnTruth())
    return E;
  NumNotFinite = NumNotFiniteNow;
  return blameOracle(learnHabits());
}

static double largestOf(const std::optional<std::vector<Deviation>> &Errors) {
  double Largest = Errors ? 0 : INFINITY;
  for (const Deviation &Off : Errors.value_or(std::vector<Deviation>()))
    Largest = std::max(Largest, Off.Largest);
  return Largest;
}

/// Calls the oracle on the same inputs again: as before, on the state that this
/// leaves, and with another seed.
Error Problem::learnHabits() {
  auto Again = rerun(CallMode::Plain);
  if (!Again)
    return Again.takeError();
  // The first call may have compiled, so only the second tells the time.
  Oracle->limitCalls(OracleSeconds);
  IsRepeatable = *Again && !usual().Limits.findWrong(Truth, **Again);
  if (*Again)
    allowFor(**Again);

  // State is restored only if outputs depend on it, as it may be a valid cache.
  Given.setRestores(false);
  auto Later = rerun(CallMode::Plain);
  if (!Later)
    return Later.takeError();
  constexpr double BeyondChance = 10;
  Given.setRestores(ChangesState &&
                    largestOf(*Later) > BeyondChance * largestOf(*Again));

  auto Reseeded = rerun(CallMode::Plain, /*SeedOffset=*/1);
  if (!Reseeded)
    return Reseeded.takeError();
  IsRandom = !*Reseeded || usual().Limits.findWrong(Truth, **Reseeded);
  return Error::success();
}

Error Problem::choose(Regime &Kind, uint64_t Number, bool Repeats) {
  Present = &Kind;
  HasTruth = false;
  return blameOracle(Given.choose({Number, Kind.Change, Kind.Varied}, Repeats));
}

std::vector<Array> Problem::listOutputs(const Outcome &Result) const {
  std::vector<Array> Outputs;
  for (unsigned Index : OutputArgs)
    Outputs.push_back(Given.values().arrays()[Index]);
  llvm::append_range(Outputs, Result.Results);
  return Outputs;
}

Error Problem::learnTruth() {
  if (HasTruth)
    return Error::success();
  Expected<Outcome> Result =
      Oracle->ask(Call{.From = Given.feed(), .To = truthOutlet()});
  return Result ? acceptTruth(std::move(*Result))
                : blameOracle(Result.takeError());
}

Error Problem::acceptTruth(Outcome Result) {
  // Which arguments it changes, and the sizes of its results, may depend on the
  // inputs.
  size_t NumKnown = OutputArgs.size();
  for (unsigned Index : Result.Changed)
    if (!llvm::is_contained(OutputArgs, Index))
      OutputArgs.push_back(Index);
  std::vector<Array> Outputs = listOutputs(Result);
  bool HasMoved = false;
  for (Store *Each : {&Actual, &Truth})
    if (Error E = Each->hold(Outputs).moveInto(HasMoved))
      return E;
  if (HasMoved || OutputArgs.size() != NumKnown)
    if (Error E =
            Oracle->ask(Call{.Mode = CallMode::Recall, .To = truthOutlet()})
                .takeError())
      return blameOracle(std::move(E));
  HasTruth = true;
  Unread = Result.Unread;
  constexpr size_t MostListings = 9;
  if (ListingsSeconds.size() == MostListings)
    ListingsSeconds.erase(ListingsSeconds.begin());
  ListingsSeconds.push_back(Result.ListingSeconds);
  return Present->Limits.calibrate(Truth).moveInto(NumNotFiniteNow);
}

/// How far another call of the oracle is from the truth. Nothing if its outputs
/// have other forms.
Expected<std::optional<std::vector<Deviation>>>
Problem::rerun(CallMode Mode, uint32_t SeedOffset) {
  Call Again{.Mode = Mode, .From = Given.feed(), .To = actualOutlet()};
  Again.From->Seed += SeedOffset;
  Expected<Outcome> Result = Oracle->ask(std::move(Again));
  if (!Result)
    return Result.takeError();
  ChangesState = Result->ChangesState;
  if (Mode == CallMode::Plain)
    OracleSeconds = Result->Seconds;
  if (!haveOneForm(listOutputs(*Result), outputs()))
    return std::nullopt;
  return Present->Limits.compare(Actual, Truth);
}

/// The typical error of the worst output, as a share of its size.
static double shareOf(ArrayRef<Deviation> Errors) {
  double Share = 0;
  for (const Deviation &Off : Errors)
    if (std::isfinite(Off.RootMeanSquare))
      Share = std::max(Share, Off.RootMeanSquare * Off.Rtol);
  return Share;
}

void Problem::allowFor(ArrayRef<Deviation> Errors) {
  if (!Present->Limits.canWiden())
    return;
  Present->Limits.widen(Truth, Errors);
  if (Present == &usual())
    OwnErrorShare = std::max(OwnErrorShare, shareOf(Errors));
}

/// Widens the present tolerance by how far the oracle is off on the present
/// inputs. A way of finding that out may well not work for it.
void Problem::learnOwnError() {
  // Dropout draws another mask for another type.
  SmallVector<CallMode> Modes = {CallMode::Plain};
  if (Opts.IsReference && !IsRandom)
    Modes.push_back(CallMode::InDoubles);
  if (Opts.IsReference)
    Modes.push_back(CallMode::WithoutTF32);

  Present->IsErrorKnown = true;
  for (CallMode Mode : Modes) {
    auto Errors = expectedToOptional(rerun(Mode)).value_or(std::nullopt);
    if (!Errors)
      continue;
    // A function may pass its doubles to a kernel that takes them for floats.
    if (Mode == CallMode::InDoubles && !Oracle->definition().IsModel &&
        shareOf(*Errors) > MostRounding)
      continue;
    allowFor(*Errors);
    if (Mode == CallMode::InDoubles)
      break;
  }
}

/// Why \p Result is wrong whatever its values, or empty.
std::string Problem::compareForms(const Outcome &Result) const {
  StringRef Name =
      Opts.OracleName.empty() ? "its first call" : StringRef(Opts.OracleName);
  for (unsigned Index : Result.Changed)
    if (!llvm::is_contained(OutputArgs, Index))
      return ("it changes '" + Given.values().arrays()[Index].Name +
              "', which " + Name + " leaves alone")
          .str();

  // What is returned beside outputs in the arguments is of no matter.
  ArrayRef<Array> Wanted = outputs().drop_front(OutputArgs.size());
  if (Wanted.empty())
    return "";
  if (Result.Results.size() != Wanted.size())
    return ("it returns " +
            (Result.Results.empty() ? "no array or number"
                                    : countOf(Result.Results.size(), "value")) +
            ", but " + Name + " returns " + Twine(Wanted.size()))
        .str();
  for (auto [Own, Right] : llvm::zip_equal(Result.Results, Wanted)) {
    if (Own.Name != Right.Name)
      return ("it returns " + Own.Name + " where " + Name + " returns " +
              Right.Name)
          .str();
    if (!Own.hasFormOf(Right))
      return Own.Name + " is " + Own.describeForm() + ", expected " +
             Right.describeForm();
  }
  return "";
}

Expected<std::optional<Objection>>
Problem::judge(Callee &Suspect, const Outcome &Result, const Outlet &To) {
  if (Error E = learnTruth())
    return E;
  if (std::string Wrong = compareForms(Result); !Wrong.empty())
    return Objection{Wrong};
  if (To != actualOutlet())
    if (Error E =
            Suspect.ask(Call{.Mode = CallMode::Recall, .To = actualOutlet()})
                .takeError())
      return E;

  Gauge &Limits = Present->Limits;
  Expected<std::vector<Deviation>> Found = Limits.compare(Actual, Truth);
  if (!Found)
    return Found.takeError();
  if (!Limits.findWrong(Truth, *Found))
    return std::nullopt;

  // Finding the oracle's error is slow, and overwrites these outputs.
  std::vector<std::string> Messages(Found->size());
  for (auto [Index, Off, Message] : llvm::enumerate(*Found, Messages))
    if (Error E =
            Off.Count
                ? Limits.describe(Actual, Truth, Index, Off).moveInto(Message)
                : Error::success())
      return E;
  if (Limits.canWiden() &&
      (!Present->IsErrorKnown || Limits.isNearlyAllowed(*Found)))
    learnOwnError();
  std::optional<size_t> Wrong = Limits.findWrong(Truth, *Found);
  if (!Wrong)
    return std::nullopt;
  return Objection{Messages[*Wrong], (*Found)[*Wrong]};
}

Expected<bool> Problem::isActualRight() {
  Expected<std::vector<Deviation>> Found =
      Present->Limits.compare(Actual, Truth);
  if (!Found)
    return Found.takeError();
  return !Present->Limits.findWrong(Truth, *Found);
}

Expected<bool> Problem::variesByItself(Callee &Suspect) {
  Call Again{.From = Given.feed(), .To = actualOutlet()};
  Again.From->Poisons = true;
  if (Error E = Suspect.ask(Again).takeError())
    return E;
  HasTruth = false;
  if (Error E = Truth.assign(Actual))
    return E;
  ++Again.From->Seed;
  if (Error E = Suspect.ask(Again).takeError())
    return E;
  Expected<bool> IsSame = isActualRight();
  if (!IsSame)
    return IsSame;
  return !*IsSame;
}
