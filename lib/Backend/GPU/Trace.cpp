//===- Trace.cpp - From a trace to samples --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Backend/GPU.h"
#include "gpubench/Record/CaseError.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;
using namespace gpubench::gpu;

Tracer::~Tracer() = default;

static bool isMarker(const Activity &A) {
  return A.What == Activity::Kind::Marker;
}

static bool isTimed(const Activity &A) {
  return A.StartNs != 0 && A.EndNs >= A.StartNs;
}

static TracedSample measureWork(const Activity &Opening,
                                MutableArrayRef<Activity> Work, double UnitNs) {
  if (!llvm::all_of(Work, isTimed))
    return {};
  llvm::sort(Work, [](const Activity &A, const Activity &B) {
    return A.StartNs < B.StartNs;
  });
  TracedSample Times;
  Times.Parts.assign(Work.begin(), Work.end());
  for (Activity &A : Times.Parts)
    A.LocalPoolBytes -= std::min(A.LocalPoolBytes, Opening.LocalPoolBytes);
  // Of a WHILE node that was instantiated before CUPTI started, only the last
  // turn is reported. The others leave a gap, where a graph of any size has
  // under 5 µs.
  constexpr double LongestNs = 10'000;
  auto HiddenNs = [&](const Activity &Before, const Activity &After) {
    uint64_t GapNs = After.StartNs - std::min(Before.EndNs, After.StartNs);
    return (Before.IsInGraph || After.IsInGraph) && isTimed(Before) &&
                   GapNs * UnitNs > LongestNs
               ? GapNs
               : 0;
  };
  Times.LeadingGapNs = HiddenNs(Opening, Work.front());
  const Activity *Latest = &Work.front();
  Times.BusyNs = Latest->EndNs - Latest->StartNs;
  for (const Activity &A : Work.drop_front()) {
    if (A.EndNs <= Latest->EndNs)
      continue;
    Times.InnerGapsNs += HiddenNs(*Latest, A);
    Times.BusyNs += A.EndNs - std::max(A.StartNs, Latest->EndNs);
    Latest = &A;
  }
  Times.TimeNs = Latest->EndNs - Work.front().StartNs;
  return Times;
}

Expected<std::vector<TracedSample>>
gpu::samplesFromTrace(std::vector<Activity> Trace, size_t NumSamples,
                      double UnitNs) {
  // Any kernel can take a helper's name, but ours have a stream of their own.
  // The last marker is launched after all else.
  const Activity *Last = nullptr;
  for (const Activity &A : llvm::make_filter_range(Trace, isMarker))
    if (!Last || static_cast<int32_t>(A.Order - Last->Order) > 0)
      Last = &A;
  for (Activity &A : Trace)
    if (Last && A.Stream != Last->Stream)
      A.What = Activity::Kind::Work;

  // A rest, or a batch that was abandoned, has left markers of its own.
  size_t NumMarkers = llvm::count_if(Trace, isMarker);
  if (NumMarkers < 2 * NumSamples)
    return makeCaseError(ErrorKind::Other, "the timer reported only " +
                                               Twine(NumMarkers / 2) + " of " +
                                               Twine(NumSamples) + " samples");
  Activity Own = *llvm::find_if(Trace, isMarker);
  llvm::erase_if(Trace, [&](const Activity &A) {
    return A.What == Activity::Kind::Helper ||
           (A.Device != Own.Device && A.Peer != Own.Device);
  });
  // Unlike the start, the order of launching is known for all work.
  llvm::sort(Trace, [&](const Activity &A, const Activity &B) {
    return static_cast<int32_t>(A.Order - Own.Order) <
           static_cast<int32_t>(B.Order - Own.Order);
  });

  MutableArrayRef<Activity> Rest = Trace;
  for (; NumMarkers > 2 * NumSamples; --NumMarkers)
    Rest = Rest.drop_until(isMarker).drop_front();
  std::vector<TracedSample> Samples;
  while (Samples.size() != NumSamples) {
    Rest = Rest.drop_until(isMarker);
    MutableArrayRef<Activity> Work = Rest.drop_front().take_until(isMarker);
    if (Work.empty())
      return makeCaseError(ErrorKind::Other,
                           "the timer saw no work on the GPU");
    Samples.push_back(measureWork(Rest.front(), Work, UnitNs));
    Rest = Rest.drop_front(Work.size() + 2);
  }
  return Samples;
}
