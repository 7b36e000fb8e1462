gpubench_add_unittest(KernelTests
  DeclarationsTest.cpp
  ElementsTest.cpp
  NpyTest.cpp
  PythonSourceTest.cpp
  SignatureTest.cpp
  TypeNamesTest.cpp
  DEPENDS Kernel
  )
