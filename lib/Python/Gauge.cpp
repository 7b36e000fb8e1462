//===- Gauge.cpp - How near is near enough --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Gauge.h"
#include "gpubench/Measure/Tolerance.h"
#include "llvm/Support/Format.h"

using namespace gpubench;
using namespace gpubench::python;

/// Two results that are each as far from the truth as the reference's can be
/// twice that apart. The rest is for errors that vary with the inputs. Even so,
/// bfloat16, with eight times the error of TF32, does not pass for that.
static constexpr double OwnErrorFactor = 3;

/// A mask's value, such as -1e9, would excuse any error in the other elements.
/// It shows as a gap in their sizes below \p Scale, that of all. Gives the size
/// of those under such a gap, and otherwise \p Scale.
static Expected<double> leaveOutMask(const Store &Truth, size_t Index,
                                     double Scale) {
  constexpr double LeastScale = 1000, FewestBelow = 16, MostInGap = 0.01;
  if (Scale < LeastScale)
    return Scale;
  ScanResult Below, UpToTop;
  for (auto [Share, Result] :
       {std::pair(0.01, &Below), std::pair(0.1, &UpToTop)})
    if (Error E = Truth
                      .scan(Index, {.What = ElementTest::Kind::Small,
                                    .Atol = Share * Scale})
                      .moveInto(*Result))
      return E;
  bool HasGap = Below.Count >= FewestBelow &&
                UpToTop.Count - Below.Count < MostInGap * Below.Count;
  return HasGap ? std::sqrt(Below.SumOfSquares / Below.Count) : Scale;
}

Expected<uint64_t> Gauge::calibrate(const Store &Truth) {
  constexpr size_t MostScales = 5;
  uint64_t NumNotFinite = 0;
  Outputs.resize(Truth.arrays().size());
  for (auto [Index, Out] : llvm::enumerate(Outputs)) {
    if (!isFloat(Truth[Index].Type))
      continue;
    Expected<ScanResult> Survey =
        Truth.scan(Index, {ElementTest::Kind::NotFinite});
    if (!Survey)
      return Survey.takeError();
    NumNotFinite += Survey->Count;
    double Scale = rootMeanSquare(*Survey, Truth[Index].Count);
    if (Error E = leaveOutMask(Truth, Index, Scale).moveInto(Scale))
      return E;
    // A lone sum can be near zero by chance, while its error is not.
    if (Out.Scales.size() < MostScales)
      Out.Scales.insert(llvm::upper_bound(Out.Scales, Scale), Scale);
    Out.Scale = std::max(Scale, Out.Scales[Out.Scales.size() / 2]);
  }
  return NumNotFinite;
}

Expected<std::vector<Deviation>> Gauge::compare(const Store &Actual,
                                                const Store &Truth) const {
  std::vector<Deviation> Found;
  for (auto [Index, Out, Form] : llvm::enumerate(Outputs, Truth.arrays())) {
    // Python has only doubles, whatever a number was computed in.
    ElementType Type =
        Form.TypeName == "float" ? ElementType::F32 : Form.type();
    ElementTest Test =
        toleranceTest(Limits, Type, Truth[Index].Data, Out.Scale);
    Test.What = ElementTest::Kind::Deviates;
    Expected<ScanResult> Scan = Actual.scan(Index, Test);
    if (!Scan)
      return Scan.takeError();
    Found.push_back(
        {Scan->Count, Scan->First, Scan->Largest,
         std::sqrt(Scan->SumOfSquares / std::max<double>(Form.count(), 1)),
         Test.Rtol, Test.Atol});
  }
  return Found;
}

std::optional<size_t> Gauge::findWrong(const Store &Truth,
                                       ArrayRef<Deviation> Found) const {
  for (auto [Index, Out, Off] : llvm::enumerate(Outputs, Found)) {
    const Deviation &Own = Out.OwnError;
    // Where a reference flips one element, its largest error says little of the
    // rest, so the typical error is bounded too.
    bool IsAllowed =
        isFloat(Truth[Index].Type)
            ? Off.Largest <= 1 + OwnErrorFactor * Own.Largest &&
                  Off.RootMeanSquare <= 1 + OwnErrorFactor * Own.RootMeanSquare
            : Off.Count <= OwnErrorFactor * Own.Count;
    if (!IsAllowed)
      return Index;
  }
  return std::nullopt;
}

void Gauge::widen(const Store &Truth, ArrayRef<Deviation> Errors) {
  for (auto [Index, Out, Off] : llvm::enumerate(Outputs, Errors)) {
    Deviation &Own = Out.OwnError;
    Own.Count = std::max(Own.Count, Off.Count);
    // An overflow on one side is no measure of rounding.
    if (isFloat(Truth[Index].Type) && std::isfinite(Off.RootMeanSquare)) {
      Own.Largest = std::max(Own.Largest, Off.Largest);
      Own.RootMeanSquare = std::max(Own.RootMeanSquare, Off.RootMeanSquare);
    }
  }
}

bool Gauge::isNearlyAllowed(ArrayRef<Deviation> Found) const {
  constexpr double Margin = 30;
  for (auto [Out, Off] : llvm::zip_equal(Outputs, Found))
    if (std::isfinite(Off.RootMeanSquare) &&
        Off.RootMeanSquare > Margin * (1 + Out.OwnError.RootMeanSquare))
      return false;
  return true;
}

Expected<std::string> Gauge::describe(const Store &Actual, const Store &Truth,
                                      size_t Index,
                                      const Deviation &Found) const {
  Device &Dev = Truth.deviceOf(Index);
  Expected<ElementBits> Own = readElement(Dev, Actual[Index], Found.First);
  if (!Own)
    return Own.takeError();
  Expected<ElementBits> Wanted = readElement(Dev, Truth[Index], Found.First);
  if (!Wanted)
    return Wanted.takeError();

  const Array &Form = Truth.arrays()[Index];
  ElementType Type = Form.type();
  std::string Message;
  llvm::raw_string_ostream OS(Message);
  OS << Form.describeElement(Found.First) << " is " << formatElement(*Own, Type)
     << (isFloat(Type) && *Own == maskOf(Type) ? " (unwritten)" : "")
     << ", expected " << formatElement(*Wanted, Type) << "; " << Found.Count
     << " of " << Form.count() << " elements differ";
  if (isFloat(Type))
    OS << llvm::format(" beyond rtol %.3g and atol %.3g", Found.Rtol,
                       Found.Atol);
  return Message;
}

/// The next of 1, 2, 5, 10, 20 and so on.
static double roundUp(double Value) {
  double Power = std::pow(10, std::floor(std::log10(Value)));
  for (double Digit : {1, 2, 5})
    if (Digit * Power >= Value)
      return Digit * Power;
  return 10 * Power;
}

std::string Gauge::suggest(const Deviation &Found) const {
  // Other inputs come a little nearer to the limit.
  constexpr double Margin = 1.5, LargestRtol = 0.1;
  double Rtol = Margin * Found.Largest * Found.Rtol;
  if (!(Rtol > 0 && Rtol <= LargestRtol))
    return "";
  std::string Options;
  llvm::raw_string_ostream OS(Options);
  OS << llvm::format("--rtol=%g", roundUp(Rtol));
  if (Limits.Atol > 0)
    OS << llvm::format(" --atol=%g",
                       roundUp(Margin * Found.Largest * Found.Atol));
  return Options;
}
