target_sources(everyflag PRIVATE
  Annotations.cpp
  Baseline.cpp
  Comparison.cpp
  Diff.cpp
  Fixer.cpp
  Json.cpp
  Lint.cpp
  Passes.cpp
  RealBuilds.cpp
  Report.cpp
  Sarif.cpp
  Text.cpp)
