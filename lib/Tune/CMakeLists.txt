gpubench_add_library(Tune
  ConfigList.cpp
  CrashReporter.cpp
  Experience.cpp
  Finals.cpp
  GaussianProcess.cpp
  Journal.cpp
  MetricSubject.cpp
  ModelStrategy.cpp
  RecordedTable.cpp
  Replay.cpp
  Space.cpp
  Strategy.cpp
  Subject.cpp
  Tuner.cpp
  DEPENDS Compare Import Record
  )
target_link_libraries(gpubenchTune PRIVATE Eigen3::Eigen)
# Eigen's fast square root differs between processors, and a seed's search must
# not. With options of its own, the file also stays out of the unity build.
set_source_files_properties(GaussianProcess.cpp PROPERTIES
  COMPILE_DEFINITIONS EIGEN_FAST_MATH=0
  COMPILE_OPTIONS -O3)
