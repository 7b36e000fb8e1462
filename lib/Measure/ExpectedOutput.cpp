//===- ExpectedOutput.cpp - What one output should hold -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ExpectedOutput.h"
#include "gpubench/Kernel/Npy.h"
#include "gpubench/Measure/Tolerance.h"
#include "gpubench/Record/CaseError.h"
#include "llvm/Support/Format.h"

using namespace gpubench;

static bool isPoison(ElementBits Bits, const Argument &Arg) {
  return Arg.Use == Role::Out && (Bits == poisonBits(Poison::First, Arg.Type) ||
                                  Bits == poisonBits(Poison::Second, Arg.Type));
}

Expected<ExpectedOutput> ExpectedOutput::create(Device &Dev,
                                                const Workspace::Buffer &Output,
                                                const Tolerance &Limits) {
  Expected<DeviceMemory> Values = Dev.allocate(Output.Arg.sizeBytes());
  if (!Values)
    return addCaseContext("cannot allocate the copy of '" + Output.Arg.Name +
                              "' that verification needs",
                          Values.takeError());
  return ExpectedOutput(Dev, Output, Limits, std::move(*Values));
}

Error ExpectedOutput::survey() {
  if (!isFloat(argument().Type))
    return Error::success();
  return Dev->scan(rightValues(), {ElementTest::Kind::NotFinite})
      .moveInto(Survey);
}

Error ExpectedOutput::capture(const Workspace::Buffer &Other) {
  if (Error E =
          Dev->copy(Values.get(), Other.Elements.Data, argument().sizeBytes()))
    return E;
  return survey();
}

Error ExpectedOutput::load(StringRef Path) {
  Expected<std::string> Bytes =
      readNpy(Path, argument().Type, argument().Count);
  if (!Bytes)
    return Bytes.takeError();
  if (Error E = Dev->upload(Values.get(), Bytes->data(), Bytes->size()))
    return E;
  return survey();
}

Error ExpectedOutput::checkFinite(const Twine &Origin) const {
  if (Survey.Count == 0)
    return Error::success();
  const Argument &Arg = argument();
  Expected<ElementBits> Bits = readElement(*Dev, rightValues(), Survey.First);
  if (!Bits)
    return Bits.takeError();
  return makeCaseError(ErrorKind::WrongResult,
                       Origin + " is not finite: " + Arg.Name + "[" +
                           Twine(Survey.First) + "] is " +
                           formatElement(*Bits, Arg.Type) +
                           (isPoison(*Bits, Arg) ? " (unwritten)" : "") + "; " +
                           Twine(Survey.Count) + " of " + Twine(Arg.Count) +
                           " elements are not finite" +
                           (isPoison(*Bits, Arg) ? PartialHint : ""));
}

ElementTest ExpectedOutput::differenceTest() const {
  return toleranceTest(Limits, argument().Type, Values.get(),
                       rootMeanSquare(Survey, argument().Count));
}

Expected<std::optional<Mismatch>> ExpectedOutput::compare() const {
  Expected<ScanResult> Differing =
      Dev->scan(Output->Elements, differenceTest());
  if (!Differing)
    return Differing.takeError();
  if (Differing->Count == 0)
    return std::nullopt;
  Expected<ElementBits> Actual =
      readElement(*Dev, Output->Elements, Differing->First);
  if (!Actual)
    return Actual.takeError();
  Expected<ElementBits> Wanted =
      readElement(*Dev, rightValues(), Differing->First);
  if (!Wanted)
    return Wanted.takeError();
  ElementType Type = argument().Type;
  return Mismatch{Differing->First, Differing->Count,
                  formatElement(*Actual, Type), formatElement(*Wanted, Type),
                  isPoison(*Actual, argument())};
}

std::string ExpectedOutput::describe(const Mismatch &Wrong, StringRef Lead,
                                     StringRef Origin) const {
  std::string Message;
  llvm::raw_string_ostream OS(Message);
  OS << argument().Name << '[' << Wrong.First << "] is " << Wrong.Actual
     << (Wrong.IsUnwritten ? " (unwritten)" : "") << ", " << Lead << ' '
     << Wrong.Wanted << Origin << "; " << Wrong.Count << " of "
     << argument().Count << " elements differ";
  if (isFloat(argument().Type)) {
    ElementTest Test = differenceTest();
    OS << llvm::format(" beyond rtol %.3g and atol %.3g", Test.Rtol, Test.Atol);
  }
  return Message;
}

Error ExpectedOutput::check() const {
  std::optional<Mismatch> Wrong;
  if (Error E = compare().moveInto(Wrong); E || !Wrong)
    return E;
  return makeCaseError(ErrorKind::WrongResult, describe(*Wrong, "expected"));
}

Expected<bool> ExpectedOutput::isWithin(double Share) const {
  ElementTest Test = differenceTest();
  Test.Rtol *= Share;
  Test.Atol *= Share;
  Expected<ScanResult> Differing = Dev->scan(Output->Elements, Test);
  if (!Differing)
    return Differing.takeError();
  return Differing->Count == 0;
}

Expected<ScanResult> ExpectedOutput::findUnwritten() const {
  if (argument().Use != Role::Out || argument().IsPartial)
    return ScanResult();
  return Dev->scan(Output->Elements,
                   {ElementTest::Kind::BothEqual, Values.get(),
                    poisonBits(Poison::Second, argument().Type),
                    poisonBits(Poison::First, argument().Type)});
}
