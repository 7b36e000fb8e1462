gpubench_add_library(Support
  Cancellation.cpp
  Environments.cpp
  Error.cpp
  Files.cpp
  Glob.cpp
  JSON.cpp
  JSONDiagnostics.cpp
  JSONParser.cpp
  JSONWriter.cpp
  LineReader.cpp
  Number.cpp
  Process.cpp
  Scalar.cpp
  SharedLibrary.cpp
  ShellText.cpp
  SourceText.cpp
  Spawn.cpp
  Spelling.cpp
  Units.cpp
  )
target_include_directories(gpubenchSupport SYSTEM PRIVATE
  "${RAPIDJSON_INCLUDE_DIR}")
# RapidJSON 1.1 finds that its stack is empty by adding to a null pointer.
set_source_files_properties(JSONParser.cpp PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=pointer-overflow)

# A shared library cannot link RE2. If this were in the same archive, the linker
# could take it for the sake of any template that it happens to instantiate.
gpubench_add_library(Regex Regex.cpp DEPENDS Support)
target_link_libraries(gpubenchRegex PRIVATE "${RE2_LIBRARY}")
target_link_libraries(gpubenchSupport INTERFACE
  "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:gpubenchRegex>")
