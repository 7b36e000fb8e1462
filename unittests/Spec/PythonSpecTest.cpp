//===- PythonSpecTest.cpp - Cases in Python -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpecFixture.h"

using namespace gpubench;

namespace {

class PythonSpec : public SpecFixture {
protected:
  Benchmark loadPython(const LoadOptions &Opts = {}) {
    Dir.write("ref.py", "");
    Dir.write("k.py", R"("""gpubench {
      "entry": "f_{T}", "args": "make", "inout": "x",
      "reference": {"source": "ref.py", "entry": "g"},
      "axes": {"T": "a"}, "tune": {"B": [1, 2]},
      "tolerance": {"rtol": 0.5, "atol": 2}, "bytes": "4 * B"}""")");
    return unwrap(loadSpecs("k.py", Opts)).front();
  }

  ScalarMap Params = {{"T", "a"}, {"B", 2}};
};

TEST_F(PythonSpec, NamesFunctionsAndTheirParameters) {
  Benchmark Spec = loadPython();
  EXPECT_EQ(Spec.kind(), "python");
  EXPECT_EQ(Spec.name(), "k");
  KernelCase Case = unwrap(Spec.instantiate(Params));
  EXPECT_EQ(Case.Kernel.Code,
            (CompileRequest{BackendKind::Host, Dir.path("k.py"), "f_a"}));
  EXPECT_EQ(Case.Reference->Code,
            (CompileRequest{BackendKind::Host, Dir.path("ref.py"), "g"}));
  EXPECT_EQ(Case.Limits, (Tolerance{0.5, 2}));
  EXPECT_EQ(Case.Bytes, 8);

  const PythonCalls &Calls = *Case.Python;
  EXPECT_EQ(Calls.ArgsFunction, "make");
  EXPECT_EQ(Calls.ArgsSource, Dir.path("k.py"));
  EXPECT_EQ(Calls.Params.str(), "T=a B=2");
  EXPECT_EQ(Calls.ReferenceParams.str(), "T=a B=1");
  EXPECT_EQ(Calls.InOut, Strings{"x"});
  EXPECT_TRUE(Calls.VariesInputs);
}

TEST_F(PythonSpec, OptionsOutrankTheSpecAndChangeItsDefinition) {
  LoadOptions Opts{
      .Limits = {.Rtol = 0}, .Interpreter = "other", .VariesInputs = false};
  KernelCase Case = unwrap(loadPython(Opts).instantiate(Params));
  EXPECT_EQ(Case.Limits, (Tolerance{0, 2}));
  EXPECT_EQ(Case.Python->Interpreter, "other");
  EXPECT_FALSE(Case.Python->VariesInputs);

  Benchmark Plain = loadPython();
  for (const LoadOptions &Other :
       {LoadOptions{.Limits = {.Rtol = 1}}, LoadOptions{.Limits = {.Atol = 1}},
        LoadOptions{.VariesInputs = false}})
    EXPECT_NE(loadPython(Other).kernelDefinition(), Plain.kernelDefinition());
}

TEST_F(PythonSpec, AsksForAGPUOnlyIfNothingElseDecides) {
  static unsigned NumAsked;
  NumAsked = 0;
  LoadOptions Opts{.DetectBackend = [] {
    ++NumAsked;
    return BackendKind::CUDA;
  }};
  EXPECT_EQ(unwrap(load(hostSpec(""), Opts))[0].backend(), BackendKind::Host);
  Opts.Backend = BackendKind::HIP;
  EXPECT_EQ(loadPython(Opts).backend(), BackendKind::HIP);
  EXPECT_EQ(NumAsked, 0U);
  Opts.Backend.reset();
  EXPECT_EQ(loadPython(Opts).backend(), BackendKind::CUDA);
}

TEST_F(PythonSpec, AModelIsItsOwnReference) {
  Dir.write("19_ReLU.py", "");
  Benchmark Spec = unwrap(Benchmark::ofModel("19_ReLU.py", {}));
  EXPECT_EQ(Spec.name(), "19_ReLU");
  KernelCase Case = unwrap(Spec.instantiate({}));
  EXPECT_TRUE(Case.Python->IsModel);
  EXPECT_EQ(Case.Python->ArgsFunction, "get_inputs");
  EXPECT_EQ(Case.Kernel.Code.Kernel, "Model");
  EXPECT_EQ(Case.Reference, Case.Kernel);
}

} // namespace
