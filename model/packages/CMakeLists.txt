add_library(everyflag_packages STATIC
  Api.cpp
  Declarations.cpp
  Package.cpp
  PackageRow.cpp
  Releases.cpp)
target_include_directories(everyflag_packages SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
set_source_files_properties(PackageRow.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
everyflag_embed(everyflag_packages PackageTable packages.toml)
everyflag_embed(everyflag_packages ApiTable api.tsv)
everyflag_embed(everyflag_packages TemplateTable templates.tsv)
everyflag_embed(everyflag_packages ChangeTable changes.tsv)
everyflag_embed(everyflag_packages HeaderTable headers.tsv)
everyflag_embed(everyflag_packages PrefixTable prefixes.tsv)
everyflag_embed(everyflag_packages ReleaseTable releases.tsv)
everyflag_embed(everyflag_packages ReplacementTable replacements.tsv)
everyflag_embed(everyflag_packages LanguageHeader language.txt)
target_link_libraries(everyflag_packages PUBLIC everyflag_support)
