add_library(everyflag_packages STATIC
  Api.cpp
  Declarations.cpp)
everyflag_embed(everyflag_packages ApiTable api.tsv)
everyflag_embed(everyflag_packages LanguageHeader language.txt)
target_link_libraries(everyflag_packages PUBLIC everyflag_support)
