//===- PythonSourceTest.cpp - Outlines and imports ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScratchDirectory.h"
#include "gpubench/Kernel/PythonImports.h"
#include "gpubench/Kernel/PythonOutline.h"

using namespace gpubench;
using testing::ElementsAre;

namespace {

TEST(PythonOutline, ReadsEveryFormOfImport) {
  PythonOutline Source(R"py(
import a, b.c as d
from e.f import (g as h,  # import comment
                 i)
from . import j; from ..k import *
try: import l
except ImportError: text = "import string"
def f():
    from m \
        import n
)py");
  EXPECT_THAT(Source.Imports, ElementsAre("a", "b.c", "e.f.g", "e.f.i", ".j",
                                          "..k.*", "l", "m.n"));
}

TEST(PythonOutline, FindsOnlyTopLevelDefinitions) {
  PythonOutline Source(R"py(
TEXT = """
def quoted(): \"""
"""
class Model(Base):
    def forward(self): ...
def get_inputs(a, /, b: dict[int, str] = {1: "x"}, *rest, c, **more): ...
)py");
  ASSERT_EQ(Source.Functions.size(), 1U);
  std::vector<std::string> Parameters;
  for (const auto &[Name, HasDefault] : Source.Functions[0].Parameters)
    Parameters.push_back(Name.str() + (HasDefault ? "=" : ""));
  EXPECT_THAT(Parameters, ElementsAre("a", "b=", "c"));
  EXPECT_TRUE(Source.isModelTask());
}

TEST(PythonOutline, AcceptsTextThatEndsAnywhere) {
  StringRef Text = "@triton.jit\r\ndef f(x=r'\\'', y=[\"\"\"gpubench {\\\r\n"
                   "}\"\"\"]): import a, (b)) \\\n#'";
  for (size_t Size = 0; Size <= Text.size(); ++Size)
    EXPECT_EQ(PythonOutline(Text.take_front(Size)).Specs.size(),
              size_t(Size > Text.find('{')))
        << Size;
}

/// \p Task is where its arguments come from, if not \p Source.
KernelCase caseOf(const std::string &Source, const std::string &Task = "") {
  return {.Kernel = {{.SourcePath = Source}},
          .Python = PythonCalls{.ArgsSource = Task.empty() ? Source : Task}};
}

TEST(PythonImports, LooksBesideTheTaskToo) {
  ScratchDirectory Dir;
  Dir.write("tries/k.py", "import common");
  Dir.write("task.py", "");
  Dir.write("common.py", "");
  PythonImports Imports(caseOf(Dir.path("tries/k.py"), Dir.path("task.py")));
  EXPECT_TRUE(Imports.Files.contains(Dir.path("common.py")));
}

TEST(PythonImports, FollowsLocalModulesAndNamedSources) {
  ScratchDirectory Dir;
  Dir.write("pkg/__init__.py", "");
  Dir.write("pkg/main.py", "import torch, beside\nfrom .sub.deep import f\n"
                           "SOURCE = 'kernel.cu'");
  Dir.write("pkg/beside.py", "import main, pkg.absolute");
  for (StringRef Name :
       {"absolute.py", "sub/deep.py", "kernel.cu", "unused.py"})
    Dir.write(("pkg/" + Name).str(), "");

  PythonImports Imports(caseOf(Dir.path("pkg/main.py")));
  std::vector<std::string> Names;
  for (const auto &[Path, Text] : Imports.Files)
    Names.push_back(Path.substr(Dir.path("pkg/").size()));
  EXPECT_THAT(Names, ElementsAre("__init__.py", "absolute.py", "beside.py",
                                 "kernel.cu", "main.py", "sub/deep.py"));
  EXPECT_TRUE(Imports.IsComplete);
}

TEST(PythonImports, KnowsWhenThereMayBeMore) {
  ScratchDirectory Dir;
  auto IsComplete = [&](StringRef Text) {
    Dir.write("k.py", Text);
    return PythonImports(caseOf(Dir.path("k.py"))).IsComplete;
  };
  EXPECT_TRUE(IsComplete("import triton.language as tl\nx = tl.load(p)"));
  EXPECT_FALSE(IsComplete("import installed_project"));
  EXPECT_FALSE(IsComplete("x = numpy.load(name)"));
  EXPECT_FALSE(IsComplete("sys.path.append(folder)"));
  EXPECT_FALSE(IsComplete("CODE = '#include \"own.h\"'"));
}

} // namespace
