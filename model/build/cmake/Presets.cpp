#include "model/build/cmake/Presets.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace everyflag {
namespace {

/// The value of \p Key, which is one string or a list of them.
std::vector<std::string> stringsAt(const json::Object &Owner, StringRef Key) {
  std::vector<std::string> Result;
  if (const auto One = Owner.getString(Key))
    Result.push_back(One->str());
  if (const json::Array *List = Owner.getArray(Key))
    for (const json::Value &Item : *List)
      Result.push_back(Item.getAsString().value_or("").str());
  return Result;
}

class PresetReader {
public:
  PresetReader(Tree &Files, StringRef Folder) : Files(Files), Folder(Folder) {}

  std::map<std::string, json::Object> Presets;

  llvm::Error read(const std::string &Path) {
    if (Files.locate(Path).empty() || !Seen.insert(Path).second)
      return llvm::Error::success();
    auto Text = Files.read(Path);
    auto Parsed = Text ? json::parse(*Text) : Text.takeError();
    if (!Parsed)
      return llvm::createFileError(relativePath(Folder, Path),
                                   Parsed.takeError());
    const json::Object None,
        &Top = Parsed->getAsObject() ? *Parsed->getAsObject() : None;
    if (const json::Array *List = Top.getArray("configurePresets"))
      for (const json::Value &Item : *List)
        if (const json::Object *Preset = Item.getAsObject())
          Presets[Preset->getString("name").value_or("").str()] = *Preset;
    for (const std::string &Other : stringsAt(Top, "include"))
      if (llvm::Error Problem = read(
              joinPath(llvm::sys::path::parent_path(Path), expand(Other, ""))))
        return Problem;
    return llvm::Error::success();
  }

  /// A preset's own values win, and then those of its earlier parents.
  void collect(const std::string &Name,
               std::map<std::string, const json::Value *> &Values,
               llvm::StringSet<> &Visited) const {
    const auto It = Presets.find(Name);
    if (It == Presets.end() || !Visited.insert(Name).second)
      return;
    if (const json::Object *Own = It->second.getObject("cacheVariables"))
      for (const auto &[Key, Value] : *Own)
        Values.try_emplace(Key.str(), &Value);
    if (const json::Value *Toolchain = It->second.get("toolchainFile"))
      Values.try_emplace("CMAKE_TOOLCHAIN_FILE", Toolchain);
    for (const std::string &Parent : stringsAt(It->second, "inherits"))
      collect(Parent, Values, Visited);
  }

  std::string expand(std::string Text, StringRef Preset) const {
    for (const auto &[Macro, Meaning] : {std::pair("${sourceDir}", Folder),
                                         std::pair("${presetName}", Preset)})
      Text = llvm::join(llvm::split(Text, Macro), Meaning);
    return Text;
  }

private:
  Tree &Files;
  StringRef Folder;
  llvm::StringSet<> Seen;
};

} // namespace

llvm::Expected<std::map<std::string, Pins>> readPresets(Tree &Files,
                                                        StringRef Folder) {
  PresetReader Reader(Files, Folder);
  for (const char *Name : {"CMakePresets.json", "CMakeUserPresets.json"})
    if (llvm::Error Problem = Reader.read(joinPath(Folder, Name)))
      return Problem;
  std::map<std::string, Pins> Result;
  for (const auto &[Name, Preset] : Reader.Presets) {
    if (Preset.getBoolean("hidden").value_or(false))
      continue;
    std::map<std::string, const json::Value *> Values;
    llvm::StringSet<> Visited;
    Reader.collect(Name, Values, Visited);
    Pins &Own = Result[Name];
    for (auto [Key, Value] : Values) {
      if (const json::Object *Typed = Value->getAsObject())
        Value = Typed->get("value");
      if (const auto Flag = Value ? Value->getAsBoolean() : std::nullopt)
        Own[Key] = *Flag ? "ON" : "OFF";
      // What the environment decides is left open.
      if (const auto Text = Value ? Value->getAsString() : std::nullopt;
          Text && !Text->contains("env{"))
        Own[Key] = Reader.expand(Text->str(), Name);
    }
  }
  return Result;
}

} // namespace everyflag
