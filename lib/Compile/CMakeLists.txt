gpubench_add_library(Compile
  Artifact.cpp
  ArtifactStore.cpp
  CacheEntry.cpp
  CachingCompiler.cpp
  Compiler.cpp
  Diagnostics.cpp
  Epilogue.cpp
  Flags.cpp
  KernelArtifacts.cpp
  PartQueries.cpp
  SourceScan.cpp
  Wrapper.cpp
  DEPENDS Git Kernel Record
  )
target_link_libraries(gpubenchCompile PRIVATE LLVMDemangle LLVMTargetParser)
