//===- ArgumentTemplate.h - A scalar or a buffer ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A scalar, a list of them or a buffer, before its expressions have values.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_SPEC_ARGUMENTTEMPLATE_H
#define GPUBENCH_LIB_SPEC_ARGUMENTTEMPLATE_H

#include "CaseEvaluator.h"
#include "ParameterSpace.h"

namespace gpubench {

class ArgumentTemplate {
public:
  static constexpr StringRef Keys[] = {"type", "value",  "count",  "role",
                                       "init", "expect", "partial"};

  ArgumentTemplate(SpecReader &Reader, const SpecObject &Entry, StringRef Name,
                   const ParameterSpace &Space);

  bool isBuffer() const { return Count.has_value(); }
  /// 0 unless its value is a list.
  size_t listLength() const { return IsList ? Values.size() : 0; }
  /// \p Element chooses among a list of values.
  Argument instantiate(CaseEvaluator &Eval, size_t Element) const;

private:
  void readBuffer(SpecReader &Reader, const SpecObject &Entry,
                  const ParameterSpace &Space);
  void readInit(SpecReader &Reader, const json::Node &Init);
  void checkHasInit(SpecCursor &Cursor, ElementType Element) const;
  Initializer makeInit(CaseEvaluator &Eval, const Argument &Buffer) const;

  const json::Node *At;
  StringRef Name;
  Pattern Type;
  Role Use = Role::Value;
  /// A scalar has the first and a buffer the second.
  std::vector<Formula> Values;
  std::optional<Formula> Count;
  bool IsList = false;
  /// At most one form of "init" is present.
  std::optional<Pattern> InitWord, InitFile;
  std::optional<Formula> InitConstant;
  std::optional<std::pair<Formula, Formula>> InitRange;
  std::optional<Pattern> Expect;
  std::optional<Formula> Partial;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_SPEC_ARGUMENTTEMPLATE_H
