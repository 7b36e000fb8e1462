//===- KernelBench.cpp - Tuning a kernel ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Poses the problems of a kernel, and says what their results rest on.
///
//===----------------------------------------------------------------------===//

#include "gpubench/TuneSpec/KernelBench.h"
#include "InputFiles.h"
#include "KernelSubject.h"
#include "gpubench/Support/Error.h"

using namespace gpubench;

/// Whether the spec gives no right answer for some output.
static bool needsDefaults(const KernelCase &Case) {
  return !Case.Reference &&
         (Case.Python || llvm::any_of(Case.Args, [](const Argument &Arg) {
            return Arg.isOutput() && Arg.ExpectPath.empty();
          }));
}

/// Adds what the problem's results rest on to \p Identity.
static Expected<KernelSubject::Problem> poseProblem(const Benchmark &Spec,
                                                    const ScalarMap &Point,
                                                    std::string &Identity) {
  Expected<std::optional<ScalarMap>> Defaults = Spec.defaultsAt(Point);
  if (!Defaults)
    return Defaults.takeError();
  if (!*Defaults)
    return makeError(describeCase(Spec.name(), Point) +
                     ": the defaults break a constraint here; state other "
                     "'defaults', or leave the point out with --where");
  ScalarMap Params = Point;
  Params.merge(**Defaults);
  Identity += Params.str() + "\n";
  Expected<KernelCase> Case = Spec.instantiate(Params);
  if (!Case)
    return Case.takeError();
  if (!needsDefaults(*Case))
    return KernelSubject::Problem{Point};
  return KernelSubject::Problem{Point, std::move(*Case)};
}

KernelBench::KernelBench(const Benchmark &Spec, const RunOptions &Opts,
                         const WorkerContext &Workers)
    : Spec(Spec), Opts(Opts),
      Job(Opts, Workers, Workload::of(Spec), /*Emit=*/nullptr) {}

Expected<std::unique_ptr<KernelBench>>
KernelBench::create(const Benchmark &Spec, const RunOptions &Opts,
                    const WorkerContext &Workers) {
  std::unique_ptr<KernelBench> Result(new KernelBench(Spec, Opts, Workers));
  if (Error E = Result->Job.startRun())
    return E;
  return Result;
}

Expected<std::unique_ptr<Subject>>
KernelBench::subject(ArrayRef<ScalarMap> Points, bool Learns) {
  // A few more than there are compilers keep those busy while one is measured.
  unsigned NumJobs = Job.numJobs();
  SubjectTraits Traits{.Width =
                           Learns ? NumJobs + NumJobs / 8 + 1 : 8 * NumJobs};
  Traits.Width += Job.poolSize();
  Traits.Identity = (Spec.name() + "\n" + Spec.kernelDefinition() +
                     Job.describeSetup() + "timeout " +
                     std::to_string(Opts.TimeoutSeconds.value_or(
                         Spec.timeoutSeconds().value_or(0))) +
                     "\n")
                        .str();

  std::vector<KernelSubject::Problem> Problems;
  CaseInputs Inputs;
  for (const ScalarMap &Point : Points) {
    if (Error E = poseProblem(Spec, Point, Traits.Identity)
                      .moveInto(Problems.emplace_back()))
      return E;
    if (Error E = addKernelInputs(Inputs, Spec, Point))
      return E;
  }
  Traits.Identity += Inputs.identity();
  Traits.KnowsInputs = Inputs.isComplete();
  return std::make_unique<KernelSubject>(Spec, Job, std::move(Traits),
                                         std::move(Problems));
}
