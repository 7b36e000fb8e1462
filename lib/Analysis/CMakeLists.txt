gpubench_add_library(Analysis
  Architecture.cpp
  Cubin.cpp
  Diagnosis.cpp
  Figures.cpp
  Footprint.cpp
  Nsight.cpp
  Profile.cpp
  DEPENDS Record
  )
