#include "model/build/python/Interpreter.h"
#include "model/build/python/Library.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::SaveAndRestore;
using llvm::StringRef;

namespace everyflag::python {

Object &Interpreter::moduleScope() const {
  Object *Scope = Current->Scope;
  while (Scope->Outer)
    Scope = Scope->Outer;
  return *Scope;
}

Term Interpreter::runModule(const std::string &File, StringRef Name) {
  const auto [It, New] = Modules.try_emplace(File);
  Module &M = It->second;
  const SaveAndRestore Where(R.Here, Place{File});
  if (New) {
    R.Model.FilesRead.insert(File);
    auto Text = R.Files.read(File);
    auto Code = Text ? parse(*Text) : Text.takeError();
    if (Code) {
      M.Code = std::move(*Code);
      M.Scope = &make("module");
      M.Scope->Born = Always;
      M.Scope->File = File;
      M.Scope->Slots = {{"__file__", text(File)}, {"__name__", text(Name)}};
    } else {
      // The names of a module carry the doubt to wherever they are used.
      R.skip("this script is not read: " + llvm::toString(Code.takeError()),
             File == R.Model.File ? Facts::BuildCode : Facts::None,
             R.Files.limitOn(File));
    }
  }
  if (!M.Scope)
    return unknown(Name);
  when(!M.Ran, [&] {
    M.Ran |= R.Path;
    Frame Own{M.Scope};
    const SaveAndRestore Inside(Current, &Own);
    runBlock(M.Code);
  });
  return only({.Is = Type::Instance, .Body = M.Scope});
}

std::optional<Term> Interpreter::moduleAt(const std::string &Stem) {
  const std::string Name = relativePath(Folder, Stem);
  for (const char *End : {"/__init__.py", ".py"})
    if (!R.Files.locate(Stem + End).empty())
      return runModule(Stem + End, Name);
  if (R.Files.glob(Stem + "/*.py", false).empty())
    return std::nullopt;
  // A folder of modules is a package even without that file.
  Object &Package = make("module");
  Package.File = Stem + "/__init__.py";
  return only({.Is = Type::Instance, .Body = &Package});
}

Term Interpreter::import(StringRef Name, int64_t Level) {
  const std::string Path = llvm::join(llvm::split(Name, '.'), "/");
  const StringRef Package = Name.split('.').first;
  std::vector<std::string> Bases;
  if (Level > 0) {
    Bases = {moduleScope().File};
    for (int64_t Up = 0; Up < Level; ++Up)
      Bases[0] = joinPath(Bases[0], "..");
  } else if (!isInstalled(Package)) {
    for (const Choice &Each : itemsOf(ImportFolders))
      if (Each.What.isPlain())
        Bases.push_back(joinPath(Folder, Each.What.Text));
  }
  for (const std::string &Base : Bases)
    if (auto Own = moduleAt(joinPath(Base, Path)))
      return *Own;
  if (!isInstalled(Package))
    mayRaise("import " + Package, VariableKind::Probe);
  return external(*this, Name.str());
}

void Interpreter::runImport(const Node &S) {
  for (const Node &Each : S["names"]) {
    const StringRef Name = Each["name"].Text, Package = Name.split('.').first;
    const bool IsRenamed = !Each["asname"].isNone();
    const Term Imported = import(IsRenamed ? Name : Package, 0);
    when(!Raised, [&] {
      bind(IsRenamed ? Each["asname"].Text : Package.str(), Imported);
    });
  }
}

void Interpreter::runImportFrom(const Node &S) {
  const Term From = import(S["module"].Text, S["level"].Number);
  for (const Node &Each : S["names"])
    when(!Raised, [&] {
      const std::string &Name = Each["name"].Text;
      if (Name != "*")
        return bind(Each["asname"].isNone() ? Name : Each["asname"].Text,
                    attribute(From, Name));
      each(From, [&](const Atom &A) {
        if (A.Is == Type::External)
          append(moduleScope(), only(A));
        else if (A.Is == Type::Instance)
          for (const auto &[Inner, Given] : std::map(A.Body->Slots))
            if (!Inner.starts_with('_'))
              bind(Inner, Given);
        return Term();
      });
    });
}

} // namespace everyflag::python
