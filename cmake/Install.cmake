# What is installed, and the packages that CPack makes of it. The tools find
# their workers beside them and their other parts in ../libexec/gpubench, so an
# installation can be moved. "pip install --target" would drop a folder "lib".

include(CMakePackageConfigHelpers)

get_property(programs GLOBAL PROPERTY GPUBENCH_PROGRAMS)
list(REMOVE_ITEM programs gpubench-simulate)
install(TARGETS ${programs} RUNTIME DESTINATION bin COMPONENT programs)
if(TARGET gpubench-trace-cuda)
  install(TARGETS gpubench-trace-cuda
    LIBRARY DESTINATION libexec/gpubench COMPONENT programs)
  list(APPEND programs gpubench-trace-cuda)
endif()
install(DIRECTORY tools/gpubench-worker-python DESTINATION libexec/gpubench
  COMPONENT programs FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
install(TARGETS gpubench-guest COMPONENT programs
  LIBRARY DESTINATION libexec/gpubench/gpubench-worker-python/gpubench_worker)
if(GPUBENCH_PORTABLE)
  install(FILES "${RE2_COPY}" DESTINATION libexec/gpubench COMPONENT programs)
  # conda keeps a package's licence in its cache, and notes where that is.
  foreach(package cuda-cudart-static_linux-64 eigen libboost-headers llvmdev
      rapidjson re2 zlib zstd-static)
    file(GLOB note "${GPUBENCH_PORTABLE}/conda-meta/${package}-[0-9]*.json")
    file(READ "${note}" note)
    string(JSON folder GET "${note}" extracted_package_dir)
    install(DIRECTORY "${folder}/info/licenses/" COMPONENT programs
      DESTINATION share/doc/gpubench/licenses/${package})
  endforeach()
endif()
add_custom_target(gpubench-programs DEPENDS ${programs})

set_target_properties(gpubench-shared PROPERTIES EXPORT_NAME gpubench)
install(TARGETS gpubench-shared EXPORT gpubench
  LIBRARY DESTINATION lib COMPONENT library INCLUDES DESTINATION include)
install(DIRECTORY include/gpubench-c DESTINATION include)
install(EXPORT gpubench NAMESPACE gpubench:: FILE gpubenchConfig.cmake
  DESTINATION lib/cmake/gpubench)
# A program that was written against one release works with every later one.
write_basic_package_version_file(gpubenchConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/gpubenchConfigVersion.cmake"
  DESTINATION lib/cmake/gpubench)

install(DIRECTORY utils/python/gpubench DESTINATION lib/python3/dist-packages
  FILES_MATCHING PATTERN *.py PATTERN py.typed PATTERN __pycache__ EXCLUDE)
# pytest finds the plugin through these.
set(dist_info "${PROJECT_BINARY_DIR}/gpubench-${PROJECT_VERSION}.dist-info")
file(CONFIGURE OUTPUT "${dist_info}/METADATA" CONTENT
  "Metadata-Version: 2.1\nName: gpubench\nVersion: ${PROJECT_VERSION}\n")
file(CONFIGURE OUTPUT "${dist_info}/entry_points.txt" CONTENT
  "[pytest11]\ngpubench.pytest_plugin = gpubench.pytest_plugin\n")
install(DIRECTORY "${dist_info}" DESTINATION lib/python3/dist-packages)
install(FILES utils/lit/gpubench_lit.py DESTINATION share/gpubench/utils/lit
  COMPONENT programs)
install(DIRECTORY schemas examples DESTINATION share/gpubench COMPONENT programs
  USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/gpubench)
install(FILES CHANGELOG.md LICENSE.TXT README.md DESTINATION share/doc/gpubench)
# The pages link to these folders as they lie in the source tree.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/doc-links")
foreach(folder ../../gpubench/examples ../../gpubench/schemas ../../../include)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK ${folder} "${PROJECT_BINARY_DIR}/doc-links/${name}" SYMBOLIC)
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/doc-links/"
  DESTINATION share/doc/gpubench)

find_package(Python3 3.9 COMPONENTS Interpreter)
set(man_pages)
foreach(tool gpubench-compare gpubench-parse gpubench-run gpubench-tune)
  install(FILES utils/completion.bash
    DESTINATION share/bash-completion/completions RENAME ${tool})
  if(Python3_FOUND)
    set(page "${PROJECT_SOURCE_DIR}/docs/CommandGuide/${tool}.md")
    set(converter "${PROJECT_SOURCE_DIR}/utils/manpage.py")
    add_custom_command(OUTPUT ${tool}.1
      COMMAND Python3::Interpreter "${converter}" "${page}" ${tool}.1
        ${PROJECT_VERSION}
      DEPENDS "${page}" "${converter}" VERBATIM)
    list(APPEND man_pages "${PROJECT_BINARY_DIR}/${tool}.1")
  endif()
endforeach()
add_custom_target(gpubench-man-pages ALL DEPENDS ${man_pages})
install(FILES ${man_pages} DESTINATION share/man/man1)
if(TARGET check-gpubench)
  add_dependencies(check-gpubench gpubench-man-pages gpubench-programs)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The gpubench project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Measure, compare and tune GPU kernels")
set(CPACK_PACKAGE_DESCRIPTION
  "Four tools and a library that time kernels, read other tools' results,
gate on regressions and search for the best constants.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# The package is for the release that it was built on. Each GPU's runtime is
# needed only by its own worker.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libzstd1, zlib1g")
foreach(package libc6 libstdc++6)
  execute_process(COMMAND dpkg-query -W "-f=\${Version}\n" ${package}
    OUTPUT_VARIABLE installed ERROR_QUIET)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${package}")
  if(installed MATCHES "^[0-9]+\\.[0-9]+")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS " (>= ${CMAKE_MATCH_0})")
  endif()
endforeach()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, git, python3")
include(CPack)
