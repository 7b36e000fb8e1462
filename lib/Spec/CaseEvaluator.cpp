//===- CaseEvaluator.cpp - Values of a spec for one case ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CaseEvaluator.h"
#include "gpubench/Kernel/TypeNames.h"
#include "gpubench/Support/Error.h"
#include "llvm/Support/MathExtras.h"
#include <cfloat>
#include <cmath>

using namespace gpubench;

static std::string describe(const Scalar &Value) {
  return Value.getString() ? "the string '" + Value.str() + "'" : Value.str();
}

Error CaseEvaluator::finish() {
  Error E = takeError();
  if (!E || Params.empty())
    return E;
  return makeError(llvm::toString(std::move(E)) + " (with " + Params.str() +
                   ")");
}

Scalar CaseEvaluator::lookUp(StringRef Name) const {
  const Scalar *Value = Params.find(Name);
  return Value ? *Value : Scalar();
}

Scalar CaseEvaluator::value(const Formula &F) {
  Scalar Result = 0;
  fail(*F.At, F.Value.evaluate([&](StringRef Name) { return lookUp(Name); })
                  .moveInto(Result));
  return Result;
}

bool CaseEvaluator::test(const Formula &F) {
  bool Holds = false;
  fail(*F.At, F.Value.test([&](StringRef Name) { return lookUp(Name); })
                  .moveInto(Holds));
  return Holds;
}

int64_t CaseEvaluator::integer(const Formula &F, const Twine &What, int64_t Min,
                               int64_t Max) {
  Scalar Value = value(F);
  std::optional<int64_t> Whole = Value.getInt();
  if (Whole && *Whole >= Min && *Whole <= Max)
    return *Whole;
  std::string Wanted = !Whole         ? "a whole number"
                       : *Whole < Min ? "at least " + std::to_string(Min)
                                      : "at most " + std::to_string(Max);
  fail(*F.At, What + " must be " + Wanted + ", found " + describe(Value));
  return Min;
}

std::optional<double> CaseEvaluator::amount(const std::optional<Formula> &F,
                                            const Twine &What) {
  if (!F)
    return std::nullopt;
  Scalar Value = value(*F);
  if (Value.getNumber().value_or(-1) < 0)
    fail(*F->At,
         What + " must be a number of 0 or more, found " + describe(Value));
  return Value.getNumber();
}

static double largestFloat(ElementType Type) {
  switch (Type) {
  case ElementType::F8E4M3:
    return 448;
  case ElementType::F8E5M2:
    return 57344;
  case ElementType::F16:
    return 65504;
  case ElementType::BF16:
    return 0x1.FEp127;
  case ElementType::F32:
    // FLT_MAX as people write it is a little more, and rounds down to it.
    return 0x1.FFFFFEFp127;
  default:
    return DBL_MAX;
  }
}

static bool fits(const Scalar &Value, ElementType Type) {
  if (isFloat(Type))
    return Value.getNumber() &&
           std::abs(*Value.getNumber()) <= largestFloat(Type);
  std::optional<int64_t> Whole = Value.getInt();
  unsigned Bits = 8 * sizeOf(Type);
  if (isSignedInteger(Type))
    return Whole && llvm::isIntN(Bits, *Whole);
  return Whole && *Whole >= 0 && llvm::isUIntN(Bits, *Whole);
}

Scalar CaseEvaluator::element(Scalar Value, ElementType Type,
                              const json::Node &At) {
  if (std::optional<bool> Flag = Value.getBool())
    Value = *Flag ? 1 : 0;
  if (fits(Value, Type))
    return isFloat(Type) ? Value : Scalar(*Value.getInt());
  fail(At, describe(Value) + " does not fit the type " + toString(Type));
  return 0;
}

std::string CaseEvaluator::text(const Pattern &P) const {
  return P.Varies ? substitute(P.Text, Params) : P.Text;
}

std::string CaseEvaluator::path(const Pattern &P) const {
  return file().resolve(text(P));
}

std::string CaseEvaluator::source(const Pattern &P) {
  std::string Path = path(P);
  if (P.Varies)
    checkSource(Path, *P.At);
  return Path;
}
