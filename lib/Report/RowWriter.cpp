//===- RowWriter.cpp - Writing plain rows ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Report/RowWriter.h"
#include "CSVCell.h"
#include "gpubench/Output/HTMLPage.h"
#include "gpubench/Output/OutputFile.h"
#include "gpubench/Output/TextPrinter.h"
#include "gpubench/Support/JSONWriter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;
using RowSource = function_ref<Error(RowVisitor)>;

static Error writeJSON(OutputFile &Out, bool AsArray, ArrayRef<StringRef> Keys,
                       RowSource Rows) {
  llvm::ListSeparator Comma(",");
  Out << (AsArray ? "[" : "");
  Error E = Rows([&](const ScalarMap &Row) {
    std::string Text;
    json::Writer W(Text);
    W.beginObject();
    for (StringRef Key : Keys)
      if (const Scalar *Value = Row.find(Key)) {
        W.key(Key);
        W.scalar(*Value);
      }
    W.endObject();
    if (AsArray)
      Out << Comma << '\n' << Text;
    else
      Out << Text << '\n';
  });
  Out << (AsArray ? "\n]\n" : "");
  return E;
}

static Error writeCSV(OutputFile &Out, ArrayRef<StringRef> Keys,
                      RowSource Rows) {
  bool ForTerminal = Out.isTerminal();
  auto PrintKey = [&](StringRef Key) { printCSVCell(Out, Key, ForTerminal); };
  llvm::interleave(Keys, static_cast<raw_ostream &>(Out), PrintKey, ",");
  Out << '\n';
  return Rows([&](const ScalarMap &Row) {
    auto PrintCell = [&](StringRef Key) {
      if (const Scalar *Value = Row.find(Key))
        printCSVCell(Out, formatCSVValue(*Value), ForTerminal);
    };
    llvm::interleave(Keys, static_cast<raw_ostream &>(Out), PrintCell, ",");
    Out << '\n';
  });
}

static Error writeTable(OutputFile &Out, bool AsMarkdown,
                        ArrayRef<StringRef> Keys, RowSource Rows,
                        function_ref<void(TextPrinter &)> Footer) {
  std::vector<Column> Columns;
  for (StringRef Key : Keys)
    Columns.push_back({Key.str()});
  TextPrinter Printer(Out, Out.textStyle(AsMarkdown));
  Error E =
      Printer.table(Columns, [&](function_ref<void(ArrayRef<Cell>)> Print) {
        return Rows([&](const ScalarMap &Row) {
          SmallVector<Cell> Cells;
          for (StringRef Key : Keys)
            Cells.push_back({Row.text(Key)});
          Print(Cells);
        });
      });
  if (Footer && !E)
    Footer(Printer);
  return E;
}

static Error writeHTML(OutputFile &Out, ArrayRef<StringRef> Keys,
                       RowSource Rows) {
  beginPage(Out, {.Kind = "listing", .Title = "Listing", .Columns = Keys},
            [&](json::Writer &W) {
              W.beginArray();
              for (StringRef Key : Keys)
                W.string(Key);
              W.endArray();
            });
  Error E = Rows([&](const ScalarMap &Row) {
    SmallVector<std::string> Cells;
    for (StringRef Key : Keys)
      Cells.push_back(Row.text(Key));
    printPageRow(Out, Cells, [&](json::Writer &W) { writePagePairs(W, Row); });
  });
  if (!E)
    endPage(Out);
  return E;
}

Error gpubench::writeRows(const OutputOptions &Opts, ArrayRef<StringRef> Keys,
                          RowSource Rows,
                          function_ref<void(TextPrinter &)> Footer) {
  std::unique_ptr<OutputFile> Out;
  if (Error E = OutputFile::create(Opts.Path).moveInto(Out))
    return E;
  OutputFormat Format = Opts.format();
  Error E = isForPeople(Format)
                ? writeTable(*Out, Format == OutputFormat::Markdown, Keys, Rows,
                             Footer)
            : Format == OutputFormat::HTML ? writeHTML(*Out, Keys, Rows)
            : Format == OutputFormat::CSV
                ? writeCSV(*Out, Keys, Rows)
                : writeJSON(*Out, Format == OutputFormat::JSON, Keys, Rows);
  return E ? std::move(E) : Out->close();
}
