// What each target's link command holds.

#include "model/build/Linking.h"
#include "model/build/cmake/Commands.h"
#include "model/build/cmake/GeneratorExpression.h"
#include "model/build/cmake/UnreadCode.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::cmake {
namespace {

struct GpuSources {
  Cond Cuda = Never, Hip = Never;
};

class Linker {
public:
  Linker(Interpreter &I, const Target &T,
         const llvm::StringMap<GpuSources> &Sources)
      : I(I), R(I.R), T(T), Sources(Sources) {
    Out.Name = R.Syms.display(T.Name);
    Out.Where = T.Where;
    Out.When = T.Compiles;
    Out.IsProgram = T.is("EXECUTABLE");
    Out.IsShared = T.is("SHARED_LIBRARY") | T.is("MODULE_LIBRARY");
  }

  Binary run() {
    takeObjects(T, Always);
    follow(T, "LINK_LIBRARIES", Always);
    addFlags(T.Own.lookup("LINK_OPTIONS"), Always);
    addFlags(T.Own.lookup("LINK_FLAGS"), Always);
    const Properties &Variables = T.Folder->Variables;
    addFlags(Variables.lookup("CMAKE_EXE_LINKER_FLAGS"), Out.IsProgram);
    addFlags(Variables.lookup("CMAKE_SHARED_LINKER_FLAGS"), Out.IsShared);
    addFlags(Variables.lookup("CMAKE_CXX_STANDARD_LIBRARIES"), Always);
    addFlags(Variables.lookup("CMAKE_CXX_FLAGS"), Always);
    for (const Element &E : Variables.lookup("CMAKE_CXX_COMPILER"))
      addLinker(R, E.When, E.Text, Out);
    for (const Properties *Owner : std::array<const Properties *, 3>{
             &I.Project.Global, &T.Folder->Own, &T.Own})
      for (const Element &E : Owner->lookup("RULE_LAUNCH_LINK"))
        if (!StringRef(R.Syms.display(E.Text)).contains_insensitive("ccache"))
          doubt("the launcher " + E.Text + " may link any library", E.When);
    return std::move(Out);
  }

private:
  void doubt(const llvm::Twine &Reason, Cond When) {
    addUncertainty(Out.Unread, R.uncertain(Reason, Facts::Links, When));
  }

  /// A plain name is a library, unless something may have made it a target.
  void addItem(Cond When, StringRef Item) {
    if (const auto It = I.Project.Imported.find(Item.str());
        It != I.Project.Imported.end())
      It->second.Linkers.push_back({R.Path & When, Out.Name});
    if (!addLinkItem(R, When, Item, Out))
      return;
    passOn(Out.Unread, makersOf(I, Item), Facts::Links, When);
    for (const Dependency &D : R.Model.Dependencies)
      if (Item.starts_with_insensitive(D.Name))
        doubt(Out.Name + " links " + Item + ", which may be a target of " +
                  D.Name + " and bring any library",
              When & D.When);
  }

  Value evaluate(const Value &Items) {
    return R.narrow(evaluateExpressions(I, R.narrow(Items), {&T, "", true}));
  }

  void addFlags(const Value &Text, Cond When) {
    for (const Element &E : R.split(evaluate(Text), " \t\n"))
      if (StringRef(E.Text).starts_with("-") ||
          StringRef(E.Text).contains("LINKER:") ||
          StringRef(E.Text).contains("lib") || R.Syms.lone(E.Text))
        addLinkItem(R, When & E.When, E.Text, Out);
  }

  /// CMake links the runtime of each language that the objects are in.
  void takeObjects(const Target &From, Cond When) {
    const std::string Name = R.Syms.display(From.Name);
    Out.Parts.push_back({When, Name});
    passOn(Out.Unread, From.Unread, Facts::Links | Facts::Sources, When);
    passOn(Out.Unread, From.Folder->Unread, Facts::Links | Facts::Sources,
           When);
    const Cond NoRuntime = anyElement(
        evaluate(T.Own.lookup("CUDA_RUNTIME_LIBRARY")),
        [](StringRef Kind) { return Cond(Kind.equals_insensitive("None")); });
    const GpuSources Own = Sources.lookup(Name);
    appendUnder(Out.Libraries, literal("cudart"),
                When & (Own.Cuda - NoRuntime));
    appendUnder(Out.Libraries, literal("hip"), When & Own.Hip);
    for (const Element &E : From.Own.lookup("GPU_LANGUAGE"))
      Out.Libraries.push_back(
          {When & E.When, E.Text == "CUDA" ? "cudart" : "hip"});
    for (const Element &E : From.Own.lookup("SOURCES")) {
      const StringRef Objects =
          StringRef(E.Text).split("$<TARGET_OBJECTS:").second;
      const Target *Other = I.Project.find(Objects.split('>').first);
      if (Other && Other != &From && isNew(*Other, When & E.When, Objected))
        takeObjects(*Other, When & E.When);
      // A tool may have compiled these in any language.
      else if (!Other && (!Objects.empty() || R.Syms.lone(E.Text)))
        doubt(Name + " has the objects " + E.Text + ", which are not known",
              When & E.When);
    }
  }

  bool isNew(const Target &Other, Cond When,
             llvm::DenseMap<const Target *, Cond> &Seen) {
    Cond &Before = Seen[&Other];
    if (!R.possible(When - Before))
      return false;
    Before = R.simplify(Before | When);
    return true;
  }

  void follow(const Target &From, StringRef Property, Cond Reached) {
    for (const Element &Item : evaluate(From.Own.lookup(Property))) {
      const Cond When = Reached & Item.When;
      const Target *Other = I.Project.find(Item.Text);
      if (const Cond Outside = Other ? When - Other->Exists : When;
          R.possible(Outside) &&
          !llvm::is_contained({"debug", "optimized", "general"}, Item.Text))
        addItem(Outside, Item.Text);
      if (Other && isNew(*Other, When & Other->Exists, Linked))
        link(*Other, When & Other->Exists);
    }
  }

  void link(const Target &Other, Cond When) {
    passOn(Out.Unread, Other.Unread, Facts::Links, When);
    follow(Other, "ALIASED_TARGET", When);
    follow(Other, "INTERFACE_LINK_LIBRARIES", When);
    addFlags(Other.Own.lookup("INTERFACE_LINK_OPTIONS"), When);
    for (const auto &[Property, Text] : Other.Own)
      if (Property.starts_with("IMPORTED_LOCATION") ||
          Property.starts_with("IMPORTED_LIBNAME"))
        follow(Other, Property, When);
    appendUnder(Out.SharedParts, literal(R.Syms.display(Other.Name)),
                When & Other.Compiles & Other.is("SHARED_LIBRARY"));
    // What an archive links privately is left for its users to link.
    const Cond Inside =
        When & Other.Compiles &
        (Other.is("STATIC_LIBRARY") | Other.is("OBJECT_LIBRARY"));
    if (!R.possible(Inside))
      return;
    takeObjects(Other, Inside);
    follow(Other, "LINK_LIBRARIES", Inside);
  }

  Interpreter &I;
  Reading &R;
  const Target &T;
  const llvm::StringMap<GpuSources> &Sources;
  Binary Out;
  llvm::DenseMap<const Target *, Cond> Linked, Objected;
};

} // namespace

void generateLinks(Interpreter &I) {
  if (!I.R.Surveyed.Complete)
    return;
  const llvm::SaveAndRestore SkipsSearch(I.R.S.SkipsSearch, true);
  llvm::StringMap<GpuSources> Sources;
  for (const Unit &U : I.R.Model.Units) {
    Sources[U.Target].Cuda |= U.When & U.Command->Nvcc;
    Sources[U.Target].Hip |= U.When & U.Command->Hipcc;
  }
  I.Project.forEachMade([&](const Target &T) {
    if (!I.R.S.possible(T.Compiles))
      return;
    const llvm::SaveAndRestore Inside(I.R.Path, T.Compiles);
    I.R.Here = T.Where;
    I.R.Model.Binaries.push_back(Linker(I, T, Sources).run());
  });
}

} // namespace everyflag::cmake
