//===- Rounds.cpp - New inputs for every timed call -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rounds.h"

using namespace gpubench;
using namespace gpubench::python;

Error Rounds::begin(const Callee &Next, bool Repeats) {
  bool &HasHad = isOracle(Next) ? HadOracle : HadSuspect;
  if (HasHad) {
    if (Error E = settle())
      return E;
    if (!Repeats)
      Number = Posed.inputs().makeNumber();
    if (Error E = Posed.choose(Posed.usual(), Number, Repeats))
      return E;
    HadOracle = HadSuspect = false;
  }
  HasHad = true;
  return Error::success();
}

Error Rounds::end(Callee &Called, Outcome Result, Outlet To, Blame OnWrong) {
  if (isOracle(Called))
    return Posed.acceptTruth(std::move(Result));
  Pending = {&Called, std::move(Result), std::move(To), std::move(OnWrong)};
  return Error::success();
}

Error Rounds::settle() {
  std::optional<Suspicion> Latest = std::move(Pending);
  abandon();
  if (!Latest)
    return Error::success();
  auto Wrong = Posed.judge(*Latest->Suspect, Latest->Result, Latest->To);
  if (!Wrong)
    return Latest->OnWrong(Wrong.takeError());
  if (!*Wrong)
    return Error::success();
  std::string Message = "in a timed call: " + (*Wrong)->Message;
  if ((*Wrong)->Off)
    if (std::string Options = Posed.usual().Limits.suggest(*(*Wrong)->Off);
        !Options.empty())
      Message += "; it would pass with " + Options;
  return Latest->OnWrong(makeCaseError(ErrorKind::WrongResult, Message));
}

Error Rounds::rewind() {
  if (Error E = settle())
    return E;
  Number = 0;
  return Posed.choose(Posed.usual(), Number);
}

void Rounds::abandon() {
  Pending.reset();
  HadOracle = HadSuspect = true;
}
