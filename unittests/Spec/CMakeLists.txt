gpubench_add_unittest(SpecTests
  BenchmarkTest.cpp
  DiagnosticsTest.cpp
  PythonSpecTest.cpp
  SpecLoaderTest.cpp
  DEPENDS Spec
  )
target_compile_definitions(SpecTests PRIVATE
  GPUBENCH_EXAMPLES_DIR="${PROJECT_SOURCE_DIR}/examples")
