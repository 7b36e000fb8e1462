//===- SpecLoaderTest.cpp - Tests of finding specs ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks embedded specs, directories, starter specs and the argument of -a.
///
//===----------------------------------------------------------------------===//

#include "SpecFixture.h"

using namespace gpubench;
using testing::HasSubstr;

namespace {

class SpecLoaderTest : public SpecFixture {
protected:
  /// Each benchmark's name and then its tags.
  static Strings describe(Expected<std::vector<Benchmark>> Loaded) {
    Strings Lines;
    for (const Benchmark &B : unwrap(std::move(Loaded))) {
      Lines.push_back(B.name().str());
      for (const std::string &Tag : B.tags())
        Lines.back() += " " + Tag;
    }
    return Lines;
  }

  Expected<std::vector<Benchmark>> loadFile(StringRef Name, StringRef Text) {
    Dir.write(Name, Text);
    return loadSpecs(Name, {});
  }

  /// Also checks that the starter is a valid spec once it is pasted in.
  std::string starterOf(StringRef Name, StringRef Source) {
    std::string Starter;
    llvm::handleAllErrors(
        loadFile(Name, Source).takeError(),
        [&](const MissingSpecError &E) { Starter = E.starter(); });
    if (!Starter.empty()) {
      EXPECT_EQ(faultOf(loadFile(Name, Starter + Source.str())), "");
    }
    return Starter;
  }
};

} // namespace

static std::string toUTF16(StringRef ASCII) {
  std::string Text = "\xFF\xFE";
  for (char C : ASCII)
    Text += {C, '\0'};
  return Text;
}

TEST_F(SpecLoaderTest, BenchmarksInherit) {
  auto Loaded = load(R"({"source": "k.c", "tags": ["t"], "axes": {"n": [1]},
    "benchmarks": [{"kernel": "a<{n}>"}, {"kernel": "b{n}", "tags": "u"},
                   {"kernel": "c", "name": "d", "tags": null, "axes": {"m": 2}}]})");
  ASSERT_TRUE(static_cast<bool>(Loaded));
  EXPECT_EQ(casesOf(Loaded->front()), Strings{"n=1"});
  EXPECT_EQ(casesOf(Loaded->back()), Strings{"m=2"});
  EXPECT_EQ(describe(std::move(Loaded)), (Strings{"a t", "s u", "d"}));
}

TEST_F(SpecLoaderTest, ReadsEmbeddedSpecs) {
  EXPECT_EQ(describe(loadFile("e.c", R"(/* gpubench is a tool. */
    const char *S = "/* gpubench { */";
    // /* gpubench {"kernel": "off"} */
    /*gpubench{"kernel": "a"}*/
    /**
     * gpubench: {
     *   "kernel": "b", // A comment.
     * }
     */)")),
            (Strings{"a", "b"}));
  EXPECT_EQ(faultOf(loadFile("e.c",
                             "int x;\r\nint y; /* gpubench {\"kernl\": 1} */")),
            "e.c:2:21: unknown key 'kernl'; did you mean 'kernel'?");
  EXPECT_THAT(
      faultOf(loadFile("e.c", "\n/* gpubench {\n\"a\": 1 \"b\": 2} */")),
      testing::StartsWith("e.c:3:8: "));
}

TEST_F(SpecLoaderTest, ReadsOrNamesEncodings) {
  std::string Spec = hostSpec(""), Embedded = "/* gpubench " + Spec + " */";
  EXPECT_EQ(describe(load("\xEF\xBB\xBF" + Spec)), Strings{"k"});
  EXPECT_EQ(describe(load(toUTF16(Spec))), Strings{"k"});
  EXPECT_EQ(describe(load("// Old\r{\"source\": \"k.c\", \"kernel\": \"k\"}")),
            Strings{"k"});
  EXPECT_EQ(describe(loadFile("e.c", "\xEF\xBB\xBF" + Embedded)), Strings{"k"});
  EXPECT_EQ(faultOf(loadFile("e.c", toUTF16(Embedded))),
            "'e.c' is UTF-16, which compilers do not read; save it as UTF-8");
  EXPECT_EQ(faultOf(load(toUTF16(Spec).substr(2))),
            "'s.json' is not UTF-8 text: it holds zero bytes");
}

TEST_F(SpecLoaderTest, WalksDirectories) {
  Dir.write("d/z.c", R"(/* gpubench {"kernel": "z"} */)");
  Dir.write(
      "d/sub/s.json",
      R"({"benchmarks": [{"source": "../z.c", "kernel": "s", "tags": "t"}]})");
  Dir.write("d/.hidden/h.c", R"(/* gpubench {"kernel": "h"} */)");
  Dir.write("d/plain.cu", "__global__ void k() {}");
  Dir.write("d/results.json",
            R"({"benchmarks": [{"name": "x", "kernel": 3}]})");
  Dir.write("d/records.json", "{\"params\": {\"kernel\": \"k\"}}\n{}");
  Dir.write("d/list.json", R"([{"command": "cc"}])");
  std::filesystem::create_directory_symlink("..", "d/sub/loop");
  std::filesystem::create_directory_symlink("sub", "d/alias");
  std::filesystem::create_symlink("nowhere", "d/dangling.json");
  EXPECT_EQ(describe(loadSpecs("d/", {})), (Strings{"s d sub t", "z d"}));

  Dir.write("d/broken.json", R"({"name": "x" "kernel": "k"})");
  EXPECT_THAT(faultOf(loadSpecs("d", {})),
              testing::StartsWith("d/broken.json:1:14: "));
}

TEST_F(SpecLoaderTest, NamesWhatIsNotASpec) {
  EXPECT_EQ(faultOf(loadSpecs("no.json", {})),
            "cannot read 'no.json': no such file or directory");
  EXPECT_EQ(faultOf(loadSpecs(".", {})), "there are no specs beneath '.'");
  EXPECT_EQ(faultOf(loadSpecs("k.inc", {})),
            "'k.inc' is neither a spec nor a .cu, .hip, .c, .cpp or .py file");
  EXPECT_EQ(faultOf(loadSpecs("k.cu", {})),
            "'k.cu' has no '/* gpubench { ... } */' comment");
}

TEST_F(SpecLoaderTest, LoadsTheExamples) {
  EXPECT_EQ(faultOf(loadSpecs(GPUBENCH_EXAMPLES_DIR, {})), "");
}

TEST_F(SpecLoaderTest, DraftsASpecForAKernel) {
  EXPECT_EQ(starterOf("g.cu", R"(
    __device__ int helper(int x) { return x; }
    template <typename T, int BlockSize>
    __global__ void gather(const float4 *x, const int *index, T *y, T *sum,
                           T scale, size_t count) {
      int i = blockIdx.x * BlockSize + threadIdx.x;
      if (i < count) { y[i] = scale * x[index[i]].x; atomicAdd(&sum[0], scale); }
    })"),
            R"spec(/* gpubench {
  "kernel": "gather<float, 256>",
  "axes": {"n": [1048576]},
  "grid": "ceil_div(n, 256)",
  "block": 256,
  "args": [
    {"name": "x", "type": "f32", "count": "4 * n"},
    {"name": "index", "type": "i32", "count": "n", "init": {"random": [0, "n - 1"]}},
    {"name": "y", "type": "f32", "count": "n", "role": "out"},
    {"name": "sum", "type": "f32", "count": "n", "role": "inout"},
    {"name": "scale", "type": "f32", "value": 1},
    {"name": "count", "type": "u64", "value": "n"},
  ],
} */
)spec");
}

TEST_F(SpecLoaderTest, StartersFollowTheBody) {
  std::string Starter = starterOf("g.cu", R"(
    __global__ void __launch_bounds__(128) copy(float *a, float *b, int n) {
      extern __shared__ float tile[];
      b[threadIdx.y * n + threadIdx.x] = a[threadIdx.x];
    }
    __global__ void empty() {}
    __global__ void opaque(Params p) {})");
  EXPECT_THAT(Starter, HasSubstr(R"("a", "type": "f32", "count": "n * n"})"));
  EXPECT_THAT(Starter, HasSubstr(R"("block": [8, 16])"));
  EXPECT_THAT(Starter, HasSubstr(R"("shared_bytes")"));
  EXPECT_THAT(Starter, HasSubstr(R"("kernel": "empty")"));
  EXPECT_THAT(Starter, testing::Not(HasSubstr("opaque")));
  EXPECT_THAT(starterOf("g.cu", "__global__ void opaque(Params p) {}"),
              HasSubstr("// Add its members"));
  EXPECT_EQ(starterOf("g.cu", "int main() {}"), "");
}

TEST_F(SpecLoaderTest, DraftsASpecForAHostFunction) {
  EXPECT_EQ(starterOf("h.c", R"(
    static int twice(int n) { return 2 * n; }
    void bump(double *y, int n) { while (n--) y[n] += 1; }
    int main(int argc, char **argv) {})"),
            R"(/* gpubench {
  "kernel": "bump",
  "axes": {"n": [65536]},
  "args": [
    {"name": "y", "type": "f64", "count": "n", "role": "inout"},
    {"name": "n", "type": "i32", "value": "n"},
  ],
} */
)");
}

TEST(AxisOverrideTest, ReadsValues) {
  auto [Name, Values] = unwrap(parseAxisOverride("T = 1, 2.5,true,pair<a, b>"));
  EXPECT_EQ(Name, "T");
  EXPECT_EQ(Values, (std::vector<Scalar>{1, 2.5, true, "pair<a, b>"}));
  EXPECT_EQ(errorText(parseAxisOverride("n")),
            "expected NAME=VALUE,..., found 'n'");
  EXPECT_EQ(errorText(parseAxisOverride("n=1,")),
            "a value is missing in 'n=1,'");
  EXPECT_EQ(errorText(parseAxisOverride("n=1,1")),
            "the value '1' is listed twice in 'n=1,1'");
}
