gpubench_add_unittest(AnalysisTests
  DiagnosisTest.cpp
  FootprintTest.cpp
  DEPENDS Analysis
  )
