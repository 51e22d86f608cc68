target_sources(everyflag PRIVATE
  Fleet.cpp
  Html.cpp
  Json.cpp
  Junit.cpp
  MatrixReport.cpp
  OutFolder.cpp
  Planner.cpp
  Predictions.cpp
  Text.cpp)
