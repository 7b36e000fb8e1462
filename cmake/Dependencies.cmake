# Finds the libraries that gpubench is built on, and the programs that test it.

# Stops with the Debian packages to install unless <variable> is true.
function(gpubench_require variable what packages)
  if(NOT ${variable})
    message(FATAL_ERROR "${what} was not found. On Debian, run utils/build "
      "or: apt-get install ${packages}")
  endif()
endfunction()

# LLVM's package accepts only its own major version, so none is asked for.
file(GLOB llvm_hints /usr/lib/llvm-19/lib/cmake/llvm
  /usr/lib/llvm-[2-9][0-9]/lib/cmake/llvm)
find_package(LLVM CONFIG HINTS ${llvm_hints})
gpubench_require(LLVM_FOUND "LLVM" "llvm-19-dev libzstd-dev zlib1g-dev")
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "LLVM 19 or later is needed, but ${LLVM_DIR} holds "
    "${LLVM_PACKAGE_VERSION}. Install llvm-19-dev, or set LLVM_DIR.")
endif()
get_target_property(llvm_support_type LLVMSupport TYPE)
if(NOT llvm_support_type STREQUAL "STATIC_LIBRARY")
  message(FATAL_ERROR "LLVMSupport in ${LLVM_DIR} is not a static library. "
    "A shared one would clash with the LLVM inside vendors' compilers.")
endif()

if(GPUBENCH_PORTABLE)
  find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)
  get_target_property(needs LLVMSupport INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM needs REPLACE "^zstd::.*" "${ZSTD_ARCHIVE}")
  set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${needs}")
endif()

find_package(Threads REQUIRED)

find_package(ZLIB)
gpubench_require(ZLIB_FOUND "zlib" zlib1g-dev)

find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h)
gpubench_require(RAPIDJSON_INCLUDE_DIR "RapidJSON" rapidjson-dev)

find_path(BOOST_INCLUDE_DIR boost/math/distributions.hpp)
gpubench_require(BOOST_INCLUDE_DIR "Boost.Math" libboost-dev)

find_package(Eigen3 CONFIG)
gpubench_require(Eigen3_FOUND "Eigen" libeigen3-dev)

find_library(RE2_LIBRARY NAMES libre2.a re2)
gpubench_require(RE2_LIBRARY "RE2" libre2-dev)

# A portable build brings its own copy of the shared library.
if(GPUBENCH_PORTABLE)
  find_file(RE2_RUNTIME libre2.so.9 PATH_SUFFIXES lib REQUIRED)
  set(RE2_COPY "${PROJECT_BINARY_DIR}/libexec/gpubench/libre2.so.9")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/gpubench")
  file(COPY_FILE "${RE2_RUNTIME}" "${RE2_COPY}")
  set(CMAKE_INSTALL_RPATH "$ORIGIN/../libexec/gpubench")
  set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
endif()

# Since 2023 RE2 is built on Abseil, whose archives must be linked with it.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(RE2_PACKAGE QUIET re2)
endif()
set(abseil_names ${RE2_PACKAGE_STATIC_LIBRARIES})
list(FILTER abseil_names INCLUDE REGEX "^absl_")
list(REMOVE_DUPLICATES abseil_names)
if(abseil_names)
  add_library(gpubenchRE2 INTERFACE)
  set(abseil_libraries)
  foreach(name IN LISTS abseil_names)
    find_library(RE2_${name}_LIBRARY NAMES lib${name}.a ${name}
      HINTS ${RE2_PACKAGE_STATIC_LIBRARY_DIRS})
    gpubench_require(RE2_${name}_LIBRARY "Abseil's ${name}" libabsl-dev)
    list(APPEND abseil_libraries ${RE2_${name}_LIBRARY})
  endforeach()
  target_link_libraries(gpubenchRE2 INTERFACE
    ${RE2_LIBRARY} -Wl,--start-group ${abseil_libraries} -Wl,--end-group)
  set(RE2_LIBRARY gpubenchRE2)
endif()

if(GPUBENCH_INCLUDE_TESTS)
  find_package(GTest)
  gpubench_require(GTest_FOUND "GoogleTest" "libgtest-dev libgmock-dev")

  find_package(Python3 3.9 COMPONENTS Interpreter)
  gpubench_require(Python3_FOUND "Python 3.9 or later" python3)

  find_program(GPUBENCH_FILECHECK FileCheck HINTS "${LLVM_TOOLS_BINARY_DIR}")
  gpubench_require(GPUBENCH_FILECHECK "FileCheck"
    llvm-${LLVM_VERSION_MAJOR}-tools)

  find_program(GPUBENCH_LIT NAMES lit.py lit llvm-lit NAMES_PER_DIR
    HINTS "${LLVM_TOOLS_BINARY_DIR}"
          "${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit")
  gpubench_require(GPUBENCH_LIT "lit" llvm-${LLVM_VERSION_MAJOR}-tools)
endif()
