add_library(everyflag_packages STATIC
  Api.cpp
  Declarations.cpp
  Releases.cpp)
everyflag_embed(everyflag_packages ApiTable api.tsv)
everyflag_embed(everyflag_packages TemplateTable templates.tsv)
everyflag_embed(everyflag_packages ChangeTable changes.tsv)
everyflag_embed(everyflag_packages HeaderTable headers.tsv)
everyflag_embed(everyflag_packages PrefixTable prefixes.tsv)
everyflag_embed(everyflag_packages ReleaseTable releases.tsv)
everyflag_embed(everyflag_packages ReplacementTable replacements.tsv)
everyflag_embed(everyflag_packages LanguageHeader language.txt)
target_link_libraries(everyflag_packages PUBLIC everyflag_support)
