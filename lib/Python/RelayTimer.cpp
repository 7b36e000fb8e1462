//===- RelayTimer.cpp - A timer whose samples guests take -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RelayTimer.h"

using namespace gpubench;
using namespace gpubench::python;

namespace {
class RelayTimer final : public Timer {
public:
  RelayTimer(Relay &Link, std::unique_ptr<Timer> Local, StartTimer Remote,
             TimerTraits Traits)
      : Link(Link), Local(std::move(Local)), Remote(Remote), Traits(Traits) {}

  TimerTraits traits() const override { return Traits; }
  Expected<Batch> take(ArrayRef<const Operation *> Order,
                       const BatchPlan &Plan) override;
  Expected<Counts> count(const Operation &Op, CacheMode Cache,
                         ArrayRef<std::string> Names) override;
  Expected<Batch> rest(double Seconds) override { return Local->rest(Seconds); }
  double readPowerShare() override { return Local->readPowerShare(); }
  std::unique_ptr<PowerMeter> startPowerMeter() override {
    return Local->startPowerMeter();
  }

private:
  Relay &Link;
  std::unique_ptr<Timer> Local;
  StartTimer Remote;
  TimerTraits Traits;
};
} // namespace

Expected<Batch> RelayTimer::take(ArrayRef<const Operation *> Order,
                                 const BatchPlan &Plan) {
  Link.Taken = {};
  while (!Order.empty()) {
    const Operation &Op = *Order.front();
    // Samples of one operation follow one another as if there were no judge.
    unsigned Count =
        Op.Reset ? 1 : llvm::find_if(Order, [&](const Operation *Next) {
                         return Next != &Op;
                       }) - Order.begin();
    Link.Wanted = {.Clock = Remote,
                   .Plan = Plan,
                   .NumSamples = Count,
                   .DelayNs = Op.DelayNs};
    if (Error E = Op.Reset ? Op.Reset() : Error::success())
      return E;
    if (Error E = Op.Launch(Op.CallsPerSample))
      return E;
    if (Op.Kernels)
      for (const KernelRuns &Runs : Link.Kernels)
        Op.Kernels->add(Runs);
    Order = Order.drop_front(Count);
  }
  return std::move(Link.Taken);
}

Expected<Counts> RelayTimer::count(const Operation &Op, CacheMode Cache,
                                   ArrayRef<std::string> Names) {
  Link.Wanted = {
      .Clock = Remote, .Plan = {Cache}, .NumSamples = 0, .Counters = Names};
  if (Error E = Op.Reset ? Op.Reset() : Error::success())
    return E;
  if (Error E = Op.Launch(1))
    return E;
  return std::move(Link.Counted);
}

std::unique_ptr<Timer> python::createRelayTimer(Relay &Link,
                                                std::unique_ptr<Timer> Local,
                                                StartTimer Remote,
                                                TimerTraits Traits) {
  return std::make_unique<RelayTimer>(Link, std::move(Local), Remote, Traits);
}
