//===- ArgumentList.h - The "args" of a spec --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads the tree of structures, arrays and tensor maps, whose leaves are
/// ArgumentTemplates, and flattens it for each case.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_SPEC_ARGUMENTLIST_H
#define GPUBENCH_LIB_SPEC_ARGUMENTLIST_H

#include "ArgumentTemplate.h"
#include "TensorMapTemplate.h"

namespace gpubench {

class ArgumentList {
public:
  ArgumentList() = default;
  ArgumentList(SpecReader &Reader, ArrayRef<json::Node> Entries,
               const ParameterSpace &Space);

  std::vector<Argument> instantiate(CaseEvaluator &Eval) const;

private:
  /// A structure, unless it has a Leaf or a Map.
  struct Item {
    const json::Node *At;
    StringRef Name;
    std::optional<Formula> Length;
    std::optional<ArgumentTemplate> Leaf;
    std::optional<TensorMapTemplate> Map;
    /// The name of the map's buffer.
    Pattern Of;
    /// The fields, or the buffer that a map has of its own.
    std::vector<Item> Children;

    bool holdsBuffer() const;
  };
  class Parser;
  class Flattener;

  std::vector<Item> Items;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_SPEC_ARGUMENTLIST_H
