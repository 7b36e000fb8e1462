//===- KernelTemplate.cpp - A kernel benchmark without a case -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelTemplate.h"
#include "gpubench/Analysis/Architecture.h"
#include "gpubench/Kernel/Signature.h"
#include "gpubench/Support/Spelling.h"

using namespace gpubench;
using json::Node;

KernelTemplate::KernelTemplate(SpecReader &Reader, const SpecObject &Spec,
                               const ParameterSpace &Space,
                               const LoadOptions &Opts)
    : File(Reader.file()), HasReference(Spec.find("reference")),
      Override(Opts.Limits) {
  if (PythonTemplate::suits(File, Spec)) {
    Python.emplace(Reader, Spec, Opts);
  } else {
    Reader.refuse(Spec, PythonTemplate::Keys, "needs a source in Python");
    Kernel.emplace(Reader, Spec, Space, Opts.Backend);
    Args = ArgumentList(Reader, Reader.elements(Spec, "args"), Space);
    if (const Node *Value = Spec.find("reference"))
      Reference = Kernel->readReference(Reader, *Value, Opts.Backend);
  }
  if (const Node *Value = Spec.find("tolerance")) {
    SpecObject Limits = Reader.object(*Value, {"rtol", "atol"});
    Rtol = Reader.formula(Limits, "rtol");
    Atol = Reader.formula(Limits, "atol");
  }
  Bytes = Reader.formula(Spec, "bytes");
  Flops = Reader.formula(Spec, "flops");
  if (const Node *Value = Spec.find("flops_type"))
    FlopsType = Reader.pattern(*Value);
}

Expected<KernelCase>
KernelTemplate::instantiate(const ParameterSpace &Space,
                            const ScalarMap &Params) const {
  CaseEvaluator Eval(File, Params);
  KernelCase Case = Python ? Python->instantiate(Eval)
                           : KernelCase{Kernel->instantiate(Eval)};
  Case.Args = Args.instantiate(Eval);
  Case.Kernel.Code.Parts = listParts(Case.Args);
  Case.Limits = {Override.Rtol ? Override.Rtol : Eval.amount(Rtol, "'rtol'"),
                 Override.Atol ? Override.Atol : Eval.amount(Atol, "'atol'")};
  Case.Bytes = Eval.amount(Bytes, "'bytes'");
  Case.Flops = Eval.amount(Flops, "'flops'");
  if (FlopsType)
    Case.FlopsType = Eval.text(*FlopsType);
  if (FlopsType && !llvm::is_contained(FlopsTypes, Case.FlopsType))
    Eval.fail(*FlopsType->At, "unknown 'flops_type' '" + Case.FlopsType + "'" +
                                  didYouMean(Case.FlopsType, FlopsTypes));
  if (Error E = Eval.finish())
    return E;
  if (!HasReference)
    return Case;

  // The right answer must not move with the configuration under test.
  Expected<ScalarMap> Defaults = Space.withDefaults(Params);
  if (!Defaults)
    return Defaults.takeError();
  CaseEvaluator AtDefaults(File, *Defaults);
  if (Python) {
    Python->addReference(AtDefaults, Case);
  } else {
    Case.Reference = Reference->instantiate(AtDefaults);
    Case.Reference->Code.Parts = Case.Kernel.Code.Parts;
  }
  if (Error E = AtDefaults.finish())
    return E;
  return Case;
}
