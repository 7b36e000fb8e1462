gpubench_add_library(Plan
  CaseInputs.cpp
  CaseListing.cpp
  HeaderDefaults.cpp
  InputFinder.cpp
  Revision.cpp
  Sweep.cpp
  SweepBase.cpp
  SweepGroups.cpp
  SweepTasks.cpp
  Tasks.cpp
  DEPENDS Command Git Report Spec
  )
