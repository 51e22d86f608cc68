// CMake's generate step: from targets and their usage requirements to the
// compile command of each source.

#include "model/build/CompileFlags.h"
#include "model/build/Machine.h"
#include "model/build/cmake/Commands.h"
#include "model/build/cmake/GeneratorExpression.h"
#include "model/build/cmake/UnreadCode.h"
#include "model/packages/Package.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::cmake {
namespace {

class TargetGenerator {
public:
  TargetGenerator(Interpreter &I, const Target &T,
                  llvm::DenseSet<const Target *> &Surveyed)
      : I(I), R(I.R), T(T), Surveyed(Surveyed) {
    link(T.Own.lookup("LINK_LIBRARIES"), Always);
  }

  void addUnits() {
    for (const Element &Source : mergeEqual(collect("SOURCES", ""))) {
      const std::string Path = locate(Source.Text);
      const Properties Own = T.Folder->OfSources.lookup(Path);
      const Cond Compiled =
          Source.When - I.isTrue(Own.lookup("HEADER_FILE_ONLY"));
      for (const Element &Language : languagesOf(Path, Own))
        if (R.possible(Compiled & Language.When))
          R.addUnit(Path, T.Name, R.Path & Compiled & Language.When,
                    commandFor(Language.Text, Own));
    }
  }

private:
  Value evaluate(const Value &Items, StringRef Language) {
    return R.narrow(evaluateExpressions(I, R.narrow(Items), {&T, Language}));
  }

  /// Follows links, through interfaces and aliases, to all that they reach.
  void link(const Value &Libraries, Cond Reached) {
    for (const Element &Library : evaluate(Libraries, "")) {
      const Cond When = Reached & Library.When;
      const Target *Other = I.Project.find(Library.Text);
      if (!Other) {
        External.push_back({When, Library.Text});
        for (const StringRef Flag : flagsBroughtBy(Library.Text))
          Brought.push_back({When, Flag.str()});
        continue;
      }
      // The survey needs to see what a target passes on only once.
      if (!R.Surveyed.Complete && !Surveyed.insert(Other).second)
        continue;
      const Cond Before = Linked.lookup(Other);
      if (!R.possible(When - Before))
        continue;
      Linked[Other] = R.simplify(Before | When);
      link(Other->Own.lookup("ALIASED_TARGET"), When);
      link(Other->Own.lookup("INTERFACE_LINK_LIBRARIES"), When);
    }
  }

  /// The target's own \p Property, then what its dependencies pass on.
  Value collect(StringRef Property, StringRef Language) {
    Value Result = evaluate(T.Own.lookup(Property), Language);
    for (const auto &[Other, When] : Linked)
      appendUnder(
          Result,
          evaluate(Other->Own.lookup("INTERFACE_" + Property.str()), Language),
          When);
    return R.narrow(Result);
  }

  std::string locate(StringRef Source) {
    std::string Path = Interpreter::absolute(Source, T.Folder->Source);
    std::string Built = Interpreter::absolute(Source, T.Folder->Binary);
    return R.Files.locate(Path).empty() && R.Model.Generated.contains(Built)
               ? Built
               : Path;
  }

  /// CMake passes over the sources of any other language, without a word. If no
  /// configuration enables it, or unread code may, it is taken to be enabled.
  Cond whereEnabled(StringRef Language) {
    const Cond Enabled =
        anyElement(I.Project.Global.lookup("ENABLED_LANGUAGES"),
                   [&](StringRef Each) { return Cond(Each == Language); });
    const Cond ByOthers = anyElement(I.Project.Found, [](StringRef Name) {
      return Cond(!isFullyKnown(Name));
    });
    return Enabled.isFalse() || R.Model.UnreadCodeReads != VariablesRead::None
               ? Always
               : Enabled | ByOthers;
  }

  Value languagesOf(StringRef Path, const Properties &Own) {
    Value Result = R.narrow(Own.lookup("LANGUAGE"));
    appendUnder(Result, literal("HIP"),
                I.isTrue(Own.lookup("HIP_SOURCE_PROPERTY_FORMAT")) -
                    present(Result));
    appendUnder(Result, literal("CUDA"),
                (present(Own.lookup("CUDA_SOURCE_PROPERTY_FORMAT")) &
                 present(T.Own.lookup("GPU_LANGUAGE"))) -
                    present(Result));
    const Cond ByName = !present(Result);
    switch (fileTypeOf(Path)) {
    case FileType::C:
      Result.push_back({ByName, "C"});
      break;
    case FileType::Cuda: {
      const Cond AsHip =
          R.equal(R.narrow(T.Own.lookup("GPU_LANGUAGE")), literal("HIP"));
      appendUnder(Result, either(AsHip, "HIP", "CUDA"),
                  ByName & (present(T.Own.lookup("GPU_LANGUAGE")) |
                            whereEnabled("CUDA")));
      break;
    }
    case FileType::Hip:
      Result.push_back({ByName & (present(T.Own.lookup("GPU_LANGUAGE")) |
                                  whereEnabled("HIP")),
                        "HIP"});
      break;
    default:
      if (fileTypeOf(Path) == FileType::Cxx ||
          Symbols::in(llvm::sys::path::filename(Path)))
        Result.push_back({ByName, "CXX"});
    }
    return filter(Result, [](StringRef Language) {
      return Cond(llvm::is_contained({"C", "CXX", "CUDA", "HIP"}, Language));
    });
  }

  void addWords(const Value &Text, bool ThroughShell, Flags &Out) {
    Value Split =
        transform(R.split(R.narrow(Text), " \t\n"), [&](StringRef Word) {
          Word.consume_front("SHELL:");
          return ThroughShell ? withoutShellQuotes(Word) : Word.str();
        });
    readFlags(R, Split, T.Folder->Binary, Out);
  }

  /// \p Get returns a property of the target, its folder or a source.
  void addProperties(llvm::function_ref<Value(StringRef)> Get, Flags &Out) {
    for (const Element &E : Get("COMPILE_DEFINITIONS")) {
      StringRef Text = E.Text;
      Text.consume_front("-D");
      addDefinition(R, E.When, Text, Out);
    }
    for (const Element &E : Get("INCLUDE_DIRECTORIES"))
      addIncludeFolder(R, E.When, E.Text, T.Folder->Source, Out);
    // add_definitions() takes MSVC's spelling for every compiler.
    addWords(transform(Get("DEFINITIONS"),
                       [](StringRef Word) {
                         return Word.consume_front("/D") ? "-D" + Word.str()
                                                         : Word.str();
                       }),
             true, Out);
    addWords(Get("COMPILE_FLAGS"), true, Out);
  }

  void chooseCompiler(StringRef Language, Flags &Out) {
    Out.IsC = Language == "C";
    if (Language == "CUDA" || Language == "HIP")
      (Language == "CUDA" ? Out.Nvcc : Out.Hipcc) = Always;
    if (Language != "CXX")
      return;
    for (const Element &E : T.Folder->Variables.lookup("CMAKE_CXX_COMPILER")) {
      noteCompiler(E.When, E.Text, Out);
      if (!Symbols::in(llvm::sys::path::filename(E.Text)))
        continue;
      Out.Nvcc |= E.When & R.L.flag("CXX runs nvcc", VariableKind::Unknown);
      Out.Hipcc |= E.When & R.L.flag("CXX runs hipcc", VariableKind::Unknown);
    }
    // A launcher can hand the file to any compiler; caches are known not to.
    Value Launchers = T.Folder->Variables.lookup("CMAKE_CXX_COMPILER_LAUNCHER");
    for (const Properties *Owner : std::array<const Properties *, 3>{
             &I.Project.Global, &T.Folder->Own, &T.Own})
      llvm::append_range(Launchers, Owner->lookup("RULE_LAUNCH_COMPILE"));
    const Cond Launched = anyElement(Launchers, [&](StringRef Text) {
      return Cond(
          !StringRef(R.Syms.display(Text)).contains_insensitive("ccache"));
    });
    if (R.possible(Launched))
      Out.Nvcc |= Launched &
                  R.L.flag("launcher-runs-nvcc", VariableKind::Unknown, true);
  }

  /// Those that CMake adds.
  void addImpliedDefinitions(Flags &Out) {
    const Cond Shared = T.is("SHARED_LIBRARY") | T.is("MODULE_LIBRARY");
    std::string Exports = T.Name + "_EXPORTS";
    std::ranges::replace_if(
        Exports, [](char C) { return !llvm::isAlnum(C); }, '_');
    const auto Symbol = T.Own.find("DEFINE_SYMBOL");
    for (const Element &E :
         Symbol == T.Own.end() ? literal(Exports) : Symbol->second)
      if (R.possible(Shared & E.When))
        addDefinition(R, Shared & E.When, E.Text, Out);
  }

  /// Those that other packages' targets pass on.
  void addBroughtFlags(StringRef Language, Flags &Out) {
    // A target picks a GPU language only for C++ sources.
    readFlags(R,
              filter(Brought,
                     [&](StringRef Flag) {
                       return Cond(Language == "CXX" ||
                                   !Flag.starts_with("-x"));
                     }),
              T.Folder->Source, Out);
    // Up to ROCm 5, the platform has a second name.
    const Cond Hip = anyElement(Brought, [](StringRef Flag) {
      return Cond(Flag == "-D__HIP_PLATFORM_AMD__");
    });
    if (Hip.isFalse())
      return;
    const VariableId Rocm = sdkVersion(R.L, Vendor::Amd);
    const auto &Versions = R.L.variable(Rocm).ValueNames;
    addDefinition(
        R,
        Hip - R.L.atLeast(Rocm, llvm::find(Versions, "6.0") - Versions.begin()),
        "__HIP_PLATFORM_HCC__", Out);
  }

  Flags targetCommand(StringRef Language) {
    Flags Out;
    const Directory &Folder = *T.Folder;
    chooseCompiler(Language, Out);
    addImpliedDefinitions(Out);
    addBroughtFlags(Language, Out);
    const Cond InPlace =
        I.isTrue(Folder.Variables.lookup("CMAKE_INCLUDE_CURRENT_DIR"));
    for (const std::string &Path : {Folder.Binary, Folder.Source})
      appendUnder(Out.IncludeFolders, literal(Path), InPlace);
    addProperties(
        [&](StringRef Name) {
          return Name == "COMPILE_FLAGS"
                     ? Value()
                     : evaluate(Folder.Own.lookup(Name), Language);
        },
        Out);
    addProperties([&](StringRef Name) { return collect(Name, Language); }, Out);
    addWords(Folder.Variables.lookup(("CMAKE_" + Language + "_FLAGS").str()),
             true, Out);
    if (Language == "CUDA" || Language == "HIP") {
      addWords(
          under(Folder.Variables.lookup(Language == "CUDA" ? "CUDA_NVCC_FLAGS"
                                                           : "HIP_HIPCC_FLAGS"),
                present(T.Own.lookup("GPU_LANGUAGE"))),
          true, Out);
      addWords(evaluate(T.Own.lookup("GPU_OPTIONS"), Language), false, Out);
    }
    addWords(collect("COMPILE_OPTIONS", Language), false, Out);
    if (Language == "CUDA")
      for (const Element &E : R.narrow(T.Own.lookup("CUDA_ARCHITECTURES")))
        Out.NvccOnly.push_back(
            {E.When, "-arch=sm_" + StringRef(E.Text).split('-').first.str()});
    appendUnder(Out.Warnings, literal("-Werror"),
                I.isTrue(T.Own.lookup("COMPILE_WARNING_AS_ERROR")));
    for (const Element &E : collect("PRECOMPILE_HEADERS", Language))
      Out.ForcedIncludes.push_back(E);
    llvm::append_range(Out.Standard,
                       R.narrow(T.Own.lookup(Language.str() + "_STANDARD")));
    for (const Element &E : collect("COMPILE_FEATURES", Language))
      if (StringRef Year = E.Text;
          Year.consume_front("cxx_std_") && Year > "17")
        Out.Standard.push_back({E.When, Year.str()});
    passOn(Out.Unread, T.Unread, Facts::CompileCommand);
    passOn(Out.Unread, Folder.Unread, Facts::CompileCommand);
    for (const auto &[Other, When] : Linked)
      passOn(Out.Unread, Other->Unread, Facts::CompileCommand, When);
    for (const Element &Item :
         R.Surveyed.Complete ? mergeEqual(External) : Value())
      passOn(Out.Unread, makersOf(I, Item.Text), Facts::CompileCommand,
             Item.When);
    Out.IncludeFolders = mergeEqual(Out.IncludeFolders);
    return Out;
  }

  std::shared_ptr<const Flags> commandFor(StringRef Language,
                                          const Properties &Own) {
    std::shared_ptr<const Flags> &Shared = Commands[Language];
    if (!Shared)
      Shared = std::make_shared<Flags>(targetCommand(Language));
    if (Own.size() == Own.count("LANGUAGE"))
      return Shared;
    auto Special = std::make_shared<Flags>(*Shared);
    const auto Get = [&](StringRef Name) {
      return evaluate(Own.lookup(Name), Language);
    };
    addProperties(Get, *Special);
    addWords(Get("COMPILE_OPTIONS"), false, *Special);
    return Special;
  }

  Interpreter &I;
  Reading &R;
  const Target &T;
  llvm::DenseSet<const Target *> &Surveyed;
  llvm::MapVector<const Target *, Cond> Linked;
  /// The libraries that are not the project's targets, and their flags.
  Value External, Brought;
  llvm::StringMap<std::shared_ptr<const Flags>> Commands;
};

} // namespace

void generate(Interpreter &I) {
  const llvm::SaveAndRestore SkipsSearch(I.R.S.SkipsSearch, true);
  llvm::DenseSet<const Target *> Surveyed;
  I.Project.forEachMade([&](const Target &T) {
    if (!I.R.S.possible(T.Compiles))
      return;
    const llvm::SaveAndRestore Inside(I.R.Path, T.Compiles);
    I.R.Here = T.Where;
    TargetGenerator(I, T, Surveyed).addUnits();
  });
}

} // namespace everyflag::cmake
