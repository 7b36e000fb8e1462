//===- Summary.cpp - From samples to a record -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Sampling/Summary.h"
#include "gpubench/Record/Spread.h"
#include "gpubench/Sampling/Explanation.h"
#include "gpubench/Stats/Distribution.h"
#include "gpubench/Support/Units.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace gpubench;

Metric gpubench::summarizeSamples(StringRef Name, StringRef Unit,
                                  Better Direction, ArrayRef<double> Samples,
                                  ArrayRef<double> Levels) {
  Distribution All(Samples);
  Metric M{Name.str(), Unit.str(), Direction, All.median(), "median"};
  M.N = All.size();
  if (All.size() > 1)
    M.Stddev = All.stddev();
  M.Min = All.min();
  M.Max = All.max();
  for (double Level : Levels)
    M.Quantiles.push_back({Level, All.quantile(Level)});
  M.Samples = Samples;
  return M;
}

static void auditSamples(size_t SideIndex, const Measurement &Taken,
                         const Setup &Method, Record &R) {
  const Series &Side = Taken.Sides[SideIndex];
  std::vector<double> TimesNs = readingsOf(Side.Timed, quantity::Time);
  double TickNs = Method.Traits.TickNs / Side.CallsPerSample;
  // Whoever fixes the number of samples has not asked for a precision.
  bool IsFixed = Method.Opts.Samples || Method.Opts.RepMs;
  double Precision = std::max(Method.Opts.Precision, IsFixed ? 0.02 : 0);
  Estimand Wanted = Taken.estimand(SideIndex, Method.Traits.TickNs);
  Distribution Values(Wanted.Values);
  if (!isPrecise(Wanted.Values, Precision, Wanted.Tick))
    R.warn("noisy",
           "after " + Twine(TimesNs.size()) + " samples the " +
               (Taken.Sides.size() == 1 ? "median" : "ratio of the sides") +
               " is known only to within " +
               formatPercent(Values.medianInterval().halfWidth() /
                             Values.median()));
  warnOfSpread(R, TickNs);

  if (std::optional<double> Drift = findDrift(TimesNs, TickNs))
    R.warn("unsettled", Twine("the time ") + (*Drift > 0 ? "rose" : "fell") +
                            " by " + formatPercent(std::abs(*Drift)) +
                            " during sampling; try a longer --warmup-ms");
  else if (Taken.IsUnsettled)
    R.warn("unsettled", "the device was still speeding up when the warm-up "
                        "ended; try a longer --warmup-ms");
}

static void auditTurns(const Measurement &Taken, const Metric &Time,
                       Record &R) {
  // The swings of a power limiter alone stay under this.
  constexpr double UsualSpread = 0.05;
  if (Time.Stddev > UsualSpread * Time.Value)
    R.warn("noisy", "the means of the turns scatter by " +
                        formatPercent(Time.Stddev.value_or(0) / Time.Value));
  if (Taken.IsUnsettled)
    R.warn("unsettled", "the time, the clock or the power was still changing "
                        "at the end; try a longer --max-time");
  if (!Taken.State.ThrottleReason.empty())
    R.warn("throttled",
           "the device was throttled (" + Taken.State.ThrottleReason + ")");
}

static std::string describeThrottling(const Measurement &Taken) {
  return (Twine(Taken.NumThrottled) +
          " samples were discarded because the device was throttled (" +
          Taken.State.ThrottleReason + ")")
      .str();
}

static void auditPeak(double Share, double TimeNs, const Work &Done,
                      const Setup &Method, Record &R) {
  if (Share <= 1 || cacheExplainsRate(Done, TimeNs, Method))
    return;
  R.warn("above-peak",
         "the bandwidth is " + formatPercent(Share) +
             " of the memory's peak of " +
             formatQuantity(Method.Info.PeakBytesPerSecond, "B/s") +
             ", which the " + nameOfLastCache(Method.Info) +
             " cache does not explain, so check 'bytes' and the kernel");
}

/// Unlike a rate above the peak, this leaves room for every cache, and for a
/// 'bytes' that counts some data several times.
static void auditTime(double TimeNs, const Work &Done, const DeviceInfo &Info,
                      Record &R) {
  // No device's first level reaches 100 TB/s in all.
  constexpr double MaxRate = 1e14;
  double Peak = Info.PeakBytesPerSecond, Bytes = Done.Bytes.value_or(0);
  if (Done.WorkingSetBytes)
    Bytes = std::min<double>(Bytes, *Done.WorkingSetBytes);
  double LeastSeconds = Bytes / MaxRate;
  if (Peak > 0 && Done.WorkingSetBytes && Info.CacheBytes)
    LeastSeconds = std::max(Bytes / (MaxCacheGain * Peak),
                            (Bytes - 2.0 * Info.CacheBytes) / Peak);
  if (TimeNs < LeastSeconds * 1e9)
    R.warn("impossible-time",
           "this device cannot move " + formatQuantity(Bytes, "B") + " in " +
               formatQuantity(TimeNs, "ns") +
               ", so some work is not done, or 'bytes' is too large");
}

static void addRates(double TimeNs, const Work &Done, const Setup &Method,
                     Record &R) {
  const DeviceInfo &Info = Method.Info;
  auto Add = [&](const Quantity &What, double Value) {
    R.Metrics.push_back(
        {What.Name.str(), What.Unit.str(), What.Direction, Value});
    return Value;
  };
  if (Done.Bytes.value_or(0) > 0) {
    auditTime(TimeNs, Done, Info, R);
    double Rate = Add(quantity::Bandwidth, *Done.Bytes * 1e9 / TimeNs);
    if (double Peak = Info.PeakBytesPerSecond; Peak > 0)
      auditPeak(Add(quantity::Utilization, Rate / Peak), TimeNs, Done, Method,
                R);
  }
  if (Done.Flops.value_or(0) > 0)
    Add(quantity::Flops, *Done.Flops * 1e9 / TimeNs);
}

/// Under a sustained load a sample is a mean already, and so is the figure.
static void addMetric(const Quantity &What, const Series &Side,
                      const Setup &Method, Record &R) {
  std::vector<double> Values = readingsOf(Side.Timed, What);
  Metric &M = R.Metrics.emplace_back(summarizeSamples(
      What.Name, What.Unit, What.Direction, Values,
      What.Direction == Better::Unknown ? ArrayRef<double>()
                                        : ArrayRef(Method.Opts.Quantiles)));
  if (Method.Opts.isSustained())
    std::tie(M.Value, M.Stat) = std::pair(Distribution(Values).mean(), "mean");
}

/// Adds the other times of an operation that may launch more than once.
static void addOtherTimes(const Series &Side, const Setup &Method, Record &R) {
  auto AddAsLaunched = [&](const Quantity &What, const Quantity &From) {
    R.Metrics.push_back(summarizeSamples(What.Name, What.Unit, What.Direction,
                                         readingsOf(Side.AsLaunched, From),
                                         Method.Opts.Quantiles));
    return R.Metrics.back().Value;
  };
  addMetric(quantity::BusyTime, Side, Method, R);
  if (Side.AsLaunched.empty())
    return;
  double TimeNs = R.Metrics.front().Value;
  double SpanNs = AddAsLaunched(quantity::Span, quantity::Time);
  double LatencyNs = AddAsLaunched(quantity::Latency, quantity::Latency);
  if (Method.Info.Backend != BackendKind::Host)
    AddAsLaunched(quantity::CallTime, quantity::CallTime);

  // Any two launches from an idle host are some microseconds apart.
  constexpr double LeastFactor = 2, LeastExcessNs = 20'000;
  if (SpanNs >= LeastFactor * TimeNs && SpanNs - TimeNs >= LeastExcessNs)
    R.warn("host-bound", "the host spreads " + formatQuantity(TimeNs, "ns") +
                             " of work over " + formatQuantity(SpanNs, "ns") +
                             ", and a call takes " +
                             formatQuantity(LatencyNs, "ns") +
                             "; fewer launches, or a graph, would be faster");
}

/// Adds what probes have read in every sample.
static void addProbed(const Series &Side, const Setup &Method, Record &R) {
  using namespace quantity;
  for (const Quantity *What :
       llvm::make_first_range(Side.Timed.front().readings()))
    if (!llvm::is_contained(
            {&Time, &BusyTime, &WaitTime, &CallTime, &Latency, &Clock}, What) &&
        llvm::all_of(Side.Timed, [&](const Sample &S) { return S.has(*What); }))
      addMetric(*What, Side, Method, R);
}

static std::optional<NoiseFloor>
chooseFloor(const Measurement &Taken, const Series &Side, const Setup &Method) {
  // Neither of these is fitted. A limiter's level follows the temperature of
  // the card, and the host's speed differs from process to process.
  constexpr double SustainedShare = 0.01, HostShare = 0.1;
  std::optional<NoiseFloor> Floor = Method.Traits.Floor;
  if (Floor && Method.Opts.isSustained()) {
    bool MayWaitForHost = !Side.AsLaunched.empty() &&
                          2 * medianOf(Side.AsLaunched, quantity::CallTime) >
                              medianOf(Side.Timed, quantity::Time);
    return NoiseFloor{0, MayWaitForHost ? HostShare : SustainedShare,
                      2 * Floor->CardShare};
  }
  if (!Floor || (Taken.IsOpaque && !Method.Traits.CanQueueOpaque))
    return std::nullopt;
  double GapsNs = medianOf(Side.Timed, quantity::Time) -
                  medianOf(Side.Timed, quantity::BusyTime);
  Floor->WaitNs = std::round(std::max(
      HostShare * medianOf(Side.Timed, quantity::WaitTime), GapShare * GapsNs));
  return Floor;
}

static void describeSampling(const Measurement &Taken, const Series &Side,
                             const Setup &Method, ScalarMap &Context) {
  if (Side.CallsPerSample > 1)
    Context.set("calls_per_sample", Side.CallsPerSample);
  if (Taken.RestNs > 0)
    Context.set("rest_ns", std::round(Taken.RestNs));
  if (Taken.IsOpaque && Method.Traits.Kind == TimerKind::Events &&
      !Method.Traits.CanQueueOpaque)
    Context.set("gated", false);
  if (Taken.State.PowerCapped)
    Context.set("power_capped", true);
  if (Taken.IsOpaque && Method.Info.PeakBytesPerSecond > 0)
    Context.set("peak_bandwidth", Method.Info.PeakBytesPerSecond);
  if (std::optional<NoiseFloor> Floor = chooseFloor(Taken, Side, Method))
    Floor->addTo(Context);
}

Record gpubench::summarize(const Measurement &Taken, size_t SideIndex,
                           const Work &Done, const Setup &Method) {
  const Series &Side = Taken.Sides[SideIndex];
  Record R;
  R.Context.set("timer", toString(Method.Traits.Kind));
  if (!Method.Opts.isSustained())
    R.Context.set("timer_tick_ns", Method.Traits.TickNs / Side.CallsPerSample);
  R.Context.set("cache", toString(Method.Cache));
  R.Context.set("load", toString(Method.Opts.Load.value_or(LoadKind::Rested)));
  R.Context.set("discarded", Taken.NumDiscarded);
  if (!Taken.StoppedBy) {
    if (Taken.NumThrottled)
      R.fail(ErrorKind::Throttled, describeThrottling(Taken));
    else if (Taken.NumOffClock)
      R.fail(ErrorKind::Throttled,
             Twine(Taken.NumOffClock) +
                 " samples were discarded because the clock kept changing");
    else
      R.fail(ErrorKind::Other,
             Twine(Taken.NumDiscarded) +
                 " samples were discarded because their time was not positive");
    return R;
  }
  R.Context.set("stopped_by", toString(*Taken.StoppedBy));
  describeSampling(Taken, Side, Method, R.Context);

  R.Primary = quantity::Time.Name;
  addMetric(quantity::Time, Side, Method, R);
  if (Taken.IsOpaque)
    addOtherTimes(Side, Method, R);
  addRates(R.Metrics.front().Value, Done, Method, R);
  addProbed(Side, Method, R);
  std::vector<double> ClocksHz = readingsOf(Side.Timed, quantity::Clock);
  if (llvm::all_of(ClocksHz, [](double Hz) { return Hz > 0; }))
    addMetric(quantity::Clock, Side, Method, R);

  if (Method.Opts.isSustained())
    auditTurns(Taken, R.Metrics.front(), R);
  else
    auditSamples(SideIndex, Taken, Method, R);
  if (Taken.NumThrottled)
    R.warn("throttled", describeThrottling(Taken));
  else if (Taken.MissedPeakHz > 0)
    R.warn("throttled",
           "even at rest the device did not return to its clock of " +
               formatQuantity(Taken.MissedPeakHz, "Hz") +
               ", so the samples ran at " +
               formatQuantity(Distribution(ClocksHz).median(), "Hz"));
  if (Taken.State.Contended)
    R.warn("contended", "another process was using the device");
  return R;
}

void gpubench::markPruned(Record &R, double LimitNs) {
  R.State = Status::Skipped;
  R.Reason = Failure{ErrorKind::Pruned, "cut short, as it took longer than " +
                                            formatQuantity(LimitNs, "ns")};
  R.Context.erase("stopped_by");
  // So few samples are not meant to be precise.
  llvm::erase_if(R.Warnings,
                 [](const Warning &W) { return W.Code == "noisy"; });
}
