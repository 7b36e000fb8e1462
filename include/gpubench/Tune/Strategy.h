//===- Strategy.h - What to try next ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The interface of a search strategy.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TUNE_STRATEGY_H
#define GPUBENCH_TUNE_STRATEGY_H

#include "gpubench/Tune/Space.h"
#include <memory>

namespace gpubench {

enum class StrategyKind : uint8_t { Auto, Exhaustive, Random, Model };
StringRef toString(StrategyKind Kind);

/// Several proposals may await their costs, which may come in any order.
class Strategy {
public:
  virtual ~Strategy();

  /// A configuration that was neither proposed nor observed before, or nothing
  /// if there is none left.
  virtual Expected<std::optional<Point>> propose() = 0;
  /// \p P need not have been proposed. A lower cost is better, and a failure
  /// costs infinity.
  virtual void observe(const Point &P, double Cost) = 0;
};

/// What other searches suggest. All these points are in the space.
struct Advice {
  /// To be proposed first, in this order, unless they are also doubts.
  std::vector<Point> Hints;
  /// To be proposed last, in this order.
  std::vector<Point> Doubts;
};

/// \p Kind is not Auto, and is Exhaustive only for a space that is listed.
/// \p Choices must outlive the result.
std::unique_ptr<Strategy> createStrategy(StrategyKind Kind,
                                         const Space &Choices, uint64_t Seed,
                                         Advice Given = {});

} // namespace gpubench

#endif // GPUBENCH_TUNE_STRATEGY_H
