# A toolchain file for the environment of environment.yml, which must hold the
# cmake that reads it. What it builds needs nothing from that environment, and
# runs on any Linux with glibc 2.28.

cmake_path(GET CMAKE_COMMAND PARENT_PATH bin)
cmake_path(GET bin PARENT_PATH prefix)
set(CMAKE_C_COMPILER "${bin}/x86_64-conda-linux-gnu-gcc")
set(CMAKE_CXX_COMPILER "${bin}/x86_64-conda-linux-gnu-g++")
set(CMAKE_MAKE_PROGRAM "${bin}/ninja" CACHE FILEPATH "")

# The machine's own libraries may need a later glibc.
set(sysroot "${prefix}/x86_64-conda-linux-gnu/sysroot/usr")
set(CMAKE_PREFIX_PATH "${prefix}" "${sysroot}")
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)
set(CUDAToolkit_ROOT "${prefix}")
set(ZLIB_USE_STATIC_LIBS ON)

# The environment has GNU libiconv too, whose header would hide the C library's.
file(COPY "${sysroot}/include/iconv.h" DESTINATION "${CMAKE_BINARY_DIR}/libc")
set(CMAKE_CXX_FLAGS_INIT "\"-I${CMAKE_BINARY_DIR}/libc\"")

# conda-forge's specs would make each program look for libraries in its prefix.
set(specs "${CMAKE_BINARY_DIR}/built-in.specs")
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -dumpspecs OUTPUT_FILE "${specs}")
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT
    "\"-specs=${specs}\" -static-libstdc++ -static-libgcc")
endforeach()
set(GPUBENCH_PORTABLE "${prefix}" CACHE INTERNAL "The environment")
