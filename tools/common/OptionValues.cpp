//===- OptionValues.cpp - The values of options ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OptionValues.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/OptionValue.h"
#include <filesystem>

using namespace gpubench;
namespace cl = llvm::cl;

static std::string spell(const cl::Option &Opt) {
  return ((Opt.ArgStr.size() == 1 ? "-" : "--") + Opt.ArgStr).str();
}

Error gpubench::badValue(const cl::Option &Opt, const Twine &Wanted,
                         StringRef Value) {
  return makeError(spell(Opt) + " needs " + Wanted + ", not '" + Value + "'");
}

Error gpubench::nameOption(const cl::Option &Opt, Error E) {
  return llvm::handleErrors(std::move(E), [&](const BadValue &Bad) {
    return badValue(Opt, Bad.Wanted, Bad.Text);
  });
}

template <typename T, typename Reader>
static Error readIfGiven(const TextOption &Opt, std::optional<T> &To,
                         Reader Read) {
  if (!Opt.getNumOccurrences())
    return Error::success();
  return nameOption(Opt, Read(Opt).moveInto(To));
}

Error gpubench::readCount(const TextOption &Opt, unsigned Max,
                          std::optional<unsigned> &To) {
  return readIfGiven(Opt, To,
                     [&](StringRef Text) { return readCount(Text, Max); });
}

Error gpubench::readSeconds(const TextOption &Opt, std::optional<double> &To) {
  return readIfGiven(Opt, To, [](StringRef Text) { return readSeconds(Text); });
}

Error gpubench::readNumber(const TextOption &Opt, std::optional<double> &To) {
  return readIfGiven(Opt, To, [](StringRef Text) { return readNumber(Text); });
}

Error gpubench::readFraction(const TextOption &Opt, std::optional<double> &To) {
  return readIfGiven(Opt, To,
                     [](StringRef Text) { return readFraction(Text); });
}

Expected<ScalarMap>
gpubench::readAssignments(const cl::list<std::string> &Opt) {
  ScalarMap Values;
  for (StringRef Assignment : Opt) {
    auto [Key, Text] = Assignment.split('=');
    if (Key.empty() || !Assignment.contains('='))
      return badValue(Opt, "KEY=VALUE", Assignment);
    Values.set(Key, Scalar::inferExactly(Text));
  }
  return Values;
}

Error gpubench::checkExclusive(const cl::Option &A, const cl::Option &B) {
  if (A.getNumOccurrences() && B.getNumOccurrences())
    return makeError(spell(A) + " cannot be combined with " + spell(B));
  return Error::success();
}

bool gpubench::isSameFile(StringRef A, StringRef B) {
  namespace fs = std::filesystem;
  std::error_code Code;
  if (fs::exists(A.str(), Code))
    return fs::is_regular_file(A.str(), Code) &&
           fs::equivalent(A.str(), B.str(), Code);
  auto Resolve = [&](StringRef Path) {
    return fs::weakly_canonical(fs::absolute(Path.str(), Code), Code);
  };
  return Resolve(A) == Resolve(B) && !Code;
}
