//===- Guest.cpp - Python processes, as the judge has them ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Guest.h"
#include "gpubench/Worker/Client.h"

using namespace gpubench;
using namespace gpubench::python;

Guest::Guest(std::unique_ptr<Child> Process, const WorkerPlace &Place)
    : Process(std::move(Process)), Place(Place) {
  postAhead(Open{Place.Dev.info().Backend});
}

Error Guest::catchUp() {
  for (; NumAhead; --NumAhead) {
    Expected<std::string> Line = receive("starting", {DefaultTimeoutSeconds});
    if (Error E = Line ? decodeReply<Nothing>(*Line).take().takeError()
                       : Line.takeError()) {
      dismiss();
      // No code of the user's has run yet.
      return addContext("cannot start a process for Python", std::move(E));
    }
  }
  return Error::success();
}

void Guest::dismiss() {
  Alive = false;
  Process->kill();
}

Expected<std::string> Guest::receive(const std::string &Doing, Patience Limit) {
  if (!Alive)
    return makeCaseError(ErrorKind::Crash, "Python had ended before " + Doing);
  Expected<std::string> Line = Process->receive(
      Doing, Limit, [&] { Place.OnStep("measuring in Python"); });
  if (!Line)
    dismiss();
  return Line;
}

static Zygote::Options zygoteOptions(const WorkerPlace &Place,
                                     StringRef Interpreter) {
  Zygote::Options Opts{Interpreter.str(), Place.Directory};
  llvm::append_range(Opts.Environment, Place.Variables);
  // The host's clock would not wait for work on a GPU.
  Opts.HidesGPUs = &Place.Dev == &Place.Host;
  return Opts;
}

GuestPool::GuestPool(const WorkerPlace &Place, StringRef Interpreter)
    : Place(Place), Parent(zygoteOptions(Place, Interpreter)) {}

Expected<std::shared_ptr<Guest>> GuestPool::start(const Definition &What) {
  Place.OnStep("starting Python");
  Expected<std::unique_ptr<Child>> Process = Parent.fork(What.sources());
  if (!Process)
    return Process.takeError();
  return std::make_shared<Guest>(std::move(*Process), Place);
}

Expected<std::shared_ptr<Guest>> GuestPool::find(const std::string &Purpose,
                                                 const Definition &What) {
  std::shared_ptr<Guest> &Known = Guests[Purpose];
  if (Known && Known->isAlive())
    return Known;
  Known = std::move(Spare);
  if (!Known || !Known->isAlive())
    if (Error E = start(What).moveInto(Known))
      return E;
  return Known;
}

void GuestPool::keepOnly(ArrayRef<std::string> Purposes) {
  std::erase_if(Guests, [&](const auto &Entry) {
    const auto &[Purpose, Known] = Entry;
    if (Known && Known->isAlive() && Known->isIdle() &&
        llvm::is_contained(Purposes, Purpose))
      return false;
    if (Known)
      Dying.emplace_back(Known)->dismiss();
    return true;
  });
}

Error GuestPool::prepareSpare(const Definition &Like) {
  return Spare ? Error::success() : start(Like).moveInto(Spare);
}

void GuestPool::awaitQuiet() {
  Dying.clear();
  // If it has failed, find() starts another, whose failure has a case to go to.
  if (Spare)
    llvm::consumeError(Spare->catchUp());
}

void GuestPool::forget(ArrayRef<SlotID> Kept) {
  for (const auto &[Purpose, Known] : Guests) {
    if (!Known || !Known->isAlive() || !Known->isIdle())
      continue;
    Known->post(Forget{Kept});
    if (llvm::errorToBool(
            Known->await<Forget>("tidying up", {DefaultTimeoutSeconds})
                .takeError()))
      Known->dismiss();
  }
}
