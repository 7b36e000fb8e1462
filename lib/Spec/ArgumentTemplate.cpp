//===- ArgumentTemplate.cpp - A scalar or a buffer ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ArgumentTemplate.h"
#include "gpubench/Kernel/Npy.h"
#include "gpubench/Kernel/TypeNames.h"
#include "gpubench/Support/Spelling.h"

using namespace gpubench;
using json::Node;
using InitKind = Initializer::Kind;

static ElementType parseType(SpecCursor &Cursor, StringRef Text,
                             const Node &At) {
  if (std::optional<ElementType> Type = parseElementType(Text))
    return *Type;
  ParameterType InC = ParameterType::classify(Text);
  Cursor.fail(At, "unknown type '" + Text + "'" +
                      didYouMean(InC.Element ? toString(*InC.Element) : Text,
                                 elementTypeNames()));
  return ElementType::F32;
}

static Initializer defaultRandom(ElementType Type) {
  if (isFloat(Type))
    return {InitKind::Random, -1, 1};
  return {InitKind::Random, 0, INT8_MAX};
}

static Initializer parseInitWord(SpecCursor &Cursor, StringRef Word,
                                 ElementType Type, const Node &At) {
  if (Word == "random")
    return defaultRandom(Type);
  if (Word == "iota")
    return {InitKind::Iota};
  if (Word != "zero")
    Cursor.fail(At, "unknown init '" + Word + "'" +
                        didYouMean(Word, {"random", "zero", "iota"}));
  return {};
}

ArgumentTemplate::ArgumentTemplate(SpecReader &Reader, const SpecObject &Entry,
                                   StringRef Name, const ParameterSpace &Space)
    : At(&Entry.Own), Name(Name) {
  Type = Reader.pattern(Reader.require(Entry, "type"));
  for (const Node &Value : Entry.list("value"))
    Values.push_back(Reader.formula(Value));
  IsList = !Values.empty() && Entry.find("value")->kind() == Node::Kind::Array;
  Count = Reader.formula(Entry, "count");
  if (Values.empty() == !Count)
    Reader.fail(*At, "'" + Name +
                         "' needs either a 'value', as a scalar, or a "
                         "'count', as a buffer");
  else if (Count)
    readBuffer(Reader, Entry, Space);
  else
    for (StringRef Key : {"role", "init", "expect", "partial"})
      if (const Node *Value = Entry.find(Key))
        Reader.fail(*Value,
                    "the scalar '" + Name + "' cannot have '" + Key + "'");
  if (!Type.Varies)
    checkHasInit(Reader, parseType(Reader, Type.Text, *Type.At));
}

void ArgumentTemplate::readBuffer(SpecReader &Reader, const SpecObject &Entry,
                                  const ParameterSpace &Space) {
  constexpr Role Roles[] = {Role::In, Role::Out, Role::InOut, Role::Scratch};
  const Node *Stated = Entry.find("role");
  Use = Stated ? Roles[Reader.choice(*Stated, "role",
                                     {"in", "out", "inout", "scratch"})]
               : Role::In;
  if (const Node *Init = Entry.find("init"))
    readInit(Reader, *Init);
  if (const Node *File = Entry.find("expect")) {
    Expect = Reader.pattern(*File);
    if (Use != Role::Out && Use != Role::InOut)
      Reader.fail(*File, "'expect' needs the role 'out' or 'inout'");
  }
  Partial = Reader.formula(Entry, "partial");
  if (Partial && Use != Role::Out)
    Reader.fail(*Partial->At, "'partial' needs the role 'out'");
  if (Use == Role::Scratch)
    return;
  for (const ParameterSpace::Tunable &T : Space.tunables())
    if (Count->uses(T.Name) || Type.uses(T.Name))
      Reader.fail(Count->uses(T.Name) ? *Count->At : *Type.At,
                  "the size of '" + Name +
                      "' depends on the 'tune' parameter '" + T.Name +
                      "', which needs the role 'scratch'");
}

void ArgumentTemplate::readInit(SpecReader &Reader, const Node &Init) {
  if (Init.getString()) {
    InitWord = Reader.pattern(Init);
    if (!InitWord->Varies)
      parseInitWord(Reader, InitWord->Text, ElementType::F32, Init);
    return;
  }
  if (Init.getScalar()) {
    InitConstant = Reader.formula(Init);
    return;
  }
  SpecObject Forms = Reader.object(Init, {"random", "file"});
  const Node *File = Forms.find("file"), *Range = Forms.find("random");
  if (!File == !Range)
    Reader.fail(Init, "'init' needs either 'random' or 'file'");
  else if (File)
    InitFile = Reader.pattern(*File);
  else if (ArrayRef<Node> Ends = Range->elements(); Ends.size() == 2)
    InitRange = {Reader.formula(Ends[0]), Reader.formula(Ends[1])};
  else
    Reader.fail(*Range, "'random' needs a list of two bounds");
}

/// Integers are often indices or lengths, for which no default is safe.
void ArgumentTemplate::checkHasInit(SpecCursor &Cursor,
                                    ElementType Element) const {
  if ((Use == Role::In || Use == Role::InOut) && !isFloat(Element) &&
      !InitWord && !InitFile && !InitConstant && !InitRange)
    Cursor.fail(*At, "the integer input '" + Name +
                         "' needs an 'init', such as \"zero\" or "
                         "{\"random\": [0, 9]}");
}

static std::string findArray(CaseEvaluator &Eval, const Pattern &File,
                             const Argument &Buffer) {
  std::string Path = Eval.path(File);
  if (Error E = checkNpy(Eval.file().locate(Path), Buffer.Type, Buffer.Count))
    Eval.fail(*File.At, llvm::toString(std::move(E)));
  return Path;
}

Initializer ArgumentTemplate::makeInit(CaseEvaluator &Eval,
                                       const Argument &Buffer) const {
  auto Element = [&](const Formula &F) {
    return Eval.element(Eval.value(F), Buffer.Type, *F.At);
  };
  if (InitConstant)
    return {InitKind::Constant, Element(*InitConstant)};
  if (InitFile)
    return {InitKind::File, 0, 0, findArray(Eval, *InitFile, Buffer)};
  if (InitRange) {
    Scalar Low = Element(InitRange->first), High = Element(InitRange->second);
    if (Low.getNumber() > High.getNumber())
      Eval.fail(*InitRange->first.At, "the range from " + Low.str() + " to " +
                                          High.str() + " is empty");
    return {InitKind::Random, Low, High};
  }
  if (InitWord) {
    std::string Word = Eval.text(*InitWord);
    if (Scalar Number = Scalar::infer(Word); Number.getNumber())
      return {InitKind::Constant,
              Eval.element(Number, Buffer.Type, *InitWord->At)};
    return parseInitWord(Eval, Word, Buffer.Type, *InitWord->At);
  }
  checkHasInit(Eval, Buffer.Type);
  bool IsRead = Use == Role::In || Use == Role::InOut;
  return IsRead ? defaultRandom(Buffer.Type) : Initializer();
}

Argument ArgumentTemplate::instantiate(CaseEvaluator &Eval,
                                       size_t Element) const {
  Argument Arg{Name.str(), parseType(Eval, Eval.text(Type), *Type.At), Use};
  if (!Count) {
    const Formula &Value = Values[IsList ? Element : 0];
    Arg.Value = Eval.element(Eval.value(Value), Arg.Type, *Value.At);
    return Arg;
  }
  Arg.Count = Eval.integer(*Count, "the count of '" + Name + "'", 0,
                           INT64_MAX / sizeOf(Arg.Type));
  Arg.Init = makeInit(Eval, Arg);
  if (Expect)
    Arg.ExpectPath = findArray(Eval, *Expect, Arg);
  Arg.IsPartial = Partial && Eval.test(*Partial);
  return Arg;
}
