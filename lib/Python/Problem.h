//===- Problem.h - Inputs, and the right outputs for them -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The oracle is whatever gives the right outputs: the reference, or else the
/// code under test itself. Its outputs lie in memory that no other guest is
/// told of.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_PYTHON_PROBLEM_H
#define GPUBENCH_LIB_PYTHON_PROBLEM_H

#include "Gauge.h"
#include "Inputs.h"
#include "gpubench/Stats/Distribution.h"

namespace gpubench::python {

/// A kind of inputs.
struct Regime {
  /// Such as "on inputs of both signs". Empty for the user's own.
  std::string Description;
  Variation Change;
  std::vector<unsigned> Varied;
  Gauge Limits;
  /// Whether the oracle's error has been looked into.
  bool IsErrorKnown = false;
};

/// Why outputs are wrong.
struct Objection {
  std::string Message;
  /// Absent if their forms are wrong already.
  std::optional<Deviation> Off;
};

class Problem {
public:
  struct Options {
    Tolerance Limits;
    /// The arrays of the arguments that are outputs whatever the oracle does.
    std::vector<unsigned> InOut;
    /// What messages call the oracle. Empty if it is the code under test.
    std::string OracleName;
    /// Whether the oracle is a reference, which may be asked for truer results.
    bool IsReference = false;
    bool IsSecret = false, VariesInputs = true;
  };

  /// \p Source must be loaded.
  Problem(PerMemory<Device *> Devices, std::shared_ptr<Callee> Source,
          Options Chosen);

  /// Learns the oracle's outputs, and how far they repeat.
  Error start();

  const std::shared_ptr<Callee> &oracle() const { return Oracle; }
  const Options &options() const { return Opts; }
  Inputs &inputs() { return Given; }
  /// The arrays of the arguments that are outputs, and then those of the
  /// result.
  ArrayRef<Array> outputs() const { return Truth.arrays(); }
  bool changesArguments() const { return !OutputArgs.empty(); }
  /// How long a call of the oracle takes.
  double oracleSeconds() const { return OracleSeconds; }
  /// On the user's inputs.
  uint64_t numNotFinite() const { return NumNotFinite; }
  /// Whether the oracle's outputs are within the tolerance from call to call,
  /// and whether they change with the seed.
  bool isRepeatable() const { return IsRepeatable; }
  bool isRandom() const { return IsRandom; }
  /// Whether they depend on what earlier calls have left in its models.
  bool isStateful() const { return Given.feed().Restores; }
  /// What listing the oracle's results has taken of late.
  double listingSeconds() const {
    return Distribution(ListingsSeconds).median();
  }
  /// As in the oracle's Outcome.
  StringRef unread() const { return Unread; }

  Regime &usual() { return Regimes.front(); }
  /// The usual one, and if inputs may vary, those with other signs and scales
  /// in which the oracle works and stays finite.
  Expected<SmallVector<Regime *>> regimes();

  /// Makes a draw in \p Kind the present inputs, as Inputs::choose() does.
  Error choose(Regime &Kind, uint64_t Number, bool Repeats = false);
  /// Has the right outputs for those in truth(), if they are not there yet.
  Error learnTruth();

  /// Where the oracle's outputs go, and where those that are to be judged.
  Outlet truthOutlet() const { return {Truth.areas(), OutputArgs}; }
  Outlet actualOutlet() const { return {Actual.areas(), OutputArgs}; }
  /// Takes the outcome of a call of the oracle on the present inputs, whose
  /// outputs went to truthOutlet().
  Error acceptTruth(Outcome Result);
  /// Judges the latest call of \p Suspect, on the present inputs, whose outputs
  /// went to \p To, an actualOutlet().
  Expected<std::optional<Objection>>
  judge(Callee &Suspect, const Outcome &Result, const Outlet &To);
  /// Whether \p Suspect gives other outputs for the present inputs when it has
  /// another seed.
  Expected<bool> variesByItself(Callee &Suspect);

  /// Tries what would pass without any work, unless that is known.
  Error findLoopholes();
  /// Each way in which wrong or idle code could pass, as far as is known.
  std::vector<std::string> describeWeaknesses() const;

private:
  /// An error of a larger share of the outputs is not that of rounding.
  static constexpr double MostRounding = 0.05;

  Error blameOracle(Error E) const;
  std::vector<Array> listOutputs(const Outcome &Result) const;
  std::string compareForms(const Outcome &Result) const;
  Expected<bool> isActualRight();
  Expected<std::optional<std::vector<Deviation>>>
  rerun(CallMode Mode, uint32_t SeedOffset = 0);
  Error learnHabits();
  void allowFor(ArrayRef<Deviation> Errors);
  void learnOwnError();
  Error addRegimes();
  Expected<bool> addRegime(std::string Description, Variation Change,
                           ArrayRef<unsigned> Varied);
  Expected<bool> passesWithInputs();

  std::shared_ptr<Callee> Oracle;
  Options Opts;
  Inputs Given;
  Store Truth, Actual;
  std::vector<unsigned> OutputArgs;
  std::deque<Regime> Regimes;
  bool AreRegimesKnown = false;
  Regime *Present = nullptr;
  bool HasTruth = false;
  /// Of the present truth, and of the first.
  uint64_t NumNotFiniteNow = 0, NumNotFinite = 0;
  double OracleSeconds = 0;
  std::vector<double> ListingsSeconds;
  bool IsRepeatable = true, IsRandom = false, ChangesState = false;
  /// The oracle's own error on the user's inputs, as a share of its outputs.
  double OwnErrorShare = 0;
  std::string Unread;
  /// Such as "zeros".
  std::optional<std::vector<StringRef>> Loopholes;
};

} // namespace gpubench::python

#endif // GPUBENCH_LIB_PYTHON_PROBLEM_H
