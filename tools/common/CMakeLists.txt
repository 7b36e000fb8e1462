gpubench_add_library(Tool
  CommonOptions.cpp
  Console.cpp
  OptionValues.cpp
  Tool.cpp
  DEPENDS Report
  )
target_include_directories(gpubenchTool PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(gpubenchTool PRIVATE
  GPUBENCH_VERSION="${PROJECT_VERSION}")

gpubench_add_library(RunTool
  PoolOptions.cpp
  RunOptions.cpp
  DEPENDS Exec Lease Tool
  )

gpubench_add_library(ImportTool
  ImportOptions.cpp
  DEPENDS Import Tool
  )
