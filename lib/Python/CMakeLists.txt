gpubench_add_library(Python
  Callee.cpp
  Child.cpp
  Confirmation.cpp
  Examiner.cpp
  Gauge.cpp
  Guest.cpp
  Harness.cpp
  Inputs.cpp
  Problem.cpp
  ProblemSurvey.cpp
  RelayTimer.cpp
  Rounds.cpp
  Side.cpp
  Store.cpp
  Zygote.cpp
  DEPENDS Guest
  )
