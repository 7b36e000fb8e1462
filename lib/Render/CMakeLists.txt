gpubench_add_library(Render
  EmitHeader.cpp
  EmitJSON.cpp
  FigureText.cpp
  RankingText.cpp
  ReportCSV.cpp
  ReportHTML.cpp
  ReportJSON.cpp
  ReportJUnit.cpp
  ReportSections.cpp
  ReportText.cpp
  ReportWording.cpp
  ReportWriter.cpp
  TuneDigest.cpp
  TuneHTML.cpp
  TuneText.cpp
  TuneWriter.cpp
  DEPENDS Compare Report Tune
  )
gpubench_embed_html(Render ComparisonScript.inc comparison.js)
gpubench_embed_html(Render RankingScript.inc comparison.js ranking.js)
gpubench_embed_html(Render TuningScript.inc tuning.js)
