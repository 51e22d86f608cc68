#include "model/packages/PackageRow.h"

#include <toml++/toml.h>

namespace everyflag {

extern const char PackageTable[];

static Globs stringsIn(const toml::array *List) {
  Globs Result;
  if (List)
    for (const toml::node &Item : *List)
      Result.push_back(Item.value_or(std::string()));
  return Result;
}

static std::map<std::string, Globs> listsIn(const toml::table *Table) {
  std::map<std::string, Globs> Result;
  if (Table)
    for (const auto &[Key, List] : *Table)
      Result[std::string(Key.str())] = stringsIn(List.as_array());
  return Result;
}

std::vector<Package> readKnownPackages() {
  const toml::table Top = toml::parse(std::string_view(PackageTable));
  std::vector<Package> Result;
  for (const toml::node &Node : *Top["package"].as_array()) {
    const toml::table &Keys = *Node.as_table();
    Package &Row = Result.emplace_back();
    Row.Name = Keys["name"].value_or(std::string());
    if (Keys.contains("sdk"))
      Row.Sdk = Keys["sdk"] == "cuda" ? Vendor::Nvidia : Vendor::Amd;
    for (const auto &[Key, Member] : ListsOfPackage)
      Row.*Member = stringsIn(Keys[Key].as_array());
    Row.OnlyTheseNames = Keys["only-these-names"].value_or(false);
    Row.Brings = listsIn(Keys["brings"].as_table());
    Row.Api = listsIn(Keys["api"].as_table());
  }
  return Result;
}

} // namespace everyflag
