# Stand-ins for CUPTI and the driver, so that tracing is tested without a GPU.
function(add_fake_cupti target version)
  add_library(${target} SHARED FakeCUPTI.cpp ${ARGN})
  target_include_directories(${target} SYSTEM PRIVATE
    ${GPUBENCH_CUDA_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME cupti SUFFIX .so.${version} CXX_VISIBILITY_PRESET default
    UNITY_BUILD OFF)
  add_dependencies(check-gpubench ${target})
endfunction()

add_fake_cupti(gpubench-fake-cupti 12)
add_fake_cupti(gpubench-fake-profiler 13 FakeProfiler.cpp)
