// Reads the commands of a recipe that link or archive.

#include "model/build/Linking.h"
#include "model/build/make/Reader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag::make {

static Cond hasWord(const Value &Words, llvm::ArrayRef<StringRef> Any) {
  return anyElement(Words, [&](StringRef Word) {
    return Cond(llvm::is_contained(Any, Word));
  });
}

void readLink(Reader &M, StringRef Target, const Value &Program,
              const Value &Arguments) {
  Reading &R = M.R;
  Binary Out;
  Out.Name = R.targetName(Target);
  Out.Where = R.Here;
  Out.When =
      R.Path -
      hasWord(Arguments, {"-c", "-E", "-S", "-M", "-MM", "-dc", "-dw", "-dlink",
                          "--compile", "--device-c", "-ptx", "-cubin",
                          "-fatbin", "--genco", "-fsyntax-only", "--version"});
  if (!R.Surveyed.Complete || !R.S.possible(Out.When))
    return;
  const Cond Links = present(Program) -
                     hasWord(Arguments, {"-lib", "--lib", "-r"}) -
                     Cond(StringRef(Out.Name).ends_with(".o"));
  Out.IsShared =
      Links & hasWord(Arguments, {"-shared", "--shared", "-dynamiclib"});
  Out.IsProgram = Links - Out.IsShared;
  Out.Parts = literal(Out.Name);
  passOn(Out.Unread, M.Unread, Facts::Links);
  const Cond NoRuntime =
      hasWord(Arguments, {"none", "-cudart=none", "--cudart=none"});
  for (const Element &E : Program)
    addLinker(R, E.When - NoRuntime, E.Text, Out);
  for (const auto &[When, Word] : Arguments) {
    const StringRef Text = Word;
    if (Text.starts_with("-l"))
      Out.Parts.push_back({When, "lib" + Text.drop_front(2).str()});
    else if (!Text.starts_with("-") && Text != Target &&
             path::has_extension(Text))
      Out.Parts.push_back({When, R.targetName(normalName(Text))});
    if (Text.starts_with("-") || R.Syms.lone(Text) ||
        path::filename(Text).starts_with("lib"))
      addLinkItem(R, When, Text, Out);
  }
  R.Model.Binaries.push_back(std::move(Out));
}

/// `build/libfoo.so.1` and `-lfoo` are both `libfoo`.
static StringRef libraryStem(StringRef Name) {
  return path::filename(Name).split('.').first;
}

/// A name is all that ties an object to a link line. It does not tell apart the
/// `main.o` of two makes, nor the programs of a recipe that links several.
static void dropAmbiguousBinaries(Reading &R) {
  llvm::StringSet<> Ambiguous;
  llvm::StringMap<Cond> Linked;
  for (const Binary &B : R.Model.Binaries) {
    Cond &Before = Linked.try_emplace(B.Name, Never).first->second;
    const Cond Links = B.When & (B.IsProgram | B.IsShared);
    if (R.S.possible(Before, Links))
      Ambiguous.insert(B.Name);
    Before |= Links;
  }
  llvm::StringMap<std::vector<const Unit *>> Objects;
  for (const Unit &U : R.Model.Units) {
    std::vector<const Unit *> &Same = Objects[U.Target];
    if (!Linked.contains(U.Target) && !Ambiguous.contains(U.Target) &&
        llvm::any_of(Same, [&](const Unit *Other) {
          return Other->File != U.File && R.S.possible(Other->When, U.When);
        }))
      Ambiguous.insert(U.Target);
    Same.push_back(&U);
  }
  llvm::erase_if(R.Model.Binaries, [&](const Binary &B) {
    return llvm::any_of(B.Parts, [&](const Element &Part) {
      return Ambiguous.contains(Part.Text);
    });
  });
}

void joinBinaries(Reading &R) {
  const std::vector<Binary> Plain = R.Model.Binaries;
  for (Binary &B : R.Model.Binaries)
    for (const Element &Part : Value(B.Parts)) {
      Cond Made = Never;
      for (const Binary &Other : Plain) {
        if (Other.Name == B.Name ||
            !libraryStem(Other.Name).starts_with("lib") ||
            path::extension(Part.Text) == ".o" ||
            libraryStem(Other.Name) != libraryStem(Part.Text))
          continue;
        const Cond When = Part.When & Other.When;
        Made |= Other.When;
        appendUnder(B.SharedParts, literal(Other.Name), When & Other.IsShared);
        appendUnder(B.Parts, Other.Parts, When - Other.IsShared);
      }
      // As with a `make test` that needs a `make` before it.
      const llvm::SaveAndRestore Earlier(R.Path, (B.When & Part.When) - Made);
      const llvm::SaveAndRestore Where(R.Here, B.Where);
      if (Part.Text != B.Name && !Made.isFalse() && R.S.possible(R.Path))
        R.skip(Part.Text + " is linked by a goal that does not make it",
               Facts::Sources);
    }
  dropAmbiguousBinaries(R);
}

} // namespace everyflag::make
