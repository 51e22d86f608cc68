#include "model/build/Linking.h"

#include "model/packages/Package.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

/// `/opt/lib/libnuma.so.1` is `numa`, and the symbol `<MPI_LIBRARIES>` is the
/// name of its variable.
static StringRef bareName(StringRef Item) {
  StringRef Name = llvm::sys::path::filename(Item.rtrim('/'));
  if (Name.consume_front("<"))
    return Name.rtrim('>');
  if ((Name.contains('.') || Item.contains('/')) && Name.consume_front("lib"))
    return Name.split('.').first;
  return Name;
}

bool addLinkItem(Reading &R, Cond When, StringRef Item, Binary &Out) {
  const auto Add = [&](StringRef Library) {
    Out.Libraries.push_back({When, Library.str()});
  };
  const auto Doubt = [&](const llvm::Twine &Reason) {
    addUncertainty(Out.Unread, R.uncertain(Reason, Facts::Links, When));
  };
  if (Item.consume_front("-Wl,") || Item.consume_front("LINKER:")) {
    for (const StringRef Word : llvm::split(Item, ','))
      if (Word.starts_with("-"))
        addLinkItem(R, When, Word, Out);
    return false;
  }
  if (Item.contains("unresolved-symbols") || Item == "dynamic_lookup")
    Doubt(Item + " may leave symbols unresolved");
  if (Item == "--hip-link")
    Add("hip");
  // These are nvc++'s.
  if (Item == "-cuda")
    Add("cudart");
  if (Item.starts_with("-cudalib"))
    Doubt("which libraries " + Item + " links is not known");
  const bool IsFlag = Item.consume_front("-l");
  if (Item.empty() || Item.starts_with("-"))
    return false;
  const std::string Shown = R.Syms.display(Item);
  const StringRef Name = bareName(Shown);
  bool BringsLibrary = false;
  for (const StringRef Flag : flagsBroughtBy(Name))
    if (Flag.starts_with("-l")) {
      Add(libraryOfFlag(Flag));
      BringsLibrary = true;
    }
  if (BringsLibrary || isFullyKnown(Name))
    return false;
  // A library brings no other along, but a target or a list of flags can.
  if (Name.contains("::") || llvm::sys::path::filename(Shown).contains('>')) {
    Doubt(Out.Name + " links " + Item + ", which may bring any library");
    return false;
  }
  return !IsFlag && !StringRef(Shown).contains('/');
}

void addLinker(Reading &R, Cond When, StringRef Program, Binary &Out) {
  const std::string Shown = StringRef(R.Syms.display(Program)).lower();
  const StringRef Name = llvm::sys::path::filename(Shown);
  if (Name.contains("nvcc"))
    Out.Libraries.push_back({When, "cudart"});
  else if (Name.contains("hipcc"))
    Out.Libraries.push_back({When, "hip"});
  else if (Name.starts_with("nvc") ||
           (Name.contains('>') && !isFullyKnown(bareName(Name))))
    addUncertainty(Out.Unread, R.uncertain("which libraries " + Program +
                                               " links by itself is not known",
                                           Facts::Links, When));
}

Cond links(const Binary &B, StringRef Library) {
  return anyElement(B.Libraries,
                    [&](StringRef Name) { return Cond(Name == Library); });
}

} // namespace everyflag
