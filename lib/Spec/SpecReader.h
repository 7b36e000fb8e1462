//===- SpecReader.h - Typed access to the JSON of a spec --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads the values of a spec, and checks them as far as is possible without
/// a case.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_SPEC_SPECREADER_H
#define GPUBENCH_LIB_SPEC_SPECREADER_H

#include "SpecFile.h"
#include "gpubench/Expr/Expr.h"

namespace gpubench {

/// An expression, and where the spec states it.
struct Formula {
  Expr Value;
  const json::Node *At;

  bool uses(StringRef Parameter) const;
};

/// A string in which "{name}" stands for a parameter.
struct Pattern {
  std::string Text;
  const json::Node *At = nullptr;
  /// Whether it names any parameter.
  bool Varies = false;

  bool uses(StringRef Parameter) const;
};

/// Replaces each "{name}" in \p Text for which \p Find has a replacement.
std::string
substitute(StringRef Text,
           function_ref<std::optional<std::string>(StringRef Name)> Find);
/// Replaces each "{name}" in \p Text that is one of \p Params.
std::string substitute(StringRef Text, const ScalarMap &Params);

/// An object, together with the one whose keys it inherits.
struct SpecObject {
  const json::Node &Own;
  const json::Node *Inherited = nullptr;

  /// Returns null if \p Key is absent or its value is null.
  const json::Node *find(StringRef Key) const;
  /// The elements of a list, or a single value as a list of one.
  ArrayRef<json::Node> list(StringRef Key) const;
};

/// Keeps the first fault found in a spec. As with llvm::DataExtractor::Cursor,
/// an operation that fails yields a harmless value, so a caller checks once,
/// after a series of them.
class SpecCursor {
public:
  explicit SpecCursor(const SpecFile &File) : File(File) {}

  const SpecFile &file() const { return File; }
  void fail(const json::Node &At, const Twine &Message) {
    failAt(At.offset(), Message);
  }
  /// Reports an ExprError from the expression at \p At.
  void fail(const json::Node &At, Error E);
  void failAt(size_t Offset, const Twine &Message);
  /// Fails at \p At unless the absolute \p Path is a file.
  void checkSource(const std::string &Path, const json::Node &At);
  bool failed() const { return Fault.has_value(); }
  Error takeError();

private:
  const SpecFile &File;
  std::optional<std::string> Fault;
};

class SpecReader : public SpecCursor {
public:
  using SpecCursor::SpecCursor;

  /// Sets the names that expressions and patterns may use.
  void setParameters(ArrayRef<StringRef> Names);

  void failExpecting(const json::Node &Value, const Twine &Wanted);
  /// Checks that \p Object is an object with no keys but \p Known.
  SpecObject object(const json::Node &Object, ArrayRef<StringRef> Known);
  /// Fails if \p Object has one of \p Keys, with that key and then \p Why.
  void refuse(const SpecObject &Object, ArrayRef<StringRef> Keys,
              StringRef Why);
  const json::Node &require(const SpecObject &Object, StringRef Key);

  ArrayRef<json::Member> members(const json::Node &Object);
  /// The elements of the list under \p Key, which may be absent.
  ArrayRef<json::Node> elements(const SpecObject &Object, StringRef Key);
  StringRef string(const json::Node &Value);
  double number(const json::Node &Value);
  /// A number, a boolean or a string.
  Scalar scalar(const json::Node &Value);
  /// The key of \p Member, which must be spelled like a C identifier.
  StringRef identifier(const json::Member &Member);
  /// The index of \p Value's string in \p Choices, which are kinds of \p What.
  size_t choice(const json::Node &Value, StringRef What,
                ArrayRef<StringRef> Choices);

  Pattern pattern(const json::Node &Value);
  std::vector<Pattern> patterns(ArrayRef<json::Node> Nodes);
  /// The path of a source file, which must exist unless it varies.
  Pattern source(const json::Node &Value);
  /// The "source" of \p Spec, or else the file that it is embedded in.
  Pattern ownSource(const SpecObject &Spec);
  Formula formula(const json::Node &Value);
  std::optional<Formula> formula(const SpecObject &Object, StringRef Key);

private:
  std::vector<StringRef> Parameters;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_SPEC_SPECREADER_H
