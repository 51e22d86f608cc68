#include "model/index/Sources.h"

#include "model/packages/Package.h"

using llvm::StringRef;

namespace everyflag {

bool MacroSite::isDefault() const {
  return File->undefinedIn(At->Arm) == At->macro() &&
         !File->Arms[At->Arm].IsGuard;
}

void collectMacros(const SourceFile &File, Sources::MacroMap &Macros) {
  for (const Directive &D : File.Directives)
    if (D.Kind == tok::pp_define && D.macro())
      Macros[D.macro()].push_back({&File, &D});
}

Sources::Sources(Tree &Files) : Files(Files) {
  for (const std::string &Path : Files.files())
    if (fileTypeOf(Path) != FileType::Other)
      if (const StringRef Found = Files.locate(Path); !Found.empty())
        load(Found);
}

const SourceFile *Sources::load(StringRef Path) {
  const auto [It, New] = ByPath.try_emplace(Path);
  if (!New)
    return It->second.get();
  AskedFor.push_back(Path.str());
  auto Text = Files.read(Path);
  if (!Text) {
    Skipped.push_back(
        {{Path.str()}, llvm::toString(Text.takeError()), Files.limitOn(Path)});
    return nullptr;
  }
  auto File = std::make_unique<SourceFile>(Words, Path.str(), *Text);
  if (File->Damage) {
    Skipped.push_back({File->Damage->Where,
                       File->Damage->Reason + ", so the file is not checked",
                       File->Damage->Reached});
    DamagedArms[Path] = File->Arms.size() - 1;
    return nullptr;
  }
  collectMacros(*File, Macros);
  Loaded.push_back(File.get());
  It->second = std::move(File);
  return Loaded.back();
}

llvm::ArrayRef<const Package *> Sources::foreignPackages() {
  if (Foreign)
    return *Foreign;
  Foreign.emplace();
  for (const Package *Row : packages())
    if (!Row->Headers.empty())
      Foreign->push_back(Row);
  // A header is included by its name, or by that with its folder.
  for (const StringRef Path : Files.files())
    if (fileTypeOf(Path) == FileType::Header) {
      const size_t Last = Path.rfind('/');
      llvm::erase_if(*Foreign, [&](const Package *Row) {
        return Row->Headers.match(Path.substr(Last + 1)) ||
               Row->Headers.match(Path.substr(Path.rfind('/', Last) + 1));
      });
    }
  return *Foreign;
}

bool Sources::isOfPackage(StringRef Word) {
  const auto [It, New] = OfPackage.try_emplace(Word);
  if (New)
    It->second = llvm::any_of(foreignPackages(), [&](const Package *Row) {
      return Row->Names.match(Word) || Row->Macros.match(Word);
    });
  return It->second;
}

llvm::ArrayRef<MacroSite> Sources::definitionsOf(Name Macro) const {
  const auto *It = Macros.find(Macro);
  return It == Macros.end() ? llvm::ArrayRef<MacroSite>() : It->second;
}

} // namespace everyflag
