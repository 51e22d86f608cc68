target_sources(everyflag PRIVATE
  CoverageJson.cpp
  CoverageReport.cpp
  CoverageText.cpp
  StatedJobs.cpp
  Tracefiles.cpp)
