//===- MessageFields.h - The fields of a guest's messages -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_GUEST_MESSAGEFIELDS_H
#define GPUBENCH_GUEST_MESSAGEFIELDS_H

#include "gpubench/Guest/Messages.h"

namespace gpubench::protocol {

// The Encoder and Decoder find these by the namespace of their own type.
void mapFields(auto &IO, Sample &V) {
  using namespace quantity;
  for (const Quantity *What :
       {&Time, &BusyTime, &WaitTime, &CallTime, &Latency, &Clock}) {
    std::optional<double> Reading;
    if (V.has(*What))
      Reading = V[*What];
    IO.field(What->Name, Reading);
    if (Reading)
      V.set(*What, *Reading);
  }
}

void mapFields(auto &IO, Variation &V) {
  IO.field("scale", V.Scale);
  IO.field("signs", V.MixesSigns);
  IO.field("jitter", V.JitterSeed);
}

void mapFields(auto &IO, Batch &V) {
  IO.field("samples", V.Samples);
  IO.field("throttle_reason", V.State.ThrottleReason);
  IO.field("power_capped", V.State.PowerCapped);
  IO.field("contended", V.State.Contended);
}

void mapFields(auto &IO, Footprint &V) {
  IO.field("registers", V.Registers);
  IO.field("local_bytes", V.LocalBytes);
  IO.field("shared_bytes", V.SharedBytes);
  IO.field("threads", V.Threads);
  IO.field("blocks", V.Blocks);
  IO.field("shared_capacity", V.SharedCapacity);
}

void mapFields(auto &IO, KernelRuns &V) {
  IO.field("name", V.Name);
  IO.field("uses", V.Uses);
  IO.field("total_ns", V.TotalNs);
  IO.field("count", V.Count);
  IO.field("overlap_ns", V.OverlapNs);
}

void mapFields(auto &IO, Counts::Reading &V) {
  IO.field("name", V.Name);
  IO.field("unit", V.Unit);
  IO.field("value", V.Value);
}

void mapFields(auto &IO, Counts &V) {
  IO.field("readings", V.Readings);
  IO.field("problem", V.Problem);
}

void mapFields(auto &IO, NoiseFloor &V) {
  IO.field("fixed_ns", V.FixedNs);
  IO.field("share", V.Share);
  IO.field("card_share", V.CardShare);
}

void mapFields(auto &IO, TimerTraits &V) {
  IO.field("kind", V.Kind);
  IO.field("tick_ns", V.TickNs);
  IO.field("min_interval_ns", V.MinIntervalNs);
  IO.field("peak_clock_hz", V.PeakClockHz);
  IO.field("can_queue", V.CanQueueOpaque);
  IO.field("floor", V.Floor);
}

} // namespace gpubench::protocol

namespace gpubench::python {

void mapFields(auto &, Nothing &) {}

void mapFields(auto &IO, Array &V) {
  IO.field("name", V.Name);
  IO.field("type", V.TypeName);
  IO.field("item_bytes", V.ItemBytes);
  IO.field("on_gpu", V.OnGPU);
  IO.field("shape", V.Shape);
  IO.field("strides", V.Strides);
  IO.field("address", V.Address);
  IO.field("inout", V.IsInOut);
}

void mapFields(auto &IO, Area &V) {
  IO.field("handle", Binary{V.Handle});
  IO.field("bytes", V.Bytes);
}

void mapFields(auto &IO, Feed &V) {
  IO.field("inputs", V.Inputs);
  IO.field("changes", V.Changes);
  IO.field("seed", V.Seed);
  IO.field("poison", V.Poisons);
  IO.field("restore", V.Restores);
}

void mapFields(auto &IO, Outlet &V) {
  IO.field("outputs", V.Outputs);
  IO.field("args", V.Args);
}

void mapFields(auto &IO, Outcome &V) {
  IO.field("results", V.Results);
  IO.field("unread", V.Unread);
  IO.field("changed", V.Changed);
  IO.field("changes_state", V.ChangesState);
  IO.field("seconds", V.Seconds);
  IO.field("listing_seconds", V.ListingSeconds);
}

void mapFields(auto &IO, Open &V) { IO.field("backend", V.Backend); }

void mapFields(auto &IO, Loaded &V) {
  IO.field("inputs", V.Inputs);
  IO.field("settings", V.Settings);
  IO.field("key", V.Key);
}

void mapFields(auto &IO, Load &V) {
  IO.field("slot", V.Slot);
  IO.field("definition", V.What);
}

void mapFields(auto &IO, Drawn &V) { IO.field("same_form", V.HasSameForm); }

void mapFields(auto &IO, Draw &V) {
  IO.field("slot", V.Slot);
  IO.field("seed", V.Seed);
  IO.field("inputs", V.Inputs);
}

void mapFields(auto &IO, Call &V) {
  IO.field("slot", V.Slot);
  IO.field("mode", V.Mode);
  IO.field("from", V.From);
  IO.field("to", V.To);
}

void mapFields(auto &IO, StartTimer &V) {
  IO.field("kind", V.Kind);
  IO.field("on_gpu", V.OnGPU);
}

void mapFields(auto &IO, Taken &V) {
  IO.field("batch", V.Samples);
  IO.field("kernels", V.Kernels);
  IO.field("counts", V.Counted);
  IO.field("outcome", V.Result);
  IO.field("untimed", V.Untimed);
}

void mapFields(auto &IO, Take &V) {
  IO.field("slot", V.Slot);
  IO.field("timer", V.Clock);
  IO.field("begins_case", V.BeginsCase);
  IO.field("moves", V.Moves);
  IO.field("cache", V.Plan.Cache);
  IO.field("rest_ns", V.Plan.RestNs);
  IO.field("as_launched", V.Plan.AsLaunched);
  IO.field("samples", V.NumSamples);
  IO.field("calls", V.CallsPerSample);
  IO.field("delay_ns", V.DelayNs);
  IO.field("counters", V.Counters);
  IO.field("from", V.From);
  IO.field("to", V.To);
}

void mapFields(auto &, StopMoving &) {}

void mapFields(auto &IO, Digests &V) { IO.field("text", V.Text); }

void mapFields(auto &IO, Weights &V) {
  IO.field("slot", V.Slot);
  IO.field("step", V.Step);
  IO.field("text", V.Text);
  IO.field("path", V.Path);
}

void mapFields(auto &IO, Forget &V) { IO.field("kept", V.Kept); }

void mapFields(auto &IO, Fault &V) {
  IO.field("kind", V.Kind);
  IO.field("message", V.Message);
  IO.field("spoils_guest", V.SpoilsGuest);
}

template <typename T> void mapFields(auto &IO, Reply<T> &V) {
  IO.field("failure", V.Failed);
  IO.field("answer", V.Answer);
}

template <typename R> void mapFields(auto &IO, Request<R> &V) {
  IO.field("op", R::Op.str());
  mapFields(IO, V.Body);
}

} // namespace gpubench::python

#endif // GPUBENCH_GUEST_MESSAGEFIELDS_H
