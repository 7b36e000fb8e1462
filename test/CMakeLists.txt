cmake_path(GET GPUBENCH_FILECHECK PARENT_PATH GPUBENCH_LLVM_TOOLS_DIR)
find_path(GPUBENCH_HIP_INCLUDE_DIR hip/hip_version.h
  HINTS ${GPUBENCH_HIP_ROOTS} PATH_SUFFIXES include)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(Unit/lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)
configure_file(gpubench-lit.in "${PROJECT_BINARY_DIR}/gpubench-lit" @ONLY)

if(GPUBENCH_SANITIZER_RUNTIME)
  file(CREATE_LINK "${GPUBENCH_SANITIZER_RUNTIME}"
    "${CMAKE_CURRENT_BINARY_DIR}/sanitizer-runtime.so" SYMBOLIC)
endif()

# Sets <result> to the executables defined in <directory> and beneath it.
function(gpubench_collect_executables result directory)
  set(executables)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
      list(APPEND executables ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    gpubench_collect_executables(nested "${child}")
    list(APPEND executables ${nested})
  endforeach()
  set(${result} ${executables} PARENT_SCOPE)
endfunction()

gpubench_collect_executables(tools "${PROJECT_SOURCE_DIR}/tools")
add_custom_target(check-gpubench
  COMMAND "${PROJECT_BINARY_DIR}/gpubench-lit" -sv "${CMAKE_CURRENT_BINARY_DIR}"
  COMMENT "Running the unit tests and the lit tests"
  USES_TERMINAL VERBATIM)
add_dependencies(check-gpubench gpubench-shared gpubench-unittests ${tools})

if(GPUBENCH_HAVE_CUDA)
  add_subdirectory(trace)
endif()
if(GPUBENCH_HAVE_HIP AND GPUBENCH_HIP_INCLUDE_DIR)
  add_subdirectory(hip)
endif()
