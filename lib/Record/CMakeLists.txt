gpubench_add_library(Record
  CaseError.cpp
  Center.cpp
  Filter.cpp
  NoiseFloor.cpp
  Provenance.cpp
  Record.cpp
  RecordDecoder.cpp
  RecordEncoder.cpp
  Spread.cpp
  StandardUnits.cpp
  Tasks.cpp
  Traces.cpp
  DEPENDS Expr Stats Support
  )
