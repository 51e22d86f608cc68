add_executable(everyflag
  Changes.cpp
  LimitChoices.cpp
  EditedDisk.cpp
  Main.cpp
  Overwrite.cpp
  Paths.cpp
  SettingsFile.cpp
  Terminal.cpp
  Workspace.cpp)
foreach(part check cli coverage lsp matrix)
  add_subdirectory(${part})
endforeach()
everyflag_embed(everyflag PageStyle matrix/page.css)
everyflag_embed(everyflag CoveragePage coverage/page.html)
everyflag_embed(everyflag CoverageStyle coverage/page.css)
everyflag_embed(everyflag CoverageScript coverage/page.js)
everyflag_embed(everyflag SettingsTemplate templates/settings.toml)
everyflag_embed(everyflag HookTemplate templates/hook.yaml)
everyflag_embed(everyflag WorkflowTemplate templates/workflow.yml)
set(EVERYFLAG_REPOSITORY "" CACHE STRING "OWNER/NAME on GitHub, for the workflow that init writes")
target_compile_definitions(everyflag PRIVATE
  EVERYFLAG_VERSION="${PROJECT_VERSION}" EVERYFLAG_REPOSITORY="${EVERYFLAG_REPOSITORY}")
target_include_directories(everyflag SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
target_link_libraries(everyflag PRIVATE everyflag_checks everyflag_matrix)
add_dependencies(everyflag everyflag-redirect cuda1 cudart12 cudart13 amdhip645 amdhip646)
include(package/Package.cmake)
