//===- DiagnosticsTest.cpp - Tests of faults in specs ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks the text and position of each message about the contents of a spec.
///
//===----------------------------------------------------------------------===//

#include "SpecFixture.h"

using namespace gpubench;

namespace {

class DiagnosticsTest : public SpecFixture {
protected:
  /// A '@' in \p Spec marks where the fault is.
  void expectInSpec(std::string Spec, const Twine &Message) {
    size_t Offset = Spec.find('@');
    Spec.erase(Offset, 1);
    StringRef Before = StringRef(Spec).take_front(Offset);
    size_t Line = Before.count('\n') + 1, Column = Offset - Before.rfind('\n');
    EXPECT_EQ(
        faultOf(load(Spec)),
        ("s.json:" + Twine(Line) + ":" + Twine(Column) + ": " + Message).str());
  }
  void expect(const Twine &Keys, const Twine &Message) {
    expectInSpec(hostSpec(Keys), Message);
  }
  void expectInGPU(const Twine &Keys, const Twine &Message) {
    expectInSpec((R"({"source": "k.cu", "kernel": "k", )" + Keys + "}").str(),
                 Message);
  }
  void expectInAxis(const Twine &Values, const Twine &Message) {
    expect(R"("axes": {"n": )" + Values + "}", Message);
  }
  void expectInArgument(const Twine &Keys, const Twine &Message) {
    expect(R"("args": [{"name": "a", )" + Keys + "}]", Message);
  }
  void expectInBuffer(const Twine &Keys, const Twine &Message) {
    expectInArgument(R"("type": "u8", "count": 1, )" + Keys, Message);
  }
};

} // namespace

TEST_F(DiagnosticsTest, Structure) {
  expectInSpec("@[]", "expected an object, found an array");
  expectInSpec("@{}", "missing key 'source'");
  expectInSpec(R"(@{"source": "k.c"})", "missing key 'kernel'");
  expect(R"(@"axis": {})", "unknown key 'axis'; did you mean 'axes'?");
  expect(R"("tolerance": {@"rtoll": 1})",
         "unknown key 'rtoll'; did you mean 'rtol'?");
  expect(R"("name": @1)", "expected a string, found a number");
  expect(R"("tags": [@""])", "the string is empty");
  expect(R"("flags": @"-O3 -g")",
         "expected a list for 'flags', found a string");
  expect(R"("timeout": @"5s")", "expected a number, found a string");
  expect(R"("timeout": @0)", "'timeout' must be more than 0 seconds");
  expect(R"("benchmarks": @[])", "the list of benchmarks is empty");
  expect(R"("benchmarks": [{"benchmarks": @[]}])",
         "'benchmarks' cannot be nested");
  expect(R"("benchmarks": [{"kernel": "k<1>"}, @{"kernel": "k<2>"}])",
         "another benchmark is named 'k' and has the same cases; give each its "
         "own 'name'");
}

TEST_F(DiagnosticsTest, CommandKeyOnKernel) {
  expectInSpec(R"({"build": @"make"})", "'build' needs a 'command'");
}

TEST_F(DiagnosticsTest, Values) {
  expectInAxis("@[]", "the list of values is empty");
  expectInAxis("[1, @1.0]", "the value '1' is listed twice");
  expectInAxis("[@[1]]",
               "expected a number, a boolean or a string, found an array");
  expectInAxis(R"(@{"from": 1})", "missing key 'to'");
  expectInAxis(R"(@{"from": 2, "to": 1})", "the range is empty");
  expectInAxis(R"({"from": 1, "to": 2, "step": @0})", "'step' must not be 0");
  expectInAxis(R"({"from": 1, "to": 2, "times": @1})",
               "'times' must be more than 1");
  expectInAxis(R"({"from": @0, "to": 2, "times": 2})",
               "a range with 'times' must start above 0");
  expectInAxis(R"({"from": 1, "to": 2, "step": 1, "times": @2})",
               "a range has either 'step' or 'times'");
}

TEST_F(DiagnosticsTest, Parameters) {
  expect(R"("axes": {@"a b": 1})", "the name 'a b' is not an identifier");
  expect(R"("axes": {"n": 1}, "tune": {@"n": 1})",
         "'n' is in more than one of 'cases', 'axes' and 'tune'");
  expect(R"("cases": @[])", "the list of cases is empty");
  expect(R"("cases": [{"m": 1}, @{}])", "missing key 'm'");
  expect(R"("cases": [{"rows": 1}, {@"row": 1}])",
         "unknown key 'row'; did you mean 'rows'?");
  expect(R"("tune": {"BX": 1}, "defaults": {@"BY": 1})",
         "'BY' is not a 'tune' parameter; did you mean 'BX'?");
  expect(R"("axes": {"n": [1, 3]}, "constraints": [@"n % 2 == 0"])",
         "no case satisfies the constraints; the first breaks this one (with "
         "n=1)");
}

TEST_F(DiagnosticsTest, Limits) {
  for (StringRef Axes :
       {R"("a": {"from": 0, "to": 1000}, "b": {"from": 1, "to": 1000})",
        R"("a": {"from": 0, "to": 1e300}, "b": [1, 2])"})
    expectInSpec("@" + hostSpec(R"("axes": {)" + Axes + "}"),
                 "the sweep exceeds the limit of a million cases");
  expect(R"("tune": {"A": {"from": 1, "to": 1e9}}, "constraints": @"A < 0")",
         "a million combinations of 'tune' broke the constraints; state "
         "'defaults' (with A=1000001)");
}

TEST_F(DiagnosticsTest, Expressions) {
  expect(R"("bytes": @[1])",
         "expected a number or an expression, found an array");
  expect(R"("bytes": "4 * @")", "expected a value, found the end");
  expect(R"("bytes": @"4\t* ")", "expected a value, found the end");
  expect(R"("bytes": "4 * @n")",
         "unknown variable 'n'; the benchmark has no parameters");
  expect(R"("axes": {"rows": 1}, "grid": "true ? 1 : @row")",
         "unknown variable 'row'; did you mean 'rows'?");
  expect(R"("axes": {"n": [1, 0]}, "flops": "4 @/ n")",
         "division by zero in '/' (with n=0)");
  expect(R"("axes": {"n": 0}, "constraints": "4 @% n")",
         "division by zero in '%' (with n=0)");
  expect(R"("bytes": @-1)", "'bytes' must be a number of 0 or more, found -1");
}

TEST_F(DiagnosticsTest, Launches) {
  std::string Missing =
      "cannot find the source file '" + Dir.path("no.c") + "'";
  expectInSpec(R"({"source": @"no.c", "kernel": "k"})", Missing);
  expectInSpec(R"({"source": @"{s}.c", "kernel": "k", "axes": {"s": "no"}})",
               Missing + " (with s=no)");
  expectInSpec(
      R"({"source": @"k.inc", "kernel": "k"})",
      "cannot tell the backend from the extension of 'k.inc'; give --backend");
  expectInSpec(R"(@{"source": "k.cu", "kernel": "k", "grid": 1})",
               "missing key 'block', which a GPU kernel needs");
  expect(R"("reference": {"source": @"k.cu", "kernel": "r"})",
         "a host kernel cannot have a cuda reference");
  expectInGPU(R"("grid": @[1, 1, 1, 1])",
              "'grid' takes one to three extents, found 4");
  expectInGPU(R"("grid": @"1 / 2", "block": 1)",
              "'grid' must be at least 1, found 0");
  expectInGPU(R"("grid": 1, "block": [1, @1.5])",
              "'block' must be a whole number, found 1.5");
  expectInGPU(R"("grid": @"1 << 31", "block": 1)",
              "'grid' must be at most 2147483647, found 2147483648");
}

TEST_F(DiagnosticsTest, Fields) {
  expectInArgument(R"("fields": [], "type": @"f32")",
                   "'type' cannot stand beside 'fields'");
  expectInArgument(
      R"("fields": [{"name": "b", "fields": []}, @{"name": "b", "fields": []}])",
      "two fields are named 'b'");
  expectInArgument(R"("type": "f32", "value": [1], "length": @1)",
                   "'length' cannot stand beside a list of values");
  expectInArgument(R"("fields": [], "length": @0)",
                   "the length of 'a' must be at least 1, found 0");
  expectInArgument(
      R"("length": 30000, "fields": [@{"name": "b", "length": 30000, "fields": []}])",
      "the arguments hold more than 32768 values");
  expect(
      R"("tune": {"B": 1}, "args": [{"name": "a", "type": "f32", "count": 1, "length": @"B"}])",
      "the number of buffers in 'a' depends on the 'tune' parameter 'B'");
  std::string Nest = R"(@{"name": "a", "fields": []})";
  for (unsigned Depth = 0; Depth != 17; ++Depth)
    Nest = R"({"name": "a", "fields": [)" + Nest + "]}";
  expect(R"("args": [)" + Nest + "]", "arguments may nest at most 16 deep");
}

TEST_F(DiagnosticsTest, TensorMaps) {
  auto ExpectInMap = [&](const Twine &Keys, const Twine &Message) {
    expectInArgument(
        R"("tensor_map": {"of": {"name": "x", "type": "f32", "count": 4096}, )" +
            Keys + "}",
        Message);
  };
  ExpectInMap(R"("shape": @[1, 1, 1, 1, 1, 1])",
              "'shape' needs 1 to 5 dimensions, found 6");
  ExpectInMap(R"("shape": [8, 8], "box": @[8])",
              "'box' needs as many dimensions as 'shape', which has 2");
  ExpectInMap(
      R"("shape": [8, 8], "box": [8, 8], "strides": @[4, 32])",
      "'strides' needs one for each dimension but the first, which makes 1");
  ExpectInMap(R"("shape": @0, "box": 8)",
              "a dimension must be at least 1, found 0");
  ExpectInMap(R"("shape": [8, 8], "box": [8, 8], "strides": [@8])",
              "a stride must be a multiple of 16 bytes, found 8");
  ExpectInMap(R"("shape": [@9, 8], "box": [8, 8])",
              "a stride must be a multiple of 16 bytes, found 36; pad the "
              "rows, and give 'strides'");
  ExpectInMap(R"("shape": [@64, 65], "box": [8, 8])",
              "the tensor map spans 16640 bytes, but 'x' has 16384");
  ExpectInMap(R"("shape": [64, 8], "box": [8, 8], "strides": [@64])",
              "a stride is in bytes, and must be at least the 256 that it "
              "steps over, found 64");
  ExpectInMap(
      R"("shape": [8, 4, 4, 9], "box": [8, 1, 1, 1], "strides": [@64, 32, 0])",
      "a stride is in bytes, and must be at least the 128 that it steps over, "
      "found 64");
  ExpectInMap(R"("shape": [8, 8], "box": [@256, 256])",
              "the box has 262144 bytes, but a block's shared memory has at "
              "most 232448");
  ExpectInMap(R"("shape": 512, "box": @512)",
              "a side of the box must be at most 256, found 512");
  ExpectInMap(
      R"("shape": 64, "box": @2)",
      "the first side of the box has 8 bytes, but must have a multiple of 16");
  ExpectInMap(
      R"("shape": 64, "box": @32, "swizzle": "64B")",
      "the first side of the box has 128 bytes, but must fit the swizzle's 64");
  ExpectInMap(R"("shape": 64, "box": 4, "swizzle": @3)",
              "'swizzle' must be 0, 32, 64 or 128, found 3");
  expectInArgument(R"("tensor_map": {"of": @"x", "shape": 4, "box": 4})",
                   "no buffer is named 'x'");
  expectInArgument(
      R"("tensor_map": {"of": @{"name": "x", "fields": []}, "shape": 4, "box": 4})",
      "'of' needs one buffer, or the name of one");
  expectInArgument(R"("tensor_map": {}, "role": @"out")",
                   "'role' belongs to the buffer of a tensor map, in its 'of'");
  expectInArgument(R"("tensor_map": {}, "fields": @[])",
                   "'fields' cannot stand beside 'tensor_map'");
}

TEST_F(DiagnosticsTest, Arguments) {
  expect(R"("args": [@{"name": "a", "type": "f32"}])",
         "'a' needs either a 'value', as a scalar, or a 'count', as a buffer");
  expect(
      R"("args": [{"name": "a", "type": "f32", "value": 1}, @{"name": "a", "type": "f32", "value": 1}])",
      "two arguments are named 'a'");
  expect(
      R"("args": [@{"name": "a", "type": "i32", "count": 1}])",
      R"(the integer input 'a' needs an 'init', such as "zero" or {"random": [0, 9]})");
  expect(
      R"("tune": {"B": 1}, "args": [{"name": "a", "type": "f32", "count": @"B"}])",
      "the size of 'a' depends on the 'tune' parameter 'B', which needs the "
      "role 'scratch'");
  expectInArgument(R"("type": @"double", "value": 1)",
                   "unknown type 'double'; did you mean 'f64'?");
  expectInArgument(R"("type": "i8", "value": 1, "role": @"in")",
                   "the scalar 'a' cannot have 'role'");
  expectInArgument(R"("type": "i8", "value": @128)",
                   "128 does not fit the type i8");
  expectInArgument(R"("type": "u64", "value": @-1)",
                   "-1 does not fit the type u64");
  expectInArgument(R"("type": "f16", "value": @70000)",
                   "70000 does not fit the type f16");
  expectInArgument(R"("type": "f32", "value": @"'x'")",
                   "the string 'x' does not fit the type f32");
  expectInArgument(R"("type": "f64", "count": @"1 << 60")",
                   "the count of 'a' must be at most 1152921504606846975, "
                   "found 1152921504606846976");
}

TEST_F(DiagnosticsTest, Buffers) {
  expectInBuffer(R"("role": @"output")",
                 "unknown role 'output'; did you mean 'out'?");
  expectInBuffer(R"("init": @"zeros")",
                 "unknown init 'zeros'; did you mean 'zero'?");
  expectInBuffer(R"("init": @0.5)", "0.5 does not fit the type u8");
  expectInBuffer(R"("init": @{})", "'init' needs either 'random' or 'file'");
  expectInBuffer(R"("init": {"random": @9})",
                 "'random' needs a list of two bounds");
  expectInBuffer(R"("init": {"random": [@9, 1]})",
                 "the range from 9 to 1 is empty");
  expectInBuffer(R"("expect": @"y.npy")",
                 "'expect' needs the role 'out' or 'inout'");
  expectInBuffer(R"("role": "out", "expect": @"k.c")",
                 Dir.path("k.c") +
                     ": not a .npy file; write it with numpy.save");
}
