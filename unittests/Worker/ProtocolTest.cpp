//===- ProtocolTest.cpp - Tests of the workers' messages ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Sends every message with no field at its default, and some damaged ones.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Worker/Protocol.h"
#include "TestSupport.h"

using namespace gpubench;
using namespace gpubench::protocol;

template <typename T> static T roundTrip(const T &Message) {
  constexpr bool IsRequest = std::is_constructible_v<Request, T>;
  std::string Line =
      encode(std::conditional_t<IsRequest, Request, Reply>(Message));
  EXPECT_EQ(Line.find('\n'), Line.size() - 1);
  if constexpr (IsRequest)
    return std::get<T>(unwrap(decodeRequest(Line)));
  else
    return std::get<T>(unwrap(decodeReply(Line)));
}

static CompileRequest sampleRequest() {
  return {BackendKind::CUDA,
          "/a \"b\"/é.cu",
          "reduce<float, 256>",
          {{"N", "1\n"}, {"EMPTY", ""}},
          {"-O3", "-g"},
          {"/include"},
          "/a",
          "sm_90a"};
}

static CompiledKernel sampleKernel() {
  return {"image",      "_Z1kv", {"float const*", "int"},
          "NVRTC 13.0", "9f2c",  true};
}

TEST(Protocol, CompileRequest) {
  EXPECT_EQ(roundTrip(sampleRequest()), sampleRequest());
  EXPECT_EQ(roundTrip(CompileRequest()), CompileRequest());
}

TEST(Protocol, ImagesMayHoldAnyBytes) {
  CompiledKernel Kernel = sampleKernel();
  Kernel.Image.clear();
  for (int Byte = 0; Byte != 260; ++Byte) {
    ASSERT_EQ(roundTrip(Kernel), Kernel) << Byte;
    Kernel.Image += static_cast<char>(Byte);
  }
}

TEST(Protocol, Open) {
  auto Fields = [](const Open &M) {
    const MeasureOptions &O = M.Opts;
    return std::tuple(M.Device, M.TakeLease, O.Timer, O.Cache, O.Load,
                      O.Samples, O.RepMs, O.Precision, O.MinSamples,
                      O.MaxTimeSeconds, O.WarmupMs, O.Quantiles);
  };
  Open Full{3,
            false,
            {TimerKind::Events,
             CacheMode::Dirty,
             LoadKind::Sustained,
             7,
             0.1,
             1.0 / 3,
             2,
             9.5,
             0.0,
             {}}};
  EXPECT_TRUE(Fields(roundTrip(Full)) == Fields(Full));
  EXPECT_TRUE(Fields(roundTrip(Open())) == Fields(Open()));
}

TEST(Protocol, Measure) {
  auto Fields = [](const CompiledCase &C) {
    return std::tie(C.Kernel, C.Reference, C.Case.Kernel, C.Case.Reference,
                    C.Case.Args, C.Case.Limits, C.Case.Bytes, C.Case.Flops);
  };
  KernelCase Case{{sampleRequest(),
                   {{0xffffffff, 2, 3}, {4, 5, 6}, Dim3{2, 1, 1}, 65536, true}},
                  KernelLaunch{{.Kernel = "reference"}},
                  {{"n", ElementType::I64, Role::Value, INT64_MIN + 1},
                   {"big", ElementType::U64, Role::Value, 1.8e19},
                   {"y",
                    ElementType::BF16,
                    Role::InOut,
                    {},
                    1ull << 60,
                    {Initializer::Kind::File, -0.1, 7, "/x.npy"},
                    "/y.npy"}},
                  {1e-9, 0.0},
                  1e30,
                  0.5};
  Measure Sent{{{Case, sampleKernel(), CompiledKernel{"other"}}, {}}};
  Measure Received = roundTrip(Sent);
  ASSERT_EQ(Received.Group.size(), 2u);
  EXPECT_TRUE(Fields(Received.Group[0]) == Fields(Sent.Group[0]));
  EXPECT_TRUE(Fields(Received.Group[1]) == Fields(Sent.Group[1]));
}

TEST(Protocol, GreetingAndDeviceInfo) {
  auto Fields = [](const DeviceInfo &D) {
    return std::tuple(D.Backend, D.Name, D.UUID, D.Arch, D.Target, D.Driver,
                      D.Runtime, D.Machine, D.MemoryBytes, D.CacheBytes,
                      D.PeakBytesPerSecond, D.PeakClockHz);
  };
  DeviceInfo Info{BackendKind::HIP, "name",   "uuid",    "arch",
                  "target",         "driver", "runtime", "machine",
                  1ull << 37,       50 << 20, 4.8e12,    1.98e9};
  EXPECT_TRUE(Fields(roundTrip(Info)) == Fields(Info));

  Greeting Received = roundTrip(Greeting{
      99, "g++", {Info}, {{"nvcc", "/bin/nvcc", "install it"}}, "no device"});
  EXPECT_EQ(Received.Version, 99);
  EXPECT_EQ(Received.Compiler, "g++");
  EXPECT_TRUE(Fields(Received.Devices.at(0)) == Fields(Info));
  EXPECT_EQ(Received.Problem, "no device");
}

TEST(Protocol, Measured) {
  Record Good{.Primary = "time", .Context = {{"timer", "cupti"}}}, Bad;
  Good.Metrics = {
      summarizeSamples("time", "ns", Better::Lower, {0.1, 1e-7, 3}, {0.2})};
  Good.warn("noisy", "very");
  Bad.fail(ErrorKind::Throttled, "too hot");
  std::vector<Record> Received = roundTrip(Measured{{Good, Bad}}).Records;
  ASSERT_EQ(Received.size(), 2u);
  EXPECT_EQ(Received[0].primaryMetric()->Samples, Good.Metrics[0].Samples);
  EXPECT_TRUE(Received[0].Context == Good.Context);
  EXPECT_EQ(Received[0].Warnings.at(0).Message, "very");
  EXPECT_EQ(Received[1].Reason.value().Kind, ErrorKind::Throttled);
}

TEST(Protocol, TextMessages) {
  const std::string Text = "a\n\t\"b\" \\ \x1b µ";
  EXPECT_EQ(roundTrip(Step{Text}).What, Text);
  EXPECT_EQ(roundTrip(Waiting{Text}).Holder, Text);
  EXPECT_EQ(roundTrip(Note{Text}).Text, Text);
  Failure Received = roundTrip(Failure{ErrorKind::Compile, Text});
  EXPECT_EQ(Received.Kind, ErrorKind::Compile);
  EXPECT_EQ(Received.Message, Text);
}

TEST(Protocol, ADiagnosticThatIsNotUTF8StillArrives) {
  EXPECT_THAT(roundTrip(Failure{ErrorKind::Compile, "caf\xe9 here"}).Message,
              testing::EndsWith(" here"));
}

TEST(Protocol, ALineThatIsCutAnywhereIsAnError) {
  std::string Line = encode(Reply(sampleKernel()));
  for (size_t Size = 0; Size + 1 < Line.size(); ++Size)
    EXPECT_NE(errorText(decodeReply(StringRef(Line).take_front(Size))), "");
}

TEST(Protocol, AnEnumMustBeInRange) {
  auto Check = [](auto Decode, StringRef Pattern, auto Last) {
    auto ErrorFor = [&](int Value) {
      auto [Before, After] = Pattern.split('#');
      return errorText(Decode((Before + Twine(Value) + After).str()));
    };
    EXPECT_EQ(ErrorFor(static_cast<int>(Last)), "") << Pattern.str();
    for (int Bad : {-1, static_cast<int>(Last) + 1, 256})
      EXPECT_THAT(ErrorFor(Bad), testing::EndsWith("no choice has the number " +
                                                   std::to_string(Bad)));
  };
  Check(decodeReply, R"({"failure":{"kind":#}})", ErrorKind::Other);
  Check(decodeReply, R"({"opened":{"backend":#}})", BackendKind::HIP);
  Check(decodeRequest, R"({"open":{"options":{"timer":#}}})", TimerKind::Host);
  Check(decodeRequest, R"({"open":{"options":{"cache":#}}})", CacheMode::Warm);
  Check(decodeRequest, R"({"measure":{"group":[{"args":[{"type":#}]}]}})",
        ElementType::F64);
  Check(decodeRequest, R"({"measure":{"group":[{"args":[{"role":#}]}]}})",
        Role::Scratch);
  Check(decodeRequest, R"({"measure":{"group":[{"args":[{"init":#}]}]}})",
        Initializer::Kind::File);
}

TEST(Protocol, ADamagedMessageIsAnError) {
  for (const char *Line :
       {"Welcome to the cluster", "[]", "{}", R"({"step":null})",
        R"({"step":{"what":"a"}} x)", R"({"open":{}})",
        R"({"greeting":{"devices":{}}})", R"({"greeting":{"protocol":1.5}})",
        R"({"compiled":{"image":"!!!!"}})", R"({"compiled":{"image":7}})",
        R"({"measured":{"records":[{}]}})"})
    EXPECT_NE(errorText(decodeReply(Line)), "") << Line;
  EXPECT_NE(errorText(decodeRequest(
                R"({"measure":{"group":[{"kernel":{"grid":[1,2]}}]}})")),
            "");
  EXPECT_EQ(errorText(decodeReply(R"({"step":{"what":"a"},"note":"b"})")),
            "message:1:29: did not expect a string");
  EXPECT_EQ(errorText(decodeRequest(R"({"dance":{}})")),
            "a message is of no known kind");
}
