//===- CapturedSubject.cpp - Configurations that Python compiles ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The requests are {"take": [INDEX...]}, which compiles these configurations
/// and is answered with the first that is ready, and {"measured": INDEX,
/// "kind": KIND}, which tells of its outcome. _trials.py is the other end.
///
//===----------------------------------------------------------------------===//

#include "CapturedSubject.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Record/Provenance.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/JSON.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;

CapturedSubject::CapturedSubject(DeviceSession &Session, Asker Ask,
                                 Options Given)
    : Session(Session), Ask(std::move(Ask)), Opts(std::move(Given)) {
  for (auto [Index, Config] : llvm::enumerate(Opts.Configs))
    IndexOf[caseKey("", Config)] = Index;
}

Error CapturedSubject::submit(const ScalarMap &Config) {
  Submitted.push_back(IndexOf.lookup(caseKey("", Config)));
  return Error::success();
}

Expected<CapturedSubject::Built>
CapturedSubject::takeBuilt(ArrayRef<size_t> Indices) {
  auto Numbers = llvm::map_range(
      Indices, [](size_t Index) { return llvm::utostr(Index); });
  Expected<std::string> Answer =
      Ask(R"({"take":[)" + llvm::join(Numbers, ",") + "]}");
  if (!Answer)
    return Answer.takeError();
  // It is "INDEX KIND TEXT". With the kind "ok", the text is a request to a
  // worker.
  auto [Number, Rest] = StringRef(*Answer).split(' ');
  auto [Kind, Text] = Rest.split(' ');
  Built Ready;
  if (!llvm::to_integer(Number, Ready.Index) ||
      !llvm::is_contained(Indices, Ready.Index))
    return makeError("no configuration with the number '" + Number +
                     "' is awaited");
  if (std::optional<ErrorKind> Known = parseErrorKind(Kind)) {
    Ready.Launch = Failure{*Known, Text.str()};
    return Ready;
  }
  Expected<protocol::Request> Request = protocol::decodeRequest(Text);
  if (!Request)
    return Request.takeError();
  auto *Replay = std::get_if<protocol::Replay>(&*Request);
  if (!Replay || Replay->Group.size() != 1)
    return makeError("a configuration must be one launch");
  Ready.Launch = std::move(Replay->Group.front());
  return Ready;
}

Attempt CapturedSubject::complete(size_t Index, Record R) const {
  R.Name = Opts.Prototype.Name;
  R.Params = Opts.Prototype.Params;
  R.Params.merge(Opts.Configs[Index]);
  R.Context.merge(describeDevice(Session.info()));
  return {Opts.Configs[Index], {std::move(R)}};
}

/// Only a CaseError is the fault of a launch.
Expected<std::vector<Record>>
CapturedSubject::replay(protocol::Replay Request) {
  if (Error E = Session.open())
    return makeError(llvm::toString(std::move(E)));
  // Until a configuration has worked, nothing tells a slow one from a hang.
  constexpr double LeastSeconds = 2, FirstSeconds = 10, Factor = 100;
  double Seconds =
      BestSeconds ? std::max(LeastSeconds, Factor * BestSeconds) : FirstSeconds;
  return Session.measure(std::move(Request),
                         Opts.TimeoutSeconds.value_or(Seconds));
}

Expected<Attempt> CapturedSubject::attempt(const Built &Ready,
                                           const Screening &Search) {
  Record R;
  if (const auto *Cause = std::get_if<Failure>(&Ready.Launch)) {
    R.fail(Cause->Kind, Cause->Message);
    return complete(Ready.Index, std::move(R));
  }
  auto Records = replay({{std::get<CapturedLaunch>(Ready.Launch)}, Search});
  if (Records) {
    R = std::move(Records->front());
  } else if (Records.errorIsA<CaseError>()) {
    Failure Cause = takeFailure(Records.takeError());
    R.fail(Cause.Kind, Cause.Message);
  } else {
    return Records.takeError();
  }
  if (const Metric *Time = R.State == Status::Ok ? R.primaryMetric() : nullptr)
    BestSeconds =
        std::min(BestSeconds ? BestSeconds : INFINITY, Time->Value / 1e9);

  StringRef Kind =
      R.State == Status::Failed && R.Reason ? R.Reason->kindName() : "ok";
  if (Error E = Ask((R"({"measured":)" + Twine(Ready.Index) + R"(,"kind":")" +
                     Kind + "\"}")
                        .str())
                    .takeError())
    return E;
  return complete(Ready.Index, std::move(R));
}

Expected<Attempt> CapturedSubject::next(const Attempt *Best) {
  Expected<Built> Ready = takeBuilt(Submitted);
  if (!Ready)
    return Ready.takeError();
  llvm::erase(Submitted, Ready->Index);
  return attempt(*Ready, {pruneLimitNs(Best, /*Index=*/0)});
}

Expected<std::vector<Attempt>>
CapturedSubject::measure(ArrayRef<ScalarMap> Configs) {
  constexpr Screening Final{.IsFinal = true}, Glance{.LimitNs = 0};
  // A fault of a group blames no member, so each runs alone first.
  std::vector<Attempt> Attempts;
  protocol::Replay Together{.Search = Final};
  std::vector<std::pair<size_t, size_t>> Members;
  for (const ScalarMap &Config : Configs) {
    Expected<Built> Ready = takeBuilt(IndexOf.lookup(caseKey("", Config)));
    if (!Ready)
      return Ready.takeError();
    if (Error E = attempt(*Ready, Configs.size() > 1 ? Glance : Final)
                      .moveInto(Attempts.emplace_back()))
      return E;
    if (!Attempts.back().isValid() && !Attempts.back().isPruned())
      continue;
    Together.Group.push_back(std::get<CapturedLaunch>(Ready->Launch));
    Members.emplace_back(Attempts.size() - 1, Ready->Index);
  }
  if (Configs.size() == 1 || Members.empty())
    return Attempts;

  Expected<std::vector<Record>> Records = replay(std::move(Together));
  if (!Records)
    return addContext("the final round failed", Records.takeError());
  std::string Pair = makeID();
  for (auto [Member, R] : llvm::zip_equal(Members, *Records)) {
    R.Context.set("pair", Pair);
    Attempts[Member.first] = complete(Member.second, std::move(R));
  }
  return Attempts;
}

void CapturedSubject::release() {
  if (Session.isOpen() &&
      llvm::errorToBool(
          Session.measure(protocol::Replay(), DefaultTimeoutSeconds)
              .takeError()))
    Session.close();
}
