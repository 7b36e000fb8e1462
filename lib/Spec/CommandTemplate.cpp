//===- CommandTemplate.cpp - The command keys of a spec -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CommandTemplate.h"
#include "CaseEvaluator.h"
#include "gpubench/Support/ShellText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace gpubench;
using json::Node;

/// Text for the system, which may be empty or be written as a number.
static std::string readWord(SpecReader &Reader, const Node &Value) {
  std::string Word = Reader.scalar(Value).str();
  if (StringRef(Word).contains('\0'))
    Reader.fail(Value, "a command cannot take a zero byte");
  return Word;
}

static CommandTemplate::Line readLine(SpecReader &Reader,
                                      const SpecObject &Spec, StringRef Key) {
  const Node *Value = Spec.find(Key);
  if (!Value)
    return {};
  CommandTemplate::Line Result{{}, Value->getString().has_value(), Value};
  if (!Result.IsScript && Value->kind() != Node::Kind::Array)
    Reader.failExpecting(*Value, "a string or a list for '" + Key + "'");
  for (const Node &Word : Spec.list(Key))
    Result.Words.push_back(readWord(Reader, Word));
  if (Result.Words.empty() || StringRef(Result.Words.front()).trim().empty())
    Reader.fail(*Value, "'" + Key + "' is empty");
  return Result;
}

static std::vector<std::string>
readStrings(SpecReader &Reader, const SpecObject &Spec, StringRef Key) {
  std::vector<std::string> Result;
  for (const Node &Value : Spec.list(Key))
    Result.push_back(Reader.string(Value).str());
  return Result;
}

static std::optional<FigurePattern> readFigure(SpecReader &Reader,
                                               const Node &Object) {
  SpecObject Keys = Reader.object(Object, {"regex", "unit", "better"});
  const Node &Text = Reader.require(Keys, "regex");
  Expected<Regex> Pattern = Regex::create(Reader.string(Text));
  if (!Pattern) {
    Reader.fail(Text, llvm::toString(Pattern.takeError()));
    return std::nullopt;
  }
  if (!Pattern->hasGroup())
    Reader.fail(Text, "'regex' needs a group in parentheses for the value");
  FigurePattern Result{*Pattern};
  if (const Node *Value = Keys.find("unit"))
    Result.Unit = Reader.string(*Value);
  if (const Node *Value = Keys.find("better"))
    Result.Direction = Reader.choice(*Value, "direction", {"lower", "higher"})
                           ? Better::Higher
                           : Better::Lower;
  return Result;
}

void CommandTemplate::readParse(SpecReader &Reader, const SpecObject &Spec) {
  const Node *Rule = Spec.find("parse");
  if (Rule && Rule->kind() == Node::Kind::Object)
    Parse.emplace().Figure = readFigure(Reader, *Rule);
  else if (Rule)
    if (Error E = setFormat(Reader.string(*Rule)))
      Reader.fail(*Rule, llvm::toString(std::move(E)));

  if (!Parse)
    return Reader.refuse(Spec, {"where", "metric", "keep_params"},
                         "needs 'parse'");
  Reader.refuse(Spec, {"bytes", "flops"},
                "needs a command that is timed, not parsed");
  if (Parse->Figure)
    Reader.refuse(Spec, {"where", "keep_params"},
                  "needs 'parse' to name a format");

  if (const Node *Value = Spec.find("where"))
    if (Error E = Filter::create(Reader.string(*Value)).moveInto(Parse->Where))
      Reader.fail(*Value, llvm::toString(std::move(E)));
  if (const Node *Value = Spec.find("metric"))
    Parse->MetricName = Reader.string(*Value);
  if (Spec.find("keep_params"))
    Parse->KeptParams = readStrings(Reader, Spec, "keep_params");
}

CommandTemplate::CommandTemplate(SpecReader &Reader, const SpecObject &Spec,
                                 const LoadOptions &Opts)
    : File(Reader.file()), WorkTree(File.workTree()),
      Backend(Opts.Backend.value_or(BackendKind::Host)),
      CheckFormat(Opts.CheckFormat), Command(readLine(Reader, Spec, "command")),
      Build(readLine(Reader, Spec, "build")),
      Check(readLine(Reader, Spec, "check")),
      Bytes(Reader.formula(Spec, "bytes")),
      Flops(Reader.formula(Spec, "flops")),
      Inputs(readStrings(Reader, Spec, "inputs")),
      Outputs(readStrings(Reader, Spec, "outputs")),
      SharedPaths(readStrings(Reader, Spec, "shared_paths")) {
  if (const Node *Value = Spec.find("build_timeout")) {
    BuildTimeoutSeconds = Reader.number(*Value);
    if (*BuildTimeoutSeconds <= 0)
      Reader.fail(*Value, "'build_timeout' must be more than 0 seconds");
  }
  if (const Node *Value = Spec.find("env"))
    for (const json::Member &Variable : Reader.members(*Value))
      Environment.push_back(Reader.identifier(Variable).str() + "=" +
                            readWord(Reader, Variable.Value));
  if (const Node *Value = Spec.find("header"))
    Header = Reader.string(*Value);
  readParse(Reader, Spec);
  for (StringRef Key : Keys)
    if (const Node *Value = Spec.find(Key))
      Recipe += Key.str() + json::toCompactText(*Value, File.source()) + "\n";
}

Error CommandTemplate::setFormat(StringRef Format) {
  if (CheckFormat && Format != "auto")
    if (Error E = CheckFormat(Format))
      return E;
  if (!Parse || Parse->Figure)
    Parse.emplace();
  Parse->Format = Format == "auto" ? "" : Format;
  return Error::success();
}

bool CommandTemplate::passes(StringRef Name) const {
  return llvm::any_of(
      llvm::concat<const std::string>(Command.Words, Build.Words, Environment),
      [&](const std::string &Text) { return Pattern{Text}.uses(Name); });
}

bool CommandTemplate::needsHeaderFor(StringRef Name) const {
  return !Header.empty() && !passes(Name);
}

namespace {
/// Replaces "{name}" and "{root}" for one case in one tree.
struct Expander {
  const ScalarMap &Params;
  StringRef Root;

  std::optional<std::string> operator()(StringRef Name) const {
    if (const Scalar *Value = Params.find(Name))
      return Value->str();
    return Name == "root" ? std::optional(Root.str()) : std::nullopt;
  }

  std::vector<std::string> each(ArrayRef<std::string> Texts) const {
    std::vector<std::string> Result;
    for (StringRef Text : Texts)
      Result.push_back(substitute(Text, *this));
    return Result;
  }

  /// Puts \p Line into \p Call, which says where it runs.
  Invocation invoke(const CommandTemplate::Line &Line, Invocation Call,
                    SpecCursor &Cursor) const {
    if (Line.IsScript)
      Call.Words = {"/bin/sh", "-c"};
    for (StringRef Word : Line.Words) {
      // A word that is nothing but a parameter can only be meant as the script.
      bool IsScript =
          Line.IsScript || (expectsScript(Call.Words) &&
                            !(Word.starts_with("{") && Word.ends_with("}") &&
                              Params.find(Word.drop_front().drop_back())));
      std::string &Added = Call.Words.emplace_back();
      if (!IsScript)
        Added = substitute(Word, *this);
      else if (Error E = substituteInScript(Word, *this).moveInto(Added))
        Cursor.fail(*Line.At, llvm::toString(std::move(E)));
    }
    Call.Text =
        Line.IsScript
            ? Call.Words.back()
            : llvm::join(llvm::map_range(Call.Words, quoteForShell), " ");
    return Call;
  }
};
} // namespace

Expected<CommandCase> CommandTemplate::instantiate(const ScalarMap &Params,
                                                   StringRef Root) const {
  Expander Here{Params, WorkTree},
      There{Params, Root.empty() ? WorkTree : Root};
  Invocation Place{
      .Environment = There.each(Environment),
      .Directory =
          (There.Root + File.directory().drop_front(WorkTree.size())).str()};
  CaseEvaluator Eval(File, Params);
  CommandCase Case{.Backend = Backend,
                   .Command = There.invoke(Command, Place, Eval),
                   .BuildTimeoutSeconds = BuildTimeoutSeconds,
                   .Parse = Parse,
                   .Bytes = Eval.amount(Bytes, "'bytes'"),
                   .Flops = Eval.amount(Flops, "'flops'"),
                   .Inputs = There.each(Inputs),
                   .Outputs = There.each(Outputs),
                   .Recipe = Recipe};
  for (StringRef Name : llvm::make_first_range(Params))
    if (passes(Name))
      Case.PassedParams.push_back(Name.str());
  if (!Build.Words.empty())
    Case.Build = There.invoke(Build, Place, Eval);
  if (!Check.Words.empty())
    Case.Check = There.invoke(Check, Place, Eval);
  if (!Header.empty()) {
    llvm::SmallString<128> Path(substitute(Header, There));
    llvm::sys::fs::make_absolute(Place.Directory, Path);
    Case.Header = std::string(Path);
  }
  for (StringRef Path : Here.each(SharedPaths))
    Case.SharedPaths.push_back(File.resolve(Path));
  if (Error E = Eval.finish())
    return E;
  return Case;
}

BuildFiles CommandTemplate::buildFiles(const ScalarMap &Params) const {
  Expander Here{Params, WorkTree};
  return {Here.each(Inputs), Here.each(Outputs)};
}
