//===- PythonTemplate.cpp - A spec's functions in Python ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PythonTemplate.h"
#include "LaunchTemplate.h"

using namespace gpubench;
using json::Node;

bool PythonTemplate::suits(const SpecFile &File, const SpecObject &Spec) {
  const Node *Source = Spec.find("source");
  return isPythonSource(Source ? Source->getString().value_or("")
                               : File.path());
}

static Pattern readEntry(SpecReader &Reader, const SpecObject &Spec) {
  Reader.refuse(Spec, {"kernel"},
                "is not for Python; name the function with 'entry'");
  for (StringRef Key : LaunchTemplate::Keys)
    if (Key != "source" && Key != "entry")
      Reader.refuse(Spec, Key, "is for compiled code, but this is Python");
  return Reader.pattern(Reader.require(Spec, "entry"));
}

PythonTemplate::PythonTemplate(SpecReader &Reader, const SpecObject &Spec,
                               const LoadOptions &Opts)
    : Backend(Opts.pythonBackend()),
      Entry{Reader.ownSource(Spec), readEntry(Reader, Spec)},
      Common{.Interpreter = Opts.Interpreter,
             .VariesInputs = Opts.VariesInputs} {
  if (const Node *Value = Spec.find("args")) {
    if (!Value->getString())
      Reader.failExpecting(*Value, "the name of a function for 'args'");
    ArgsFunction = Reader.pattern(*Value);
  }
  if (const Node *Value = Spec.find("reference")) {
    SpecObject Own = Reader.object(*Value, LaunchTemplate::Keys);
    const Node *Source = Own.find("source");
    // The same name in another file needs no repeating.
    Reference = {Source ? Reader.source(*Source) : Entry.Source,
                 Source && Value->members().size() == 1
                     ? Entry.Name
                     : readEntry(Reader, Own)};
    if (Source && !isPythonSource(Reference->Source.Text))
      Reader.fail(*Source, "the reference of Python code must be a .py file");
  }
  for (const Node &Name : Spec.list("inout"))
    Common.InOut.push_back(Reader.string(Name).str());
  if (const Node *Value = Spec.find("vary_inputs")) {
    if (!Value->getBool())
      Reader.failExpecting(*Value, "true or false");
    Common.VariesInputs &= Value->getBool().value_or(true);
  }
}

StringRef PythonTemplate::functionName() const {
  return Entry.Name.Varies ? StringRef() : StringRef(Entry.Name.Text);
}

KernelLaunch PythonTemplate::locate(const Function &Callee,
                                    CaseEvaluator &Eval) const {
  return {{Backend, Eval.source(Callee.Source), Eval.text(Callee.Name)}};
}

KernelCase PythonTemplate::instantiate(CaseEvaluator &Eval) const {
  KernelCase Case{locate(Entry, Eval)};
  PythonCalls &Calls = Case.Python.emplace(Common);
  Calls.ArgsFunction = Eval.text(ArgsFunction);
  Calls.ArgsSource = Case.Kernel.Code.SourcePath;
  Calls.Params = Eval.params();
  return Case;
}

void PythonTemplate::addReference(CaseEvaluator &AtDefaults,
                                  KernelCase &Case) const {
  Case.Reference = locate(*Reference, AtDefaults);
  Case.Python->ReferenceParams = AtDefaults.params();
}
