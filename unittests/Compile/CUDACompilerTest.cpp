//===- CUDACompilerTest.cpp - Tests of the CUDA compilers -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Compiles with NVRTC and nvcc, which needs no GPU.
///
//===----------------------------------------------------------------------===//

#include "CompileFixture.h"
#include "gpubench/Backend/CUDA.h"

using namespace gpubench;
using namespace testing;

namespace {

class CUDACompilerTest : public CompileFixture {
protected:
  CUDACompilerTest() {
    Tool = unwrap(createCUDACompiler());
    Request.Backend = BackendKind::CUDA;
    Request.Arch = "sm_90a";
  }
};

} // namespace

TEST_F(CUDACompilerTest, UsesNVRTCForDeviceCode) {
  setSource("a b/k.cu",
            "\xEF\xBB\xBF#include <cuda_fp16.h>\r\n#include \"h.h\"\r\n"
            "extern \"C\" __global__ void k(T *p, int) { *p = N + I; }");
  Dir.write("a b/h.h", "#include <i.h>\n");
  Dir.write("inc/i.h", "#define I 1\n");
  Request.Defines = {{"T", "__half"}, {"N", "3"}};
  Request.Flags = {"-I", "inc", "-O3"};
  Tool->prepare();
  CompiledKernel Kernel = compile();
  EXPECT_THAT(Kernel.Compiler,
              AllOf(StartsWith("NVRTC"), StartsWith(Tool->name())));
  EXPECT_EQ(Kernel.Symbol, "k");
  EXPECT_THAT(Kernel.ParameterTypes, ElementsAre("__half*", "int"));
  EXPECT_THAT(Kernel.Image, StartsWith("\177ELF"));
  EXPECT_FALSE(Kernel.MayPersistInCache);
}

TEST_F(CUDACompilerTest, KeepsTheWordAfterAForwardingFlag) {
  setSource("k.cu", "__global__ void k(float *p, int n) {\n"
                    "  for (int i = 0; i < n; ++i) p[i] *= 2;\n}");
  auto ImageFor = [&](std::vector<std::string> Flags) {
    Request.Flags = std::move(Flags);
    CompiledKernel Kernel = compile();
    EXPECT_THAT(Kernel.Compiler, StartsWith("NVRTC"));
    return Kernel.Image;
  };
  std::string Optimised = ImageFor({"-Xptxas=-O3", "-DUNUSED"});
  EXPECT_EQ(ImageFor({"-Xptxas", "-O3", "-DUNUSED"}), Optimised);
  EXPECT_EQ(ImageFor({"-O3", "--ptxas-options", "-O3", "-DUNUSED"}), Optimised);
  EXPECT_NE(ImageFor({"-Xptxas", "-O0", "-DUNUSED"}), Optimised);
}

TEST_F(CUDACompilerTest, ForwardsAnIncludePathToTheHostCompiler) {
  setSource("k.cu", "#include <i.h>\n__global__ void k(int *p) { *p = I; }");
  Dir.write("inc/i.h", "#define I 1\n");
  Request.Flags = {"-Xcompiler", "-I" + Dir.path("inc"), "-DUNUSED"};
  EXPECT_THAT(compile().Compiler, StartsWith("nvcc"));
}

TEST_F(CUDACompilerTest, FallsBackToNVCCForAProgram) {
  setSource("k.cu", "#include <stdio.h>\n#include <i.h>\n"
                    "namespace { template <class U> __global__ void k(const U "
                    "*, long) {} }\nint main() { puts(S); }");
  Dir.write("a,$b/i.h", "#define S \"\"\n");
  Request.IncludeDirs = {Dir.path("a,$b")};
  Request.Kernel = "k<T>";
  Request.Defines = {{"T", "float"}};
  CompiledKernel Kernel = compile();
  EXPECT_THAT(Kernel.Compiler, StartsWith("nvcc 1"));
  EXPECT_THAT(Kernel.ParameterTypes, ElementsAre("float const*", "long"));
  EXPECT_TRUE(StringRef(Kernel.Image).contains(Kernel.Symbol + '\0'));
}

TEST_F(CUDACompilerTest, FallsBackForANameThatOnlyNVCCDeclares) {
  setSource("k.cu", "__global__ void k(int *p) { *p = INT_MAX; }");
  EXPECT_THAT(compile().Compiler, StartsWith("nvcc"));
}

TEST_F(CUDACompilerTest, NoticesPersistingLoads) {
  setSource(
      "k.cu",
      R"(__global__ void k(int *p) { asm("ld.global.L1::evict_last.b32 %0, [%1];" : "=r"(*p) : "l"(p)); })");
  EXPECT_FALSE(compile().MayPersistInCache);
  setSource(
      "k.cu",
      R"(__global__ void k(int *p) { asm("prefetch.global.L2::evict_last [%0];" :: "l"(p)); })");
  EXPECT_TRUE(compile().MayPersistInCache);
}

TEST_F(CUDACompilerTest, ExplainsFailures) {
  setSource("k.cu", "\n__global__ void k() { int a = Oops; }");
  EXPECT_THAT(failure(),
              AllOf(StartsWith("k.cu(2): error: identifier \"Oops\""),
                    Not(HasSubstr("gpubench"))));
  setSource("k.cu", "__device__ void k() {} __global__ void kk() {}");
  EXPECT_EQ(
      failure(),
      "k.cu: error: no __global__ function named 'k'; did you mean 'kk'?");
  Request.Arch = "sm_1";
  EXPECT_THAT(failure(), HasSubstr("sm_1"));
}

TEST_F(CUDACompilerTest, TellsWhatEachKernelMultiplies) {
  setSource("k.cu", R"(
    #define MMA(Types) asm volatile("{.reg .b32 a; .reg .f32 d;\n"           \
      "mma.sync.aligned.m16n8k8.row.col.f32." Types ", {d, d, d, d};}")
    __global__ void before() { MMA("bf16.bf16.f32 {d, d, d, d}, {a, a}, {a}"); }
    __global__ void k() {}
    __global__ void after() {
      MMA("tf32.tf32.f32 {d, d, d, d}, {a, a, a, a}, {a, a}");
    })");
  for (auto [Name, Type] :
       {std::pair{"before", "bf16"}, {"k", "none"}, {"after", "tf32"}}) {
    Request.Kernel = Name;
    EXPECT_EQ(compile().MatrixType, Type);
  }
}
