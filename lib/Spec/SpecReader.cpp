//===- SpecReader.cpp - Typed access to the JSON of a spec ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpecReader.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Spelling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace gpubench;
using json::Node;

bool Formula::uses(StringRef Parameter) const {
  return llvm::any_of(Value.variables(), [&](const Expr::Variable &Variable) {
    return Variable.Name == Parameter;
  });
}

bool Pattern::uses(StringRef Parameter) const {
  return StringRef(Text).contains(("{" + Parameter + "}").str());
}

std::string
gpubench::substitute(StringRef Text,
                     function_ref<std::optional<std::string>(StringRef)> Find) {
  std::string Result;
  for (size_t Close; (Close = Text.find('}')) != StringRef::npos;) {
    StringRef Piece = Text.take_front(Close + 1);
    Text = Text.drop_front(Piece.size());
    size_t Open = Piece.rfind('{');
    std::optional<std::string> Value;
    if (Open != StringRef::npos)
      Value = Find(Piece.slice(Open + 1, Close));
    Result += Value ? Piece.take_front(Open).str() + *Value : Piece.str();
  }
  return Result += Text;
}

std::string gpubench::substitute(StringRef Text, const ScalarMap &Params) {
  return substitute(Text, [&](StringRef Name) -> std::optional<std::string> {
    if (const Scalar *Value = Params.find(Name))
      return Value->str();
    return std::nullopt;
  });
}

const Node *SpecObject::find(StringRef Key) const {
  const Node *Value = Own.find(Key);
  if (!Value && Inherited)
    Value = Inherited->find(Key);
  return Value && Value->kind() != Node::Kind::Null ? Value : nullptr;
}

ArrayRef<Node> SpecObject::list(StringRef Key) const {
  const Node *Value = find(Key);
  if (!Value)
    return {};
  return Value->kind() == Node::Kind::Array ? Value->elements()
                                            : ArrayRef(*Value);
}

void SpecCursor::failAt(size_t Offset, const Twine &Message) {
  if (!Fault)
    Fault = llvm::toString(File.error(Offset, Message));
}

void SpecCursor::fail(const Node &At, Error E) {
  llvm::handleAllErrors(std::move(E), [&](const ExprError &Cause) {
    failAt(File.offsetWithin(At, Cause.offset()), Cause.reason());
  });
}

void SpecCursor::checkSource(const std::string &Path, const Node &At) {
  if (!llvm::sys::fs::is_regular_file(File.locate(Path)))
    fail(At, "cannot find the source file '" + Path + "'");
}

Error SpecCursor::takeError() {
  if (!Fault)
    return Error::success();
  return makeError(*std::exchange(Fault, std::nullopt));
}

void SpecReader::setParameters(ArrayRef<StringRef> Names) {
  Parameters = Names;
}

void SpecReader::failExpecting(const Node &Value, const Twine &Wanted) {
  fail(Value, "expected " + Wanted + ", found " + Value.kindName());
}

SpecObject SpecReader::object(const Node &Object, ArrayRef<StringRef> Known) {
  for (const json::Member &Member : members(Object))
    if (!llvm::is_contained(Known, Member.key()))
      fail(Member.Key, "unknown key '" + Member.key() + "'" +
                           didYouMean(Member.key(), Known));
  return {Object};
}

void SpecReader::refuse(const SpecObject &Object, ArrayRef<StringRef> Keys,
                        StringRef Why) {
  for (StringRef Key : Keys)
    if (const Node *Value = Object.find(Key))
      fail(*Value, "'" + Key + "' " + Why);
}

const Node &SpecReader::require(const SpecObject &Object, StringRef Key) {
  if (const Node *Value = Object.find(Key))
    return *Value;
  fail(Object.Own, "missing key '" + Key + "'");
  return Object.Own;
}

ArrayRef<json::Member> SpecReader::members(const Node &Object) {
  if (Object.kind() != Node::Kind::Object)
    failExpecting(Object, "an object");
  return Object.members();
}

ArrayRef<Node> SpecReader::elements(const SpecObject &Object, StringRef Key) {
  const Node *Value = Object.find(Key);
  if (!Value)
    return {};
  if (Value->kind() != Node::Kind::Array)
    failExpecting(*Value, "a list for '" + Key + "'");
  return Value->elements();
}

StringRef SpecReader::string(const Node &Value) {
  StringRef Text = Value.getString().value_or("");
  if (!Value.getString())
    failExpecting(Value, "a string");
  else if (Text.empty())
    fail(Value, "the string is empty");
  return Text;
}

double SpecReader::number(const Node &Value) {
  if (!Value.getNumber())
    failExpecting(Value, "a number");
  return Value.getNumber().value_or(0);
}

Scalar SpecReader::scalar(const Node &Value) {
  Scalar Result = Value.getScalar().value_or(Scalar());
  if (!Value.getScalar() || (Result.isNull() && !file().isGenerated()))
    failExpecting(Value, "a number, a boolean or a string");
  return Result;
}

StringRef SpecReader::identifier(const json::Member &Member) {
  if (!isIdentifier(Member.key()) && !file().isGenerated())
    fail(Member.Key, "the name '" + Member.key() + "' is not an identifier");
  return Member.key();
}

size_t SpecReader::choice(const Node &Value, StringRef What,
                          ArrayRef<StringRef> Choices) {
  StringRef Word = string(Value);
  const StringRef *Match = llvm::find(Choices, Word);
  if (Match != Choices.end())
    return Match - Choices.begin();
  fail(Value,
       "unknown " + What + " '" + Word + "'" + didYouMean(Word, Choices));
  return 0;
}

Pattern SpecReader::pattern(const Node &Value) {
  Pattern Result{"", &Value};
  Result.Text = substitute(string(Value),
                           [&](StringRef Name) -> std::optional<std::string> {
                             if (llvm::is_contained(Parameters, Name))
                               Result.Varies = true;
                             else if (Name == "root")
                               return file().workTree();
                             return std::nullopt;
                           });
  return Result;
}

std::vector<Pattern> SpecReader::patterns(ArrayRef<Node> Nodes) {
  std::vector<Pattern> Result;
  for (const Node &Value : Nodes)
    Result.push_back(pattern(Value));
  return Result;
}

Pattern SpecReader::source(const Node &Value) {
  Pattern Source = pattern(Value);
  if (!Source.Varies)
    checkSource(file().resolve(Source.Text), Value);
  return Source;
}

Pattern SpecReader::ownSource(const SpecObject &Spec) {
  if (file().isEmbedded() && !Spec.find("source"))
    return {llvm::sys::path::filename(file().path()).str(), &Spec.Own};
  return source(require(Spec, "source"));
}

/// Turns "{n}" outside quotes into "(n)", which keeps every column in place.
static std::string parenthesizePlaceholders(StringRef Text) {
  std::string Result = Text.str();
  SourceLexer Lexer(Text);
  for (StringRef Token = Lexer.next(); !Token.empty(); Token = Lexer.next()) {
    size_t Open = Token.begin() - Text.begin();
    size_t Close = Token == "{" ? Text.find('}', Open) : StringRef::npos;
    if (Close != StringRef::npos && isIdentifier(Text.slice(Open + 1, Close))) {
      Result[Open] = '(';
      Result[Close] = ')';
    }
  }
  return Result;
}

Formula SpecReader::formula(const Node &Value) {
  if (Value.getNumber() || Value.getBool())
    return {Expr::constant(*Value.getScalar()), &Value};
  if (!Value.getString())
    failExpecting(Value, "a number or an expression");
  Expected<Expr> Parsed =
      Expr::parse(parenthesizePlaceholders(Value.getString().value_or("")));
  if (!Parsed) {
    fail(Value, Parsed.takeError());
    return {Expr::constant(0), &Value};
  }
  for (const Expr::Variable &Variable : Parsed->variables())
    if (!llvm::is_contained(Parameters, Variable.Name))
      failAt(file().offsetWithin(Value, Variable.Offset),
             "unknown variable '" + Variable.Name + "'" +
                 (Parameters.empty() ? "; the benchmark has no parameters"
                                     : didYouMean(Variable.Name, Parameters)));
  return {std::move(*Parsed), &Value};
}

std::optional<Formula> SpecReader::formula(const SpecObject &Object,
                                           StringRef Key) {
  if (const Node *Value = Object.find(Key))
    return formula(*Value);
  return std::nullopt;
}
