//===- Examiner.cpp - Holding a callee to a problem -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Examiner.h"

using namespace gpubench;
using namespace gpubench::python;

Expected<std::optional<Objection>> Examiner::tryOnce(Regime &Kind) {
  if (Error E = Posed.choose(Kind, Posed.inputs().makeNumber()))
    return E;
  Call Asked{.From = Posed.inputs().feed(), .To = Posed.actualOutlet()};
  Asked.From->Poisons = true;
  Expected<Outcome> Result = Suspect.ask(Asked);
  if (!Result)
    return Kind.Description.empty()
               ? Result.takeError()
               : addCaseContext(Kind.Description, Result.takeError());
  return Posed.judge(Suspect, *Result, *Asked.To);
}

/// Both models were made after the same seed, which gives them the same weights
/// only if they make them in the same order. Copying by name is not the first
/// resort, as a model may have transformed its weights, or derived others.
Expected<bool> Examiner::takeWeights() {
  Expected<Digests> Own = Suspect.ask(Weights{.Step = "list"});
  if (!Own)
    return Own.takeError();
  Expected<TemporaryDirectory> Scratch = TemporaryDirectory::create("gpubench");
  if (!Scratch)
    return Scratch.takeError();
  std::string Path = Scratch->file("weights");
  Expected<Digests> Differing = Posed.oracle()->ask(
      Weights{.Step = "save", .Text = Own->Text, .Path = Path});
  if (!Differing)
    return Differing.takeError();
  if (Differing->Text.empty())
    return false;
  if (Error E = Suspect.ask(Weights{.Step = "load", .Path = Path}).takeError())
    return E;
  return true;
}

/// \p Wrong was found in the first of \p Kinds, whose inputs are still present.
Expected<std::string> Examiner::explain(Objection Wrong,
                                        ArrayRef<Regime *> Kinds) {
  Regime &Kind = *Kinds.front();
  std::string Message = Wrong.Message;
  if (!Kind.Description.empty())
    Message = Kind.Description + ": " + Message;
  if (!Wrong.Off)
    return Message;

  Expected<bool> Varies = Posed.variesByItself(Suspect);
  if (!Varies)
    return Varies.takeError();
  if (Posed.isRandom())
    return Message + "; " + Posed.options().OracleName +
           " draws random numbers, and code that draws its own cannot be "
           "verified";
  if (*Varies)
    return "it cannot be verified, as it draws random numbers of its own or "
           "has a race: " +
           Message;

  // What is suggested must do for the other kinds too.
  Deviation Worst = *Wrong.Off;
  for (Regime *Other : Kinds.drop_front()) {
    if (Kind.Limits.suggest(Worst).empty())
      break;
    Expected<std::optional<Objection>> Also = tryOnce(*Other);
    if (!Also)
      return Also.takeError();
    if (*Also)
      Worst.Largest = (*Also)->Off
                          ? std::max(Worst.Largest, (*Also)->Off->Largest)
                          : INFINITY;
  }
  if (std::string Options = Kind.Limits.suggest(Worst); !Options.empty())
    return Message + "; it would pass with " + Options;
  if (!Kind.Description.empty())
    Message += "; if it need not take such inputs, pass --no-vary-inputs";
  return Message;
}

Error Examiner::examine(ArrayRef<Regime *> Kinds) {
  for (ArrayRef<Regime *> Left = Kinds; !Left.empty();
       Left = Left.drop_front()) {
    std::optional<Objection> Wrong;
    if (Error E = tryOnce(*Left.front()).moveInto(Wrong))
      return E;
    if (!Wrong)
      continue;
    Expected<std::string> Message = explain(*Wrong, Left);
    if (!Message)
      return Message.takeError();

    if (Wrong->Off && Left.size() == Kinds.size() &&
        Suspect.definition().IsModel && !TookWeights) {
      if (Error E = takeWeights().moveInto(TookWeights))
        return E;
      if (TookWeights && !llvm::errorToBool(examine(Kinds)))
        return Error::success();
    }
    return makeCaseError(ErrorKind::WrongResult, *Message);
  }
  return Error::success();
}
