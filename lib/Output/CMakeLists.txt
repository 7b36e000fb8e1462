gpubench_add_library(Output
  ColumnFit.cpp
  DisplayText.cpp
  HTMLHistogram.cpp
  HTMLPage.cpp
  OutputFile.cpp
  TextPrinter.cpp
  DEPENDS Stats Support
  )

# gpubench_embed_html(<Area> <output> <file>...) joins files of the library's
# HTML/ into a string literal, which its sources can include.
function(gpubench_embed_html name output)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/HTML/"
    OUTPUT_VARIABLE inputs)
  set(script "${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake")
  add_custom_command(OUTPUT ${output}
    COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${inputs}" -DOUTPUT=${output}
      -P "${script}"
    DEPENDS ${inputs} "${script}"
    VERBATIM)
  target_sources(gpubench${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${output}")
  target_include_directories(gpubench${name} PRIVATE
    "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

gpubench_embed_html(Output HTMLStyle.inc report.css)
gpubench_embed_html(Output HTMLScript.inc text.js table.js charts.js sweeps.js
  roofline.js measurements.js main.js)
