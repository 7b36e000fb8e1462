gpubench_add_library(Guest
  Array.cpp
  Definition.cpp
  GuestServer.cpp
  DEPENDS Worker
  )
