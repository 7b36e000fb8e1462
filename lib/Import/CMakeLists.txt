# Each line of Formats.def stands for a file.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Formats.def)
file(STRINGS Formats.def formats REGEX "^[A-Z]+_FORMAT\\(")
list(TRANSFORM formats REPLACE ".*\\((.*)\\).*" "Formats/\\1.cpp")

gpubench_add_library(Import
  CSVSyntax.cpp
  CSVTable.cpp
  Decoding.cpp
  Formats.cpp
  Importer.cpp
  Input.cpp
  JSONInput.cpp
  JSONRepair.cpp
  Loader.cpp
  MixedInput.cpp
  NumberStyle.cpp
  PlainTable.cpp
  Session.cpp
  ${formats}
  # What several formats share.
  Formats/GoogleBenchmarkName.cpp
  Formats/NVBenchSidecar.cpp
  Formats/NVBenchState.cpp
  Formats/LlamaBenchLog.cpp
  Formats/LlamaBenchObject.cpp
  Formats/LlamaBenchResult.cpp
  Formats/BLASBench.cpp
  Formats/NsightAnalysis.cpp
  Formats/NsightLaunches.cpp
  Formats/RecordsCSVColumns.cpp
  Formats/ToolLog.cpp
  DEPENDS Analysis Record
  )
target_include_directories(gpubenchImport PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(gpubenchImport PRIVATE ZLIB::ZLIB)
