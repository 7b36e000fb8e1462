//===- TextPrinter.cpp - Tables and notes ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Output/TextPrinter.h"
#include "ColumnFit.h"
#include "gpubench/Output/DisplayText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace gpubench;

/// Where nothing is wrapped, one long cell must not pad every other row.
static constexpr size_t WidestPadding = 100;
static constexpr size_t NoteIndent = 4;

void TextPrinter::begin(Block Kind) {
  if (Latest != Block::None && (Latest != Kind || Kind != Block::Notes))
    OS << '\n';
  Latest = Kind;
}

std::string TextPrinter::escape(StringRef Text) const {
  std::string Shown = escapeControls(Text);
  return Style.Markdown ? escapeMarkdown(Shown) : Shown;
}

void TextPrinter::paint(StringRef Text, Tone Shade) {
  // In the order of Tone.
  static constexpr StringLiteral Codes[] = {"", "1", "2", "32", "33", "31"};
  if (!Style.Color || Shade == Tone::Plain || Text.empty())
    OS << Text;
  else
    OS << "\x1b[" << Codes[static_cast<size_t>(Shade)] << 'm' << Text
       << "\x1b[0m";
}

void TextPrinter::printWrapped(const Cell &Text) {
  std::string Shown = escape(Text.Text);
  for (StringRef Line : wrapText(Shown, Style.Width)) {
    paint(Line, Text.Shade);
    OS << '\n';
  }
}

void TextPrinter::paragraph(const Cell &Text) {
  begin(Block::Other);
  printWrapped(Text);
}

void TextPrinter::list(ArrayRef<std::string> Items) {
  if (Items.empty())
    return;
  begin(Block::Other);
  std::string Line = Items.front();
  for (const std::string &Item : Items.drop_front()) {
    std::string Longer = Line + ", " + Item;
    // A comma may yet follow.
    if (Style.Width == 0 || displayWidth(escape(Longer)) < Style.Width)
      Line = std::move(Longer);
    else
      printWrapped({std::exchange(Line, Item) + ","});
  }
  printWrapped({Line});
}

/// The spaces to put before and after \p Text.
static std::pair<size_t, size_t> padding(const ColumnSlot &Slot,
                                         StringRef Text) {
  size_t Spare = Slot.Width - std::min(Slot.Width, displayWidth(Text));
  if (Slot.Content == Column::Kind::Figure)
    return {Spare, 0};
  return {0, Spare};
}

void TextPrinter::printTerminalRow(ArrayRef<ColumnSlot> Slots,
                                   ArrayRef<Cell> Row) {
  std::vector<std::string> Texts(Slots.size());
  std::vector<SmallVector<StringRef>> Wrapped(Slots.size());
  size_t Height = 0;
  for (auto [Slot, Text, Lines] : llvm::zip_equal(Slots, Texts, Wrapped)) {
    Text = escape(Row[Slot.Index].Text);
    Lines = wrapText(Text, Style.Width == 0 ? 0 : Slot.Width);
    Height = std::max(Height, Lines.size());
  }

  for (size_t Line = 0; Line != Height; ++Line) {
    // Spaces wait for text to follow, so that no line ends in them.
    size_t Spaces = 0;
    for (auto [Slot, Lines] : llvm::zip_equal(Slots, Wrapped)) {
      StringRef Text = Line < Lines.size() ? Lines[Line] : "";
      auto [Before, After] = padding(Slot, Text);
      Spaces += Before;
      if (!Text.empty()) {
        OS.indent(std::exchange(Spaces, 0));
        paint(Text, Row[Slot.Index].Shade);
      }
      Spaces += After + ColumnGap;
    }
    OS << '\n';
  }
}

void TextPrinter::printMarkdownRow(ArrayRef<ColumnSlot> Slots,
                                   ArrayRef<Cell> Row) {
  for (const ColumnSlot &Slot : Slots) {
    std::string Text = escape(Row[Slot.Index].Text);
    auto [Before, After] = padding(Slot, Text);
    OS << "| ";
    OS.indent(Before) << Text;
    OS.indent(After + 1);
  }
  OS << "|\n";
}

void TextPrinter::printRow(ArrayRef<ColumnSlot> Slots, ArrayRef<Cell> Row) {
  if (Style.Markdown)
    printMarkdownRow(Slots, Row);
  else
    printTerminalRow(Slots, Row);
}

void TextPrinter::printHeader(ArrayRef<ColumnSlot> Slots,
                              ArrayRef<Column> Columns) {
  std::vector<Cell> Headers;
  for (const Column &C : Columns)
    Headers.push_back({C.Header, Tone::Heading});
  printRow(Slots, Headers);
  if (!Style.Markdown)
    return;
  for (const ColumnSlot &Slot : Slots)
    OS << '|' << std::string(Slot.Width + 1, '-')
       << (Slot.Content == Column::Kind::Figure ? ':' : '-');
  OS << "|\n";
}

Expected<std::vector<ColumnSlot>> TextPrinter::measure(ArrayRef<Column> Columns,
                                                       RowSource Rows) const {
  std::vector<size_t> Widths(Columns.size());
  if (Error E = Rows([&](ArrayRef<Cell> Row) {
        for (auto [Width, C] : llvm::zip_equal(Widths, Row))
          Width = std::max(Width, displayWidth(escape(C.Text)));
      }))
    return E;

  std::vector<ColumnSlot> Slots;
  for (auto [Index, C, Widest] : llvm::enumerate(Columns, Widths)) {
    if (Widest == 0)
      continue;
    size_t Width = std::max(Widest, displayWidth(escape(C.Header)));
    if (Style.Width == 0)
      Width = std::min(Width, WidestPadding);
    Slots.push_back({Index, Width, C.Content, C.DropRank, C.IsMinor});
  }
  return Slots;
}

static std::string describeHidden(ArrayRef<StringRef> Headers) {
  // An imported profile has hundreds of columns.
  constexpr size_t MostNamed = 12;
  std::string Text = llvm::join(Headers.take_front(MostNamed), ", ");
  if (Headers.size() > MostNamed)
    Text += " and " + std::to_string(Headers.size() - MostNamed) + " more";
  return "(too narrow to show " + Text + ")";
}

Error TextPrinter::table(ArrayRef<Column> Columns, RowSource Rows) {
  Expected<std::vector<ColumnSlot>> Slots = measure(Columns, Rows);
  if (!Slots || Slots->empty())
    return Slots.takeError();
  SmallVector<StringRef> Hidden;
  if (Style.Width != 0)
    for (size_t Index : fitColumns(*Slots, Style.Width))
      Hidden.push_back(Columns[Index].Header);

  begin(Block::Other);
  printHeader(*Slots, Columns);
  if (Error E = Rows([&](ArrayRef<Cell> Row) { printRow(*Slots, Row); }))
    return E;
  if (!Hidden.empty())
    printWrapped({describeHidden(Hidden), Tone::Faint});
  return Error::success();
}

void TextPrinter::table(ArrayRef<Column> Columns,
                        const std::vector<std::vector<Cell>> &Rows) {
  llvm::cantFail(table(Columns, [&](function_ref<void(ArrayRef<Cell>)> Print) {
    llvm::for_each(Rows, Print);
    return Error::success();
  }));
}

void TextPrinter::printTerminalNote(StringRef Subject, const Cell &Label,
                                    ArrayRef<std::string> Lines) {
  std::string Lead = escape(Subject) + ": ";
  std::string Tag = escape(Label.Text) + (Lines.empty() ? "" : ":");
  std::string Inline = Lines.size() == 1 ? " " + Lines.front() : "";
  auto Fits = [&](const std::string &Text) {
    return Style.Width == 0 || displayWidth(Text) <= Style.Width;
  };

  if (Fits(Lead + Tag + Inline))
    Lines = Lines.drop_front(!Inline.empty());
  else
    Inline.clear();
  if (Fits(Lead + Tag)) {
    OS << Lead;
    paint(Tag, Label.Shade);
    OS << Inline << '\n';
  } else {
    printWrapped({Subject.str() + ":"});
    printWrapped({Tag, Label.Shade});
  }

  // Wrapping a log would part its carets from the code that they point at.
  bool Wraps = Lines.size() == 1 && Style.Width > NoteIndent;
  for (StringRef Line : Lines)
    for (StringRef Part : wrapText(Line, Wraps ? Style.Width - NoteIndent : 0))
      OS.indent(Part.empty() ? 0 : NoteIndent) << Part << '\n';
}

void TextPrinter::printMarkdownNote(StringRef Subject, const Cell &Label,
                                    ArrayRef<std::string> Lines) {
  OS << "- **" << escape(Subject.trim(' ')) << "**: " << escape(Label.Text);
  if (Lines.size() == 1)
    OS << ": " << escape(Lines.front());
  OS << '\n';
  if (Lines.size() <= 1)
    return;

  // Only a fence at least as long can end a block.
  std::string Fence = "```";
  for (StringRef Line : Lines) {
    size_t Ticks =
        Line.ltrim().take_while([](char C) { return C == '`'; }).size();
    Fence.resize(std::max(Fence.size(), Ticks + 1), '`');
  }
  OS << "  " << Fence << '\n';
  for (StringRef Line : Lines)
    OS.indent(Line.empty() ? 0 : 2) << Line << '\n';
  OS << "  " << Fence << '\n';
}

void TextPrinter::note(StringRef Subject, const Cell &Label,
                       StringRef Message) {
  begin(Block::Notes);
  SmallVector<std::string> Lines;
  if (!Message.trim().empty())
    Lines = splitDisplayLines(Message);
  if (Style.Markdown)
    printMarkdownNote(Subject, Label, Lines);
  else
    printTerminalNote(Subject, Label, Lines);
}
