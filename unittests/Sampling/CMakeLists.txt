gpubench_add_unittest(SamplingTests
  ExplanationTest.cpp
  LoadTest.cpp
  SamplerTest.cpp
  SummaryTest.cpp
  DEPENDS Sampling
  )
