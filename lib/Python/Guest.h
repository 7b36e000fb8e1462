//===- Guest.h - Python processes, as the judge has them --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PYTHON_GUEST_H
#define GPUBENCH_LIB_PYTHON_GUEST_H

#include "gpubench/Guest/MessageFields.h"
#include "gpubench/Python/Zygote.h"
#include "gpubench/Worker/Server.h"
#include <deque>

namespace gpubench::python {

/// A process that answers its requests in order. One that has crashed or hung
/// is ended.
class Guest {
public:
  /// The process starts to open the devices.
  Guest(std::unique_ptr<Child> Process, const WorkerPlace &Place);

  bool isAlive() const { return Alive; }
  /// Whether no answer is awaited, but for those to postAhead().
  bool isIdle() const { return NumAwaited == 0; }

  template <typename R> void post(R Asked) {
    ++NumAwaited;
    Process->send(encodeLine(Request<R>{std::move(Asked)}));
  }
  /// Sends a request whose answer is of no interest unless it is a failure,
  /// which the next request then gets. It must be idle.
  template <typename R> void postAhead(R Asked) {
    ++NumAhead;
    Process->send(encodeLine(Request<R>{std::move(Asked)}));
  }
  /// Waits until it has done those.
  Error catchUp();

  /// The answer to the oldest request. Messages say that it was \p Doing this.
  template <typename R>
  Expected<typename R::Answer> await(const Twine &Doing, Patience Limit) {
    --NumAwaited;
    if (Error E = catchUp())
      return E;
    Expected<std::string> Line = receive(Doing.str(), Limit);
    if (!Line)
      return Line.takeError();
    auto Message = decodeReply<typename R::Answer>(*Line);
    if (Message.Failed && Message.Failed->SpoilsGuest)
      dismiss();
    return Message.take();
  }

  /// Lets it die in the background. Destroying it waits for that.
  void dismiss();

private:
  Expected<std::string> receive(const std::string &Doing, Patience Limit);

  std::unique_ptr<Child> Process;
  const WorkerPlace &Place;
  bool Alive = true;
  unsigned NumAwaited = 0, NumAhead = 0;
};

/// Keeps guests from one group of cases to the next, each for one purpose.
class GuestPool {
public:
  GuestPool(const WorkerPlace &Place, StringRef Interpreter);

  /// The live guest for \p Purpose, or a clean one that is to load \p What.
  Expected<std::shared_ptr<Guest>> find(const std::string &Purpose,
                                        const Definition &What);
  /// Ends the guests for all other purposes than \p Purposes.
  void keepOnly(ArrayRef<std::string> Purposes);
  /// Starts a clean guest for a later find(), as opening a GPU takes a while.
  Error prepareSpare(const Definition &Like);
  /// Waits until no guest is starting or dying, which would disturb a timer.
  void awaitQuiet();
  /// Has each guest let go of shared memory, and of the slots not \p Kept.
  void forget(ArrayRef<SlotID> Kept);

private:
  Expected<std::shared_ptr<Guest>> start(const Definition &What);

  const WorkerPlace &Place;
  Zygote Parent;
  std::map<std::string, std::shared_ptr<Guest>> Guests;
  std::shared_ptr<Guest> Spare;
  std::vector<std::shared_ptr<Guest>> Dying;
};

} // namespace gpubench::python

#endif // GPUBENCH_LIB_PYTHON_GUEST_H
