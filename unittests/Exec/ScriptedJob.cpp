//===- ScriptedJob.cpp - An evaluator with scripted cases -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScriptedJob.h"
#include "gpubench/Record/CaseError.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace gpubench;

static std::string nameOf(const ActiveCase &Case) {
  return Case.Planned.Params.find("case")->str();
}

namespace {

class ScriptedExecutor final : public Executor {
public:
  explicit ScriptedExecutor(ScriptedJob &Script) : Script(Script) {}

  Error measure(ArrayRef<ActiveCase *> Sides, DeviceSession &Session,
                const std::optional<Screening> &) override {
    ScriptedJob::Names Cases;
    for (const ActiveCase *Side : Sides)
      Cases.push_back(nameOf(*Side));
    std::string Together = llvm::join(Cases, "+");
    Script.log("measure " + Together);
    if (Script.OnMeasure)
      if (Error E = Script.OnMeasure(Cases, Session))
        return E;
    for (ActiveCase *Side : Sides)
      Side->Results = {Record{.Context = {{"with", Together}}}};
    Script.log("measured " + Together);
    return Error::success();
  }

  bool isLocal() const override { return Script.IsLocal; }
  bool canOverlap(ArrayRef<ActiveCase *>,
                  ArrayRef<ActiveCase *>) const override {
    return Script.MayOverlap;
  }
  void startBuild(ActiveCase &Case) override {
    Script.log("build " + nameOf(Case));
  }
  bool isBuilt(const ActiveCase &Case) const override {
    return Script.isBuilt(nameOf(Case));
  }
  Error finishBuild(ArrayRef<ActiveCase *> Sides) override {
    for (ActiveCase *Side : Sides)
      if (Script.Unbuildable.contains(nameOf(*Side)))
        Side->fail({ErrorKind::Compile, "it does not compile"});
    return Error::success();
  }
  void setPaused(bool IsPaused) override { Script.IsPaused = IsPaused; }

private:
  ScriptedJob &Script;
};

} // namespace

/// A worker that opens the device that it is asked for, and dies at the next
/// request: of a fault if that is to measure, and else of SIGKILL.
static std::string workerScript(BackendKind Backend,
                                ArrayRef<std::string> Models) {
  protocol::Greeting Hello;
  std::string Openings;
  for (auto [Index, Model] : llvm::enumerate(Models)) {
    std::string Number = std::to_string(Index);
    Hello.Devices.push_back({Backend, Model, "GPU-" + Number, "arch", "arch"});
    Openings += "*'\"device\":" + Number + "'*) printf %s '" +
                protocol::encode(protocol::Reply(Hello.Devices.back())) +
                "';;\n";
  }
  return "#!/bin/sh\nulimit -c 0\nprintf %s '" + protocol::encode(Hello) +
         "'\nread -r request\ncase $request in\n" + Openings +
         "esac\nread -r request || exit\n"
         "case $request in *measure*) kill -SEGV $$;; esac\nkill -KILL $$\n";
}

Error ScriptedJob::loseWorker(DeviceSession &Session) {
  return Session.run({}).takeError();
}

Error ScriptedJob::crashWorker(DeviceSession &Session) {
  return Session.measure(protocol::Measure(), DefaultTimeoutSeconds)
      .takeError();
}

Error ScriptedJob::start() {
  for (BackendKind Backend : Work.Backends) {
    std::string Program = Workers.programFor(Backend);
    if (Error E = writeFileAtomically(Program, workerScript(Backend, Models)))
      return E;
    EXPECT_FALSE(
        llvm::sys::fs::setPermissions(Program, llvm::sys::fs::owner_all));
  }
  ExecutorFactory Scripted{"command", [this](const ExecutorContext &Context) {
                             OnBuilt = Context.OnBuilt;
                             return std::make_unique<ScriptedExecutor>(*this);
                           }};
  auto Keep = [this](Record &R) {
    log("record " + R.Params.find("case")->str());
    Records.push_back(std::move(R));
    return Error::success();
  };
  return Job.emplace(Opts, Workers, Work, Keep, Scripted).startRun();
}

CaseGroup ScriptedJob::group(const Names &Cases, BackendKind Backend) {
  CaseGroup Group;
  for (const std::string &Case : Cases)
    Group.push_back({.Spec = &Spec,
                     .Params = {{"case", Case}},
                     .Command = CommandCase{Backend}});
  return Group;
}

Error ScriptedJob::run(const std::vector<Names> &Groups) {
  if (Error E = start())
    return E;
  for (const Names &Cases : Groups)
    if (Error E = Job->submit(group(Cases, Work.Backends.front())))
      return E;
  return Job->drain();
}

void ScriptedJob::log(const std::string &Event) {
  std::lock_guard Guard(Lock);
  Events.push_back(Event);
  Changed.notify_all();
}

void ScriptedJob::await(const std::string &Event) {
  std::unique_lock Guard(Lock);
  EXPECT_TRUE(Changed.wait_for(Guard, std::chrono::minutes(1), [&] {
    return llvm::is_contained(Events, Event);
  })) << Event;
}

void ScriptedJob::endBuild(const std::string &Case) {
  log("built " + Case);
  {
    std::lock_guard Guard(Lock);
    Building.erase(Case);
  }
  OnBuilt();
}

bool ScriptedJob::isBuilt(const std::string &Case) {
  std::lock_guard Guard(Lock);
  return !Building.contains(Case);
}

ScriptedJob::Names ScriptedJob::outcomes() const {
  Names Outcomes;
  for (const Record &R : Records)
    Outcomes.push_back(
        R.Params.find("case")->str() + " " +
        (R.State == Status::Failed ? R.Reason->kindName() : toString(R.State))
            .str());
  return Outcomes;
}

ScriptedJob::Names ScriptedJob::context(StringRef Key) const {
  Names Values;
  for (const Record &R : Records)
    Values.push_back(R.Context.find(Key) ? R.Context.find(Key)->str() : "-");
  return Values;
}

ScriptedJob::Names ScriptedJob::events(StringRef Prefix) {
  std::lock_guard Guard(Lock);
  Names Matches;
  for (StringRef Event : Events)
    if (Event.consume_front(Prefix))
      Matches.push_back(Event.str());
  return Matches;
}
