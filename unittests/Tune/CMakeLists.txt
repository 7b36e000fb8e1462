gpubench_add_unittest(TuneTests
  ExperienceTest.cpp
  SearchTest.cpp
  TunerTest.cpp
  DEPENDS Tune
  )
