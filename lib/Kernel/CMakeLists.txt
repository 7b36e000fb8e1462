gpubench_add_library(Kernel
  Declarations.cpp
  KernelCase.cpp
  Npy.cpp
  PythonImports.cpp
  PythonOutline.cpp
  Signature.cpp
  SourceLanguage.cpp
  SourceLexer.cpp
  SpecText.cpp
  TypeNames.cpp
  DEPENDS Support
  )
