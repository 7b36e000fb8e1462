gpubench_add_library(Kernel
  Declarations.cpp
  KernelCase.cpp
  KernelSketch.cpp
  Npy.cpp
  PythonImports.cpp
  PythonOutline.cpp
  PythonStarter.cpp
  Signature.cpp
  SourceLanguage.cpp
  SourceLexer.cpp
  StarterSpec.cpp
  TypeNames.cpp
  DEPENDS Support
  )
