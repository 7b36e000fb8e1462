//===- JobContext.cpp - The context of a job's records --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JobContext.h"
#include "gpubench/Git/Git.h"
#include "gpubench/Record/Provenance.h"
#include "llvm/Support/Path.h"
#include <ctime>

using namespace gpubench;

JobContext::JobContext(std::optional<size_t> NumPlanned, ScalarMap Extra)
    : JobID(makeID()), NumPlanned(NumPlanned), Extra(std::move(Extra)) {}

const ScalarMap &JobContext::commitOf(const Benchmark &Spec) {
  StringRef Parent = llvm::sys::path::parent_path(Spec.specPath());
  if (Directory != Parent) {
    Directory = Parent;
    Commit = describeCommit(Parent);
  }
  return Commit;
}

/// A case that was imported from a command's output keeps its own name, and
/// its own parameters beside the command's.
static void nameCase(Record &R, const PlannedCase &Planned) {
  ScalarMap Imported = std::exchange(R.Params, Planned.Params);
  if (R.Name.empty())
    R.Name = Planned.name();
  else if (Planned.LabelsImports)
    R.Params.set("benchmark", Planned.name());
  for (const auto &[Key, Value] : Imported) {
    const Scalar *Own = R.Params.find(Key);
    R.Params.set(Own && *Own != Value ? "parsed_" + Key : Key, Value);
  }
}

void JobContext::complete(Record &R, const ActiveCase &Case) {
  const PlannedCase &Planned = Case.Planned;
  nameCase(R, Planned);
  if (Planned.IsBorrowed && R.State == Status::Failed)
    R.State = Status::Skipped;

  ScalarMap Context{{"run", Case.RunID.empty() ? JobID : Case.RunID},
                    {"job", JobID}};
  if (NumPlanned)
    Context.set("planned", *NumPlanned * NumCopies);
  Context.merge(describeDevice(Case.Device));
  Context.merge(Case.Context);
  Context.merge(R.Context);
  Context.merge(commitOf(*Planned.Spec));
  Context.merge(Planned.Context);
  Context.set("date", formatDate(std::time(nullptr)));
  Context.merge(Extra);
  R.Context = std::move(Context);
}

void JobContext::adopt(Record &R) const {
  R.Context.set("job", JobID);
  if (NumPlanned)
    R.Context.set("planned", *NumPlanned * NumCopies);
  else
    R.Context.erase("planned");
  R.Context.merge(Extra);
}
