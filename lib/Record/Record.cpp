//===- Record.cpp - The record --------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Record/Record.h"
#include "gpubench/Support/JSONWriter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;

// In the order of the enumerators.
static constexpr StringLiteral StatusNames[] = {"ok", "skipped", "failed"};
static constexpr StringLiteral BetterNames[] = {"lower", "higher", "unknown"};
static constexpr StringLiteral ErrorKindNames[] = {
    "compile",       "launch",   "crash",     "timeout", "wrong-result",
    "out-of-memory", "unparsed", "throttled", "pruned",  "other"};
static_assert(std::size(ErrorKindNames) ==
              static_cast<size_t>(ErrorKind::Other) + 1);

template <typename Enum>
static std::optional<Enum> parseEnum(ArrayRef<StringLiteral> Names,
                                     StringRef Text) {
  const StringLiteral *Name = llvm::find(Names, Text);
  if (Name == Names.end())
    return std::nullopt;
  return static_cast<Enum>(Name - Names.begin());
}

StringRef gpubench::toString(Status Value) {
  return StatusNames[static_cast<size_t>(Value)];
}

StringRef gpubench::toString(ErrorKind Value) {
  return ErrorKindNames[static_cast<size_t>(Value)];
}

StringRef gpubench::toString(Better Value) {
  return BetterNames[static_cast<size_t>(Value)];
}

std::optional<Status> gpubench::parseStatus(StringRef Text) {
  return parseEnum<Status>(StatusNames, Text);
}

std::optional<ErrorKind> gpubench::parseErrorKind(StringRef Text) {
  return parseEnum<ErrorKind>(ErrorKindNames, Text);
}

std::optional<Better> gpubench::parseBetter(StringRef Text) {
  return parseEnum<Better>(BetterNames, Text);
}

const Metric *Record::findMetric(StringRef MetricName) const {
  for (const Metric &M : Metrics)
    if (M.Name == MetricName)
      return &M;
  return nullptr;
}

void Record::fail(ErrorKind Cause, const Twine &Message) {
  State = Status::Failed;
  Reason = Failure{Cause, Message.str()};
}

void Record::warn(StringRef Code, const Twine &Message) {
  Warnings.push_back({Code.str(), Message.str()});
}

bool Record::hasWarning(StringRef Code) const {
  return llvm::any_of(Warnings,
                      [&](const Warning &W) { return W.Code == Code; });
}

std::string gpubench::describeCase(StringRef Name, const ScalarMap &Params) {
  if (Params.empty())
    return Name.str();
  return (Name + " " + Params.str()).str();
}

std::string gpubench::summarizeMessage(StringRef Message) {
  constexpr StringLiteral Traceback = "Traceback (most recent call last):";
  auto [Head, Rest] = Message.trim().split('\n');
  Head = Head.split(Traceback).first.rtrim();
  // The exception is the first line after its frames that is not indented.
  size_t Frames = Message.rfind(Traceback);
  bool IsTraceback = Frames != StringRef::npos;
  SmallVector<StringRef> Lines;
  (IsTraceback ? Message.substr(Frames).split('\n').second : Rest)
      .split(Lines, '\n');
  const StringRef *Cause = llvm::find_if(Lines, [&](StringRef Line) {
    return IsTraceback ? !Line.empty() && !llvm::isSpace(Line.front())
                       : Line.contains("error") && !Head.contains("error");
  });
  if (Cause == Lines.end() || Head.contains(Cause->trim()))
    return (Head.empty() ? Message.trim().split('\n').first : Head).str();
  if (Head.empty())
    return Cause->trim().str();
  return (Head.rtrim(':') + ": " + Cause->trim()).str();
}

std::string gpubench::caseKey(StringRef Name, const ScalarMap &Params) {
  SmallVector<const ScalarMap::Entry *, 16> Sorted(
      llvm::make_pointer_range(Params));
  llvm::sort(Sorted,
             [](const auto *A, const auto *B) { return A->first < B->first; });

  // The writer quotes strings and spells equal numbers alike.
  std::string Key;
  json::Writer W(Key);
  W.string(Name);
  for (const ScalarMap::Entry *Param : Sorted) {
    W.key(Param->first);
    W.scalar(Param->second);
  }
  return Key;
}
