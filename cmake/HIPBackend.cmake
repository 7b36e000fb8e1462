# The HIP backend declares what it calls, and so is built without ROCm. This sets:
#
#   GPUBENCH_HAVE_HIP         whether it is built
#   GPUBENCH_HIP_PROBLEM      why not
#   GPUBENCH_HIP_ROOTS        where this machine's ROCm may be
#   GPUBENCH_HIP_LIBRARY_DIR  where its runtime lies, if it has one

set(GPUBENCH_HIP_ROOTS ${ROCM_PATH} $ENV{ROCM_PATH} /opt/rocm)

macro(gpubench_find_hip)
  set(GPUBENCH_HAVE_HIP ON)
  find_library(GPUBENCH_HIP_LIBRARY amdhip64
    HINTS ${GPUBENCH_HIP_ROOTS} PATH_SUFFIXES lib)
  cmake_path(GET GPUBENCH_HIP_LIBRARY PARENT_PATH GPUBENCH_HIP_LIBRARY_DIR)
endmacro()

include(ChooseBackend)
gpubench_choose_backend(HIP gpubench_find_hip "")
