//===- KernelSubject.cpp - A kernel's candidates --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelSubject.h"
#include "gpubench/Support/Error.h"

using namespace gpubench;

Record KernelSubject::blank(const Problem &P, const ScalarMap &Config) const {
  Record R{.Params = P.Point};
  R.Params.merge(Config);
  R.Name = Spec.caseName(R.Params);
  return R;
}

/// Makes \p Defaults the reference of \p Case.
static void checkAgainst(const KernelCase &Defaults, KernelCase &Case) {
  Case.Reference = Defaults.Kernel;
  Case.DefaultArgs = Defaults.Args;
  if (Case.Python) {
    Case.Python->ReferenceParams = Defaults.Python->Params;
    Case.Python->ReferenceIsDefault = true;
  }
}

/// Gives a failed record if a formula, such as that of the grid, has no usable
/// value.
std::variant<PlannedCase, Record>
KernelSubject::plan(const Problem &P, const ScalarMap &Config) const {
  Record R = blank(P, Config);
  PlannedCase Planned{&Spec, R.Params};
  if (Error E = Spec.instantiate(R.Params).moveInto(Planned.Case)) {
    R.fail(ErrorKind::Launch, llvm::toString(std::move(E)));
    return R;
  }
  if (P.Defaults)
    checkAgainst(*P.Defaults, Planned.Case);
  return Planned;
}

KernelSubject::Candidate KernelSubject::start(const ScalarMap &Config) {
  Candidate Result{Config};
  for (const Problem &P : Problems) {
    auto Planned = plan(P, Config);
    if (auto *Fault = std::get_if<Record>(&Planned))
      return {Config, {}, std::move(*Fault)};
    Result.Groups.push_back(
        Job.hold({std::move(std::get<PlannedCase>(Planned))}));
  }
  return Result;
}

Error KernelSubject::submit(const ScalarMap &Config) {
  Submitted.push_back(start(Config));
  return Error::success();
}

void KernelSubject::discard() {
  Submitted.clear();
  Job.abandonHeld();
}

/// Without this, each candidate would be blamed for a fault of the defaults.
Error KernelSubject::checkDefaults() {
  if (std::exchange(AreDefaultsChecked, true))
    return Error::success();
  for (const Problem &P : Problems) {
    if (!P.Defaults)
      continue;
    PlannedCase Planned{&Spec, P.Point, *P.Defaults};
    checkAgainst(*P.Defaults, Planned.Case);
    // Their time is of no interest here, so any limit will do.
    Expected<std::vector<Record>> Checked =
        Job.evaluate(Job.hold({std::move(Planned)}), Screening{.LimitNs = 0});
    if (!Checked)
      return Checked.takeError();
    if (const Record &R = Checked->front(); R.State == Status::Failed)
      return makeError(describeCase(R.Name, R.Params) +
                       ": with no 'reference', candidates are checked against "
                       "the output of the defaults, but these do not work: " +
                       R.Reason->kindName() + ": " + R.Reason->Message +
                       "\nstate 'defaults' that work, or add a 'reference'");
  }
  return Error::success();
}

void KernelSubject::Candidate::updateKey() {
  if (Key || !llvm::all_of(Groups, Evaluator::isCompiled))
    return;
  std::string &Joined = Key.emplace();
  for (const HeldGroup &Group : Groups)
    Joined += Evaluator::codeKey(Group);
}

/// Whether nothing in the background is left to wait for.
bool KernelSubject::isReady(const Candidate &C) const {
  return C.Key &&
         (Job.poolSize() == 0 || Measured.contains(*C.Key) || C.isMeasured());
}

/// A candidate waits for a free session, so as to be pruned by the latest best,
/// and for one with the same code, so as to share its result.
bool KernelSubject::mayBegin(const Candidate &C) const {
  if (!C.Key || C.IsBegun || isReady(C))
    return false;
  size_t NumBusy = 0;
  for (const Candidate &Other : Submitted) {
    if (Other.IsBegun && Other.Key == C.Key)
      return false;
    NumBusy += Other.IsBegun;
  }
  return NumBusy < Job.poolSize();
}

/// Keeps the pool, if any, busy until a candidate is ready.
Expected<KernelSubject::Candidate>
KernelSubject::takeReady(const Attempt *Best) {
  for (;;) {
    auto Due = Submitted.end();
    if (Error E = Job.waitUntil([&] {
          Due = llvm::find_if(Submitted, [&](Candidate &C) {
            C.updateKey();
            return isReady(C) || mayBegin(C);
          });
          return Due != Submitted.end();
        }))
      return E;
    if (isReady(*Due)) {
      Candidate Ready = std::move(*Due);
      Submitted.erase(Due);
      return Ready;
    }
    Due->IsBegun = true;
    for (auto [Index, Group] : llvm::enumerate(Due->Groups))
      if (Error E = Job.begin(Group, Screening{pruneLimitNs(Best, Index)}))
        return E;
  }
}

Expected<Attempt> KernelSubject::screen(Candidate &Ready, const Attempt *Best) {
  Attempt Result{Ready.Config};
  for (auto [Index, Group] : llvm::enumerate(Ready.Groups)) {
    Expected<std::vector<Record>> Records =
        Job.evaluate(Group, {pruneLimitNs(Best, Index)});
    if (!Records)
      return Records.takeError();
    if (Records->front().State == Status::Failed)
      return Attempt{Ready.Config, std::move(*Records)};
    Result.Records.push_back(std::move(Records->front()));
  }
  return Result;
}

Attempt KernelSubject::share(const Attempt &Earlier,
                             const ScalarMap &Config) const {
  Attempt Result{Config, Earlier.Records};
  for (auto [P, R] : llvm::zip_equal(Problems, Result.Records)) {
    Record Own = blank(P, Config);
    R.Name = std::move(Own.Name);
    R.Params = std::move(Own.Params);
    R.Context.set("same_code_as", Earlier.Config.str());
  }
  return Result;
}

/// Whether measuring the same code again would tell nothing new.
static bool isShareable(const Attempt &Trial) {
  return !Trial.wasDisturbed() &&
         llvm::none_of(Trial.Records, [](const Record &R) {
           return R.State == Status::Failed;
         });
}

Expected<Attempt> KernelSubject::next(const Attempt *Best) {
  assert(!Submitted.empty() && "nothing was submitted");
  if (Error E = checkDefaults())
    return E;
  Candidate Ready;
  if (Error E = takeReady(Best).moveInto(Ready))
    return E;
  if (Ready.Fault)
    return Attempt{Ready.Config, {*Ready.Fault}};

  std::string Key = Ready.Key.value_or("");
  if (auto Twin = Measured.find(Key); Twin != Measured.end())
    return share(Twin->second, Ready.Config);
  Expected<Attempt> Result = screen(Ready, Best);
  if (Result && isShareable(*Result))
    Measured.try_emplace(Key, *Result);
  return Result;
}

Expected<std::vector<Attempt>>
KernelSubject::measure(ArrayRef<ScalarMap> Configs) {
  std::vector<Attempt> Results;
  for (const ScalarMap &Config : Configs)
    Results.push_back({Config});
  for (const Problem &P : Problems) {
    CaseGroup Sides;
    SmallVector<Attempt *> Owners;
    for (Attempt &Result : Results) {
      auto Planned = plan(P, Result.Config);
      if (auto *Fault = std::get_if<Record>(&Planned)) {
        Result.Records.push_back(std::move(*Fault));
        continue;
      }
      Sides.push_back(std::move(std::get<PlannedCase>(Planned)));
      Owners.push_back(&Result);
    }
    Expected<std::vector<Record>> Records =
        Job.evaluate(Job.hold(std::move(Sides)), Screening{.IsFinal = true});
    if (!Records)
      return Records.takeError();
    for (auto [Owner, R] : llvm::zip_equal(Owners, *Records))
      Owner->Records.push_back(std::move(R));
  }
  return Results;
}

Expected<std::vector<Attempt>>
KernelSubject::repeat(ArrayRef<ScalarMap> Configs, unsigned NumRuns) {
  std::vector<Attempt> All;
  for (unsigned Run = 0; Run != NumRuns; ++Run) {
    if (Error E = Job.startRun())
      return E;
    Expected<std::vector<Attempt>> Round = measure(Configs);
    if (!Round)
      return Round;
    llvm::move(*Round, std::back_inserter(All));
  }
  return All;
}
