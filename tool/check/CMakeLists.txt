target_sources(everyflag PRIVATE
  AcceptedUses.cpp
  Annotations.cpp
  Baseline.cpp
  CodeScanning.cpp
  Comparison.cpp
  Diff.cpp
  Fixer.cpp
  Gate.cpp
  Json.cpp
  Lint.cpp
  Passes.cpp
  RealBuilds.cpp
  Report.cpp
  Sarif.cpp
  Text.cpp)
