gpubench_add_library(Stats
  Distribution.cpp
  Significance.cpp
  Uncertainty.cpp
  DEPENDS Support
  )
target_include_directories(gpubenchStats SYSTEM PRIVATE "${BOOST_INCLUDE_DIR}")
set_source_files_properties(Significance.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
