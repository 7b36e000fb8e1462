# What gpubench is built with where Debian's packages cannot be had, and what
# utils/release builds its portable wheel with. cmake/Portable.cmake uses it.
name: gpubench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc_linux-64=14
  - gxx_linux-64=14
  # The oldest C library that the result runs with.
  - sysroot_linux-64=2.28
  - cmake>=3.24
  - ninja
  - python>=3.11
  - auditwheel
  - llvmdev=19
  - zlib
  - zstd-static
  - rapidjson
  - libboost-headers
  - eigen
  # RE2 comes only as a shared library, and later ones need a C++ library that
  # is too new for that sysroot.
  - re2=2022.06.01
  # CUDA 12's runtime works with the drivers of both 12 and 13.
  - cuda-version=12.9
  - cuda-nvcc-impl
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-nvrtc-dev
  - cuda-cupti-dev
