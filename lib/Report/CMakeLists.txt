gpubench_add_library(Report
  CSVCell.cpp
  CSVLayout.cpp
  DiagnosisTable.cpp
  Export.cpp
  GoogleBenchmarkLayout.cpp
  HTMLSink.cpp
  KernelBenchSink.cpp
  OutputHold.cpp
  RecordColumns.cpp
  RecordSink.cpp
  RecordSpool.cpp
  RowWriter.cpp
  TableLayout.cpp
  TritonDirectory.cpp
  TritonLayout.cpp
  DEPENDS Analysis Output Record
  )
