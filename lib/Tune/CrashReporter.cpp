//===- CrashReporter.cpp - Naming what crashed a tune ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The handler only writes text that was prepared for it.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Tune/CrashReporter.h"
#include "gpubench/Tune/Journal.h"
#include <atomic>
#include <csignal>
#include <mutex>
#include <unistd.h>

using namespace gpubench;

static constexpr int FaultSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL,
                                       SIGABRT};
static struct sigaction EarlierActions[NSIG];
static std::mutex ReportersMutex;
static unsigned NumReporters = 0;
static thread_local const CrashReporter *InnermostReporter = nullptr;
static std::atomic<const CrashReporter::LastWords *> Running = nullptr;

static void reportCrash(int Signal) {
  if (const CrashReporter::LastWords *Words = Running.exchange(nullptr)) {
    writeAll(Words->JournalFD, Words->JournalLine);
    writeAll(STDERR_FILENO, Words->Message);
  }
  // The earlier handler may pass the signal back to this one.
  static std::atomic<bool> HasPassedOn = false;
  if (HasPassedOn.exchange(true))
    signal(Signal, SIG_DFL);
  else
    sigaction(Signal, &EarlierActions[Signal], nullptr);
  raise(Signal);
}

CrashReporter::CrashReporter(ArrayRef<ScalarMap> Configs, const Journal *Log)
    : Outer(std::exchange(InnermostReporter, this)) {
  for (const ScalarMap &Config : Configs)
    Suspects.push_back(
        {Config,
         "gpubench: error: the process crashed while '" + Config.str() +
             "' was running" +
             (Log ? "; run it again to resume without that\n" : "\n"),
         Log ? Log->crashLine(Config) : "", Log ? Log->descriptor() : -1});
  std::lock_guard Lock(ReportersMutex);
  if (NumReporters++)
    return;
  struct sigaction Action = {};
  Action.sa_handler = reportCrash;
  Action.sa_flags = SA_ONSTACK;
  for (int Signal : FaultSignals)
    sigaction(Signal, &Action, &EarlierActions[Signal]);
}

CrashReporter::~CrashReporter() {
  InnermostReporter = Outer;
  Running = nullptr;
  std::lock_guard Lock(ReportersMutex);
  if (--NumReporters)
    return;
  // A library that a candidate loaded may have put in a handler of its own.
  for (int Signal : FaultSignals)
    if (struct sigaction Current = {};
        sigaction(Signal, nullptr, &Current) == 0 &&
        Current.sa_handler == reportCrash)
      sigaction(Signal, &EarlierActions[Signal], nullptr);
}

std::function<void()> CrashReporter::markerFor(const ScalarMap &Config) {
  const LastWords *Marked = nullptr;
  if (InnermostReporter)
    for (const LastWords &Words : InnermostReporter->Suspects)
      if (Words.Config == Config)
        Marked = &Words;
  return [Marked] { Running.store(Marked, std::memory_order_relaxed); };
}
