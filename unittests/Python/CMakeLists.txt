gpubench_add_unittest(PythonTests
  ConfirmationTest.cpp
  DEPENDS Python
  )
